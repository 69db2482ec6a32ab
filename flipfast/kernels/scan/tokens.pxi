# Reads boards from text of any spacing. tokens.py is the twin.

cdef extern from "scan/tokens.h" nogil:
    enum:
        MAX_TOKEN_CELLS, LINE_END
    ctypedef struct spelling:
        uint8_t classes[256]
        size_t rows, cols, states, width, example_cells
        int forms
        const char* size_line
        const char* example
        const step* name
        uint8_t off, on, any_case
    ctypedef struct place:
        const uint8_t* at
        int64_t lines
    ctypedef struct tokens:
        uint8_t* boards
        int64_t* lines
        uint32_t* name_starts
        uint32_t* name_ends
        size_t count, count_before, count_due
        int64_t count_line
        place last, next
    void tokenize(int isa, const spelling* self, const uint8_t* data, const uint8_t* end, tokens* out)


cdef class Tokenizer:
    cdef int isa
    cdef spelling spelling
    cdef step name
    cdef bytes size_line, example

    def __init__(self, int isa, rules):
        cdef spelling* own = &self.spelling
        self.isa = isa
        self.size_line, self.example = rules.size_line, rules.example
        memcpy(own.classes, <const char*>rules.classes, 256)
        own.rows, own.cols = rules.size
        own.states, own.width, own.forms = len(rules.symbols), rules.width, rules.forms
        own.size_line, own.example, own.example_cells = self.size_line, self.example, self.example.count(b"?")
        own.off, own.on = rules.symbols[:2]
        own.any_case = rules.any_case
        if rules.name:
            set_gap(&self.name, rules.name)
            own.name = &self.name
        if not 0 < own.rows * own.cols <= MAX_TOKEN_CELLS:
            raise ValueError("the tokenizer cannot read boards of this size")

    def read(self, bytes data, size_t start, int64_t lines_before, size_t count_due):
        from .scan.contract import Tokens

        cdef const uint8_t* text = data
        cdef size_t end = len(data)
        while end > start and self.spelling.classes[text[end - 1]] != LINE_END:
            end -= 1
        cdef size_t room = (end - start) // (self.spelling.rows * self.spelling.cols + 1) + 1
        cdef size_t names = room if self.spelling.name else 0
        cdef bytearray boards = new_buffer(room * self.spelling.width), lines = new_buffer(room * 8)
        cdef bytearray starts = new_buffer(names * 4), ends = new_buffer(names * 4)
        cdef tokens out
        out.boards, out.lines, out.count = <uint8_t*>start_of(boards), <int64_t*>start_of(lines), 0
        out.name_starts, out.name_ends = <uint32_t*>start_of(starts), <uint32_t*>start_of(ends)
        out.next.at, out.next.lines = text + start, lines_before
        out.last = out.next
        out.count_line, out.count_before, out.count_due = 0, 0, count_due
        with nogil:
            tokenize(self.isa, &self.spelling, text, text + end, &out)
        cdef size_t count = out.count - 1 if out.count else 0
        return Tokens(
            memoryview(boards)[:count * self.spelling.width], memoryview(lines).cast("q")[:count],
            memoryview(starts).cast("I")[:count], memoryview(ends).cast("I")[:count],
            out.last.at - text, out.last.lines, out.next.at - text,
            (out.count_due - out.count_before, out.count_line, out.count_before) if out.count_line else None,
        )
