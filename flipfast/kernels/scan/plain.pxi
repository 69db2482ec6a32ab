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
cdef struct PlainBoard:
    uint8_t cells[MAX_TOKEN_CELLS]
    Py_ssize_t count, rows, cols
    uint8_t alphabets  # a bit for each alphabet that has all the symbols so far
    bint is_flat


cdef inline bint end_row(PlainBoard* board) noexcept:
    """Count one more row. Return whether it is as long as the first."""
    if not board.rows:
        board.cols = board.count
    board.rows += 1
    return board.cols and board.count == board.rows * board.cols


cdef inline bint add_cell(PlainBoard* board, uint8_t value) noexcept:
    if board.count == MAX_TOKEN_CELLS:
        return False
    board.cells[board.count] = value
    board.count += 1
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
        cdef PlainBoard board
        packed = self.pack(&board, value)
        if packed is None:
            return None
        size = SQUARES[board.rows] if board.rows == board.cols < len(SQUARES) else (board.rows, board.cols)
        return size, packed

    def read_many(self, values):
        cdef PlainBoard board
        boards = []
        for value in values:
            if (packed := self.pack(&board, value)) is None:
                break
            boards.append(packed)
        return boards

    cdef pack(self, PlainBoard* board, value):
        if type(value) is self.board_type:
            board.rows, board.cols = <tuple>value.size
            return value._packed if self.has_size(board) and value.states == self.states and not value._holes else None
        if type(value) is not int and self.fill(board, value):
            return self.to_integer(board)
        number = value if type(value) is int else as_integer(value)
        board.rows, board.cols = self.rows, self.cols
        return number if number is not None and 0 <= number < self.integer_limit else None

    cdef inline bint has_size(self, PlainBoard* board) noexcept:
        return self.size is None or (board.rows == self.rows and board.cols == self.cols)

    cdef to_integer(self, PlainBoard* board):
        cdef uint8_t packed[MAX_TOKEN_CELLS]
        cdef uint64_t word = 0
        cdef size_t width = (board.count + 7) // 8 if self.states == 2 else board.count
        while board.count % 8:
            add_cell(board, 0)
        if width > sizeof(word):
            pack_cells(self.states, width, board.cells, packed)
            return int.from_bytes(packed[:width], "little")
        pack_cells(self.states, width, board.cells, <uint8_t*>&word)
        return word

    cdef bint fill(self, PlainBoard* board, value) except -1:
        """Fill the board from text or from a list. Return whether it holds a board of a size that is wanted."""
        board.count = board.rows = board.cols = 0
        board.alphabets = 0xFF
        if not (self.read_text(board, value) if type(value) is str else self.read_list(board, as_list(value))):
            return False
        if board.is_flat:
            board.rows, board.cols = self.rows, self.cols
            return self.takes_flat and board.count == self.rows * self.cols
        return self.has_size(board)

    cdef bint read_text(self, PlainBoard* board, str text) except -1:
        """Read rows that are all joined by slashes, or are all on lines of their own."""
        cdef size_t slashes = 0, lines = 0
        cdef Py_ssize_t at = 0, row_end = 0
        while at < len(text):
            if text[at] in "\r\n":
                at += 1
                continue
            if lines and at - row_end > 1 + (text[row_end] == "\r" and text[row_end + 1] == "\n"):
                return False  # A blank line may stand between two boards.
            at = row_end = self.add_symbols(board, text, at)
            if not end_row(board):
                return False
            if at == len(text) or text[at] in "\r\n":
                lines += 1
            elif text[at] in "/|":
                slashes += 1
                at += 1
                lines += at == len(text) or text[at] in "\r\n"
            else:
                return False
        board.is_flat = lines == 1 and not slashes
        return lines == 1 if slashes else lines > 0

    cdef bint read_list(self, PlainBoard* board, list items) except -1:
        if not items:
            return False
        first = items[0]
        board.is_flat = len(first) == 1 if type(first) is str else as_list(first) is None
        if board.is_flat:
            return self.add_cells(board, items)
        for row in items:
            if not (self.add_row_text(board, row) if type(row) is str else self.add_cells(board, as_list(row))):
                return False
            if not end_row(board):
                return False
        return board.cols > 1 and (board.rows > 1 or self.size is not None)  # One column or row may be a flat board.

    cdef bint add_row_text(self, PlainBoard* board, str row) except -1:
        cdef Py_ssize_t end = self.add_symbols(board, row, 0)
        return end == len(row) or not row[end:].strip("\r\n")

    cdef bint add_cells(self, PlainBoard* board, list cells) except -1:
        if cells is None:
            return False
        for cell in cells:
            if type(cell) is str:
                is_added = len(<str>cell) == 1 and self.add_symbols(board, cell, 0) == 1
            else:
                is_added = self.add_number(board, cell)
            if not is_added:
                return False
        return True

    cdef bint add_number(self, PlainBoard* board, number) except -1:
        board.alphabets &= NUMBERS
        # Python keeps one object for each of these four, so most cells need no look-up.
        cdef bint is_on = (number is ONE) | (number is True)
        if is_on | (number is ZERO) | (number is False):
            return board.alphabets and add_cell(board, is_on)
        try:
            return board.alphabets and add_cell(board, self.numbers[number])
        except (KeyError, TypeError, ValueError):  # A memoryview that cannot be hashed raises the last.
            return False

    cdef inline Py_ssize_t add_symbols(self, PlainBoard* board, str text, Py_ssize_t at) except -1:
        """Add the cells that stand in the text from `at` on, and return where they end."""
        cdef Py_ssize_t count = board.count, stop = min(len(text), at + MAX_TOKEN_CELLS - count)
        cdef uint8_t alphabets = board.alphabets
        cdef uint32_t symbol
        while at < stop:
            symbol = text[at]
            if symbol >= 128 or not alphabets & self.alphabets_with[symbol]:
                break
            alphabets &= self.alphabets_with[symbol]
            board.cells[count] = self.values[symbol]
            count += 1
            at += 1
        board.count, board.alphabets = count, alphabets
        return at


cdef class LookUp:
    cdef PlainReader reader
    cdef Table table
    cdef object otherwise

    def __init__(self, PlainReader reader not None, Table table not None, otherwise):
        self.reader, self.table, self.otherwise = reader, table, otherwise

    def distance(self, value):
        cdef PlainBoard board
        packed = self.reader.pack(&board, value)
        if packed is None:
            return self.otherwise(value)
        cdef int distance = self.table.distances[<uint16_t>packed]
        return None if distance == -1 else distance
