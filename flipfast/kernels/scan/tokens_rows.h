/* The tokenizer's short cut for the main job: a small board in plain rows, with blank lines above it.
 *
 * A loop over bytes would mispredict a branch at each stray space. This has no such branch. It turns the next 64 bytes
 * into masks with one bit for each byte, and checks the whole record by arithmetic on those:
 *
 *     text       \n b w w b \n b b w b sp \n ...
 *     cells       . 1 1 1 1  . 1 1 1 1  .  .
 *     starts      . 1 . . .  . 1 . . .  .  .
 *     past_rows   . . . . .  1 . . . .  1  .
 *     row_ends    . . . . .  1 . . . .  .  1
 */
#define REACH (2 * WINDOW)

INLINE int are_small_rows(const spelling *self) {
    return self->states == 2 && self->forms & ROW && self->rows * (self->cols + 1) < REACH;
}

#ifdef TARGET_VECTOR
/* A mask of the bytes that equal `byte`. */
TARGET_VECTOR INLINE uint64_t find_all(const uint8_t *text, uint8_t byte, int any_case) {
    uint8_t fold = fold_of(byte, any_case);
    return find_byte(text, byte | fold, fold) | (uint64_t)find_byte(text + WINDOW, byte | fold, fold) << WINDOW;
}

typedef struct {
    uint64_t on, cells, newlines, padding;
} masks;

TARGET_VECTOR INLINE masks masks_of(const spelling *self, const uint8_t *text) {
    uint64_t on = find_all(text, self->on, self->any_case), newlines = find_all(text, '\n', 0);
    uint64_t padding = find_all(text, ' ', 0) | find_all(text, '\t', 0) | (find_all(text, '\r', 0) & newlines >> 1);
    return (masks){on, on | find_all(text, self->off, self->any_case), newlines, padding};
}

/* Reads the record at the start of the masks, and shifts it out of them. Returns whether there was one. */
TARGET_VECTOR INLINE int read_record(masks *text, size_t rows, size_t cols, size_t width, tokens *out) {
    uint64_t starts = text->cells & ~(text->cells << 1), board = 0, later = starts, last_start = 0;
    for (size_t row = 0; row < rows; row++) {
        board |= (text->on >> lowest_bit(later) % REACH & (((uint64_t)1 << cols) - 1)) << row * cols;
        last_start = later & (0 - later);
        later &= later - 1;
    }
    /* The record reaches to the first newline after the start of its last row. */
    uint64_t closing = text->newlines & (0 - last_start), record = closing ^ (closing - 1);
    uint64_t above = ~starts & (starts - 1), past_rows = (starts & record) << cols;
    /* Adding a bit to a run of padding carries it to the first byte after the run. */
    uint64_t row_ends = (past_rows + text->padding) & ~text->padding;

    uint64_t unknown_bytes = record & ~(text->cells | text->padding | text->newlines);
    uint64_t wrong_lengths = (text->cells & record) ^ (past_rows - (starts & record));
    uint64_t wrong_line_ends = row_ends ^ (text->newlines & record & ~above);
    if (!closing || unknown_bytes || wrong_lengths || wrong_line_ends) return 0;

    store_board(out->boards + out->count * width, board, width);
    int64_t first_line = out->lines[out->count++] = out->next.lines + count_bits(text->newlines & above) + 1;
    uint32_t last_byte = lowest_bit(closing);
    out->last = out->next;
    out->next.at += last_byte + 1;
    out->next.lines = first_line + (int64_t)rows - 1;
    *text = (masks){text->on >> 1 >> last_byte, text->cells >> 1 >> last_byte, text->newlines >> 1 >> last_byte,
                    text->padding >> 1 >> last_byte};
    return 1;
}

TARGET_VECTOR INLINE size_t read_rows(const spelling *self, size_t rows, size_t cols, size_t width, const uint8_t *end,
                                      size_t most, tokens *shared) {
    tokens out = *shared; /* a copy, which a store to a board cannot change */
    size_t before = out.count;
    /* Each load waits for the length of the record before it, so it serves two records where two usually fit. */
    int takes_two = 2 * rows * (cols + 3) <= REACH;
    while (out.count - before < most && end - out.next.at >= REACH) {
        masks text = masks_of(self, out.next.at);
        if (!read_record(&text, rows, cols, width, &out)) break;
        if (takes_two && out.count - before < most) read_record(&text, rows, cols, width, &out);
    }
    *shared = out;
    return out.count - before;
}

/* Reads up to `most` such records. Returns how many.
 * For 4x4, constants let the compiler unroll the rows. */
TARGET_VECTOR static size_t read_small_rows(const spelling *self, const uint8_t *end, size_t most, tokens *out) {
    if (self->rows == 4 && self->cols == 4) return read_rows(self, 4, 4, 2, end, most, out);
    return read_rows(self, self->rows, self->cols, self->width, end, most, out);
}
#else
static size_t read_small_rows(const spelling *self, const uint8_t *end, size_t most, tokens *out) { return 0; }
#endif
