"""The text formats. Each is a template: a line of literal text and fields."""

import re
from collections.abc import Sequence
from functools import partial

from ..errors import OptionError, of_type, one_of, quote
from ..files.escaping import csv_field, json_string
from ..kernels.contract import Detail
from .placeholders import FIELDS, BoardText, Distance, Field, Index, Label, MovesField, Name, Status, encode

FORMATS = ("distance", "moves", "presses", "hints", "csv", "jsonl", "json")
LineTemplate = Sequence[bytes | Field]
Labels = Sequence[bytes | Label]  # a line that needs no board

CSV_COLUMNS = ("index", "name", "board", "status", "distance", "presses")


class Template:
    """The line to write for a solvable, an impossible and a damaged board, and the header above all lines."""

    def __init__(self, solvable: LineTemplate, impossible: LineTemplate, invalid: Labels, header: bytes = b"") -> None:
        self.solvable, self.impossible, self.invalid, self.header = solvable, impossible, invalid, header
        fields = [part for part in (*solvable, *impossible) if isinstance(part, Field)]
        self.wanted = max([field.wanted for field in fields], default=Detail.DISTANCES)
        self.shows_only_distances = all(isinstance(field, Index | Distance | Status) for field in fields)
        self.shows_only_presses = all(field.wanted == Detail.PRESSES for field in fields if field.is_answer)
        self.grid_columns = {field.column for field in fields if field.column is not None}
        self.shows_file = FIELDS["file"] in fields
        self.name = next((field for field in fields if isinstance(field, Name)), None)


def make_template(format: str, template: str | None, impossible: str, to_terminal: bool = False) -> Template:
    if template is not None:
        return _parse(of_type("template", template, str), encode(impossible))
    if one_of("--format", format, FORMATS) == "csv":
        return _csv(to_terminal)
    if format == "jsonl":
        return _json_objects(b"", b"\n")
    if format == "json":
        return _json_objects(b",\n", b"")
    lines: dict[str, LineTemplate] = {
        "distance": [Distance(), b"\n"],
        "moves": [Distance(), MovesField(b" r%dc%d", b"", 1), b"\n"],
        "presses": [FIELDS["presses"], b"\n"],
        "hints": [FIELDS["hints"], b"\n"],
    }
    return Template(lines[format], [encode(impossible) + b"\n"], [b"Invalid\n"])


def _csv(to_terminal: bool) -> Template:
    name = Name(partial(csv_field, allowed="") if to_terminal else csv_field)
    start: Labels = [Index(), b",", name, b","]
    return Template(
        [*start, BoardText(quote='"'), b",", Status(), b",", Distance(), b",", FIELDS["presses"], b"\n"],
        [*start, BoardText(quote='"'), b",impossible,,\n"],
        [*start, b",invalid,,\n"],
        ",".join(CSV_COLUMNS).encode() + b"\n",
    )


def _json_objects(before: bytes, after: bytes) -> Template:
    start: Labels = [before + b'{"index": ', Index(), b', "name": ', Name(json_string, b'"'), b', "board": ']
    board: LineTemplate = [*start, b'"', BoardText(), b'", "status": "']
    solution: LineTemplate = [b'", "distance": ', Distance(), b', "presses": "', FIELDS["presses"], b'", "moves": [']
    nothing = b'", "distance": null, "presses": null, "moves": null}' + after
    return Template(
        [*board, Status(), *solution, MovesField(b"[%d, %d]", b", ", 0), b"]}" + after],
        [*board, b"impossible" + nothing],
        [*start, b'null, "status": "invalid' + nothing],
    )


def _parse(template: str, impossible: bytes) -> Template:
    """Parse --template. Only the names in FIELDS are allowed, and the text is never passed to `str.format`."""
    from string import Formatter

    try:
        pieces = list(Formatter().parse(template + "\n"))
    except ValueError as error:
        raise OptionError(f"--template: {error}; write {{{{ and }}}} for braces") from None
    line: list[bytes | Field] = []
    for text, field, spec, conversion in pieces:
        line.append(encode(re.sub(r"\\([nt\\])", lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], "\\"), text)))
        if field is None:
            continue
        if field not in FIELDS or spec or conversion:
            written = field + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
            known = ", ".join(f"{{{name}}}" for name in FIELDS)
            raise OptionError(f"--template knows only {known}, with no format; found {quote('{' + written + '}')}")
        line.append(FIELDS[field])
    unsolved = [impossible if isinstance(part, Field) and part.is_answer else part for part in line]
    return Template(line, unsolved, [part if isinstance(part, bytes | Label) else b"Invalid" for part in line])
