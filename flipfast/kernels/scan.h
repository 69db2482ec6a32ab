/* Matches records against a layout and packs their cells into integers, up to the first record that differs. */
#ifndef FLIPFAST_SCAN_H
#define FLIPFAST_SCAN_H

#include "layout.h"

static size_t scan_portable(const layout *self, const uint8_t *record, size_t count, uint64_t *boards) {
    for (size_t n = 0; n < count; n++, record += self->length) {
        uint8_t on[MAX_RECORD], good = 1;
        for (size_t i = 0; i < self->length; i++) {
            on[i] = (record[i] | self->on_fold[i]) == self->on[i];
            good &= on[i] | ((record[i] | self->off_fold[i]) == self->off[i]);
        }
        if (!good) return n;
        uint64_t board = 0;
        for (size_t cell = self->cells; cell--;) board = board << 1 | on[self->places[cell]];
        boards[n] = board;
    }
    return count;
}

#if defined(HAVE_AVX2)
#include "scan_avx2.h"
#elif defined(HAVE_NEON)
#include "scan_neon.h"
#endif

#ifdef TARGET_VECTOR
#define GROUP 8

/* Takes whole groups of records, with one test for each. The portable kernel then finds which record differs. */
TARGET_VECTOR INLINE size_t scan_windows(const layout *__restrict self, const uint8_t *record, size_t count,
                                         uint64_t *__restrict boards, size_t windows) {
    size_t done = 0, length = self->length;
    for (; done + GROUP <= count; done += GROUP) {
        matches good = all_match();
        for (size_t n = done; n < done + GROUP; n++, record += length) {
            prefetch((uintptr_t)record + 2048);
            uint64_t board = match_window(self, record, 0, &good) >> self->drop[0];
            for (size_t w = 1; w < windows; w++)
                board |= (uint64_t)(match_window(self, record, w * WINDOW, &good) >> self->drop[w]) << self->first_cell[w];
            boards[n] = board;
        }
        if (!is_match(good)) break;
    }
    return done;
}

/* With a constant number of windows the layout stays in registers. */
TARGET_VECTOR static size_t scan_vector(const layout *__restrict self, const uint8_t *data, size_t count,
                                        uint64_t *__restrict boards) {
    if (self->windows == 1) return scan_windows(self, data, count, boards, 1);
    if (self->windows == 2) return scan_windows(self, data, count, boards, 2);
    return scan_windows(self, data, count, boards, self->windows);
}
#else
#define scan_vector scan_portable
#endif

/* Returns how many records matched. `boards` has room for size / length of them. */
static size_t scan_records(int isa, const layout *self, const uint8_t *data, size_t size, uint64_t *boards) {
    size_t reach = self->windows * WINDOW, done = 0;
    if (isa != PORTABLE && size >= reach) /* only the records whose last window ends inside the data */
        done = scan_vector(self, data, (size - reach) / self->length + 1, boards);
    return done + scan_portable(self, data + done * self->length, size / self->length - done, boards + done);
}

#endif
