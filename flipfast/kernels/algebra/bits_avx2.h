/* Counting bits with AVX2, by a look-up for each half of a byte. */
#pragma once

#include <immintrin.h>

#include "cpu.h"

TARGET_AVX2 INLINE __m256i bits_in_bytes(__m256i bytes) {
    const __m256i nibble = _mm256_set1_epi8(15);
    const __m256i bits = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i low = _mm256_shuffle_epi8(bits, _mm256_and_si256(bytes, nibble));
    __m256i high = _mm256_shuffle_epi8(bits, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), nibble));
    return _mm256_add_epi8(low, high);
}

TARGET_AVX2 INLINE __m256i bits_in_words(__m256i words) {
    return _mm256_sad_epu8(bits_in_bytes(words), _mm256_setzero_si256());
}

/* For four words whose sum fits 32 bits. */
TARGET_AVX2 INLINE int32_t sum_of_words(__m256i words) {
    __m128i half = _mm_add_epi64(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    return _mm_cvtsi128_si32(_mm_add_epi64(half, _mm_unpackhi_epi64(half, half)));
}
