/* One window, matched with AVX2. No `pext`: AMD processors before Zen 3 take 100 cycles for it. */
#include <immintrin.h>

#include "window.h"

#define TARGET_VECTOR TARGET_AVX2
#define load(address) _mm256_loadu_si256((const __m256i *)(address))

typedef __m256i matches;
#define all_match() _mm256_set1_epi8(-1)
#define is_match(good) (_mm256_movemask_epi8(good) == -1)

/* Reads WINDOW bytes. Returns a bit for each cell that is on, and clears the lanes of `good` that differ. */
TARGET_VECTOR INLINE uint64_t match_window(const window *self, const uint8_t *text, matches *good) {
    __m256i bytes = load(text);
    __m256i on = _mm256_cmpeq_epi8(_mm256_or_si256(bytes, load(self->on_fold)), load(self->on));
    __m256i off = _mm256_cmpeq_epi8(_mm256_or_si256(bytes, load(self->off_fold)), load(self->off));
    *good = _mm256_and_si256(*good, _mm256_or_si256(on, off));
    return (uint32_t)_mm256_movemask_epi8(_mm256_shuffle_epi8(on, load(self->gather))) >> self->drop;
}

/* Reads WINDOW bytes. Returns a bit for each that equals `byte` once the bits of `fold` are set in it. */
TARGET_VECTOR INLINE uint32_t find_byte(const uint8_t *text, uint8_t byte, uint8_t fold) {
    __m256i folded = _mm256_or_si256(load(text), _mm256_set1_epi8((char)fold));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(folded, _mm256_set1_epi8((char)byte)));
}

#undef load
