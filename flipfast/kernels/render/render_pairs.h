/* Where a line is short and depends on the distance alone, one look-up and one copy write two lines. */
#pragma once

#include "cpu.h"

#define PAIR 32
#define MAX_PAIRED 128 /* distances */
#define PAIRS_AT_ONCE 128

/* Two lines. The last byte is their length, and the one before it how many are those of an impossible board. */
typedef struct {
    char bytes[PAIR];
} pair;

/* `count` is a multiple of 8, and the table has side * side entries. `vector` is a type of PAIR bytes.
 *
 * Working out the entries of many pairs first is a vector loop. Then four pairs are loaded before any is stored: on
 * many machines a load waits for the addresses of earlier stores. */
#define DEFINE_RENDER_PAIRS(name, vector, store)                                                                 \
    static char *name(const pair *pairs, int32_t side, const int32_t *distances, size_t count, char *out) {      \
        for (size_t left = count / 2, some; left; left -= some, distances += 2 * some) {                         \
            uint32_t offsets[PAIRS_AT_ONCE];                                                                     \
            some = left < PAIRS_AT_ONCE ? left : PAIRS_AT_ONCE;                                                  \
            for (size_t n = 0; n < some; n++)                                                                    \
                offsets[n] = (uint32_t)((distances[2 * n] + 1) * side + distances[2 * n + 1] + 1) * PAIR;        \
            for (size_t first = 0; first < some; first += 4) {                                                   \
                vector texts[4];                                                                                 \
                size_t lengths[4];                                                                               \
                prefetch((uintptr_t)out + 1024);                                                                 \
                prefetch((uintptr_t)out + 1088);                                                                 \
                for (size_t n = 0; n < 4; n++) {                                                                 \
                    const char *two = (const char *)pairs + offsets[first + n];                                  \
                    texts[n] = *(const vector *)two;                                                             \
                    lengths[n] = (uint8_t)two[PAIR - 1];                                                         \
                }                                                                                                \
                for (size_t n = 0; n < 4; out += lengths[n++]) store(out, texts[n]);                             \
            }                                                                                                    \
        }                                                                                                        \
        return out;                                                                                              \
    }

#define store_plain_pair(out, text) memcpy(out, &(text), PAIR)
DEFINE_RENDER_PAIRS(render_pairs_plain, pair, store_plain_pair)

#ifdef HAVE_AVX2
#include <immintrin.h>
typedef __m256i pair_vector;
#define store_pair_vector(out, text) _mm256_storeu_si256((__m256i *)(out), text)
TARGET_AVX2 DEFINE_RENDER_PAIRS(render_pairs_avx2, pair_vector, store_pair_vector)
#else
typedef pair pair_vector;
#define store_pair_vector store_plain_pair
#define render_pairs_avx2 render_pairs_plain
#endif

/* The table is aligned to PAIR bytes. */
static inline char *render_pairs(int isa, const pair *pairs, int32_t side, const int32_t *distances, size_t count,
                                 char *out) {
    return (isa == AVX2 ? render_pairs_avx2 : render_pairs_plain)(pairs, side, distances, count, out);
}
