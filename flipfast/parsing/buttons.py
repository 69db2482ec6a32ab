"""Parses buttons that each change their own cells: from lists, from text, or from a graph."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..errors import LimitError, OptionError, as_integer, plural, quote

MAX_BUTTONS = 4096

_FORMS = "lists of cells, as in (0,1,3) (1,2) or [[0, 1, 3], [1, 2]], where 0:2 adds 2 to cell 0"
_CELL, _BETWEEN = r"-?[0-9]{1,9}+", r"(?:\s*+,\s*+|\s++)?"
# A table may write a step as 2.0, and as null for a cell that only other buttons change.
_STEP = r"\s*+:\s*+(?:[-+]?[0-9]{1,9}+(?:\.0*+(?![0-9]))?|null|NULL|None)"
_LISTED = rf"\s*+(?:{_CELL}(?:{_STEP})?{_BETWEEN})*+"
_MAPPED = rf"""\s*+(?:["']?{_CELL}["']?{_STEP}{_BETWEEN})*+"""
_BUTTON = rf"\s*+(?:\({_LISTED}\)|\[{_LISTED}\]|\{{{_MAPPED}\}})[\s,;]*+"
_ENTRY = r"""(-?[0-9]+)["']?(\s*:\s*(?:([-+]?[0-9]+)\.?0*)?)?"""


class Steps(Mapping[int, int]):
    """A button that adds more than 1 to some cell. It is a read-only mapping from each of its cells to its step."""

    def __init__(self, steps: dict[int, int]) -> None:
        self._steps = steps

    def __getitem__(self, cell: int) -> int:
        return self._steps[cell]

    def __iter__(self) -> Iterator[int]:
        return iter(self._steps)

    def __len__(self) -> int:
        return len(self._steps)

    def __hash__(self) -> int:
        return hash(tuple(self._steps.items()))

    def __repr__(self) -> str:
        return repr(self._steps)

    def __reduce__(self) -> tuple[type, tuple[dict[int, int]]]:
        return Steps, (self._steps,)


Buttons = tuple[tuple[int, ...] | Steps, ...]  # Each button's cells are in rising order.
Entry = tuple[Any, Any]  # a cell and its step as they were written, with None if there was no step


def as_buttons(buttons: Any, cells: int, states: int = 2, may_be_a_matrix: bool = False) -> Buttons:
    """Check and normalize buttons in any form. Rows of 0 and 1 are refused if they `may_be_a_matrix`."""
    found, is_like_a_matrix = [], may_be_a_matrix and cells > 2
    for number, entries in enumerate(_entries(buttons), 1):
        if number > MAX_BUTTONS:
            raise LimitError(f"a puzzle has at most {MAX_BUTTONS} buttons")
        found.append(_button(entries, number, cells, states))
        is_like_a_matrix = is_like_a_matrix and len(entries) == cells and all(cell < 2 for cell, _ in entries)
    if not found:
        raise OptionError("a puzzle needs at least one button")
    if is_like_a_matrix:
        raise OptionError(f"these buttons look like a matrix of 0 and 1; the buttons are {_FORMS}")
    return tuple(found)


def _button(entries: list[Entry], number: int, cells: int, states: int) -> tuple[int, ...] | Steps:
    """Make one button. It is a plain tuple of cells if all its steps come to 1."""
    written: dict[int, int | None] = {}
    for cell, step in entries:
        index = as_integer(cell)
        if index is None or not 0 <= index < cells:
            raise OptionError(
                f"button {number} lists {quote(cell)}, but a board of {plural(cells, 'cell')} has 0 to {cells - 1}"
            )
        if step is not None and as_integer(step) is None:
            raise OptionError(f"a step is a whole number, but button {number} has {quote(step)} for cell {index}")
        if index in written and (step is not None or written[index] is not None):
            raise OptionError(f"button {number} lists cell {index} twice, with a step: give each cell one step")
        if index in written and states > 2:
            raise OptionError(
                f"button {number} lists cell {index} twice: list it once, or for a larger step write CELL:STEP, "
                f"as in {index}:2"
            )
        written[index] = step
    steps = {cell: 1 if step is None else int(step) % states for cell, step in sorted(written.items())}
    steps = {cell: step for cell, step in steps.items() if step}
    return Steps(steps) if max(steps.values(), default=1) > 1 else tuple(steps)


def _entries(buttons: Any) -> Iterator[list[Entry]]:
    """Yield the entries of each button, unchecked."""
    if isinstance(buttons, str):
        yield from _parse(buttons)
        return
    if not isinstance(buttons, Iterable) or isinstance(buttons, dict | set | bytes):
        raise OptionError(f"the buttons are {_FORMS}; found {quote(buttons)}")
    for number, button in enumerate(buttons, 1):
        if not isinstance(button, Iterable) or isinstance(button, str | bytes):
            raise OptionError(f"the buttons are {_FORMS}; button {number} is {quote(button)}")
        if isinstance(button, Mapping):
            yield [_mapped_entry(cell, step) for cell, step in button.items()]
        else:
            yield [(cell, None) for cell in button]


def _mapped_entry(cell: Any, step: Any) -> Entry:
    if isinstance(cell, str) and re.fullmatch(_CELL, cell):  # JSON has strings for keys, and may have null for 0.
        cell, step = int(cell), 0 if step is None else step
    if hasattr(step, "item"):  # a number of NumPy
        step = step.item()
    if isinstance(step, float) and step.is_integer():
        step = int(step)
    # A mapping may only list cells, as the neighbours of a node in networkx do.
    return cell, None if step is True or isinstance(step, Mapping) else step


def _parse(text: str) -> Iterator[list[Entry]]:
    body = text.strip()
    if re.match(r"\[\s*[\[({]", body) and body.endswith("]"):
        body = body[1:-1]
    button, at, number = re.compile(_BUTTON), 0, 1
    while at < len(body):
        if not (found := button.match(body, at)):
            raise OptionError(f"the buttons are {_FORMS}; button {number} is {quote(body[at:].strip())}")
        yield [(int(cell), int(step or 0) if colon else None) for cell, colon, step in re.findall(_ENTRY, found[0])]
        at, number = found.end(), number + 1


def graph_buttons(graph: Any) -> list[list[int]]:
    """Make a button for each node, which changes the node and its neighbours."""
    if not hasattr(graph, "keys") and not hasattr(graph, "adj"):
        raise OptionError(f"a graph is a networkx graph or a mapping of node to neighbours; found {quote(graph)}")
    places = {node: place for place, node in enumerate(graph)}
    if not places:
        raise OptionError("the graph has no node")
    buttons = []
    for node, place in places.items():
        try:
            cells = [places[neighbour] for neighbour in graph[node]]
        except (KeyError, TypeError):
            raise OptionError(
                f"the neighbours of {quote(node)} must be keys of the graph too; found {quote(graph[node])}"
            ) from None
        buttons.append(cells if place in cells else [place, *cells])
    return buttons
