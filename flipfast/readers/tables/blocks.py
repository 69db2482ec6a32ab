"""The middle tier for tables: the standard library splits a block of rows, and the kernel packs their boards.

A block ends before the first row that needs the parser. That reads the row, and the next block starts after it.
"""

from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import add
from typing import Any

from ...core.batch import Batch
from ...core.texts import Texts
from ...files.stream import Position, Stream
from ...kernels.contract import LazyNumbers
from ..rules.stated import StatedColumns
from .rows import TableParser, claim_text

# Longer blocks would be slower, because the garbage collector then has more to walk.
MIN_BLOCK, MAX_BLOCK = 1 << 9, 1 << 16  # bytes
CAUTIOUS_GROWTH = 1.5  # after a row that needs the parser. More may follow, and all that is split behind one is lost.
QUICK_GROWTH = 4  # after a block that was taken whole
GROWTH_TO_FIT = 2  # after a block that was shorter than one row
# `splitlines` would take these for line ends.
_ODD_CHARACTERS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"


class Block:
    """The values in some rows. `names` and `claims` may be empty."""

    starts: Iterable[int]  # the line on which each row starts
    meets_parser = False  # whether it ends before a row that needs the parser, and not at the end of its text

    def __init__(self, text: str) -> None:
        self.text = text
        self.boards: list[Any] = []
        self.names: list[Any] = []
        self.claims: list[Any] = []
        self.rule_like: StatedColumns = ()  # the values of each field that is named like a rule

    def skip(self, count: int) -> int:
        """Move the parser past so many of the rows. Return how many bytes they took."""
        raise NotImplementedError


class LineBlock(Block):
    """A block for the whole lines in a stream's next `size` bytes.

    `lines_above` counts the block's lines above each row, and lastly all those that were split.
    """

    def __init__(self, stream: Stream, size: int) -> None:
        text = stream.whole_lines(size).decode(errors="surrogateescape")
        for character in _ODD_CHARACTERS:
            if character in text:
                self.meets_parser = True
                text = text[: text.rfind("\n", 0, text.index(character)) + 1]
        super().__init__(text)
        self._stream, self._raw_lines = stream, text.splitlines(keepends=True)
        has_marks = "\ufeff" in text  # Files that were joined may have a byte-order mark at the start of any line.
        self.lines = [line.removeprefix("\ufeff") for line in self._raw_lines] if has_marks else self._raw_lines
        self.lines_above: list[int] = []
        self.starts = map(add, self.lines_above, repeat(stream.lines + 1))

    def skip(self, count: int) -> int:
        stream, lines = self._stream, self.lines_above[count]
        size = len(self.text.removesuffix("".join(self._raw_lines[lines:])).encode(errors="surrogateescape"))
        stream.go_to(Position(stream.offset + size, stream.lines + lines))
        return size


class BlockParser(TableParser):
    """A table's parser that can also split many rows at once."""

    # Blocks take packed boards only once the parser has seen enough of them for its note about flat boards.
    may_pack_integers = False
    _block_size = MIN_BLOCK

    def split_block(self, size: int) -> Block:
        """Split the rows in the next `size` bytes, without moving past them."""
        raise NotImplementedError

    def read_middle_tier(self, stop: int) -> Iterator[Batch]:
        if not self.last or self.options.set_fields or self.options.rule_columns:
            return
        while self.stream.offset < stop:
            block = self.split_block(self._block_size)
            agreeing = self.fields.stated.count_agreeing(self.fields.last, block.rule_like, len(block.boards))
            boards = self.fields.pack(self.fields.last, block.boards[:agreeing], self.may_pack_integers)
            count = len(boards or ())
            taken = block.skip(count) if count else 0
            meets_parser = block.meets_parser or count < len(block.boards)
            self._resize_block(taken, meets_parser)
            if not boards:
                return
            claims = Texts.of(list(map(claim_text, block.claims[:count]))) if block.claims else None
            names = list(map(str.strip if {*map(type, block.names)} == {str} else self.name_of, block.names[:count]))
            named = Texts.of(names) if any(names) else None
            yield Batch(self.last.puzzle, boards, LazyNumbers(count, block.starts), named, claims, was_scanned=True)
            if meets_parser:
                return

    def _resize_block(self, taken: int, meets_parser: bool) -> None:
        """Choose the size of the next block, from the bytes that were taken of the last one."""
        if meets_parser:
            wanted = int(CAUTIOUS_GROWTH * taken)
        elif taken:
            wanted = QUICK_GROWTH * taken
        else:
            wanted = GROWTH_TO_FIT * self._block_size
        self._block_size = min(max(wanted, MIN_BLOCK), MAX_BLOCK)
