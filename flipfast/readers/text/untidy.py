"""Reads untidy text in bulk, through the kernel's tokenizer.

The scanner needs every record to be spaced alike. The tokenizer takes any spacing, but only once the grammar has
settled the size and the symbols. This module tells it what the grammar would then accept.
"""

from collections.abc import Iterator
from functools import lru_cache

from ...core.batch import Batch
from ...core.grids import Grids, Shape
from ...core.puzzle import puzzle_of
from ...core.texts import Texts
from ...files.stream import Position
from ...kernels import contract
from ...packing import Size
from ...parsing.boards import Form, Parsed
from ...parsing.symbols import DELIMITERS, any_case, fitting
from ..layout import MAX_RECORD, why_not_in_bulk
from ..options import ReadOptions
from ..sizes import FileState
from .cursor import Cursor
from .layouts import name_step

PIECE = 1 << 18  # bytes of a plain file for each call. They stay in the processor's cache.


def read_untidy(cursor: Cursor, options: ReadOptions, stop: int) -> Iterator[Batch]:
    """Yield the boards that the tokenizer takes, until it meets other text or has passed offset `stop`."""
    stream, known, start = cursor.stream, cursor.known, cursor.next_position()
    if start is None or known.first is None or len(known.alphabets) > 1:
        return
    size = known.stated or known.first
    if (spelling := spelling_of(known, size, options.names)) is None:
        return
    puzzle, tokenizer = puzzle_of(known.game, size), options.kernel.Tokenizer(spelling)
    while (tokens := tokenizer.read(stream.data, start.offset - stream.start, start.lines)).lines:
        names = Texts(stream.data, tokens.name_starts, tokens.name_ends, str.strip) if options.names else None
        start = Position(stream.start + tokens.end, tokens.lines_to_end)
        cursor.skip_to(start)
        yield Batch(puzzle, Grids(puzzle.shape, tokens.boards), tokens.lines, names, was_scanned=True)
        # On a pipe, the grammar answers the last board before anything waits for more input.
        if stream.source.total and len(stream.data) - tokens.reach < MAX_RECORD:
            stream.fill(PIECE)
        if start.offset >= stop:
            return


@lru_cache(maxsize=64)
def spelling_of(known: FileState, size: Size, has_names: bool) -> contract.Spelling | None:
    """Describe the records that the grammar is certain to accept, or return None if the tokenizer cannot help."""
    (symbols,), shape = known.alphabets, Shape(size, known.game.states)
    # With a colon as a symbol, a line of cells could be a game ID.
    if why_not_in_bulk(shape, symbols) or ":" in symbols or not (forms := _forms(known, size)):
        return None
    # A comment could be a row if `#` is a symbol, or if the board is drawn with `o`.
    has_comments = "#" not in symbols and symbols != ".o"
    size_line = f"{size[0]} {size[1]}"
    if has_names or known.size_line_numbers != 2 or fitting(size_line, known.alphabets):
        size_line = ""
    name = name_step(symbols, may_start_with_hash=has_comments) if has_names else None
    classes = _classes(symbols, has_comments)
    return contract.Spelling(
        size, shape.width, symbols.encode(), any_case(symbols), classes, forms, size_line.encode(), name
    )


def _classes(symbols: str, has_comments: bool) -> bytes:
    classes = bytearray([contract.OTHER]) * 256
    marks = {" ": contract.SPACE, DELIMITERS: contract.DELIMITER, "/|": contract.SLASH, "\r\n": contract.LINE_END}
    if has_comments:
        marks["#"] = contract.HASH
    for value, symbol in enumerate(symbols):
        marks[symbol + symbol.swapcase() if any_case(symbols) else symbol] = value
    for characters, value in marks.items():
        for byte in characters.encode():
            classes[byte] = value
    return bytes(classes)


def _forms(known: FileState, size: Size) -> int:
    """Find the forms in which a board of this size may be written, by asking the grammar about an example of each."""
    rows, cols = size
    examples = {contract.ROW: Parsed(["0" * cols], Form.FLAT, known.alphabets)}
    if rows > 1:
        examples[contract.FLAT] = Parsed(["0" * rows * cols], Form.FLAT, known.alphabets)
        examples[contract.JOINED] = Parsed(["0" * cols] * rows, Form.JOINED, known.alphabets)
    # A line of two numbers could be a size line, unless the game has a size and two states.
    may_be_a_size = any(map(str.isdigit, known.alphabets[0])) and not (known.game.size and known.game.states == 2)
    if min(size) > 1 and not (may_be_a_size and rows == 2):
        examples[contract.GROUPED] = Parsed(["0" * cols] * rows, Form.GROUPS, known.alphabets)
    forms = sum(form for form, example in examples.items() if known.try_size(example) == size)
    if forms and not (may_be_a_size and 2 in (cols, rows * cols)):
        forms |= contract.SPACED
    return forms
