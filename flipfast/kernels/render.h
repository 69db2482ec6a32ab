/* Writes answers as text. A line is a row of pieces, and most pieces are a look-up in a table of texts. */
#ifndef FLIPFAST_RENDER_H
#define FLIPFAST_RENDER_H

#include "cpu.h"

/* Texts are copied in steps of a fixed size, so each is padded to a multiple of it, and the output has slack. */
#define STEP 16
#define NUMBER_DIGITS 20
#define RENDER_SLACK (2 * STEP)

enum { BY_DISTANCE, GRID_BYTE, INDEX, WAYS, SPAN }; /* contract.py says what they mean */

typedef struct {
    int kind;
    size_t column, byte, stride;
    const char *texts;
    const uint32_t *lengths;
} piece;

typedef struct {
    const uint8_t *data;
    size_t width;
    const uint32_t *starts, *ends;
} column;

/* The line of a solvable board is pieces[0:split], and of an impossible one pieces[split:total]. */
typedef struct {
    const piece *pieces;
    size_t split, total;
} lines;

INLINE char *copy_entry(const piece *p, size_t entry, char *out) {
    const char *text = p->texts + entry * p->stride;
    size_t length = p->lengths[entry], done = 0;
    do memcpy(out + done, text + done, STEP);
    while ((done += STEP) < length);
    return out + length;
}

/* Writes a number backwards, to end before `end`, and returns where it starts. */
INLINE char *write_digits(uint64_t number, char *end) {
    do *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

static char *render_lines(lines of, const int32_t *distances, const int64_t *ways, const column *columns, size_t count,
                          uint64_t index, char *__restrict out) {
    /* The index is kept as text and counted up there, which spares the divisions. */
    char digits[NUMBER_DIGITS + 2 * STEP], *end = digits + NUMBER_DIGITS;
    memset(digits, '0', sizeof digits);
    char *first = write_digits(index, end);

    for (size_t n = 0; n < count; n++) {
        int32_t distance = distances ? distances[n] : 0;
        const piece *stop = of.pieces + (distance < 0 ? of.total : of.split);
        size_t earlier = 0; /* 256 once a byte of this grid has had a bit set */
        for (const piece *p = of.pieces + (distance < 0 ? of.split : 0); p < stop; p++) {
            const column *from = columns + p->column;
            if (p->kind == GRID_BYTE) {
                size_t byte = from->data[n * from->width + p->byte];
                earlier = p->byte ? earlier : 0;
                out = copy_entry(p, earlier + byte, out);
                earlier |= (size_t)(byte != 0) << 8;
            } else if (p->kind == BY_DISTANCE) {
                out = copy_entry(p, (size_t)(distance + 1), out);
            } else if (p->kind == INDEX) {
                memcpy(out, first, 2 * STEP);
                out += end - first;
            } else if (p->kind == SPAN) {
                size_t length = from->ends[n] - from->starts[n];
                memcpy(out, from->data + from->starts[n], length);
                out += length;
            } else {
                char number[NUMBER_DIGITS], *start = write_digits((uint64_t)ways[n], number + NUMBER_DIGITS);
                while (start < number + NUMBER_DIGITS) *out++ = *start++;
            }
        }
        char *digit = end - 1;
        while (*digit == '9') *digit-- = '0';
        ++*digit;
        if (digit < first) first = digit;
    }
    return out;
}

#include "render_pairs.h"

#endif
