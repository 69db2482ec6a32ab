/* The body of join.h, included once for each way to count the bits in which two rows differ. */

#define TAILS_AT_ONCE 64 /* which stay in the first-level cache while the heads pass by */

/* Joins the heads that have this check with the tails that `chosen` lists, best first. */
TARGET INLINE size_t NAMED(join_chosen)(side heads, side tails, uint64_t check, const uint32_t *chosen, size_t count,
                                        bounds *limits, uint64_t *found, size_t hits) {
    bounds b = *limits;
    size_t width = b.third_width + b.fourth_width;
    for (size_t h = 0; h < heads.count; h++) {
        const uint8_t *head = heads.presses + h * width;
        for (size_t n = 0; n < count && heads.checks[h] == check; n++) {
            int32_t tail_score = tails.scores[chosen[n]], two = heads.scores[h] + tail_score;
            int32_t fourth_at_most = smaller(tail_score, b.fourth_best);
            if (two + smaller(tail_score, b.third_best) + fourth_at_most < b.threshold) break;
            if (tail_score + b.lead > heads.scores[h]) continue;
            const uint8_t *tail = tails.presses + chosen[n] * width;
            int32_t three = two + b.third_size - 2 * NAMED(differ)(head, tail, b.third_width);
            if (three + fourth_at_most < b.threshold) continue;
            int32_t score = three + b.fourth_size - 2 * NAMED(differ)(head + b.third_width, tail + b.third_width, b.fourth_width);
            if (score > b.threshold) b.threshold = score, hits = 0;
            if (score == b.threshold) found[hits++] = heads.counters[h] ^ tails.counters[chosen[n]];
        }
    }
    limits->threshold = b.threshold;
    return hits;
}

/* The tails are taken one check at a time, so that the inner loop has no branch on it. `left` lists those still to do. */
TARGET static size_t NAMED(join)(side heads, side tails, bounds *limits, uint64_t *found, uint32_t *left) {
    size_t hits = 0, count = tails.count;
    for (size_t t = 0; t < count; t++) left[t] = (uint32_t)t;
    while (count) {
        uint64_t check = tails.checks[left[0]];
        uint32_t chosen[TAILS_AT_ONCE];
        size_t taken = 0, kept = 0;
        for (size_t n = 0; n < count; n++) {
            if (taken < TAILS_AT_ONCE && tails.checks[left[n]] == check) chosen[taken++] = left[n];
            else left[kept++] = left[n];
        }
        count = kept;
        hits = NAMED(join_chosen)(heads, tails, check, chosen, taken, limits, found, hits);
    }
    return hits;
}

#undef TAILS_AT_ONCE
#undef TARGET
#undef NAMED
