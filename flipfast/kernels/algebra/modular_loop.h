/* The body of modular.h, included once for each kind of lanes. */

/* Sets `to` to the sum of two vectors, modulo K, and returns the total of its entries. */
TARGET INLINE int32_t NAMED(add_vectors)(uint8_t *to, const uint8_t *one, const uint8_t *other, size_t width,
                                         uint8_t states) {
    int32_t weight = 0;
    for (size_t at = 0; at < width; at += LANE_BLOCK) {
        NAMED(lanes) sum = NAMED(take)(NAMED(add)(NAMED(load)(one + at), NAMED(load)(other + at)), states);
        NAMED(store)(to + at, sum);
        weight += NAMED(total)(sum);
    }
    return weight;
}

/* The sum of the cells' entries in the table, modulo K. */
TARGET INLINE void NAMED(look_up_cells)(residues of, size_t width, const uint8_t *board, uint8_t *sum) {
    static const uint8_t zeros[LANE_BLOCK];
    for (size_t at = 0; at < width; at += LANE_BLOCK) {
        NAMED(lanes) lanes = NAMED(load)(zeros);
        for (size_t first = 0; first < of.cells; first += SUMMED) {
            size_t stop = first + SUMMED < of.cells ? first + SUMMED : of.cells;
            /* Another thread may change a caller's array after it is checked, so the table has 16 entries a cell. */
            UNROLLED
            for (size_t cell = first; cell < stop; cell++)
                lanes = NAMED(add)(lanes, NAMED(load)(of.table + (cell * 16 + board[cell] % 16) * width + at));
            /* Long division, a bit of the quotient at a time. No sum reaches 32 K. */
            for (int shift = 4; shift >= 0; shift--) lanes = NAMED(take)(lanes, (uint8_t)(of.states << shift));
        }
        NAMED(store)(sum + at, lanes);
    }
}

/* Most random boards are impossible, and a few dot products show that sooner than solving does. They read whole
 * blocks. */
TARGET INLINE int NAMED(passes_tests)(residues of, const uint8_t *board, size_t padded, uint32_t magic) {
    static const uint32_t zeros[TESTS];
    NAMED(four) totals = NAMED(load_four)(zeros);
    for (size_t at = 0; at < padded; at += LANE_BLOCK)
        totals = NAMED(add_dots)(totals, NAMED(load)(board + at), of.tests + TESTS * at);
    int passes = 0;
    for (size_t g = 0; g < of.goal_count; g++)
        passes |= NAMED(are_multiples)(totals, NAMED(load_four)(of.goal_tests + TESTS * g), magic);
    return passes;
}

/* Lists the boards from `first` to `stop` that pass the tests, and returns how many there are. Each is written to the
 * list, and kept only if it passes, as a branch here could not be predicted. */
TARGET INLINE size_t NAMED(list_passing)(residues of, size_t padded, const uint8_t *boards, size_t first, size_t stop,
                                         size_t *__restrict listed) {
    uint32_t magic = (uint32_t)(UINT32_MAX / of.states + 1);
    size_t count = 0;
    for (size_t n = first; n < stop; n++) {
        listed[count] = n;
        count += NAMED(passes_tests)(of, boards + n * of.cells, padded, magic);
    }
    return count;
}

/* The same for up to SIFTED of `count` boards. The last few are too near the end to test, so they pass. */
TARGET static size_t NAMED(sift)(residues of, const uint8_t *boards, size_t first, size_t count,
                                 size_t *__restrict listed) {
    size_t padded = (of.cells + LANE_BLOCK - 1) / LANE_BLOCK * LANE_BLOCK, passed;
    size_t stop = first + SIFTED < count ? first + SIFTED : count;
    size_t tested = of.tests ? stop : first; /* where the testing ends; with no tests, all pass */
    /* The test of board `tested - 1` reads `padded` bytes, which must lie within the batch. */
    while (tested > first && (count - tested + 1) * of.cells < padded) tested--;
    if (padded == LANE_BLOCK && of.goal_count == 1) /* then the weights stay in registers */
        passed = NAMED(list_passing)(of, LANE_BLOCK, boards, first, tested, listed);
    else passed = NAMED(list_passing)(of, padded, boards, first, tested, listed);
    while (tested < stop) listed[passed++] = tested++;
    return passed;
}

/* Returns whether that can be done. */
TARGET INLINE int NAMED(clear_checks)(residues of, size_t width, uint8_t *vector) {
    for (size_t check = 0; check < of.check_count; check++) {
        const uint8_t *entry = vector + of.buttons + check;
        if (*entry && (of.divisors[check] == of.states || *entry % of.divisors[check])) return 0;
        while (*entry) NAMED(add_vectors)(vector, vector, of.check_rows + check * width, width, (uint8_t)of.states);
    }
    return 1;
}

/* An odometer, in which only the wheel that moves on is added: the wheels before it run through all their sums from
 * wherever they stand. */
TARGET INLINE void NAMED(try_all)(residues of, size_t width, uint8_t *solution, const uint8_t *offset, lightest *best) {
    uint8_t wheels[MAX_QUIET] = {0};
    for (const uint8_t *added = offset;;) {
        int32_t weight = NAMED(add_vectors)(solution, solution, added, width, (uint8_t)of.states);
        if (best->presses && weight <= best->weight) keep_solution(best, solution, weight, of.buttons);
        best->weight = weight < best->weight ? weight : best->weight;
        size_t wheel = 0;
        while (wheel < of.quiet_count && ++wheels[wheel] == of.orders[wheel]) wheels[wheel++] = 0;
        if (wheel == of.quiet_count) return;
        added = of.quiet + wheel * width;
    }
}

/* `scratch` has room for two vectors. */
TARGET INLINE void NAMED(solve_board)(residues of, size_t width, const uint8_t *boards, size_t n,
                                      const uint8_t *offset, answers out, wanted_list list, uint8_t *scratch) {
    uint8_t *start = scratch, *solution = scratch + width, states = (uint8_t)of.states;
    lightest best = no_solution(out, n, of.buttons, list);
    NAMED(look_up_cells)(of, width, boards + n * of.cells, start);
    for (size_t g = 0; g < of.goal_count; g++) {
        NAMED(add_vectors)(solution, start, of.goals + g * width, width, states);
        if (NAMED(clear_checks)(of, width, solution)) NAMED(try_all)(of, width, solution, offset, &best);
    }
    if (best.weight != INT32_MAX) out.distances[n] = best.weight;
    if (out.ways) out.ways[n] = best.ways;
}

/* With a constant width, a vector is one register. */
TARGET static void NAMED(solve_boards)(residues of, const uint8_t *boards, size_t count, const uint8_t *offset,
                                       answers out, wanted_list list, uint8_t *scratch) {
    for (size_t first = 0; first < count; first += SIFTED) {
        size_t listed[SIFTED], passed = NAMED(sift)(of, boards, first, count, listed);
        for (size_t i = 0; i < passed; i++) {
            size_t n = listed[i];
            if (of.width == LANE_BLOCK) NAMED(solve_board)(of, LANE_BLOCK, boards, n, offset, out, list, scratch);
            else NAMED(solve_board)(of, of.width, boards, n, offset, out, list, scratch);
        }
    }
}

#undef TARGET
#undef NAMED
