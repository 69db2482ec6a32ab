/* Any layout, a step at a time. scan.h includes this once for each way to MATCH a window. */

/* Returns where the record at `p` ends, or NULL if it differs. Marks are offsets from `data`. */
TARGET INLINE const uint8_t *NAMED(scan_record)(const layout *self, const uint8_t *data, const uint8_t *p,
                                                const uint8_t *end, uint8_t *board, uint32_t *mark, size_t room) {
    uint8_t *board_end = board + self->width;
    uint64_t word = 0, cells;
    uint32_t filled = 0; /* bits of `word` */
    for (const step *s = self->steps; s < self->steps + self->count; s++) {
        if (s->kind == FIXED) {
            if ((size_t)(end - p) < s->fixed.length || !MATCH(&s->fixed, p, end, &cells)) return NULL;
            prefetch((uintptr_t)p + 2048);
            p += s->fixed.length;
            word |= cells << filled;
            filled += s->fixed.cells;
            if (filled >= 64) {
                memcpy(board, &word, 8);
                board += 8;
                filled -= 64;
                word = cells >> (s->fixed.cells - filled);
            }
            continue;
        }
        if (s->kind == MARK) *mark = (uint32_t)(p - data), mark += room;
        else if (s->kind == TEXT) p = skip_text(s->classes, s->needs, p, end);
        else if (s->kind == CSV_FIELD) p = skip_csv_field(s->classes, p, end);
        else if (s->kind == JSON_STRING) p = skip_json_string(s->classes, p, end);
        else if (s->kind == JSON_SCALAR) p = skip_json_scalar(p, end);
        else p = skip_json_value(s->classes, MAX_LIST_DEPTH, p, end);
        if (!p) return NULL;
    }
    if (board < board_end) store_board(board, word, self->width);
    return p;
}

TARGET static void NAMED(scan_steps)(const layout *shared, const uint8_t *data, size_t size, size_t stop,
                                     scanned *out) {
    const layout self = *shared; /* copies, which a store to a board cannot change */
    scanned done = *out;
    while (done.end < stop && done.count < done.room) {
        const uint8_t *after = NAMED(scan_record)(&self, data, data + done.end, data + size,
                                                  done.boards + done.count * self.width, done.marks + done.count,
                                                  done.room);
        if (!after) break;
        done.count++;
        done.end = (size_t)(after - data);
    }
    *out = done;
}

#undef TARGET
#undef NAMED
#undef MATCH
