/* One window of a record, matched with AVX2. No `pext`: AMD processors before Zen 3 take 100 cycles for it. */
#include <immintrin.h>

#include "layout.h"

#define TARGET_VECTOR TARGET_AVX2
#define load(address) _mm256_loadu_si256((const __m256i *)(address))

/* Returns whether the window at offset `i` matches, and sets a bit of `cells` for each gathered byte that is on. */
TARGET_VECTOR INLINE int match_window(const layout *self, const uint8_t *record, size_t i, uint32_t *cells) {
    __m256i bytes = load(record + i);
    __m256i on = _mm256_cmpeq_epi8(_mm256_or_si256(bytes, load(self->on_fold + i)), load(self->on + i));
    __m256i off = _mm256_cmpeq_epi8(_mm256_or_si256(bytes, load(self->off_fold + i)), load(self->off + i));
    *cells = (uint32_t)_mm256_movemask_epi8(_mm256_shuffle_epi8(on, load(self->gather + i)));
    return _mm256_movemask_epi8(_mm256_or_si256(on, off)) == -1;
}

#undef load
