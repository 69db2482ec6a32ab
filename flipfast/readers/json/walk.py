"""Follows the path to a place in a JSON document, and lists everything that stands there, in the order of the file."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...errors import LimitError, UnclearSizeError
from ...files.formats import field_key
from ...files.stream import Stream
from ...packing import size_text
from ...parsing.boards import SIZE_FLAG
from ..fields import Neighbour
from ..options import SHAPE_FIELDS, ReadOptions
from ..rules.columns import size_around
from ..rules.nearest import Stated
from ..text.cursor import is_fence
from .boards import holds_boards, holds_groups, holds_many_boards, is_a_flat_square, may_be_rows_or_boards
from .paths import STAR, has_a_star, leads_to, rules_beside, steps_from
from .places import is_plural_of, search
from .text import Field, JsonText

ROWS_OR_BOARDS = f"the items of this array could be flat boards or the rows of one board: {SIZE_FLAG}"
MAX_JSON = 256 << 20
UNKNOWN = 2 * MAX_JSON  # as the end of an array that has not been reached


class Part(NamedTuple):
    """Items with commas between them: the inside of an array, or one value. `outer` has the rules around them."""

    start: int
    end: int
    outer: Stated
    lacks_record: bool = False  # whether it is a row that should wrap a record, and does not
    wrappers: Sequence[Neighbour] = ()  # under --set: the fields around one record, up to the nearest array or star


class Element(NamedTuple):
    """One record or bare board, with its line, its offsets in the input, and the part that it was taken from."""

    value: Any
    line: int
    start: int
    end: int
    part: Part


class Document:
    """Holds the rest of a stream. `parts` has the items at its place that have not been read yet."""

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        stream.fill(MAX_JSON + 1 - stream.unread())
        if stream.unread() > MAX_JSON:
            cause = f"a JSON document is read whole, up to {MAX_JSON >> 20} MiB: use JSON Lines"
            raise LimitError(cause, line=stream.lines + 1)
        stream.skip_half_crlf()
        self._offset, self._options = stream.offset, options
        self.json = document = JsonText(memoryview(stream.data)[stream.at :], stream.lines + 1)
        stream.at = len(stream.data)
        self.place = search(document, options).only_place()
        self._holder = self.place.holder
        # Under a star, an array in place of bare boards may be the rows of one board.
        self._may_be_one_board = self.place.field is None and has_a_star(options.json_path)
        start = document.start
        if self._is_a_table(start, "", ()) and document.first_inside(start) != "]":
            self._end = UNKNOWN  # Finding it would take a pass.
            self.parts = deque([Part(document.skip_space(start + 1), UNKNOWN, ())])
        else:
            self._end = document.end_of(start) if document.text[start] == "[" else document.object_at(start).end
            self.parts = deque(self._parts_in(start, self._end, "", ()))

    def take(self) -> Element | None:
        """Return the next item, or None at the end."""
        document = self.json
        if not self.parts:
            end = document.skip_space(self._end)
            if end < len(document.text) and not is_fence(document.text[end:].rstrip()):
                raise document.invalid("Extra data", end)
            return None
        part = self.parts.popleft()
        line, (value, end) = document.line_at(part.start), document.value(part.start)
        after = document.skip_space(end)
        if after < part.end and document.expect(",]", after) == ",":
            self.parts.appendleft(Part(document.skip_space(after + 1), part.end, part.outer))
        elif part.end == UNKNOWN:
            self._end = after + 1
        return Element(value, line, self._offset + part.start, self._offset + end, part)

    def _is_a_table(self, start: int, path: str, outer: Stated) -> bool:
        """Whether a value is an array at the place, whose own items are to be read."""
        is_there = self.json.text[start] == "[" and leads_to(self._holder, path)
        return is_there and not holds_groups(self.json, start, self._options, size_around(self._options, outer))

    def _is_one_board(self, start: int, outer: Stated) -> bool:
        """Whether a value at a place with a star is one board, and not an array of them."""
        document, options = self.json, self._options
        if document.text[start] != "[":
            return True
        size = size_around(options, outer)
        if document.first_inside(start) == "]" or holds_many_boards(document, start, options, size):
            return False
        if not size and may_be_rows_or_boards(document, start, options):
            raise UnclearSizeError(ROWS_OR_BOARDS, line=document.line_at(start))
        return True

    def _parts_in(
        self, start: int, end: int, path: str, outer: Stated, own_key: str = "", wrappers: Sequence[Neighbour] = ()
    ) -> Iterator[Part]:
        """Yield the parts in a value that is at the place, or on the way to it. An item has no `own_key`."""
        document, first, is_there = self.json, self.json.text[start], leads_to(self._holder, path)
        if is_there and self._may_be_one_board and self._is_one_board(start, outer):
            yield Part(start, end, outer)
        elif self._is_a_table(start, path, outer):
            document.expect("]", end - 1)
            if self.place.field is None:
                self._check_not_one_square(start, own_key, outer)
            if document.first_inside(start) != "]":
                yield Part(document.skip_space(start + 1), end - 1, outer)
        elif first == "[":
            for item_start, item_end in document.items(start):
                parts = list(self._parts_in(item_start, item_end, path, outer))
                yield from parts or self._if_it_is_a_row(item_start, item_end, path, outer)
        elif is_there:
            if first != "n":  # A null in place of an array stands for no levels.
                yield Part(start, end, outer, wrappers=wrappers)
        elif first == "{":
            steps = steps_from(document, start, path, self._holder, self._options)
            steps = [step for step in steps if step.key != STAR or not self._is_a_rule(step.field, path)]
            outer = [*rules_beside(document, start, path, steps, self._options), *outer]
            if self._options.set_fields:
                fields = document.object_at(start).fields
                wrappers = [*(Neighbour(each.key, document.has_fields(each.start)) for each in fields), *wrappers]
            for field, key in steps:
                below, around = f"{path}.{key}", () if key == STAR else wrappers
                parts = list(self._parts_in(field.start, field.end, below, outer, field.key, around))
                if not parts and key == STAR and holds_boards(document, field, self._options):
                    parts = [Part(field.start, field.end, outer, lacks_record=True)]  # They must not be lost.
                elif not parts and key == STAR and document.text[field.start] == "{":
                    parts = self._if_it_is_a_row(field.start, field.end, below, outer)
                yield from parts

    def _check_not_one_square(self, start: int, key: str, outer: Stated) -> None:
        """Refuse an array that only a size from the file makes into flat boards. That size may be a mistake."""
        options, size = self._options, size_around(self._options, outer)
        is_plural = any(is_plural_of(name, key) for name in ("board", field_key(options.board_field)))
        if size and size != options.game.size and not is_plural and is_a_flat_square(self.json, start, options, size):
            cells, stated = size[0] * size[1], size_text(size)
            cause = f"this array could be one {cells}x{cells} board, but the file gives the size {stated}: "
            cause += f"mend that size or, if these are {cells} flat boards, give --size {stated}"
            by_name = f"for several sizes, give --column {key[:-1]}" if key.endswith("s") else ""
            raise UnclearSizeError(cause, line=self.json.line_at(start)).suggest(by_name)

    def _is_a_rule(self, field: Field, path: str) -> bool:
        """Whether a field under a star is named like a rule, and has nothing at the place. It is then no world."""
        name = field_key(field.key)
        # A field for a shape would be passed over in silence, where other rules are refused.
        if name not in self._options.rule_fields or name in SHAPE_FIELDS:
            return False
        return not any(self._parts_in(field.start, field.end, f"{path}.{STAR}", ()))

    def _if_it_is_a_row(self, start: int, end: int, path: str, outer: Stated) -> list[Part]:
        """Return a value with nothing at the place as damaged, if each of its fellows wraps a record.

        Later answers must not shift. But a world may lack its array of levels.
        """
        is_a_row = self.place.rows is not None and self.place.rows.casefold() == path.casefold()
        return [Part(start, end, outer, lacks_record=True)] if is_a_row else []
