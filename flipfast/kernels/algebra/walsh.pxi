# The high points of a Walsh-Hadamard transform. walsh.py is the twin.

cdef extern from "algebra/walsh.h" nogil:
    enum:
        BLOCK, BLOCK_BITS, WALSH_SCRATCH
    ctypedef struct terms:
        const uint64_t* signatures
        const int32_t* weights
        size_t count, used
    ctypedef struct listing:
        int32_t floor
        bint only_peak
        int32_t* scores
        uint64_t* counters
        size_t count, room
    uint64_t list_scores(int isa, terms of, uint64_t first, uint64_t stop, listing* out, char* scratch)


cdef class Walsh:
    cdef int isa
    cdef terms terms
    cdef object signatures, weights

    def __init__(self, int isa, dict weights, int bits):
        self.isa = isa
        self.signatures = array("Q", weights.keys())
        self.weights = array("i", weights.values())
        self.terms = terms(<const uint64_t*>address_of(self.signatures), <const int32_t*>address_of(self.weights),
                           len(weights), 1 << min(bits, <int>BLOCK_BITS))

    def above(self, int32_t floor, uint64_t first, uint64_t stop, bint only_peak):
        cdef bytearray scratch = new_buffer(WALSH_SCRATCH)
        cdef bytearray scores = new_buffer(4 * 2 * BLOCK), counters = new_buffer(8 * 2 * BLOCK)
        cdef char* block = <char*>start_of(scratch)
        cdef listing out = listing(floor, only_peak, <int32_t*>start_of(scores), <uint64_t*>start_of(counters), 0,
                                   2 * BLOCK)
        found = []
        while first < stop:
            out.count = 0
            with nogil:
                first = list_scores(self.isa, self.terms, first, stop, &out, block)
            found += [(out.scores[n], out.counters[n]) for n in range(out.count)]
        return found
