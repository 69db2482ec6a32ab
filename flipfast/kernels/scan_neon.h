/* One window of a record, matched with NEON. */
#include <arm_neon.h>

#include "layout.h"

#define TARGET_VECTOR

typedef uint8x16_t matches;
#define all_match() vdupq_n_u8(0xff)
#define is_match(good) (vminvq_u8(good) == 0xff)

/* Returns the half's gathered cells, each worth its bit in a byte, and clears the lanes of `good` that differ. */
INLINE uint8x16_t match_half(const layout *self, const uint8_t *record, size_t i, matches *good) {
    uint8x16_t bytes = vld1q_u8(record + i);
    uint8x16_t on = vceqq_u8(vorrq_u8(bytes, vld1q_u8(self->on_fold + i)), vld1q_u8(self->on + i));
    uint8x16_t off = vceqq_u8(vorrq_u8(bytes, vld1q_u8(self->off_fold + i)), vld1q_u8(self->off + i));
    *good = vandq_u8(*good, vorrq_u8(on, off));
    uint8x16_t worth = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    return vandq_u8(vqtbl1q_u8(on, vld1q_u8(self->gather + i)), worth);
}

/* Returns a bit for each gathered cell that is on. */
INLINE uint32_t match_window(const layout *self, const uint8_t *record, size_t i, matches *good) {
    uint8x16_t low = match_half(self, record, i, good), high = match_half(self, record, i + WINDOW / 2, good);
    /* NEON has no `movemask`: three pairwise additions turn every eight lanes into one byte. */
    uint8x16_t sums = vpaddq_u8(low, high);
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
}
