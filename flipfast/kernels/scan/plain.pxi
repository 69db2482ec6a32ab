# Packs a board that is a plain Python value. plain.py is the twin, and says which values are plain.

cimport cython
from cpython.object cimport Py_TYPE
from libc.string cimport strcmp

from ..errors import as_integer

cdef extern from "scan/tokens.h" nogil:
    void pack_cells(size_t states, size_t width, const uint8_t* cells, uint8_t* board)

cdef enum:
    NUMBERS = 0x80  # Numbers count as an alphabet of their own, after the seven pairs of symbols.

cdef object ZERO = 0, ONE = 1
cdef tuple SQUARES = tuple([(side, side) for side in range(33)])  # Boards share these, which saves time and memory.

# A board that is being read. It is on the stack, so any number of threads can share one reader.
cdef struct Draft:
    uint8_t cells[MAX_TOKEN_CELLS]
    Py_ssize_t count, rows, cols
    uint8_t alphabets  # a bit for each alphabet that has all the symbols so far
    bint is_flat


cdef inline bint end_row(Draft* draft) noexcept:
    """Count one more row. Return whether it is as long as the first."""
    if not draft.rows:
        draft.cols = draft.count
    draft.rows += 1
    return draft.cols and draft.count == draft.rows * draft.cols


cdef inline bint add_cell(Draft* draft, uint8_t value) noexcept:
    if draft.count == MAX_TOKEN_CELLS:
        return False
    draft.cells[draft.count] = value
    draft.count += 1
    return True


cdef inline list as_list(value):
    """Convert a list, a tuple or a small NumPy array to a list. Return None for anything else."""
    # Without the GIL, another thread could free an item while we borrow it, so there we read a copy.
    if type(value) is list and not FREE_THREADED:
        return value
    if type(value) is list or type(value) is tuple:
        return list(value)
    if not strcmp(Py_TYPE(value).tp_name, "numpy.ndarray") and value.ndim and value.size <= MAX_TOKEN_CELLS:
        return value.tolist()
    return None


