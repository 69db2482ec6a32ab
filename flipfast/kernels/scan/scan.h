/* Matches records against a layout and packs their cells, up to the first record that differs. */
#pragma once

#include "gaps.h"
#include "window.h"

enum { FIXED, MARK, TEXT, CSV_FIELD, JSON_STRING, JSON_SCALAR, JSON_VALUE }; /* as in contract.py */

typedef struct {
    int kind;
    window fixed;
    uint8_t classes[256], needs; /* of a gap */
} step;

typedef struct {
    const step *steps;
    size_t count;  /* of steps */
    size_t length; /* of the fixed steps together */
    size_t width;  /* of a packed board, in bytes: 2, or a multiple of 8 */
    int all_fixed;
} layout;

/* Mark m of record n goes to marks[m * room + n]. */
typedef struct {
    uint8_t *boards;
    uint32_t *marks;
    size_t room;  /* for this many records */
    size_t count; /* how many have matched */
    size_t end;   /* the offset after the last of them */
} scanned;

INLINE void store_board(uint8_t *board, uint64_t word, size_t width) {
    if (width == 2) memcpy(board, &word, 2);
    else memcpy(board, &word, 8);
}

#define TARGET
#define NAMED(name) name##_portable
#define MATCH(fixed, text, end, cells) match_bytes(fixed, text, cells)
#include "scan_steps.h"

#if defined(HAVE_AVX2)
#include "window_avx2.h"
#elif defined(HAVE_NEON)
#include "window_neon.h"
#endif

#ifdef TARGET_VECTOR
TARGET_VECTOR INLINE int match_either(const window *fixed, const uint8_t *text, const uint8_t *end, uint64_t *cells) {
    if (end - text < WINDOW) return match_bytes(fixed, text, cells);
    matches good = all_match();
    *cells = match_window(fixed, text, &good);
    return is_match(good);
}

#define TARGET TARGET_VECTOR
#define NAMED(name) name##_vector
#define MATCH match_either
#include "scan_steps.h"

#define GROUP 8

/* The board of a record with no gaps and at most 64 cells. Clears some lanes of `good` if the record differs. */
TARGET_VECTOR INLINE uint64_t match_small(const step *__restrict steps, size_t windows, const uint8_t *record,
                                          matches *good) {
    uint64_t board = match_window(&steps[0].fixed, record, good);
    for (size_t w = 1, cell = 0; w < windows; w++) {
        cell += steps[w - 1].fixed.cells;
        board |= match_window(&steps[w].fixed, record + w * WINDOW, good) << cell % 64;
    }
    return board;
}

/* A group of records at a time, with one test for each group.
 * A group is loaded before any of it is stored: on many machines a load waits for the addresses of earlier stores. */
TARGET_VECTOR INLINE size_t scan_groups(const step *__restrict steps, size_t windows, size_t length, size_t width,
                                        const uint8_t *data, size_t count, uint8_t *__restrict boards) {
    size_t done = 0;
    for (; done + GROUP <= count; done += GROUP) {
        uint64_t words[GROUP];
        matches good = all_match();
        for (size_t n = 0; n < GROUP; n++, data += length) {
            if (windows > 1 || n % 2 == 0) prefetch((uintptr_t)data + 4096);
            words[n] = match_small(steps, windows, data, &good);
        }
        if (!is_match(good)) break;
        for (size_t n = 0; n < GROUP; n++) store_board(boards + (done + n) * width, words[n], width);
    }
    return done;
}

/* With a constant number of windows, the layout stays in registers. */
TARGET_VECTOR static size_t scan_small(const layout *self, const uint8_t *data, size_t count, uint8_t *boards) {
    size_t windows = self->count, length = self->length;
    if (windows == 1 && self->width == 2) return scan_groups(self->steps, 1, length, 2, data, count, boards);
    if (windows == 1) return scan_groups(self->steps, 1, length, 8, data, count, boards);
    if (windows == 2) return scan_groups(self->steps, 2, length, self->width, data, count, boards);
    return scan_groups(self->steps, windows, length, self->width, data, count, boards);
}
#else
#define scan_small(...) 0
#define scan_steps_vector scan_steps_portable
#endif

/* How many records with no gaps start in so many bytes, and have their last window end there too. */
INLINE size_t records_within(const layout *self, size_t size) {
    size_t reach = self->count * WINDOW;
    return size < reach ? 0 : (size - reach) / self->length + 1;
}

/* Takes the records from offset out->end on that start before `stop` and end within `size`. */
static void scan_records(int isa, const layout *self, const uint8_t *data, size_t size, size_t stop, scanned *out) {
    if (isa == PORTABLE) {
        scan_steps_portable(self, data, size, stop, out);
        return;
    }
    if (self->all_fixed && self->width <= 8 && out->end < stop) {
        out->count = scan_small(self, data + out->end, records_within(self, stop - out->end), out->boards);
        out->end += out->count * self->length;
    }
    scan_steps_vector(self, data, size, stop, out);
}
