/* Checks this processor's scanners and tokenizers against the boards that were written, on buffers with no slack.
 * It needs no Python, so it also runs under a sanitizer, and under qemu for the other architecture. */
#include <stdio.h>
#include <stdlib.h>

#include "render/fused.h"
#include "scan/tokens.h"

enum { MAX_LENGTH = 2048, MAX_CELLS = 1024, MAX_COUNT = 40, MAX_GAP = 9 };

static uint64_t random_word(void) {
    static uint64_t state = 1;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

/* The loop that also answers: a board's line is `0`, or `no` if its lowest cell is on. */
static int answers_right(const layout *shape, const uint8_t *data, size_t size, const uint8_t *written, size_t good) {
    static int8_t table[65536];
    static _Alignas(PAIR) pair pairs[4] = {{"nono"}, {"no0"}, {"0no"}, {"00"}};
    static const char texts[2][STEP] = {"no", "0"};
    static const uint32_t lengths[2] = {2, 1};
    for (size_t board = 1; board < 65536 && !table[65535]; board += 2) table[board] = -1;
    for (size_t n = 0; n < 4; n++) {
        pairs[n].bytes[PAIR - 1] = (char)strlen(pairs[n].bytes);
        pairs[n].bytes[PAIR - 2] = pairs[n].bytes[PAIR - 1] - 2;
    }
    piece line = {BY_DISTANCE, 0, 0, STEP, texts[0], lengths}, both[2] = {line, line};
    char *text = malloc(2 * (size / shape->length) + RENDER_SLACK), expected[2 * MAX_COUNT + 1] = "";
    fusion job = {shape, table, pairs, 2, {both, 1, 2}, text, 0, 0};
    answer_records(&job, data, size);
    for (size_t n = 0; n < good; n++) strcat(expected, written[2 * n] & 1 ? "no" : "0");
    size_t length = strlen(expected);
    int right = job.count == good && job.impossible == length - good && job.out == text + length;
    right &= !memcmp(text, expected, length);
    free(text);
    return right;
}

/* A record is a fixed text with cells and, in half the cases, a gap of digits and a mark before it. */
static int one_case(int isa) {
    static step steps[MAX_LENGTH / WINDOW + 2];
    static uint8_t record[MAX_LENGTH], is_cell[MAX_LENGTH], written[MAX_COUNT * MAX_CELLS / 8];
    size_t length = 2 + random_word() % (random_word() % 8 ? 100 : MAX_LENGTH - 1), density = 1 + random_word() % 9;
    size_t cells = 0, has_gap = random_word() % 2, used = 0;
    for (size_t i = 0; i < length; i++) {
        record[i] = i ? (uint8_t)random_word() : ',';
        is_cell[i] = i && cells < MAX_CELLS && (random_word() % density == 0 || (i == length - 1 && !cells));
        cells += is_cell[i];
    }
    if (has_gap) {
        memset(steps, 0, 2 * sizeof *steps);
        memset(steps[0].classes + '0', INSIDE | FIRST, 10);
        steps[used++].kind = TEXT;
        steps[used++].kind = MARK;
    }
    for (size_t at = 0; at < length; at += WINDOW) {
        steps[used].kind = FIXED;
        window_init(&steps[used++].fixed, record + at, is_cell + at, length - at < WINDOW ? length - at : WINDOW, '.', 'x', 1);
    }
    layout shape = {steps, used, length, cells <= 16 ? 2 : (cells + 63) / 64 * 8, !has_gap};

    size_t count = 1 + random_word() % MAX_COUNT, good = count, size = 0;
    uint32_t starts[MAX_COUNT], marks[MAX_COUNT];
    uint8_t *data = malloc(count * (length + MAX_GAP));
    memset(written, 0, sizeof written);
    for (size_t n = 0; n < count; n++) {
        for (size_t digits = has_gap * (random_word() % MAX_GAP); digits--;) data[size++] = '7';
        starts[n] = (uint32_t)size;
        for (size_t i = 0, cell = 0; i < length; cell += is_cell[i++]) {
            int is_on = is_cell[i] && random_word() % 2;
            data[size++] = is_on ? "xX"[random_word() % 2] : is_cell[i] ? '.' : record[i];
            if (is_on) written[n * shape.width + cell / 8] |= (uint8_t)(1 << cell % 8);
        }
    }
    data = realloc(data, size);
    if (random_word() % 2) {
        good = random_word() % count;
        size_t at = starts[good] + random_word() % length;
        data[at] ^= (data[at] | 0x20) == 'x' ? 0x80 : 0x20;
    }
    scanned found = {malloc(count * shape.width), marks, count, 0, 0};
    scan_records(isa, &shape, data, size, size, &found);
    int right = found.count == good && !memcmp(found.boards, written, good * shape.width);
    right &= !has_gap || !memcmp(marks, starts, good * sizeof *marks);
    if (isa != PORTABLE && !has_gap && cells <= 16) right &= answers_right(&shape, data, size, written, good);
    free(data), free(found.boards);
    return right;
}

/* Boards in rows, with random blank lines, comments and line ends. In half the cases, one cell is damaged. */
static int one_untidy_case(int isa) {
    static const char *above[] = {"", "", "\n", "\n \n", "# a b\n"}, *ends[] = {"\n", "\n", "\r\n", " \n", "\t\r\n"};
    spelling rules = {.rows = 4, .cols = 4, .states = 2, .forms = ROW, .size_line = "", .example = "",
                      .off = 'w', .on = 'b'};
    if (random_word() % 2) rules.rows = 1 + random_word() % 8, rules.cols = 1 + random_word() % 8;
    rules.width = rules.rows * rules.cols <= 16 ? 2 : 8;
    memset(rules.classes, OTHER, 256);
    rules.classes['w'] = 0, rules.classes['b'] = 1, rules.classes['#'] = HASH;
    rules.classes[' '] = SPACE, rules.classes['\t'] = DELIMITER, rules.classes['\n'] = rules.classes['\r'] = LINE_END;

    size_t count = 1 + random_word() % MAX_COUNT, good = random_word() % 2 ? count : random_word() % count, size = 0;
    uint8_t written[MAX_COUNT * 8];
    char *text = malloc(count * 100);
    for (size_t n = 0; n < count; n++) {
        uint64_t board = random_word() >> (64 - rules.rows * rules.cols);
        store_board(written + n * rules.width, board, rules.width);
        size += sprintf(text + size, "%s", above[random_word() % 5]);
        for (size_t cell = 0; cell < rules.rows * rules.cols; cell++) {
            text[size++] = n == good && cell == 0 ? '?' : "wb"[board >> cell & 1];
            if ((cell + 1) % rules.cols == 0) size += sprintf(text + size, "%s", ends[random_word() % 5]);
        }
    }
    uint8_t *data = realloc(text, size);
    tokens found = {.boards = malloc(count * rules.width), .lines = malloc((count + 1) * 8), .next = {data, 0},
                    .count_due = SIZE_MAX};
    tokenize(isa, &rules, data, data + size, &found);
    int right = found.count == good && !memcmp(found.boards, written, good * rules.width);
    free(data), free(found.boards), free(found.lines);
    return right;
}

int main(void) {
    const char *names[] = {"portable", "avx2", "neon"};
    for (int isa = PORTABLE; isa <= NEON; isa++) {
        for (int round = 0; cpu_runs(isa) && round < 20000; round++)
            if (!one_case(isa) || !one_untidy_case(isa)) return printf("%s fails case %d\n", names[isa], round), 1;
        if (cpu_runs(isa)) printf("%s agrees\n", names[isa]);
    }
    return 0;
}