@cython.final
cdef class PlainReader:
    cdef uint8_t values[128]  # of each symbol
    cdef uint8_t alphabets_with[128]  # for each symbol, a bit for each alphabet that has it
    cdef Py_ssize_t states, rows, cols
    cdef bint takes_flat
    cdef object board_type, size, integer_limit
    cdef dict numbers

    def __init__(self, board_type, alphabets, states, size, bint takes_flat, integer_limit):
        self.board_type, self.states, self.size = board_type, states, size
        self.takes_flat, self.integer_limit = takes_flat, integer_limit
        self.rows, self.cols = size or (0, 0)
        self.numbers = {number: number for number in range(states)}
        for number, alphabet in enumerate(alphabets):
            for symbol, value in alphabet.items():
                self.values[ord(symbol)] = value
                self.alphabets_with[ord(symbol)] |= 1 << number

    def read(self, value):
        cdef Draft draft
        packed = self.pack(&draft, value)
        if packed is None:
            return None
        size = SQUARES[draft.rows] if draft.rows == draft.cols < len(SQUARES) else (draft.rows, draft.cols)
        return size, packed

    def read_many(self, values):
        cdef Draft draft
        boards = []
        for value in values:
            if (packed := self.pack(&draft, value)) is None:
                break
            boards.append(packed)
        return boards

    cdef pack(self, Draft* draft, value):
        if type(value) is self.board_type:
            draft.rows, draft.cols = <tuple>value.size
            return value._packed if self.has_size(draft) and value.states == self.states and not value._holes else None
        if type(value) is not int and self.fill(draft, value):
            return self.to_integer(draft)
        number = value if type(value) is int else as_integer(value)
        draft.rows, draft.cols = self.rows, self.cols
        return number if number is not None and 0 <= number < self.integer_limit else None

    cdef inline bint has_size(self, Draft* draft) noexcept:
        return self.size is None or (draft.rows == self.rows and draft.cols == self.cols)

    cdef to_integer(self, Draft* draft):
        cdef uint8_t board[MAX_TOKEN_CELLS]
        cdef uint64_t word = 0
        cdef size_t width = (draft.count + 7) // 8 if self.states == 2 else draft.count
        while draft.count % 8:
            add_cell(draft, 0)
        if width > sizeof(word):
            pack_cells(self.states, width, draft.cells, board)
            return int.from_bytes(board[:width], "little")
        pack_cells(self.states, width, draft.cells, <uint8_t*>&word)
        return word

    cdef bint fill(self, Draft* draft, value) except -1:
        """Fill the draft from text or from a list. Return whether it holds a board of a size that is wanted."""
        draft.count = draft.rows = draft.cols = 0
        draft.alphabets = 0xFF
        if not (self.read_text(draft, value) if type(value) is str else self.read_list(draft, as_list(value))):
            return False
        if draft.is_flat:
            draft.rows, draft.cols = self.rows, self.cols
            return self.takes_flat and draft.count == self.rows * self.cols
        return self.has_size(draft)

    cdef bint read_text(self, Draft* draft, str text) except -1:
        """Read rows that are all joined by slashes, or are all on lines of their own."""
        cdef size_t slashes = 0, lines = 0
        cdef Py_ssize_t at = 0, row_end = 0
        while at < len(text):
            if text[at] in "\r\n":
                at += 1
                continue
            if lines and at - row_end > 1 + (text[row_end] == "\r" and text[row_end + 1] == "\n"):
                return False  # A blank line may stand between two boards.
            at = row_end = self.add_symbols(draft, text, at)
            if not end_row(draft):
                return False
            if at == len(text) or text[at] in "\r\n":
                lines += 1
            elif text[at] in "/|":
                slashes += 1
                at += 1
                lines += at == len(text) or text[at] in "\r\n"
            else:
                return False
        draft.is_flat = lines == 1 and not slashes
        return lines == 1 if slashes else lines > 0

    cdef bint read_list(self, Draft* draft, list items) except -1:
        if not items:
            return False
        first = items[0]
        draft.is_flat = len(first) == 1 if type(first) is str else as_list(first) is None
        if draft.is_flat:
            return self.add_cells(draft, items)
        for row in items:
            if not (self.add_row_text(draft, row) if type(row) is str else self.add_cells(draft, as_list(row))):
                return False
            if not end_row(draft):
                return False
        return draft.cols > 1  # Rows of one cell may be a flat board.

    cdef bint add_row_text(self, Draft* draft, str row) except -1:
        cdef Py_ssize_t end = self.add_symbols(draft, row, 0)
        return end == len(row) or not row[end:].strip("\r\n")

    cdef bint add_cells(self, Draft* draft, list cells) except -1:
        if cells is None:
            return False
        for cell in cells:
            if type(cell) is str:
                is_added = len(<str>cell) == 1 and self.add_symbols(draft, cell, 0) == 1
            else:
                is_added = self.add_number(draft, cell)
            if not is_added:
                return False
        return True

    cdef bint add_number(self, Draft* draft, number) except -1:
        draft.alphabets &= NUMBERS
        # Python keeps one object for each of these four, so most cells need no look-up.
        cdef bint is_on = (number is ONE) | (number is True)
        if is_on | (number is ZERO) | (number is False):
            return draft.alphabets and add_cell(draft, is_on)
        try:
            return draft.alphabets and add_cell(draft, self.numbers[number])
        except (KeyError, TypeError, ValueError):  # A memoryview that cannot be hashed raises the last.
            return False

    cdef inline Py_ssize_t add_symbols(self, Draft* draft, str text, Py_ssize_t at) except -1:
        """Add the cells that stand in the text from `at` on, and return where they end."""
        cdef Py_ssize_t count = draft.count, stop = min(len(text), at + MAX_TOKEN_CELLS - count)
        cdef uint8_t alphabets = draft.alphabets
        cdef uint32_t symbol
        while at < stop:
            symbol = text[at]
            if symbol >= 128 or not alphabets & self.alphabets_with[symbol]:
                break
            alphabets &= self.alphabets_with[symbol]
            draft.cells[count] = self.values[symbol]
            count += 1
            at += 1
        draft.count, draft.alphabets = count, alphabets
        return at


cdef class LookUp:
    cdef PlainReader reader
    cdef Table table
    cdef object otherwise

    def __init__(self, PlainReader reader not None, Table table not None, otherwise):
        self.reader, self.table, self.otherwise = reader, table, otherwise

    def distance(self, value):
        cdef Draft draft
        board = self.reader.pack(&draft, value)
        if board is None:
            return self.otherwise(value)
        cdef int distance = self.table.distances[<uint16_t>board]
        return None if distance == -1 else distance
