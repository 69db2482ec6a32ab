/* Distances alone, four boards to a vector. */
#include "bits_avx2.h"

/* For one goal. Returns how many boards it took: all but the last few. */
TARGET_AVX2 INLINE size_t distances_avx2(cosets of, size_t quiet, const uint64_t *__restrict starts, size_t count,
                                         int32_t *__restrict distances) {
    const __m256i goal = _mm256_set1_epi64x((int64_t)*of.goals);
    const __m256i impossible_bits = _mm256_set1_epi64x((int64_t)*of.impossible_bits);
    const __m256i zero = _mm256_setzero_si256(), impossible = _mm256_set1_epi8(-1);
    const __m256i low_halves = _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0);
    size_t n = 0;
    for (; n + 4 <= count; n += 4) {
        __m256i start = _mm256_xor_si256(_mm256_loadu_si256((const __m256i *)(starts + n)), goal), least = impossible;
        for (size_t i = 0; i < quiet; i++) {
            __m256i solution = _mm256_xor_si256(start, _mm256_set1_epi64x((int64_t)of.quiet[i]));
            least = _mm256_min_epu8(least, bits_in_words(solution));
        }
        __m256i solvable = _mm256_cmpeq_epi64(_mm256_and_si256(start, impossible_bits), zero);
        least = _mm256_or_si256(least, _mm256_andnot_si256(solvable, impossible));
        __m128i four = _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(least, low_halves));
        _mm_storeu_si128((__m128i *)(distances + n), four);
    }
    return n;
}
