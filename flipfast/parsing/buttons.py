"""Buttons that each change their own set of cells: from lists, from text, or from a graph."""

import re
from collections.abc import Iterable
from typing import Any

from ..errors import LimitError, OptionError, as_integer, plural, quote

Buttons = tuple[tuple[int, ...], ...]  # the cells of each, in rising order

MAX_BUTTONS = 4096
_CELLS = r"\s*+(?:-?[0-9]{1,9}+(?:\s*+,\s*+|\s++)?)*+"
_FORMS = "lists of cells, as in (0,1,3) (1,2) or [[0, 1, 3], [1, 2]]"


def as_buttons(buttons: Any, cells: int, may_be_a_matrix: bool = False) -> Buttons:
    """A cell that is listed twice counts once. Rows of 0 and 1 that `may_be_a_matrix` are refused."""
    if isinstance(buttons, str):
        buttons = _parse(buttons)
    if not isinstance(buttons, Iterable) or isinstance(buttons, dict | set | bytes):
        raise OptionError(f"the buttons are {_FORMS}; found {quote(buttons)}")
    found, lengths = [], set()
    for number, button in enumerate(buttons, 1):
        if number > MAX_BUTTONS:
            raise LimitError(f"a puzzle has at most {MAX_BUTTONS} buttons")
        indices = _indices(button, number, cells)
        found.append(tuple(sorted(set(indices))))
        lengths.add(len(indices))
    if may_be_a_matrix and cells > 2 and lengths == {cells} and max(map(max, found)) < 2:
        raise OptionError(f"these buttons look like a matrix of 0 and 1; the buttons are {_FORMS}")
    if not found:
        raise OptionError("a puzzle needs at least one button")
    return tuple(found)


def _indices(button: Any, number: int, cells: int) -> list[int]:
    if not isinstance(button, Iterable) or isinstance(button, str | bytes):
        raise OptionError(f"the buttons are {_FORMS}; button {number} is {quote(button)}")
    indices = []
    for cell in button:
        index = as_integer(cell)
        if index is None or not 0 <= index < cells:
            raise OptionError(
                f"button {number} lists {quote(cell)}, but a board of {plural(cells, 'cell')} has 0 to {cells - 1}"
            )
        indices.append(index)
    return indices


def _parse(text: str) -> list[list[int]]:
    body = text.strip()
    if re.match(r"\[\s*[\[(]", body) and body.endswith("]"):
        body = body[1:-1]
    button = re.compile(rf"\s*+(?:\(({_CELLS})\)|\[({_CELLS})\])[\s,;]*+")
    buttons: list[list[int]] = []
    at = 0
    while at < len(body) and len(buttons) <= MAX_BUTTONS:
        if not (found := button.match(body, at)):
            raise OptionError(f"the buttons are {_FORMS}; button {len(buttons) + 1} is {quote(body[at:].strip())}")
        buttons.append([int(cell) for cell in re.findall("-?[0-9]+", found[0])])
        at = found.end()
    return buttons


def graph_buttons(graph: Any) -> list[list[int]]:
    """A button for each node, which changes the node and its neighbours. A networkx graph works as a mapping."""
    if not hasattr(graph, "keys") and not hasattr(graph, "adj"):
        raise OptionError(f"a graph is a networkx graph or a mapping of node to neighbours; found {quote(graph)}")
    places = {node: place for place, node in enumerate(graph)}
    if not places:
        raise OptionError("the graph has no node")
    buttons = []
    for node, place in places.items():
        try:
            buttons.append([place, *(places[neighbour] for neighbour in graph[node])])
        except (KeyError, TypeError):
            raise OptionError(
                f"the neighbours of {quote(node)} must be keys of the graph too; found {quote(graph[node])}"
            ) from None
    return buttons
