/* One window, matched with NEON. */
#include <arm_neon.h>

#include "window.h"

#define TARGET_VECTOR

typedef uint8x16_t matches;
#define all_match() vdupq_n_u8(0xff)
#define is_match(good) (vminvq_u8(good) == 0xff)

/* Returns the gathered cells of the half from byte i on, each worth its bit in a byte. */
INLINE uint8x16_t match_half(const window *self, const uint8_t *text, size_t i, matches *good) {
    uint8x16_t bytes = vld1q_u8(text + i);
    uint8x16_t on = vceqq_u8(vorrq_u8(bytes, vld1q_u8(self->on_fold + i)), vld1q_u8(self->on + i));
    uint8x16_t off = vceqq_u8(vorrq_u8(bytes, vld1q_u8(self->off_fold + i)), vld1q_u8(self->off + i));
    *good = vandq_u8(*good, vorrq_u8(on, off));
    uint8x16_t worth = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    return vandq_u8(vqtbl1q_u8(on, vld1q_u8(self->gather + i)), worth);
}

/* Reads WINDOW bytes. Returns a bit for each cell that is on, and clears the lanes of `good` that differ. */
INLINE uint64_t match_window(const window *self, const uint8_t *text, matches *good) {
    uint8x16_t low = match_half(self, text, 0, good), high = match_half(self, text, WINDOW / 2, good);
    /* NEON has no `movemask`: three pairwise additions turn every eight lanes into one byte. */
    uint8x16_t sums = vpaddq_u8(low, high);
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0) >> self->drop;
}
