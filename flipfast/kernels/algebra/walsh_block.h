/* The body of walsh.h, included once for each width of SCORE. */

#define BUTTERFLY(a, b) { SCORE sum = (SCORE)(a + b); b = (SCORE)(a - b); a = sum; }

/* Three levels of the transform in one pass over the block. */
INLINE void NAMED(three_levels)(SCORE *scores, size_t step) {
    for (SCORE *s = scores; s < scores + BLOCK; s += 8 * step)
        for (size_t i = 0; i < step; i++) {
            SCORE a = s[i], b = s[i + step], c = s[i + 2 * step], d = s[i + 3 * step];
            SCORE e = s[i + 4 * step], f = s[i + 5 * step], g = s[i + 6 * step], h = s[i + 7 * step];
            BUTTERFLY(a, b) BUTTERFLY(c, d) BUTTERFLY(e, f) BUTTERFLY(g, h)
            BUTTERFLY(a, c) BUTTERFLY(b, d) BUTTERFLY(e, g) BUTTERFLY(f, h)
            BUTTERFLY(a, e) BUTTERFLY(b, f) BUTTERFLY(c, g) BUTTERFLY(d, h)
            s[i] = a, s[i + step] = b, s[i + 2 * step] = c, s[i + 3 * step] = d;
            s[i + 4 * step] = e, s[i + 5 * step] = f, s[i + 6 * step] = g, s[i + 7 * step] = h;
        }
}

INLINE void NAMED(add_term)(SCORE *__restrict row, const SCORE *__restrict signs, SCORE weight) {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1 /* unrolled first, it would not be vectorised */
#endif
    for (size_t lane = 0; lane < LANES; lane++) row[lane] = (SCORE)(row[lane] + signs[lane] * weight);
}

/* The last level gives a + b and a - b, so its greatest value needs no stores. */
INLINE SCORE NAMED(top_of_last_level)(const SCORE *lower, size_t count) {
    const SCORE *upper = lower + BLOCK / 2;
    SCORE top = (SCORE)(lower[0] + upper[0]);
    for (size_t i = 0; i < count; i++) {
        SCORE sum = (SCORE)(lower[i] + upper[i]), difference = (SCORE)(lower[i] - upper[i]);
        SCORE greater = sum > difference ? sum : difference;
        top = greater > top ? greater : top;
    }
    return top;
}

/* Lists a block whose last level is still to do: first its sums, then its differences. */
INLINE void NAMED(list_block)(const SCORE *scores, uint64_t block, size_t used, listing *out) {
    for (size_t start = 0; start < used; start += STRETCH) {
        const SCORE *lower = scores + start % (BLOCK / 2), *upper = lower + BLOCK / 2;
        if (NAMED(top_of_last_level)(lower, STRETCH) < out->floor) continue;
        for (size_t i = 0; i < STRETCH && start + i < used; i++) {
            int32_t score = start < BLOCK / 2 ? lower[i] + upper[i] : lower[i] - upper[i];
            if (score < out->floor) continue;
            if (out->only_peak) out->count = 0, out->floor = score + 1;
            out->scores[out->count] = score;
            out->counters[out->count++] = block << BLOCK_BITS | (start + i);
        }
    }
}

INLINE uint64_t NAMED(list)(terms of, uint64_t block, uint64_t stop, listing *out, SCORE *scores) {
    SCORE signs[2 * LANES][LANES]; /* the second half is the first, negated */
    for (size_t i = 0; i < 2 * LANES; i++)
        for (size_t lane = 0; lane < LANES; lane++) signs[i][lane] = count_bits(i & (lane | LANES)) & 1 ? -1 : 1;

    for (; block < stop && out->count + BLOCK <= out->room; block++) {
        memset(scores, 0, BLOCK * sizeof(SCORE));
        for (size_t t = 0; t < of.count; t++) {
            uint64_t signature = of.signatures[t];
            size_t negated = count_bits(signature & block << BLOCK_BITS) & 1;
            NAMED(add_term)(scores + (signature & (BLOCK - LANES)), signs[negated * LANES + signature % LANES],
                            (SCORE)of.weights[t]);
        }
        NAMED(three_levels)(scores, LANES);
        NAMED(three_levels)(scores, LANES * 8);
        NAMED(three_levels)(scores, LANES * 64);
        if (NAMED(top_of_last_level)(scores, BLOCK / 2) >= out->floor) NAMED(list_block)(scores, block, of.used, out);
    }
    return block;
}

#undef BUTTERFLY
#undef SCORE
#undef NAMED
