"""Describes tidy text to the scanner: finds where the cells, the name and the comments are in a record."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from ...core.puzzle import Puzzle
from ...files.stream import Position, Stream
from ...kernels.contract import TEXT, Step
from ...packing import DIGITS
from ...parsing.symbols import DELIMITERS, alphabet
from ..layout import MAX_RECORD, PRINTABLE, Gap, LayoutSpec, capture, cells_in, is_scannable
from ..sizes import FileState
from .cursor import BLANK, Line

# The first bytes of UTF-8 characters, but for those of a no-break space and a byte-order mark, which are padding.
_LEADS = bytes(lead for lead in range(0xC3, 0xF5) if lead != 0xEF)
# With a letter or digit other than o, a comment cannot be a row drawn with `#`.
_WORDS = bytes(byte for byte in PRINTABLE if chr(byte).isalnum() and byte not in b"oO") + _LEADS
_COMMENT = Step(TEXT, PRINTABLE + b"\t", needed=_WORDS)


def layout_specs(
    stream: Stream, start: Position, puzzle: Puzzle, known: FileState, rows: Sequence[Line], name: Line | None
) -> Iterator[LayoutSpec]:
    """Describe the record from `start` to the stream's position: first exactly, and then with any comments."""
    record = stream.since(start.offset) if stream.offset - start.offset <= MAX_RECORD else None
    symbols = known.symbols
    if not (record and symbols) or not record.endswith((b"\n", b"\r")) or not is_scannable(puzzle, symbols):
        return
    lines = record.splitlines(keepends=True)
    if len(lines) != stream.lines - start.lines:
        return
    starts = accumulate(map(len, lines), initial=0)
    spans = [(at, at + len(line.rstrip(b"\r\n"))) for at, line in zip(starts, lines, strict=False)]

    def span_of(line: Line) -> tuple[int, int]:
        first = line.number - 1 - start.lines
        return spans[first][0], spans[first + line.joined.count("\n")][1]

    cells = [cell for row in rows for cell in cells_in(record, *span_of(row), symbols)]
    spec = LayoutSpec(record, puzzle, symbols, cells, lines=len(lines), board_line=rows[0].number - 1 - start.lines)
    if name:
        first, end = span_of(name)
        first = end - len(record[first:end].lstrip(b" \t"))
        spec = spec._replace(gaps=[Gap(first, end, name_step(known))], name=capture(first, end, bare_name))
    yield spec
    comments = [Gap(first + 2, end, _COMMENT) for first, end in spans if record.startswith(b"# ", first)]
    if comments and "#" not in symbols:
        yield spec._replace(gaps=[*spec.gaps, *comments])


def bare_name(text: str) -> str:
    """Trim a name. In a spreadsheet's row such as `Dusk,,`, the empty fields around it are dropped."""
    name = text.strip()
    return name.strip(DELIMITERS + " ") if text.rstrip(" ").endswith(tuple(DELIMITERS)) else name


def name_step(known: FileState, may_start_with_hash: bool = False) -> Step:
    """Match text that can only be a name: it is no comment, fence or list, and it has a character that no row has.

    A name such as `#7` can be allowed if the comments have been skipped already.
    """
    numbers = DIGITS if known.size_line_numbers == 1 else ""  # Above a lone size, `4 4` is not a name.
    not_cells = PRINTABLE.translate(None, f"{alphabet(known.alphabets[0]).characters}{numbers}#".encode())
    not_first = BLANK + ("`~[" if may_start_with_hash else "`~[#")
    return Step(TEXT, PRINTABLE + b"\t", not_first=not_first.encode(), needed=not_cells + _LEADS)
