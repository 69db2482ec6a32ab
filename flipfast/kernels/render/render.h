/* Writes answers as text. A line is a row of pieces, and most pieces are a look-up in a table of texts. */
#pragma once

#include "cpu.h"

/* Texts are copied in steps of a fixed size, so each is padded to a multiple of it, and the output has slack. */
#define STEP 16
#define NUMBER_DIGITS 20
#define RENDER_SLACK (2 * STEP)

enum { BY_DISTANCE, GRID_BYTE, INDEX, WAYS, SPAN }; /* contract.py says what they mean */

typedef struct {
    const uint8_t *data;
    size_t width;
    const uint32_t *starts, *ends;
} column;

typedef struct {
    int kind;
    size_t column, byte, stride;
    const char *texts;
    const uint32_t *lengths;
} piece;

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

/* The index is kept as text and counted up there, which spares the divisions. Its last digit stays apart: copying a
 * text of which one byte has just been stored would wait for that store, and so for all the stores before it. */
typedef struct {
    char digits[NUMBER_DIGITS + 2 * STEP];
    size_t first; /* of the tens and above, which end at NUMBER_DIGITS */
} tens;

INLINE void count_ten(tens *index) {
    size_t at = NUMBER_DIGITS - 1;
    while (index->digits[at] == '9') index->digits[at--] = '0';
    index->digits[at]++;
    if (at < index->first) index->first = at;
}

static char *render_lines(lines of, const int32_t *distances, const int64_t *ways, const column *columns, size_t count,
                          uint64_t index, char *__restrict out) {
    tens high = {.first = NUMBER_DIGITS};
    char last_digit = (char)('0' + index % 10);
    memset(high.digits, '0', sizeof high.digits);
    if (index >= 10) high.first = (size_t)(write_digits(index / 10, high.digits + NUMBER_DIGITS) - high.digits);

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
                memcpy(out, high.digits + high.first, 2 * STEP);
                out += NUMBER_DIGITS - high.first;
                *out++ = last_digit;
            } else if (p->kind == SPAN) {
                size_t length = from->ends[n] - from->starts[n];
                memcpy(out, from->data + from->starts[n], length);
                out += length;
            } else {
                char number[NUMBER_DIGITS], *start = write_digits((uint64_t)ways[n], number + NUMBER_DIGITS);
                while (start < number + NUMBER_DIGITS) *out++ = *start++;
            }
        }
        if (last_digit++ == '9') {
            last_digit = '0';
            count_ten(&high);
        }
    }
    return out;
}

#include "render_pairs.h"
