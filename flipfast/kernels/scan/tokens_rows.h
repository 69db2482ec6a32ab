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

TARGET_VECTOR INLINE size_t read_rows(const spelling *self, size_t rows, size_t cols, size_t width, const uint8_t *end,
                                      size_t most, tokens *shared) {
    tokens out = *shared; /* copies, which a store to a board cannot change */
    uint8_t off_symbol = self->off, on_symbol = self->on, any_case = self->any_case;
    size_t taken = 0;
    for (; taken < most && end - out.next.at >= REACH; taken++) {
        const uint8_t *text = out.next.at;
        uint64_t on = find_all(text, on_symbol, any_case), cells = on | find_all(text, off_symbol, any_case);
        uint64_t newlines = find_all(text, '\n', 0), starts = cells & ~(cells << 1);
        uint64_t padding = find_all(text, ' ', 0) | find_all(text, '\t', 0) | (find_all(text, '\r', 0) & newlines >> 1);

        uint64_t board = 0, later = starts, last_start = 0;
        for (size_t row = 0; row < rows; row++) {
            board |= (on >> lowest_bit(later) % REACH & (((uint64_t)1 << cols) - 1)) << row * cols;
            last_start = later & (0 - later);
            later ^= last_start;
        }
        /* The record reaches to the first newline after the start of its last row. */
        uint64_t closing = newlines & (0 - last_start), record = closing ^ (closing - 1);
        uint64_t above = ~starts & (starts - 1), past_rows = (starts & record) << cols;
        /* Adding a bit to a run of padding carries it to the first byte after the run. */
        uint64_t row_ends = (past_rows + padding) & ~padding;

        uint64_t unknown_bytes = record & ~(cells | padding | newlines);
        uint64_t wrong_lengths = (cells & record) ^ (past_rows - (starts & record));
        uint64_t wrong_line_ends = row_ends ^ (newlines & record & ~above);
        if (!closing || unknown_bytes || wrong_lengths || wrong_line_ends) break;

        store_board(out.boards + out.count * width, board, width);
        int64_t first_line = out.lines[out.count++] = out.next.lines + count_bits(newlines & above) + 1;
        out.last = out.next;
        out.next.at += count_bits(record);
        out.next.lines = first_line + (int64_t)rows - 1;
    }
    *shared = out;
    return taken;
}

/* Reads up to `most` such records, and returns how many. For 4x4, constants let the compiler unroll the rows. */
TARGET_VECTOR static size_t read_small_rows(const spelling *self, const uint8_t *end, size_t most, tokens *out) {
    if (self->rows == 4 && self->cols == 4) return read_rows(self, 4, 4, 2, end, most, out);
    return read_rows(self, self->rows, self->cols, self->width, end, most, out);
}
#else
static size_t read_small_rows(const spelling *self, const uint8_t *end, size_t most, tokens *out) { return 0; }
#endif
