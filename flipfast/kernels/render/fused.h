/* The main job in one loop: scan a record, look its board up, and write its line.
 *
 * Scanning alone spends half its time waiting for memory. Here the other two steps fill that wait.
 */
#pragma once

#include "look_up.h"
#include "render.h"
#include "scan/scan.h"

#define LEFT_OVER 64 /* boards that are taken at once where whole groups cannot be */

/* The layout has no gaps and at most 16 cells. The lines depend on the distance alone, and `pairs` holds them. */
typedef struct {
    const layout *of;
    const int8_t *table;      /* each board's distance */
    const pair *pairs;        /* the two lines for each two distances, from -1 on; see render_pairs.h */
    int32_t side;             /* how many distances that is */
    lines lines;
    char *out;                /* where the next line goes */
    size_t count, impossible; /* of the boards so far */
} fusion;

#ifdef TARGET_VECTOR
#define GROUP_PAIRS 8

TARGET_VECTOR INLINE void write_four_pairs(fusion *job, const pair **found) {
    pair_vector texts[4];
    size_t lengths[4];
    for (size_t n = 0; n < 4; n++) {
        texts[n] = *(const pair_vector *)found[n];
        job->impossible += (uint8_t)found[n]->bytes[PAIR - 2];
        lengths[n] = (uint8_t)found[n]->bytes[PAIR - 1];
    }
    prefetch((uintptr_t)job->out + 1024);
    prefetch((uintptr_t)job->out + 1088);
    for (size_t n = 0; n < 4; job->out += lengths[n++]) store_pair_vector(job->out, texts[n]);
}

/* All of a group's lines are found before any is written: on many machines a load waits for the addresses of earlier
 * stores, and a line's address depends on every board before it. */
TARGET_VECTOR INLINE void answer_groups(fusion *shared, const step *steps, size_t windows, const uint8_t *data,
                                        size_t count) {
    fusion job = *shared;                             /* a copy, which a store to a line cannot change */
    const pair *both_at_0 = job.pairs + job.side + 1; /* past the entries for distance -1 */
    size_t length = job.of->length;
    for (; job.count + 2 * GROUP_PAIRS <= count; job.count += 2 * GROUP_PAIRS) {
        const pair *found[GROUP_PAIRS];
        matches good = all_match();
        UNROLLED_TWICE
        for (size_t n = 0; n < GROUP_PAIRS; n++, data += 2 * length) {
            prefetch((uintptr_t)data + 4096);
            if (windows > 1) prefetch((uintptr_t)data + length + 4096);
            ptrdiff_t one = job.table[match_small(steps, windows, data, &good)];
            ptrdiff_t other = job.table[match_small(steps, windows, data + length, &good)];
            found[n] = both_at_0 + one * job.side + other;
        }
        if (!is_match(good)) break;
        for (size_t n = 0; n < GROUP_PAIRS; n += 4) write_four_pairs(&job, found + n);
    }
    *shared = job;
}

/* With one window, and a copy of it, the layout stays in registers. */
TARGET_VECTOR static void answer_small(fusion *job, const uint8_t *data, size_t count) {
    step only = job->of->steps[0];
    if (job->of->count == 1) answer_groups(job, &only, 1, data, count);
    else answer_groups(job, job->of->steps, job->of->count, data, count);
}
#else
#define answer_small(...)
#endif

/* Answers the records up to the first that differs. Only for a processor that has the vectors. */
static void answer_records(void *context, const uint8_t *data, size_t size) {
    static const column no_columns[1] = {{0}}; /* These lines read none. */
    fusion *job = context;
    answer_small(job, data, records_within(job->of, size));
    for (size_t taken = LEFT_OVER; taken == LEFT_OVER; job->count += taken) {
        uint16_t boards[LEFT_OVER];
        int32_t distances[LEFT_OVER];
        uint32_t no_mark;
        scanned rest = {(uint8_t *)boards, &no_mark, LEFT_OVER, 0, job->count * job->of->length};
        scan_steps_portable(job->of, data, size, size, &rest);
        taken = rest.count;
        look_up(job->table, boards, taken, distances);
        for (size_t n = 0; n < taken; n++) job->impossible += distances[n] < 0;
        job->out = render_lines(job->lines, distances, NULL, no_columns, taken, 0, job->out);
    }
}
