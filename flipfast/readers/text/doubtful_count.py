"""Decides whether a first line such as `10` or `1000` is the number of boards, or is cells."""

import io

from ...core.batch import Damaged
from ...errors import FlipfastError, LostRowError
from ...files.source import Input, open_source
from ...files.stream import Stream
from ..options import ReadOptions
from ..records import RecordLoop
from .cursor import Cursor, Line
from .grammar import Grammar
from .preamble import warn_if_waiting

LOOK_AHEAD = 1 << 20


def is_count_line(count: Line, cursor: Cursor, options: ReadOptions) -> bool:
    """Decide whether a line that could also be cells is a count: it is if exactly that many boards follow."""
    stream, promised = cursor.stream, count.as_count().promised
    if promised * len(str(promised)) > LOOK_AHEAD:  # each board has at least as many cells as the line
        return False
    _look_ahead(count, stream, options)
    stream.skip_half_crlf()
    if stream.unread() > LOOK_AHEAD:
        return False
    peeked = "".join(f"{line.text}\n" for line in reversed(cursor.ahead)).encode(errors="surrogateescape")
    # With --keep-going a bad cell counts as a board, so that a typo does not turn the count into a row.
    trial = ReadOptions(options.game, options.kernel, symbols=options.symbols, keep_going=True)
    with open_source(Input(io.BytesIO(b"\n" + peeked + stream.data[stream.at :]))) as source:
        rest = Stream(source)
        rest.line()  # Skip the added line end. It kept the first bytes from being taken for another format.
        grammar = Grammar(Cursor(rest, trial), trial, lone_sizes=True)
        try:
            for item in RecordLoop(grammar).items():
                if grammar.boards > promised or (isinstance(item, Damaged) and isinstance(item.error, LostRowError)):
                    return False
        except FlipfastError:
            return False
    return grammar.boards == promised


def _look_ahead(count: Line, stream: Stream, options: ReadOptions) -> None:
    has_warned = False
    while not stream.ended and stream.unread() <= LOOK_AHEAD:
        has_warned = has_warned or warn_if_waiting(count, stream, options, "the end of the input")
        stream.fill(1 if stream.source.total is None else LOOK_AHEAD)
