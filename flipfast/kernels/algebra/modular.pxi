# The lightest solution modulo K. modular.py is the twin.

cdef extern from "algebra/modular.h" nogil:
    enum:
        MAX_QUIET, TESTS, LANE_BLOCK
    ctypedef struct residues:
        const uint8_t* table
        const uint8_t* goals
        const uint8_t* divisors
        const uint8_t* check_rows
        const uint8_t* quiet
        const uint8_t* orders
        size_t states, cells, buttons, width, goal_count, check_count, quiet_count
        const uint8_t* tests
        const uint32_t* goal_tests
    ctypedef struct wanted_list:
        uint8_t* every
        int32_t weight
    void solve_modulo(int isa, residues of, const uint8_t* boards, size_t count, const uint8_t* offset, answers out,
                      wanted_list every, uint8_t* scratch)


cdef class Residues:
    cdef int isa
    cdef residues residues
    cdef list kept  # the buffers that the pointers lead into

    def __init__(self, int isa, size_t states, size_t buttons, table, goals, checks, quiet):
        cdef size_t width = len(goals[0])
        if len(quiet) > MAX_QUIET:
            raise ValueError("too many quiet rows for one call")
        self.isa = isa
        self.kept = []
        self.residues = residues(
            self.keep(b"".join([entries.ljust(16 * width, b"\0") for entries in table])),
            self.keep(b"".join(goals)),
            self.keep(bytes([check.divisor for check in checks])),
            self.keep(b"".join([check.row for check in checks])),
            self.keep(b"".join([each.row for each in quiet])),
            self.keep(bytes([each.order for each in quiet])),
            states, len(table), buttons, width, len(goals), len(checks), len(quiet), NULL, NULL)
        self.set_tests(table, goals, checks)

    cdef void set_tests(self, table, goals, checks):
        """A cell's weight in a check is what its value 1 adds there."""
        cdef size_t cell, test, count = 0, width = self.residues.width, first = self.residues.buttons
        while count < <size_t>min(len(checks), TESTS) and checks[count].divisor == self.residues.states:
            count += 1
        if not count:
            return
        weights = bytearray((len(table) // LANE_BLOCK + 1) * TESTS * LANE_BLOCK)
        for cell in range(<size_t>len(table)):
            for test in range(count):
                block = cell // LANE_BLOCK * TESTS + test
                weights[block * LANE_BLOCK + cell % LANE_BLOCK] = table[cell][width + first + test]
        added = array("I")
        for goal in goals:
            added.extend(goal[first:first + count].ljust(TESTS, b"\0"))
        self.residues.tests = self.keep(bytes(weights))
        self.residues.goal_tests = <const uint32_t*>self.keep(added.tobytes())

    cdef const uint8_t* keep(self, bytes buffer):
        self.kept.append(buffer)
        return buffer

    cdef AnswerBuffers run(self, const uint8_t[::1] boards, const uint8_t* offset, int wanted, wanted_list every):
        cdef size_t count = boards.shape[0] // self.residues.cells
        cdef AnswerBuffers buffers = AnswerBuffers(count, self.residues.buttons, wanted)
        cdef answers out = answers(buffers.distances, buffers.presses, buffers.ways, buffers.hints)
        cdef bytearray scratch = new_buffer(2 * self.residues.width)
        cdef uint8_t* vectors = <uint8_t*>start_of(scratch)
        with nogil:
            solve_modulo(self.isa, self.residues, &boards[0], count, offset, out, every, vectors)
        return buffers

    def solve(self, boards, bytes offset, int wanted):
        return self.run(boards, offset, wanted, wanted_list(NULL, 0)).result()

    def listing(self, bytes board, bytes offset, int32_t weight):
        cdef size_t buttons = self.residues.buttons
        cdef AnswerBuffers counted = self.run(board, offset, WANT_TIES, wanted_list(NULL, 0))
        if counted.distances[0] != weight:
            return []
        cdef bytearray every = new_buffer(counted.ways[0] * buttons)
        self.run(board, offset, WANT_PRESSES, wanted_list(<uint8_t*>start_of(every), weight))
        return [bytes(every[start:start + buttons]) for start in range(0, len(every), buttons)]
