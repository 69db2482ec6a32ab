# Joins heads with tails, for the split search. join.py is the twin.

cdef extern from "algebra/join.h" nogil:
    ctypedef struct side:
        const int32_t* scores
        const uint64_t* checks
        const uint64_t* counters
        const uint8_t* presses
        size_t count
    ctypedef struct bounds:
        int32_t threshold, lead, third_size, fourth_size
        size_t third_width, fourth_width
        int32_t third_best, fourth_best
    size_t join_sides(int isa, side heads, side tails, bounds* limits, uint64_t* found, uint32_t* scratch)


cdef side side_of(source):
    return side(<const int32_t*>address_of(source.scores), <const uint64_t*>address_of(source.checks),
                <const uint64_t*>address_of(source.counters), <const uint8_t*>address_of(source.presses),
                len(source.scores))


def join(int isa, heads, tails, limits):
    cdef side head_side = side_of(heads), tail_side = side_of(tails)
    cdef bounds known = limits._asdict()
    cdef bytearray found = new_buffer(8 * head_side.count * tail_side.count), scratch = new_buffer(4 * tail_side.count)
    cdef uint64_t* counters = <uint64_t*>start_of(found)
    cdef uint32_t* indices = <uint32_t*>start_of(scratch)
    cdef size_t n, hits
    with nogil:
        hits = join_sides(isa, head_side, tail_side, &known, counters, indices)
    return known.threshold, [counters[n] for n in range(hits)]
