# Writes lines of output from tables of texts. render.py is the twin.

cdef extern from "render/render.h" nogil:
    enum:
        STEP, NUMBER_DIGITS, RENDER_SLACK, BY_DISTANCE, SPAN, PAIR, MAX_PAIRED
    ctypedef struct piece:
        int kind
        size_t column, byte, stride
        const char* texts
        const uint32_t* lengths
    ctypedef struct column:
        const uint8_t* data
        size_t width
        const uint32_t* starts
        const uint32_t* ends
    ctypedef struct lines:
        const piece* pieces
        size_t split, total
    ctypedef struct pair:
        char bytes[PAIR]
    char* render_lines(lines of, const int32_t* distances, const int64_t* ways, const column* columns, size_t count,
                       uint64_t index, char* out)
    char* render_pairs(int isa, const pair* pairs, int32_t side, const int32_t* distances, size_t count, char* out)


cdef const void* address_of(buffer):
    """Where the items of a buffer start, or NULL if it has none. The caller keeps the buffer alive."""
    if not len(buffer):
        return NULL
    cdef const uint8_t[::1] view = memoryview(buffer).cast("B")
    return &view[0]


cdef column column_of(source):
    return column(<const uint8_t*>address_of(source.data), source.width,
                  <const uint32_t*>address_of(source.starts), <const uint32_t*>address_of(source.ends))


cdef class Renderer:
    cdef int isa
    cdef list kept  # the buffers that the pointers lead into
    cdef lines lines
    cdef size_t longest  # line, without its spans
    cdef pair* pairs
    cdef size_t side

    def __init__(self, int isa, solvable, impossible):
        cdef bytearray storage = new_buffer((len(solvable) + len(impossible)) * sizeof(piece))
        cdef piece* current = <piece*>start_of(storage)
        self.isa = isa
        self.kept = [storage]
        self.lines = lines(current, len(solvable), len(solvable) + len(impossible))
        for line in solvable, impossible:
            length = 0
            for part in line:
                length += self.set_piece(current, part)
                current += 1
            self.longest = max(self.longest, length)
        if len(solvable) == len(impossible) == 1 and solvable[0].kind == impossible[0].kind == BY_DISTANCE:
            self.set_pairs([impossible[0].texts[0], *solvable[0].texts[1:]])

    cdef size_t set_piece(self, piece* target, part):
        """Returns the piece's greatest length."""
        lengths = array("I", map(len, part.texts))
        stride = max((max(lengths, default=0) + STEP - 1) // STEP, 1) * STEP
        cdef bytes table = b"".join([text.ljust(stride) for text in part.texts])
        self.kept += [table, lengths]
        target[0] = piece(part.kind, part.column, part.byte, stride, table, <const uint32_t*>address_of(lengths))
        return max(lengths, default=NUMBER_DIGITS)

    cdef void set_pairs(self, list texts):
        cdef bytes one, other
        cdef size_t first, second
        if len(texts) > MAX_PAIRED or 2 * max(map(len, texts)) >= PAIR:
            return
        self.side = len(texts)
        cdef bytearray storage = new_buffer((self.side * self.side + 1) * PAIR)
        self.kept.append(storage)
        self.pairs = <pair*>((<size_t>start_of(storage) + PAIR - 1) // PAIR * PAIR)  # aligned
        cdef pair* entry = self.pairs
        for first, one in enumerate(texts):
            for second, other in enumerate(texts):
                memcpy(entry.bytes, <char*>one, len(one))
                memcpy(entry.bytes + len(one), <char*>other, len(other))
                entry.bytes[PAIR - 2] = (first == 0) + (second == 0)
                entry.bytes[PAIR - 1] = len(one) + len(other)
                entry += 1

    def render(self, size_t count, uint64_t index, distances, ways, columns):
        cdef bytearray storage = new_buffer((len(columns) + 1) * sizeof(column))
        cdef column* sources = <column*>start_of(storage)
        cdef const int32_t* known = <const int32_t*>address_of(distances)
        cdef const int64_t* counts = <const int64_t*>address_of(ways)
        cdef size_t n, paired = count - count % 8 if self.pairs and known else 0
        for n in range(<size_t>len(columns)):
            sources[n] = column_of(columns[n])

        cdef bytearray result = new_buffer(count * self.longest + self.span_bytes(sources, count) + RENDER_SLACK)
        cdef char* start = <char*>start_of(result)
        cdef char* end = start
        with nogil:
            if paired:
                end = render_pairs(self.isa, self.pairs, self.side, known, paired, start)
                known += paired
            end = render_lines(self.lines, known, counts, sources, count - paired, index, end)
        return memoryview(result)[:end - start]

    cdef size_t span_bytes(self, const column* sources, size_t count) noexcept:
        cdef size_t totals[2]  # for each of the two lines
        cdef size_t n, at
        cdef const column* source
        totals[0] = totals[1] = 0
        for at in range(self.lines.total):
            if self.lines.pieces[at].kind == SPAN:
                source = sources + self.lines.pieces[at].column
                for n in range(count):
                    totals[at < self.lines.split] += source.ends[n] - source.starts[n]
        return max(totals[0], totals[1])


def all_plain(texts):
    cdef column source = column_of(texts)
    cdef size_t n, at, count = len(texts.starts)
    cdef uint8_t byte
    cdef bint plain = True
    with nogil:
        for n in range(count):
            if source.starts[n] == source.ends[n] or source.data[source.ends[n] - 1] == c" ":
                plain = False
            elif source.data[source.starts[n]] in b" =+-@":
                plain = False
            for at in range(source.starts[n], source.ends[n]):
                byte = source.data[at]
                if byte < c" " or byte > c"~" or byte in b'",;\\':
                    plain = False
            if not plain:
                break
    return plain
