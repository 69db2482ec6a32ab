/* The tokenizer reads boards from text of any spacing. It stops at anything that it does not know, and leaves that to
 * the grammar. tokens.py states what it accepts, as one regular expression.
 *
 * The text must end with a line end. Every loop inside a line stops at one, so those loops need no other bound.
 */
#pragma once

#include "scan.h"

#define MAX_TOKEN_CELLS 1024
#define MAX_COUNT_DIGITS 9 /* A longer count is left to the grammar. */

/* The class of a byte. Those below SPACE are the values of cells. As in contract.py. */
enum { SPACE = 10, DELIMITER, SLASH, HASH, LINE_END, OTHER };
/* The ways in which a line may hold cells. As in contract.py. */
enum { ROW = 1, FLAT = 2, GROUPED = 4, JOINED = 8, SPACED = 16, COUNTED = 32 };

typedef struct {
    uint8_t classes[256];
    size_t rows, cols, states, width, example_cells;
    int forms;
    const char *size_line;      /* or "" */
    const char *example;        /* a line with a `?` for each cell, or "" */
    const step *name;           /* what a name may hold, or NULL if the boards have none */
    uint8_t off, on, any_case;  /* the first two symbols */
} spelling;

/* A place at the start of a line. */
typedef struct {
    const uint8_t *at;
    int64_t lines; /* how many lines have ended before it */
} place;

typedef struct {
    uint8_t *boards;
    int64_t *lines; /* on which each board starts */
    uint32_t *name_starts, *name_ends;
    size_t count;
    place last, next; /* where the last record starts, after any count line, and where it ends */
    int64_t count_line;             /* the number of the last count line, or 0 */
    size_t count_before, count_due; /* how many records stand above that line, and above the next one */
} tokens;

INLINE const uint8_t *skip_padding(const spelling *self, const uint8_t *p) {
    while (self->classes[*p] == SPACE || self->classes[*p] == DELIMITER) p++;
    return p;
}

/* Files that were joined may have a byte-order mark at the start of any line. */
INLINE const uint8_t *skip_mark(const uint8_t *p) { return p[0] == 0xEF && p[1] == 0xBB && p[2] == 0xBF ? p + 3 : p; }

INLINE const uint8_t *skip_indent(const spelling *self, const place *here) {
    return skip_padding(self, skip_mark(here->at));
}

/* Between two cells there may be spaces and one delimiter. Two delimiters would make an empty field. */
INLINE const uint8_t *skip_separator(const spelling *self, const uint8_t *p) {
    while (self->classes[*p] == SPACE) p++;
    p += self->classes[*p] == DELIMITER;
    while (self->classes[*p] == SPACE) p++;
    return p;
}

/* If a line ends at `p`, moves `here` to the next line and returns 1. */
INLINE int end_line(const spelling *self, const uint8_t *p, const uint8_t *end, place *here) {
    if (self->classes[*p] != LINE_END) return 0;
    here->at = p + 1 + (*p == '\r' && p + 1 < end && p[1] == '\n');
    here->lines++;
    return 1;
}

/* Skips blank lines and comments. Returns whether any was blank. */
INLINE int skip_filler(const spelling *self, const uint8_t *end, place *here) {
    int had_blank = 0;
    while (here->at < end) {
        const uint8_t *p = skip_indent(self, here);
        int is_comment = self->classes[*p] == HASH &&
                         (p[1] == ' ' || p[1] == '\t' || self->classes[*skip_padding(self, p + 1)] == LINE_END);
        while (is_comment && self->classes[*p] != LINE_END) p++;
        if (!end_line(self, p, end, here)) break;
        had_blank |= !is_comment;
    }
    return had_blank;
}

/* Reads a line that matches a pattern, in which `?` is a cell. Returns whether there was one. */
INLINE int read_like(const spelling *self, const char *pattern, const uint8_t *end, place *here, uint8_t *cells) {
    if (!*pattern || here->at == end) return 0;
    const uint8_t *p = skip_indent(self, here);
    for (; *pattern; pattern++, p++) {
        if (*pattern == '?' ? self->classes[*p] >= SPACE : *p != (uint8_t)*pattern) return 0;
        if (*pattern == '?') *cells++ = self->classes[*p];
    }
    return end_line(self, skip_padding(self, p), end, here);
}

