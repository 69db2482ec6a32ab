# Reads the boards of records that match a layout. scan.py is the twin.

cdef extern from "scan/mapped.h" nogil:
    ctypedef void (*scan_function)(void* context, const uint8_t* data, size_t size) noexcept nogil
    bint scan_mapped(scan_function scan, void* context, int descriptor, uint64_t offset, size_t size)

cdef extern from "scan/scan.h" nogil:
    enum:
        WINDOW, FIXED, MARK, INSIDE, FIRST, NEEDED
    ctypedef struct window:
        pass
    ctypedef struct step:
        int kind
        window fixed
        uint8_t classes[256]
        uint8_t needs
    ctypedef struct layout:
        const step* steps
        size_t count, length, width
        bint all_fixed
    ctypedef struct scanned:
        uint8_t* boards
        uint32_t* marks
        size_t room, count, end
    void window_init(window* self, const uint8_t* text, const uint8_t* is_cell, uint32_t length, uint8_t off,
                     uint8_t on, bint any_case)
    void scan_records(int isa, const layout* self, const uint8_t* data, size_t size, size_t stop, scanned* out)

cdef struct scanning:
    int isa
    const layout* of
    scanned* out


cdef void scan_all(void* context, const uint8_t* data, size_t size) noexcept nogil:
    cdef scanning* job = <scanning*>context
    scan_records(job.isa, job.of, data, size, size, job.out)


cdef void set_gap(step* gap, part):
    cdef uint8_t byte
    memset(gap.classes, FIRST, 256)
    for byte in <bytes>part.text:
        gap.classes[byte] |= INSIDE
    for byte in <bytes>part.not_first:
        gap.classes[byte] &= ~FIRST
    for byte in <bytes>part.needed:
        gap.classes[byte] |= NEEDED
    gap.needs = NEEDED if part.needed else 0


cdef class Scanner:
    cdef int isa
    cdef layout layout
    cdef bytearray storage
    cdef size_t marks

    def __init__(self, int isa, steps, size_t width, bytes symbols, bint any_case):
        cdef bytearray is_cell
        cdef bytes text
        cdef size_t start, count = sum([len(part.text) // WINDOW + 1 for part in steps])
        self.isa = isa
        self.storage = new_buffer(count * sizeof(step))
        cdef step* current = <step*>start_of(self.storage)
        self.layout = layout(current, 0, 0, width, len(steps) == 1)
        for part in steps:
            if part.kind != FIXED:
                current.kind = part.kind
                set_gap(current, part)
                self.marks += part.kind == MARK
                current += 1
                continue
            text = part.text
            is_cell = bytearray(len(text))
            for place in part.cells:
                is_cell[place] = 1
            for start in range(0, len(text), WINDOW):
                current.kind = FIXED
                window_init(&current.fixed, <const uint8_t*>text + start, <uint8_t*>start_of(is_cell) + start,
                            min(len(text) - start, <size_t>WINDOW), symbols[0], symbols[1], any_case)
                current += 1
            self.layout.length += len(text)
        self.layout.count = current - self.layout.steps
        if not self.layout.length:
            raise ValueError("a layout needs a fixed byte")

    def scan(self, const uint8_t[::1] data, size_t start, size_t stop):
        cdef size_t size = data.shape[0]
        stop = max(min(stop, size), start)
        cdef size_t room = (stop - start) // self.layout.length + 1
        cdef bytearray boards = new_buffer(room * self.layout.width), marks = new_buffer(room * self.marks * 4)
        cdef scanned out = scanned(<uint8_t*>start_of(boards), <uint32_t*>start_of(marks), room, 0, start)
        with nogil:
            scan_records(self.isa, &self.layout, &data[0], size, stop, &out)
        PyByteArray_Resize(boards, out.count * self.layout.width)
        offsets = memoryview(marks).cast("I")
        columns = [offsets[mark * room:mark * room + out.count] for mark in range(self.marks)]
        return Scanned(out.count, out.end, boards, columns)

    def scan_file(self, int descriptor, uint64_t offset, size_t size):
        cdef size_t room = size // self.layout.length + 1
        cdef bytearray boards = new_buffer(room * self.layout.width)
        cdef scanned out = scanned(<uint8_t*>start_of(boards), NULL, room, 0, 0)
        cdef scanning job = scanning(self.isa, &self.layout, &out)
        cdef bint done
        with nogil:
            done = self.layout.all_fixed and scan_mapped(scan_all, &job, descriptor, offset, size)
        if not done:
            return None
        PyByteArray_Resize(boards, out.count * self.layout.width)
        return Scanned(out.count, out.end, boards, ())
