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

INLINE peak NAMED(peak)(terms of, uint64_t first, uint64_t stop, SCORE *scores) {
    SCORE signs[2 * LANES][LANES]; /* the second half is the first, negated */
    for (size_t i = 0; i < 2 * LANES; i++)
        for (size_t lane = 0; lane < LANES; lane++) signs[i][lane] = count_bits(i & (lane | LANES)) & 1 ? -1 : 1;

    peak best = {INT32_MIN, 0};
    for (uint64_t block = first; block < stop; block++) {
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

        /* The last level gives a + b and a - b, so its greatest value needs no stores. */
        SCORE *upper = scores + BLOCK / 2, top = (SCORE)(scores[0] + upper[0]);
        for (size_t i = 0; i < BLOCK / 2; i++) {
            SCORE sum = (SCORE)(scores[i] + upper[i]), difference = (SCORE)(scores[i] - upper[i]);
            SCORE greater = sum > difference ? sum : difference;
            top = greater > top ? greater : top;
        }
        if (top <= best.score) continue;
        for (size_t i = 0; i < BLOCK / 2; i++) BUTTERFLY(scores[i], upper[i])
        size_t at = 0;
        while (scores[at] != top) at++;
        best.score = top;
        best.counter = block << BLOCK_BITS | at;
    }
    return best;
}

#undef BUTTERFLY
#undef SCORE
#undef NAMED
