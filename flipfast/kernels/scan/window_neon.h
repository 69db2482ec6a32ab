/* One window, matched with NEON. */
#include <arm_neon.h>

#include "window.h"

#define TARGET_VECTOR

typedef uint8x16_t matches;
#define all_match() vdupq_n_u8(0xff)
#define is_match(good) (vminvq_u8(good) == 0xff)

/* NEON has no `movemask`. Each lane keeps its own bit, and three pairwise additions turn eight lanes into a byte. */
INLINE uint32_t mask_of(uint8x16_t low, uint8x16_t high) {
    uint8x16_t worth = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t sums = vpaddq_u8(vandq_u8(low, worth), vandq_u8(high, worth));
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
}

/* Returns the gathered cells of the half from byte i on. */
INLINE uint8x16_t match_half(const window *self, const uint8_t *text, size_t i, matches *good) {
    uint8x16_t bytes = vld1q_u8(text + i);
    uint8x16_t on = vceqq_u8(vorrq_u8(bytes, vld1q_u8(self->on_fold + i)), vld1q_u8(self->on + i));
    uint8x16_t off = vceqq_u8(vorrq_u8(bytes, vld1q_u8(self->off_fold + i)), vld1q_u8(self->off + i));
    *good = vandq_u8(*good, vorrq_u8(on, off));
    return vqtbl1q_u8(on, vld1q_u8(self->gather + i));
}

/* Reads WINDOW bytes. Returns a bit for each cell that is on, and clears the lanes of `good` that differ. */
INLINE uint64_t match_window(const window *self, const uint8_t *text, matches *good) {
    uint8x16_t low = match_half(self, text, 0, good), high = match_half(self, text, WINDOW / 2, good);
    return mask_of(low, high) >> self->drop;
}

/* Reads WINDOW bytes. Returns a bit for each that equals `byte` once the bits of `fold` are set in it. */
INLINE uint32_t find_byte(const uint8_t *text, uint8_t byte, uint8_t fold) {
    uint8x16_t low = vorrq_u8(vld1q_u8(text), vdupq_n_u8(fold));
    uint8x16_t high = vorrq_u8(vld1q_u8(text + WINDOW / 2), vdupq_n_u8(fold));
    return mask_of(vceqq_u8(low, vdupq_n_u8(byte)), vceqq_u8(high, vdupq_n_u8(byte)));
}
