# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# cython: freethreading_compatible=True, autotestdict=False, auto_pickle=False
"""The compiled kernels. pure.py is their twin, and says what each one does."""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize, PyByteArray_Resize
from libc.stdint cimport int8_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

include "headers.pxi"

cdef extern from *:
    """
    /* Each thread has its own copy of the search's statics, so there is no lock to wait for or to lose in a fork. */
    static THREAD_LOCAL uint16_t static_queue[65536];
    static THREAD_LOCAL uint8_t static_visited[65536];
    /* Hides where a pointer came from, or GCC looks this thread's copy up again at every step of the search. */
    static void *opaque(void *volatile pointer) { return pointer; }
    #define bfs_queue ((uint16_t *)opaque(static_queue))
    #define bfs_visited ((uint8_t *)opaque(static_visited))
    """
    uint16_t* bfs_queue
    uint8_t* bfs_visited


cdef size_t bfs(uint16_t start, const uint16_t* masks, int cells, int goal, int other_goal) noexcept nogil:
    """Queue the boards that `start` leads to, nearest first, until a goal is among them. Returns how many there are.

    Each level tries the last cell first, on the boards that were reached by later cells alone. That keeps the queue
    in tie-break order. A board's `visited` is 1 + the cell that led to it.
    """
    cdef uint16_t* queue = bfs_queue
    cdef uint8_t* visited = bfs_visited
    cdef size_t ends[16]  # where, in this level, the boards reached by later cells end
    cdef size_t head = 0, tail = 1, level_end, stop, at, after, mask
    cdef int cell

    memset(visited, 0, 1 << cells)
    queue[0], visited[start] = start, cells + 1
    for cell in range(cells):
        ends[cell] = 1
    while head < tail:
        level_end = tail
        for cell in reversed(range(cells)):
            if goal >= 0 and (visited[goal] or visited[other_goal]):
                return tail
            stop, ends[cell], mask = ends[cell], tail, masks[cell]
            for at in range(head, stop):
                after = queue[at] ^ mask
                if not visited[after]:
                    visited[after], queue[tail] = cell + 1, after
                    tail += 1
        head = level_end
    return tail


cdef uint16_t presses_to(uint16_t board, const uint16_t* masks, int cells) noexcept nogil:
    """Walk back from a board that `bfs` has visited."""
    cdef uint16_t presses = 0
    cdef int cell = bfs_visited[board] - 1
    while cell < cells:
        presses |= 1 << cell
        board ^= masks[cell]
        cell = bfs_visited[board] - 1
    return presses


cdef bytearray blank(size_t size):
    return PyByteArray_FromStringAndSize(NULL, size)


cdef inline void* start_of(bytearray buffer) noexcept:
    return PyByteArray_AS_STRING(buffer)


cdef class Output:
    """Room for the distances of `count` boards and, if wanted, their presses."""
    cdef bytearray distance_bytes, press_bytes
    cdef int8_t* distances
    cdef uint64_t* presses

    def __cinit__(self, size_t count, bint with_presses):
        self.distance_bytes, self.press_bytes = blank(count), blank(8 * count * with_presses)
        self.distances = <int8_t*>start_of(self.distance_bytes)
        self.presses = <uint64_t*>start_of(self.press_bytes) if with_presses else NULL

    cdef tuple views(self):
        return memoryview(self.distance_bytes).cast("b"), memoryview(self.press_bytes).cast("Q")


cdef inline uint64_t mix(uint64_t seed, uint64_t step) noexcept nogil:
    cdef uint64_t word = seed + (step + 1) * 0x9E3779B97F4A7C15ULL
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ word >> 27) * 0x94D049BB133111EBULL
    return word ^ word >> 31


cdef inline uint64_t map_bytes(const uint64_t* tables, uint64_t word, size_t width) noexcept nogil:
    cdef uint64_t total = 0
    cdef size_t i
    for i in range(width):
        total ^= tables[256 * i + (word >> 8 * i & 0xFF)]
    return total


ISAS = {"avx2": AVX2, "neon": NEON, "portable": PORTABLE}


def available():
    """The instruction sets that this processor runs, best first."""
    return [name for name, isa in ISAS.items() if cpu_runs(isa)]


