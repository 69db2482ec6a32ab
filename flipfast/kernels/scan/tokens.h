/* The tokenizer reads boards from text of any spacing. It stops at anything that it does not know, and leaves that to
 * the grammar. tokens.py states what it accepts, as one regular expression.
 *
 * The text must end with a line end. Every loop inside a line stops at one, so those loops need no other bound.
 */
#ifndef FLIPFAST_TOKENS_H
#define FLIPFAST_TOKENS_H

#include "scan.h"

#define MAX_TOKEN_CELLS 1024

/* The class of a byte. Those below SPACE are the values of cells. As in contract.py. */
enum { SPACE = 10, DELIMITER, SLASH, HASH, LINE_END, OTHER };
/* The ways in which a line may hold cells. As in contract.py. */
enum { ROW = 1, FLAT = 2, GROUPED = 4, JOINED = 8, SPACED = 16 };

typedef struct {
    uint8_t classes[256];
    size_t rows, cols, states, width;
    int forms;
    const char *size_line;
    size_t size_line_length;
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
    place last, next; /* where the last record starts, and where it ends */
} tokens;

INLINE const uint8_t *skip_padding(const spelling *self, const uint8_t *p) {
    while (self->classes[*p] == SPACE || self->classes[*p] == DELIMITER) p++;
    return p;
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
        const uint8_t *p = skip_padding(self, here->at);
        int is_comment = self->classes[*p] == HASH && (p[1] == ' ' || p[1] == '\t');
        while (is_comment && self->classes[*p] != LINE_END) p++;
        if (!end_line(self, p, end, here)) break;
        had_blank |= !is_comment;
    }
    return had_blank;
}

/* Reads a line that is one row or, if `may_be_whole`, one board. Returns its number of cells, or 0 if it is neither. */
INLINE size_t read_cells(const spelling *self, const uint8_t *end, int may_be_whole, place *here, uint8_t *cells) {
    size_t room = may_be_whole ? self->rows * self->cols : self->cols;
    size_t count = 0, groups = 0, group_length = 0, slashes = 0;
    if (here->at == end) return 0;
    for (const uint8_t *p = skip_padding(self, here->at);;) {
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
    if (has_blank_inside && (here->at == end || self->classes[*skip_padding(self, here->at)] != LINE_END)) return 0;
    return filled > 0;
}

INLINE void skip_size_line(const spelling *self, const uint8_t *end, place *here) {
    size_t length = self->size_line_length;
    const uint8_t *p = length && here->at < end ? skip_padding(self, here->at) : end;
    if ((size_t)(end - p) <= length || memcmp(p, self->size_line, length)) return;
    if (end_line(self, skip_padding(self, p + length), end, here)) skip_filler(self, end, here);
}

INLINE int read_name(const spelling *self, const uint8_t *data, const uint8_t *end, place *here, tokens *out) {
    skip_filler(self, end, here);
    if (here->at == end) return 0;
    const uint8_t *start = here->at;
    while (*start == ' ' || *start == '\t') start++;
    const uint8_t *after = skip_text(self->name->classes, self->name->needs, start, end);
    if (!after || !end_line(self, after, end, here)) return 0;
    out->name_starts[out->count] = (uint32_t)(start - data);
    out->name_ends[out->count] = (uint32_t)(after - data);
    return 1;
}

/* `cells` has zeros after its last cell. */
INLINE void pack_cells(const spelling *self, const uint8_t *cells, uint8_t *board) {
    if (self->states > 2) memcpy(board, cells, self->width);
    for (size_t byte = 0; self->states == 2 && byte < self->width; byte++) {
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
        if (has_small_rows && !self.name) read_small_rows(&self, end, SIZE_MAX, out);
        place start = out->next, here = start;
        if (self.name && !read_name(&self, data, end, &here, out)) return;
        skip_filler(&self, end, &here);
        skip_size_line(&self, end, &here);
        out->next = here;
        if (!has_small_rows || !read_small_rows(&self, end, 1, out)) {
            out->next = start;
            out->lines[out->count] = here.lines + 1;
            if (!read_board(&self, end, &here, cells)) return;
            pack_cells(&self, cells, out->boards + out->count++ * self.width);
            out->next = here;
        }
        out->last = start;
    }
}

#endif
