/* The main job in one loop: scan a record, look its board up, and write its line.
 *
 * Scanning alone spends half its time waiting for memory. Here the other two steps fill that wait.
 */
#ifndef FLIPFAST_FUSED_H
#define FLIPFAST_FUSED_H

#include "look_up.h"
#include "render.h"
#include "scan.h"

#define LEFT_OVER 64 /* boards that are taken at once where whole groups cannot be */

/* The layout has no gaps and at most 16 cells. The lines depend on the distance alone, and `pairs` holds them. */
typedef struct {
    const layout *of;
    const int8_t *table;
    const pair *pairs;
    int32_t side;
    lines lines;
    char *out;                /* where the next line goes */
    size_t count, impossible; /* of the boards so far */
} fusion;

#ifdef TARGET_VECTOR
TARGET_VECTOR INLINE void answer_groups(fusion *shared, size_t windows, const uint8_t *data, size_t count) {
    fusion job = *shared; /* copies, which a store to a line cannot change */
    const step *__restrict steps = job.of->steps;
    const pair *both_at_0 = job.pairs + job.side + 1; /* the table starts at distance -1 */
    size_t length = job.of->length;
    for (; job.count + GROUP <= count; job.count += GROUP, data += GROUP * length) {
        uint64_t boards[GROUP];
        if (!match_group(steps, windows, length, data, boards)) break;
        pair_vector texts[GROUP / 2];
        size_t lengths[GROUP / 2];
        for (size_t n = 0; n < GROUP / 2; n++) {
            ptrdiff_t one = job.table[boards[2 * n]], other = job.table[boards[2 * n + 1]];
            const pair *two = both_at_0 + one * job.side + other;
            texts[n] = *(const pair_vector *)two;
            job.impossible += (uint8_t)two->bytes[PAIR - 2];
            lengths[n] = (uint8_t)two->bytes[PAIR - 1];
        }
        prefetch((uintptr_t)job.out + 1024);
        prefetch((uintptr_t)job.out + 1088);
        for (size_t n = 0; n < GROUP / 2; job.out += lengths[n++]) store_pair_vector(job.out, texts[n]);
    }
    *shared = job;
}

/* With a constant number of windows, the layout stays in registers. */
TARGET_VECTOR static void answer_small(fusion *job, const uint8_t *data, size_t count) {
    if (job->of->count == 1) answer_groups(job, 1, data, count);
    else answer_groups(job, job->of->count, data, count);
}
#else
#define answer_small(...)
#endif

/* Answers the records up to the first that differs. Only for a processor that has the vectors. */
static void answer_records(void *context, const uint8_t *data, size_t size) {
    fusion *job = context;
    answer_small(job, data, records_within(job->of, size));
    for (size_t taken = LEFT_OVER; taken == LEFT_OVER; job->count += taken) {
        uint16_t boards[LEFT_OVER];
        int32_t distances[LEFT_OVER];
        uint32_t no_mark;
        column no_column;
        scanned rest = {(uint8_t *)boards, &no_mark, LEFT_OVER, 0, job->count * job->of->length};
        scan_steps_portable(job->of, data, size, size, &rest);
        taken = rest.count;
        look_up(job->table, boards, taken, distances);
        for (size_t n = 0; n < taken; n++) job->impossible += distances[n] < 0;
        job->out = render_lines(job->lines, distances, NULL, &no_column, taken, 0, job->out);
    }
}

#endif
