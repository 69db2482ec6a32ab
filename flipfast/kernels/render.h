/* Writes answers as text. A line is a row of pieces, and a piece is a look-up in a table of texts. */
#ifndef FLIPFAST_RENDER_H
#define FLIPFAST_RENDER_H

#include "cpu.h"

/* Texts are copied in steps of a fixed size, so each is padded to a multiple of it, and the output has slack. */
#define STEP 16
#define INDEX_DIGITS 20
#define RENDER_SLACK (2 * STEP)

enum { INDEX, DISTANCE, BOARD, PRESSES }; /* as in contract.py */

/* A grid's piece reads one byte of it; entries 256 to 511 serve when a lower byte has a bit set. */
typedef struct {
    int source, shift;
    size_t stride;
    const char *texts;
    uint32_t lengths[512];
} piece;

/* Several lines are loaded before any is stored: on many machines a load waits for the addresses of earlier stores. */
INLINE char *copy_lines(const piece *line, const int8_t *distances, size_t count, char *out) {
    struct { char bytes[STEP]; } texts[8];
    size_t lengths[8];
    for (size_t n = 0; n < count; n++) {
        memcpy(&texts[n], line->texts + (uint8_t)distances[n] * (size_t)STEP, STEP);
        lengths[n] = line->lengths[(uint8_t)distances[n]];
    }
    for (size_t n = 0; n < count; out += lengths[n++]) memcpy(out, &texts[n], STEP);
    return out;
}

/* A line that depends on the distance alone, and takes one step. */
static char *render_distances(const piece *__restrict line, const int8_t *distances, size_t count,
                              char *__restrict out) {
    for (; count >= 8; count -= 8, distances += 8) out = copy_lines(line, distances, 8, out);
    return copy_lines(line, distances, count, out);
}

/* The line of a solvable board is pieces[0:split], and of an impossible one pieces[split:total]. */
static char *render_lines(const piece *__restrict pieces, size_t split, size_t total, const uint64_t *boards,
                          const int8_t *distances, const uint64_t *presses, size_t count, uint64_t index,
                          char *__restrict out) {
    char digits[INDEX_DIGITS + 2 * STEP], *end = digits + INDEX_DIGITS, *first = end;
    memset(digits, '0', sizeof digits);
    do *--first = (char)('0' + index % 10);
    while (index /= 10);

    for (size_t n = 0; n < count; n++) {
        int impossible = distances && distances[n] < 0;
        const piece *stop = pieces + (impossible ? total : split);
        for (const piece *p = pieces + (impossible ? split : 0); p < stop; p++) {
            if (p->source == INDEX) {
                memcpy(out, first, 2 * STEP);
                out += end - first;
                continue;
            }
            size_t entry = distances ? (uint8_t)distances[n] : 0;
            if (p->source != DISTANCE) {
                uint64_t grid = p->source == BOARD ? boards[n] : presses[n], upper = grid >> p->shift;
                entry = (upper & 0xff) | (size_t)(upper << p->shift != grid) << 8;
            }
            const char *text = p->texts + entry * p->stride;
            size_t length = p->lengths[entry], done = 0;
            do memcpy(out + done, text + done, STEP);
            while ((done += STEP) < length);
            out += length;
        }
        char *digit = end - 1;
        while (*digit == '9') *digit-- = '0';
        ++*digit;
        if (digit < first) first = digit;
    }
    return out;
}

#endif
