# Linear algebra over GF(2), for many boards at once. linear.py is the twin.

cdef extern from "algebra/matrix.h" nogil:
    ctypedef struct matrix:
        const uint64_t* tables
        size_t bytes, words, in_width, out_width
    void fill_tables(uint64_t* tables, const uint64_t* columns, size_t bytes, size_t words)
    void multiply(int isa, matrix of, const uint8_t* vectors, size_t count, const uint64_t* offset, uint8_t* out)

cdef extern from "algebra/lightest.h" nogil:
    ctypedef struct cosets:
        const uint64_t* impossible_bits
        const uint64_t* goals
        const uint64_t* basis
        const uint64_t* quiet
        size_t words, goal_count, nullity, width
    ctypedef struct answers:
        int32_t* distances
        uint8_t* presses
        int64_t* ways
        uint8_t* hints
    void find_lightest(int isa, cosets of, const uint64_t* starts, size_t count, answers out, uint64_t* scratch)


cdef bytearray words_of(vectors, size_t words):
    return bytearray(pack(vectors, 8 * words))


cdef class Matrix:
    cdef int isa
    cdef matrix matrix
    cdef bytearray tables

    def __init__(self, int isa, columns, size_t in_width, size_t out_width):
        cdef size_t used = (len(columns) + 7) // 8, words = (out_width + 7) // 8
        cdef bytearray padded = words_of([*columns, *[0] * (-len(columns) & 7)], words)
        self.isa = isa
        self.tables = new_buffer(used * 256 * words * 8)
        self.matrix = matrix(<uint64_t*>start_of(self.tables), used, words, in_width, out_width)
        fill_tables(<uint64_t*>start_of(self.tables), <uint64_t*>start_of(padded), used, words)

    def multiply(self, const uint8_t[::1] vectors, offset=0):
        cdef size_t count = vectors.shape[0] // self.matrix.in_width
        cdef bytearray added = words_of([offset], self.matrix.words), result = new_buffer(count * self.matrix.out_width)
        cdef const uint64_t* offset_words = <uint64_t*>start_of(added)
        cdef uint8_t* out = <uint8_t*>start_of(result)
        with nogil:
            multiply(self.isa, self.matrix, &vectors[0], count, offset_words, out)
        return result


cdef class Cosets:
    cdef int isa
    cdef cosets cosets
    cdef bytearray impossible_bits, goals, basis, quiet

    def __init__(self, int isa, goals, basis, impossible_bits, size_t in_width, size_t out_width):
        cdef size_t words = in_width // 8
        self.isa = isa
        self.impossible_bits = words_of([impossible_bits], words)
        self.goals = words_of(goals, words)
        self.basis = words_of(basis, words)
        self.quiet = words_of(span(basis) if words == 1 else (), words)
        self.cosets = cosets(<uint64_t*>start_of(self.impossible_bits), <uint64_t*>start_of(self.goals),
                             <uint64_t*>start_of(self.basis), <uint64_t*>start_of(self.quiet),
                             words, len(goals), len(basis), out_width)

    def lightest(self, const uint8_t[::1] starts, int wanted):
        cdef size_t count = starts.shape[0] // (8 * self.cosets.words)
        cdef AnswerBuffers buffers = AnswerBuffers(count, self.cosets.width, wanted)
        cdef answers out = answers(buffers.distances, buffers.presses, buffers.ways, buffers.hints)
        cdef bytearray scratch = new_buffer(3 * 8 * self.cosets.words)
        cdef uint64_t* vectors = <uint64_t*>start_of(scratch)
        with nogil:
            find_lightest(self.isa, self.cosets, <const uint64_t*>&starts[0], count, out, vectors)
        return buffers.result()

    def presses_for(self, Matrix to_start, uint64_t board):
        cdef uint64_t start, presses = 0, no_offset = 0
        cdef uint64_t scratch[3]
        cdef int32_t distance
        if self.cosets.words > 1 or to_start.matrix.words > 1:
            raise ValueError("one board at a time takes at most 64 cells and 64 buttons")
        multiply(self.isa, to_start.matrix, <uint8_t*>&board, 1, &no_offset, <uint8_t*>&start)
        find_lightest(self.isa, self.cosets, &start, 1, answers(&distance, <uint8_t*>&presses, NULL, NULL), scratch)
        return None if distance < 0 else presses