cdef class Kernel:
    backend = "native"
    max_nullity = 32
    slowdown = 1

    cdef readonly str name
    cdef int isa

    def __init__(self, str name):
        self.name, self.isa = name, ISAS[name]

    def search(self, const uint64_t[::1] boards, masks, goals):
        cdef uint16_t moves[16]
        cdef int cells = len(masks), goal = goals[0], other_goal = goals[len(goals) - 1]
        cdef size_t n, at
        cdef bint found
        cdef Output out = Output(boards.shape[0], True)
        moves = [*masks, *[0] * (16 - cells)]
        with nogil:
            for n in range(<size_t>boards.shape[0]):
                bfs(<uint16_t>boards[n], moves, cells, goal, other_goal)
                found, at = bfs_visited[goal] or bfs_visited[other_goal], 0
                while found and bfs_queue[at] != goal and bfs_queue[at] != other_goal:  # the first goal queued wins
                    at += 1
                out.presses[n] = presses_to(bfs_queue[at], moves, cells) if found else 0
                out.distances[n] = <int>count_bits(out.presses[n]) if found else -1
        return out.views()

    def build_table(self, masks, goals):
        cdef uint16_t moves[16]
        cdef int cells = len(masks)
        cdef uint16_t goal = goals[0], other_goal = goals[len(goals) - 1], board, presses
        cdef size_t n
        cdef Output out = Output(1 << cells, True)
        moves = [*masks, *[0] * (16 - cells)]
        memset(out.distances, -1, 1 << cells)
        memset(out.presses, 0, 8 << cells)
        for n in reversed(range(bfs(0, moves, cells, -1, -1))):
            presses = presses_to(bfs_queue[n], moves, cells)
            for board in (bfs_queue[n] ^ goal, bfs_queue[n] ^ other_goal):
                out.distances[board], out.presses[board] = count_bits(presses), presses
        return out.views()

    def look_up(self, const uint64_t[::1] boards, const int8_t[::1] distances, const uint64_t[::1] presses):
        cdef size_t n, count = boards.shape[0]
        cdef Output out = Output(count, presses is not None)
        cdef int8_t* found = out.distances
        cdef const int8_t* table = &distances[0]
        cdef const uint64_t* keys = &boards[0]
        cdef uint64_t last = distances.shape[0] - 1  # another thread may change a caller's array after it is checked
        with nogil:
            for n in range(0, count - count % 4, 4):
                found[n], found[n + 1], found[n + 2], found[n + 3] = (
                    table[keys[n] & last], table[keys[n + 1] & last], table[keys[n + 2] & last],
                    table[keys[n + 3] & last])
            for n in range(count - count % 4, count):
                found[n] = table[keys[n] & last]
            if out.presses:
                for n in range(count):
                    out.presses[n] = presses[keys[n] & last]
        return out.views()

    def transform(self, const uint64_t[::1] words, const uint64_t[::1] tables, uint64_t offset):
        cdef size_t n, count = words.shape[0], width = tables.shape[0] // 256
        cdef bytearray result = blank(8 * count)
        cdef uint64_t* out = <uint64_t*>start_of(result)
        with nogil:
            for n in range(count):
                if width == 4:  # a constant width unrolls the look-ups
                    out[n] = offset ^ map_bytes(&tables[0], words[n], 4)
                elif width == 7:
                    out[n] = offset ^ map_bytes(&tables[0], words[n], 7)
                else:
                    out[n] = offset ^ map_bytes(&tables[0], words[n], width)
        return memoryview(result).cast("Q")

    def lightest(self, const uint64_t[::1] starts, const uint64_t[::1] goals, const uint64_t[::1] quiet,
                 uint64_t unmet, bint with_presses):
        cdef cosets of = cosets(unmet, &goals[0], &quiet[0], goals.shape[0], quiet.shape[0])
        cdef Output out = Output(starts.shape[0], with_presses)
        with nogil:
            find_lightest(self.isa, of, &starts[0], starts.shape[0], out.distances, out.presses)
        return out.views()

    def peak(self, const uint64_t[::1] signatures, const int32_t[::1] weights, uint64_t first, uint64_t stop):
        cdef bytearray scratch = blank(PEAK_SCRATCH)
        cdef char* scores = <char*>start_of(scratch)
        cdef peak best
        with nogil:
            best = find_peak(self.isa, terms(&signatures[0], &weights[0], weights.shape[0]), first, stop, scores)
        return best.score, best.counter

    def count(self, const int8_t[::1] distances, int8_t value):
        cdef size_t start = 0, n, total = 0, size = distances.shape[0]
        cdef uint8_t part
        while start < size:  # a one-byte sum keeps every lane of a vector busy
            part = 0
            for n in range(start, min(start + 240, size)):
                part += distances[n] == value
            total += part
            start += 240
        return total

    def draw(self, uint64_t seed, uint64_t first, size_t count, int cells, int weight):
        cdef bytearray result = blank(8 * count)
        cdef uint64_t* out = <uint64_t*>start_of(result)
        cdef uint64_t word, grid, bit
        cdef size_t n
        cdef int top
        with nogil:
            for n in range(count):
                word = mix(seed, first + n)
                grid = word >> (64 - cells) if weight < 0 else 0
                for top in range(cells - weight, cells):
                    bit = 1ULL << ((mix(word, top) >> 8) * (top + 1) >> 56)
                    grid |= 1ULL << top if grid & bit else bit
                out[n] = grid
        return memoryview(result).cast("Q")

    def scanner(self, bytes record, places, uint8_t off, uint8_t on, bint any_case):
        cdef uint16_t offsets[64]
        if not 0 < len(record) <= MAX_RECORD:
            raise ValueError(f"a layout has 1 to {MAX_RECORD} bytes")
        offsets = [*places, *[0] * (64 - len(places))]
        cdef Scanner scanner = Scanner()
        scanner.isa = self.isa
        layout_init(&scanner.layout, record, len(record), offsets, len(places), off, on, any_case)
        return scanner

    def renderer(self, solvable, impossible):
        return Renderer(solvable, impossible)