/* Reads a line that is one row or, if `may_be_whole`, one board. Returns its number of cells, or 0 if it is neither. */
INLINE size_t read_cells(const spelling *self, const uint8_t *end, int may_be_whole, place *here, uint8_t *cells) {
    size_t room = may_be_whole ? self->rows * self->cols : self->cols;
    size_t count = 0, groups = 0, group_length = 0, slashes = 0;
    if (here->at == end) return 0;
    if (self->example_cells <= room && read_like(self, self->example, end, here, cells)) return self->example_cells;
    for (const uint8_t *p = skip_indent(self, here);;) {
        size_t before = count;
        while (self->classes[*p] < SPACE && count < room) cells[count++] = self->classes[*p++];
        if (!groups++) group_length = count;
        if (count == before || count - before != group_length) return 0;
        if (end_line(self, skip_padding(self, p), end, here)) break;
        slashes += self->classes[*p] == SLASH;
        p = self->classes[*p] == SLASH ? p + 1 : skip_separator(self, p);
    }
    int is_spaced = groups > 1 && group_length == 1 && !slashes;
    if (groups == 1 || is_spaced) {
        int form = count == self->cols ? ROW : count == room ? FLAT : 0;
        return self->forms & form && (!is_spaced || self->forms & SPACED) ? count : 0;
    }
    int form = slashes == groups - 1 ? JOINED : slashes == 0 ? GROUPED : 0;
    return self->forms & form && groups == self->rows && group_length == self->cols ? count : 0;
}

/* Reads a board, with a byte for each cell. Returns whether there was one. */
INLINE int read_board(const spelling *self, const uint8_t *end, place *here, uint8_t *cells) {
    int has_blank_inside = 0;
    size_t filled = read_cells(self, end, 1, here, cells);
    for (; filled && filled < self->rows * self->cols; filled += self->cols) {
        has_blank_inside |= skip_filler(self, end, here);
        if (!read_cells(self, end, 0, here, cells + filled)) return 0;
    }
    /* Unless a blank line follows too, one inside a board is the sign of a lost row. */
    if (has_blank_inside && (here->at == end || self->classes[*skip_indent(self, here)] != LINE_END)) return 0;
    return filled > 0;
}

/* Reads a number that cannot be cells or a size line. Returns it, or 0 if the next line is not such a number. */
INLINE int64_t read_count(const spelling *self, const uint8_t *end, place *here) {
    skip_filler(self, end, here);
    place as_size = *here;
    if (!(self->forms & COUNTED) || here->at == end || read_like(self, self->size_line, end, &as_size, NULL)) return 0;
    const uint8_t *start = skip_indent(self, here), *p = start;
    int64_t number = 0;
    for (; '0' <= *p && *p <= '9' && p - start < MAX_COUNT_DIGITS; p++) number = 10 * number + *p - '0';
    size_t digits = (size_t)(p - start), cells = 0;
    while (cells < digits && self->classes[start[cells]] < SPACE) cells++;
    if (*start == '0' || (cells == digits && (cells == self->cols || cells == self->rows * self->cols))) return 0;
    return end_line(self, skip_padding(self, p), end, here) ? number : 0;
}

INLINE int read_name(const spelling *self, const uint8_t *data, const uint8_t *end, place *here, tokens *out) {
    skip_filler(self, end, here);
    if (here->at == end) return 0;
    const uint8_t *start = skip_mark(here->at);
    while (*start == ' ' || *start == '\t') start++;
    const uint8_t *after = skip_text(self->name->classes, self->name->needs, start, end);
    if (!after || !end_line(self, after, end, here)) return 0;
    out->name_starts[out->count] = (uint32_t)(start - data);
    out->name_ends[out->count] = (uint32_t)(after - data);
    return 1;
}

/* `cells` has zeros after its last cell. */
INLINE void pack_cells(size_t states, size_t width, const uint8_t *cells, uint8_t *board) {
    if (states > 2) memcpy(board, cells, width);
    for (size_t byte = 0; states == 2 && byte < width; byte++) {
        uint64_t eight;
        memcpy(&eight, cells + 8 * byte, 8);
        board[byte] = (uint8_t)(eight * 0x0102040810204080 >> 56); /* The product gathers bit 0 of each byte. */
    }
}

#include "tokens_rows.h"

/* Reads records from out->next on, until one is not known. `out` has room for as many as the text can hold. */
static void tokenize(int isa, const spelling *shared, const uint8_t *data, const uint8_t *end, tokens *out) {
    const spelling self = *shared; /* a copy, which a store to a cell cannot change */
    uint8_t cells[MAX_TOKEN_CELLS] = {0};
    int has_small_rows = isa != PORTABLE && are_small_rows(&self);
    for (;;) {
        if (has_small_rows && !self.name) read_small_rows(&self, end, out->count_due - out->count, out);
        place before = out->next, here = before;
        int64_t promised = 0;
        if (out->count == out->count_due && !(promised = read_count(&self, end, &here))) return;
        place start = here;
        if (self.name && !read_name(&self, data, end, &here, out)) return;
        skip_filler(&self, end, &here);
        if (read_like(&self, self.size_line, end, &here, NULL)) skip_filler(&self, end, &here);
        out->next = here;
        if (!has_small_rows || !read_small_rows(&self, end, 1, out)) {
            out->next = before;
            out->lines[out->count] = here.lines + 1;
            if (!read_board(&self, end, &here, cells)) return;
            pack_cells(self.states, self.width, cells, out->boards + out->count++ * self.width);
            out->next = here;
        }
        out->last = start;
        if (promised) {
            out->count_line = start.lines;
            out->count_before = out->count_due;
            out->count_due += (size_t)promised;
        }
    }
}
