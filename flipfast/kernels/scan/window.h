/* Up to 32 bytes of a record, in the form that the scanner compares against. */
#pragma once

#include "cpu.h"

#define WINDOW 32

/* Byte i is "off" if (byte | off_fold[i]) == off[i], and "on" likewise; it must be one of the two.
 * A fold is 0x20 for a letter, 0 for any other byte, and 0xff past the window's end, where anything matches.
 *
 * A byte shuffle cannot cross the halves of a vector, so `gather` pushes the cells of both toward the middle.
 * One bit a byte then holds them side by side, and a shift by `drop` brings the first cell to bit 0:
 *
 *     record    b w w b \n b b w b \n b w w b \n b | w w w \n ...
 *     gathered  . . . b w w b b b w b b w w b b    | w w w . . ...
 *               <drop>
 */
typedef struct {
    uint8_t off[WINDOW], off_fold[WINDOW], on[WINDOW], on_fold[WINDOW], gather[WINDOW], places[WINDOW];
    uint32_t length, cells, drop;
} window;

INLINE uint8_t fold_of(uint8_t symbol, int any_case) {
    return any_case && (uint8_t)((symbol | 0x20) - 'a') < 26 ? 0x20 : 0;
}

/* `text` has 1 to WINDOW bytes, and is_cell[i] says whether byte i is a cell. */
static void window_init(window *self, const uint8_t *text, const uint8_t *is_cell, uint32_t length, uint8_t off,
                        uint8_t on, int any_case) {
    uint32_t in_first_half = 0;
    self->length = length;
    self->cells = 0;
    for (uint32_t i = 0; i < WINDOW; i++) {
        self->off[i] = self->on[i] = i < length ? text[i] : 0xff;
        self->off_fold[i] = self->on_fold[i] = i < length ? 0 : 0xff;
        self->gather[i] = 0x80; /* shuffles in a zero */
        if (i >= length || !is_cell[i]) continue;
        self->off_fold[i] = fold_of(off, any_case);
        self->on_fold[i] = fold_of(on, any_case);
        self->off[i] = off | self->off_fold[i];
        self->on[i] = on | self->on_fold[i];
        self->places[self->cells++] = (uint8_t)i;
        in_first_half += i < WINDOW / 2;
    }
    self->drop = WINDOW / 2 - in_first_half;
    for (uint32_t cell = 0; cell < self->cells; cell++)
        self->gather[self->drop + cell] = self->places[cell] % (WINDOW / 2);
}

/* The reference, which reads no byte past the window's length. Returns whether it matches; `cells` gets the bits. */
INLINE int match_bytes(const window *self, const uint8_t *bytes, uint64_t *cells) {
    uint8_t on[WINDOW], good = 1;
    for (uint32_t i = 0; i < self->length; i++) {
        on[i] = (bytes[i] | self->on_fold[i]) == self->on[i];
        good &= on[i] | ((bytes[i] | self->off_fold[i]) == self->off[i]);
    }
    *cells = 0;
    for (uint32_t cell = self->cells; cell--;) *cells = *cells << 1 | on[self->places[cell]];
    return good;
}