cdef class Scanner:
    cdef int isa
    cdef layout layout

    def __call__(self, const uint8_t[::1] data):
        cdef size_t count = data.shape[0] // self.layout.length
        cdef bytearray result = blank(8 * count)
        cdef uint64_t* boards = <uint64_t*>start_of(result)
        with nogil:
            count = scan_records(self.isa, &self.layout, &data[0], data.shape[0], boards)
        PyByteArray_Resize(result, 8 * count)
        return memoryview(result).cast("Q")


cdef class Renderer:
    cdef bytearray storage
    cdef list tables  # keeps the pieces' texts alive
    cdef piece* pieces
    cdef size_t split, total, longest

    def __cinit__(self, solvable, impossible):
        cdef piece* part
        self.split, self.total = len(solvable), len(solvable) + len(impossible)
        self.storage, self.tables = blank(self.total * sizeof(piece)), []
        self.pieces = part = <piece*>start_of(self.storage)
        for line in solvable, impossible:
            length = 0
            for source, shift, texts in line:
                lengths = [len(text) for text in texts]
                stride = max((max(lengths, default=0) + STEP - 1) // STEP, 1) * STEP
                length += INDEX_DIGITS if source == INDEX else max(lengths)
                table = b"".join([text.ljust(stride) for text in texts])
                self.tables.append(table)
                part.source, part.shift, part.stride, part.texts = source, shift, stride, table
                part.lengths = lengths + [0] * (512 - len(lengths))
                part += 1
            self.longest = max(self.longest, length)

    def __call__(self, const uint64_t[::1] boards, const int8_t[::1] distances, const uint64_t[::1] presses,
                 uint64_t index):
        cdef size_t count = boards.shape[0]
        cdef bytearray result = blank(count * self.longest + RENDER_SLACK)
        cdef char* start = <char*>start_of(result)
        cdef char* end
        cdef const int8_t* known = &distances[0] if distances.shape[0] else NULL
        with nogil:
            if known and self.total == 1 and self.pieces.source == DISTANCE and self.pieces.stride == STEP:
                end = render_distances(self.pieces, known, count, start)
            else:
                end = render_lines(self.pieces, self.split, self.total, &boards[0], known, &presses[0], count, index,
                                   start)
        PyByteArray_Resize(result, end - start)
        return result
