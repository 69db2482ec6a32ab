/* 32 bytes side by side, and what the modular kernel does with them: in plain C, and with AVX2. */
#ifndef FLIPFAST_LANES_H
#define FLIPFAST_LANES_H

#include "cpu.h"

#define LANE_BLOCK 32

typedef struct {
    uint8_t bytes[LANE_BLOCK];
} lanes_plain;

INLINE lanes_plain load_plain(const uint8_t *from) {
    lanes_plain lanes;
    memcpy(&lanes, from, LANE_BLOCK);
    return lanes;
}

INLINE void store_plain(uint8_t *to, lanes_plain lanes) { memcpy(to, &lanes, LANE_BLOCK); }

/* Eight bytes at a time: no sum here passes 255, so none carries into its neighbour. */
INLINE lanes_plain add_plain(lanes_plain one, lanes_plain other) {
    uint64_t a[LANE_BLOCK / 8], b[LANE_BLOCK / 8];
    memcpy(a, &one, LANE_BLOCK);
    memcpy(b, &other, LANE_BLOCK);
    for (size_t i = 0; i < LANE_BLOCK / 8; i++) a[i] += b[i];
    return load_plain((const uint8_t *)a);
}

/* Takes `amount` from each byte that has so much. From any other, the difference wraps round and loses. */
INLINE lanes_plain take_plain(lanes_plain lanes, uint8_t amount) {
    for (size_t i = 0; i < LANE_BLOCK; i++) {
        uint8_t less = (uint8_t)(lanes.bytes[i] - amount);
        lanes.bytes[i] = less < lanes.bytes[i] ? less : lanes.bytes[i];
    }
    return lanes;
}

INLINE int32_t total_plain(lanes_plain lanes) {
    int32_t total = 0;
    for (size_t i = 0; i < LANE_BLOCK; i++) total += lanes.bytes[i];
    return total;
}

/* The sum of the products, for weights below 10. */
INLINE int32_t dot_plain(lanes_plain values, lanes_plain weights) {
    int32_t total = 0;
    for (size_t i = 0; i < LANE_BLOCK; i++) total += values.bytes[i] * weights.bytes[i];
    return total;
}

#ifdef HAVE_AVX2
#include "bits_avx2.h"

typedef __m256i lanes_avx2;
#define load_avx2(from) _mm256_loadu_si256((const __m256i *)(from))
#define store_avx2(to, lanes) _mm256_storeu_si256((__m256i *)(to), lanes)
#define add_avx2 _mm256_add_epi8
#define total_avx2(lanes) sum_of_words(_mm256_sad_epu8(lanes, _mm256_setzero_si256()))

TARGET_AVX2 INLINE __m256i take_avx2(__m256i lanes, uint8_t amount) {
    return _mm256_min_epu8(lanes, _mm256_sub_epi8(lanes, _mm256_set1_epi8((char)amount)));
}

/* The products of values below 10 are summed in pairs, which still fit a byte. */
TARGET_AVX2 INLINE int32_t dot_avx2(__m256i values, __m256i weights) {
    return total_avx2(_mm256_maddubs_epi16(values, weights));
}
#endif

#endif
