/* A record's layout, in the form that the scan kernels compare against. */
#ifndef FLIPFAST_LAYOUT_H
#define FLIPFAST_LAYOUT_H

#include "cpu.h"

#define WINDOW 32
#define MAX_RECORD 1024

/* Byte i of a record is "off" if (byte | off_fold[i]) == off[i], and "on" likewise; it must be one of the two.
 * A fold is 0x20 for a letter, 0 for any other byte, and 0xff past the record's end, where anything matches.
 *
 * A byte shuffle cannot cross the halves of a window, so `gather` pushes the cells of both toward the middle.
 * One bit a byte then holds them side by side, and two shifts put them in their place in the board:
 *
 *     record    b w w b \n b b w b \n b w w b \n b | w w w \n ...
 *     gathered  . . . b w w b b b w b b w w b b    | w w w . . ...
 *               <drop>
 */
typedef struct {
    uint8_t off[MAX_RECORD], off_fold[MAX_RECORD], on[MAX_RECORD], on_fold[MAX_RECORD], gather[MAX_RECORD];
    uint8_t drop[MAX_RECORD / WINDOW], first_cell[MAX_RECORD / WINDOW];
    uint16_t places[64];
    size_t length, windows, cells;
} layout;

INLINE uint8_t fold_of(uint8_t symbol, int any_case) {
    return any_case && (uint8_t)((symbol | 0x20) - 'a') < 26 ? 0x20 : 0;
}

/* `places` are the ascending offsets of at most 64 cells in `record`, which has 1 to MAX_RECORD bytes. */
static void layout_init(layout *self, const uint8_t *record, size_t length, const uint16_t *places, size_t cells,
                        uint8_t off, uint8_t on, int any_case) {
    self->length = length;
    self->windows = (length + WINDOW - 1) / WINDOW;
    self->cells = cells;
    for (size_t i = 0; i < self->windows * WINDOW; i++) {
        self->off[i] = self->on[i] = i < length ? record[i] : 0xff;
        self->off_fold[i] = self->on_fold[i] = i < length ? 0 : 0xff;
        self->gather[i] = 0x80; /* shuffles in a zero */
    }
    for (size_t cell = 0; cell < cells; cell++) {
        size_t i = self->places[cell] = places[cell];
        self->off[i] = off | (self->off_fold[i] = fold_of(off, any_case));
        self->on[i] = on | (self->on_fold[i] = fold_of(on, any_case));
    }
    for (size_t w = 0, cell = 0; w < self->windows; w++) {
        size_t start = w * WINDOW, low = 0;
        while (cell + low < cells && places[cell + low] < start + WINDOW / 2) low++;
        self->drop[w] = (uint8_t)(WINDOW / 2 - low);
        self->first_cell[w] = (uint8_t)(cell % 64);
        for (size_t i = start + self->drop[w]; cell < cells && places[cell] < start + WINDOW; i++, cell++)
            self->gather[i] = places[cell] % (WINDOW / 2);
    }
}

#endif
