/* Checks this processor's vector scanner against the boards that were written, on buffers with no slack.
 * It needs no Python, so it also runs under a sanitizer, and under qemu for the other architecture. */
#include <stdio.h>
#include <stdlib.h>

#include "scan.h"

static uint64_t random_word(void) {
    static uint64_t state = 1;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

static int one_case(int isa) {
    static layout shape;
    uint8_t record[MAX_RECORD];
    uint16_t places[64];
    size_t length = 1 + random_word() % (random_word() % 8 ? 100 : MAX_RECORD), cells = 0, density = 1 + random_word() % 9;
    for (size_t i = 0; i < length; i++) {
        record[i] = (uint8_t)random_word();
        if (cells < 64 && (random_word() % density == 0 || (i == length - 1 && !cells))) places[cells++] = (uint16_t)i;
    }
    layout_init(&shape, record, length, places, cells, '.', 'x', 1);

    size_t count = 1 + random_word() % 40, good = count;
    uint8_t *data = malloc(count * length);
    uint64_t written[40], *found = malloc(count * sizeof *found);
    for (size_t n = 0; n < count; n++) {
        memcpy(data + n * length, record, length);
        written[n] = random_word() >> (64 - cells);
        for (size_t cell = 0; cell < cells; cell++)
            data[n * length + places[cell]] = written[n] >> cell & 1 ? "xX"[random_word() % 2] : '.';
    }
    if (random_word() % 2) {
        size_t at = random_word() % (count * length);
        data[at] ^= (data[at] | 0x20) == 'x' ? 0x80 : 0x20;
        good = at / length;
    }
    int right = scan_records(isa, &shape, data, count * length, found) == good && !memcmp(found, written, 8 * good);
    free(data), free(found);
    return right;
}

int main(void) {
    const char *names[] = {"portable", "avx2", "neon"};
    for (int isa = PORTABLE; isa <= NEON; isa++) {
        for (int round = 0; cpu_runs(isa) && round < 20000; round++)
            if (!one_case(isa)) return printf("%s fails case %d\n", names[isa], round), 1;
        if (cpu_runs(isa)) printf("%s agrees\n", names[isa]);
    }
    return 0;
}
