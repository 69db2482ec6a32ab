/* 32 bytes side by side, and what the modular kernel does with them: in plain C, and with AVX2. */
#pragma once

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

/* Four totals side by side. */
typedef struct {
    uint32_t values[4];
} four_plain;

INLINE four_plain load_four_plain(const uint32_t *from) {
    four_plain four;
    memcpy(&four, from, sizeof four);
    return four;
}

/* Adds the dot products of `values` with four blocks of weights below 10. */
INLINE four_plain add_dots_plain(four_plain totals, lanes_plain values, const uint8_t *weights) {
    for (size_t t = 0; t < 4; t++)
        for (size_t i = 0; i < LANE_BLOCK; i++) totals.values[t] += values.bytes[i] * weights[t * LANE_BLOCK + i];
    return totals;
}

/* Whether each sum of two totals is a multiple of K. `magic` is 2^32 / K rounded up: a small multiple of K times that
 * just wraps round, and nothing else lands so low. */
INLINE int are_multiples_plain(four_plain one, four_plain other, uint32_t magic) {
    int all = 1;
    for (size_t t = 0; t < 4; t++) all &= (one.values[t] + other.values[t]) * magic < magic;
    return all;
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

typedef __m128i four_avx2;
#define load_four_avx2(from) _mm_loadu_si128((const __m128i *)(from))

/* Neighbours are added until each half of the vector has one total for each block of weights. */
TARGET_AVX2 INLINE __m128i add_dots_avx2(__m128i totals, __m256i values, const uint8_t *weights) {
    __m256i pairs[4];
    for (size_t t = 0; t < 4; t++) pairs[t] = _mm256_maddubs_epi16(values, load_avx2(weights + t * LANE_BLOCK));
    __m256i eights = _mm256_hadd_epi16(_mm256_hadd_epi16(pairs[0], pairs[1]), _mm256_hadd_epi16(pairs[2], pairs[3]));
    __m256i halves = _mm256_madd_epi16(eights, _mm256_set1_epi16(1));
    return _mm_add_epi32(totals, _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
}

TARGET_AVX2 INLINE int are_multiples_avx2(__m128i one, __m128i other, uint32_t magic) {
    __m128i magics = _mm_set1_epi32((int)magic), products = _mm_mullo_epi32(_mm_add_epi32(one, other), magics);
    return !_mm_movemask_epi8(_mm_cmpeq_epi32(_mm_min_epu32(products, magics), magics));
}
#endif
