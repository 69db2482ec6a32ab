"""The output formats, each as a line of literal text and fields."""

from __future__ import annotations

from ..errors import OptionError, of_type, one_of, quote
from ..kernels.contract import BOARD, DISTANCE, INDEX, PRESSES
from ..notation import cells_on, to_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..notation import Size
    from .output import Output

FORMATS = ("distance", "moves", "presses", "csv", "jsonl")
NAME, STATUS = 4, 5  # sources of a field, besides those that the kernels know


class Field:
    """A part of a line that depends on the board."""

    def __init__(self, source: int) -> None:
        self.source = source


class Grid(Field):
    """Every cell of the board or of its presses."""

    def __init__(self, source: int, symbols: str = "01", between_cells: str = "", between_rows: str = "/") -> None:
        self.source, self.between_cells, self.between_rows = source, between_cells, between_rows
        self._symbols = str.maketrans("01", symbols)

    def text(self, bits: int, size: Size) -> str:
        rows = to_rows(bits, size)
        if self.between_cells:
            rows = list(map(self.between_cells.join, rows))
        # A single row ends in a slash, so that it is no flat board.
        return self.between_rows.join(rows).translate(self._symbols) + "/" * (self.between_rows == "/" and size[0] == 1)


class Moves(Field):
    """The pressed cells, each through `pattern` with its row and column counted from `base`."""

    def __init__(self, pattern: str, between: str, base: int) -> None:
        self.source, self.pattern, self.between, self.base = PRESSES, pattern, between, base

    def text(self, bits: int, size: Size) -> str:
        return self.between.join([self.pattern % (r + self.base, c + self.base) for r, c in cells_on(bits, size)])


class Template:
    """The line for each outcome, the text before all lines, and the way to write a name."""

    def __init__(
        self,
        solvable: list[str | Field],
        impossible: list[str | Field],
        invalid: list[str | Field],
        name: Callable[[str | None], str] | None = None,
        header: str = "",
    ) -> None:
        self.solvable, self.impossible, self.invalid = solvable, impossible, invalid
        self.name, self.header = name or (lambda text: printable(text or "")), header
        self.sources = {part.source for part in solvable + impossible if isinstance(part, Field)}


def printable(text: str, allowed: str = "") -> str:
    """Text with its control characters spelled out, so that a terminal shows them and does not obey them."""
    if text.isprintable():
        return text
    return "".join([repr(c)[1:-1] if _is_control(c) and c not in allowed else c for c in text])


def _is_control(c: str) -> bool:
    reorders_text = "\u202a" <= c <= "\u202e" or "\u2066" <= c <= "\u2069"
    return c < " " or "\x7f" <= c <= "\x9f" or reorders_text or "\ud800" <= c <= "\udfff"


def make_template(format: str | None, template: str | None, impossible: str, output: Output) -> Template:
    impossible = str(impossible)
    if template is not None:
        if format is not None:
            raise OptionError("give --format or --template, not both")
        return _parse(of_type("template", template, str), impossible)
    format = one_of("--format", (output.format or "distance") if format is None else format, FORMATS)
    if format == "csv":
        return _csv(output.is_terminal)
    if format == "jsonl":
        return _jsonl()
    lines: dict[str, list[str | Field]] = {
        "distance": [Field(DISTANCE), "\n"],
        "moves": [Field(DISTANCE), Moves(" r%dc%d", "", 1), "\n"],
        "presses": [Grid(PRESSES), "\n"],
    }
    return Template(lines[format], [impossible + "\n"], ["Invalid\n"])


def _csv(to_terminal: bool) -> Template:
    def name(text: str | None) -> str:
        if not text:
            return ""
        guard = "'" if text[0] in "=+-@\t\r" else ""  # a spreadsheet would run these
        text = guard + printable(text, "" if to_terminal else "\t\r\n")
        # Semicolons and tabs too: where they are the delimiter, what follows one must not start a cell.
        return '"' + text.replace('"', '""') + '"' if any(map(text.__contains__, '",;\t\r\n')) else text

    start: list[str | Field] = [Field(INDEX), ",", Field(NAME), ","]
    return Template(
        [*start, Grid(BOARD), ",", Field(STATUS), ",", Field(DISTANCE), ",", Grid(PRESSES), "\n"],
        [*start, Grid(BOARD), ",impossible,,\n"],
        [*start, ",invalid,,\n"],
        name,
        "index,name,board,status,distance,presses\n",
    )


def _jsonl() -> Template:
    def name(text: str | None) -> str:
        if not text:
            return "null"
        from json.encoder import encode_basestring, encode_basestring_ascii

        return encode_basestring(text) if text.isprintable() else encode_basestring_ascii(text)

    start: list[str | Field] = ['{"index": ', Field(INDEX), ', "name": ', Field(NAME), ', "board": ']
    board: list[str | Field] = [*start, '"', Grid(BOARD), '", "status": "']
    nothing = '", "distance": null, "presses": null, "moves": null}\n'
    solution: list[str | Field] = ['", "distance": ', Field(DISTANCE), ', "presses": "', Grid(PRESSES), '", "moves": [']
    return Template(
        [*board, Field(STATUS), *solution, Moves("[%d, %d]", ", ", 0), "]}\n"],
        [*board, "impossible" + nothing],
        [*start, 'null, "status": "invalid' + nothing],
        name,
    )


def _parse(template: str, impossible: str) -> Template:
    """Only the listed names are fields: a template is never given to `str.format`."""
    import re
    from string import Formatter

    fields = {
        "index": Field(INDEX),
        "name": Field(NAME),
        "distance": Field(DISTANCE),
        "moves": Moves("r%dc%d", " ", 1),
        "presses": Grid(PRESSES),
        "grid": Grid(PRESSES, between_cells=" ", between_rows="\n"),
    }
    try:
        pieces = list(Formatter().parse(template + "\n"))
    except ValueError as error:
        raise OptionError(f"--template: {error}; write {{{{ and }}}} for braces") from None
    line: list[str | Field] = []
    for text, field, spec, conversion in pieces:
        line.append(re.sub(r"\\([nt\\])", lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], "\\"), text))
        if field is not None:
            if field not in fields or spec or conversion:
                written = "{" + field + f"!{conversion}" * bool(conversion) + f":{spec}" * bool(spec) + "}"
                known = ", ".join(f"{{{name}}}" for name in fields)
                raise OptionError(f"--template knows only {known}, with no format; found {quote(written)}")
            line.append(fields[field])

    def without_answer(text: str) -> list[str | Field]:
        return [text if isinstance(part, Field) and part.source in (DISTANCE, PRESSES) else part for part in line]

    return Template(line, without_answer(impossible), without_answer("Invalid"))
