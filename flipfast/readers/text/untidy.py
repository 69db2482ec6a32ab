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
from ...kernels.scan import contract
from ...packing import Size
from ...parsing.boards import Form, Parsed, try_line
from ...parsing.symbols import DELIMITERS, MARKS, any_case, ascii_values
from ..layout import MAX_RECORD, why_not_in_bulk
from ..options import ReadOptions
from ..sizes import FileState
from .cursor import Count, Cursor
from .tidy import bare_name, name_step

PIECE = 1 << 20  # bytes of a plain file for each call. With fewer, the Python around each call would show.
NEVER = 1 << 62  # records before the next count line, in a file that has none


def read_untidy(cursor: Cursor, options: ReadOptions, example: str, boards: int, stop: int) -> Iterator[Batch]:
    """Yield the boards that the tokenizer takes, until it meets other text or has passed offset `stop`.

    `example` is the first line of the last board, and `boards` is how many have been read.
    """
    stream, known, start = cursor.stream, cursor.known, cursor.next_position()
    if start is None or known.first is None or known.symbols is None:
        return
    size = known.stated or known.first
    if (spelling := spelling_of(known, size, options.names, _outline(example, known, size))) is None:
        return
    puzzle, tokenizer = puzzle_of(known.game, size, 0), options.kernel.Tokenizer(spelling)
    while True:
        count = cursor.last_count
        due = count.before + count.promised - boards if count else -1
        tokens = tokenizer.read(stream.data, start.offset - stream.start, start.lines, NEVER if due < 0 else due)
        if not tokens.lines:
            return
        if tokens.last_count:
            promised, line, before = tokens.last_count
            cursor.last_count = Count(promised, line, boards + before)
        names = Texts(stream.data, tokens.name_starts, tokens.name_ends, bare_name) if options.names else None
        start, boards = Position(stream.start + tokens.end, tokens.lines_to_end), boards + len(tokens.lines)
        cursor.skip_to(start)
        yield Batch(puzzle, Grids(puzzle.shape, tokens.boards), tokens.lines, names, was_scanned=True)
        # On a pipe, the grammar answers the last board before anything waits for more input.
        if stream.source.total and len(stream.data) - tokens.reach < MAX_RECORD:
            stream.read_ahead(PIECE)
        if start.offset >= stop:
            return


@lru_cache(maxsize=64)
def spelling_of(known: FileState, size: Size, has_names: bool, example: str = "") -> contract.Spelling | None:
    """Describe the records that the grammar is certain to accept, or return None if the tokenizer cannot help."""
    (symbols,), shape = known.alphabets, Shape(size, known.game.states)
    # With a colon as a symbol, a line of cells could be a game ID.
    if why_not_in_bulk(shape, symbols) or ":" in symbols:
        return None
    # A comment could be a row if `#` is a symbol, or if the board is drawn with `o`.
    has_comments = "#" not in symbols and symbols != ".o"
    forms, size_line = _forms(known, size), " ".join(map(str, size[: known.size_line_numbers]))
    if (as_cells := try_line(size_line, known.alphabets)) and known.try_size(as_cells):
        size_line = ""
    name = name_step(known, may_start_with_hash=has_comments) if has_names else None
    has_lone_sizes = known.size_line_numbers == 1
    # With lone sizes, a number is one whenever cells of that width follow it. Those could be a size line or a name.
    if not has_lone_sizes or not (as_cells or (name and any(map(str.isdigit, symbols)))):
        forms |= contract.COUNTED
    if has_lone_sizes:
        forms &= ~contract.FLAT
    return contract.Spelling(
        size=size,
        width=shape.width,
        symbols=symbols.encode(),
        any_case=any_case(symbols),
        classes=_classes(symbols, has_comments),
        forms=forms,
        example=example.encode(),
        size_line=size_line.encode(),
        name=name,
    )


def _outline(line: str, known: FileState, size: Size) -> str:
    """Put a `?` for each cell of a line with brackets, slashes or quotes, as in `[1, 0]`. Return "" for others."""
    parsed = try_line(line, known.alphabets) if len(line) < MAX_RECORD and line.isascii() else None
    if not parsed or known.try_size(parsed) != size or (known.size_line_numbers == 1 and parsed.size[1] != size[1]):
        return ""
    outline = line.translate(dict.fromkeys(map(ord, ascii_values(known.alphabets[0])), "?")).strip(" " + DELIMITERS)
    # With no bracket or slash, one or two words could be a count or a size. A hole or a decimal is not a plain cell.
    is_plain = set(outline) <= {"?", *MARKS} and outline.count("?") == parsed.cells
    return outline if is_plain and ({*outline} & {*"[/|"} or outline.count('"') + outline.count("'") > 4) else ""


def _classes(symbols: str, has_comments: bool) -> bytes:
    classes = bytearray([contract.OTHER]) * 256
    marks = {" ": contract.SPACE, DELIMITERS: contract.DELIMITER, "/|": contract.SLASH, "\r\n": contract.LINE_END}
    if has_comments:
        marks["#"] = contract.HASH
    marks |= ascii_values(symbols)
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
    if not (may_be_a_size and 2 in (cols, rows * cols)):
        forms |= contract.SPACED
    return forms
