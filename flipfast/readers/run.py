"""A run is the part of a large plain file in which the records go on matching one layout."""

from ..files.source import Source
from ..files.stream import Position
from ..kernels.contract import Bytes, Scanned
from .layout import MAX_RECORD, Layout

FIXED_CHUNK = 1 << 22  # bytes. These chunks are mapped, not copied, and each costs about 100 microseconds of Python.
GAPPED_CHUNK = 1 << 20  # These are copied, and stay in memory for as long as their names are needed.


class ScannedChunk:
    """The records found in a chunk. They reach from offset `start` to `end` of the file."""

    def __init__(self, start: int, end: int, scanned: Scanned, data: Bytes) -> None:
        self.start, self.end, self.scanned, self.data = start, end, scanned, data


class Run:
    """A reader yields this to let the pipeline read on by itself.

    `end` begins at the start of the run. The pipeline moves it past the records that it has processed.
    """

    def __init__(self, layout: Layout, source: Source, start: Position) -> None:
        self.layout, self.source, self._start, self.end = layout, source, start, start

    @property
    def boards(self) -> int:
        return (self.end.lines - self._start.lines) // self.layout.lines

    def chunk_size(self, boards: int) -> int:
        """Return the size of a chunk of at most `boards` records. With no gaps, it holds whole records."""
        most = FIXED_CHUNK if self.layout.is_fixed else GAPPED_CHUNK
        return max(min(boards, most // self.layout.length), 1) * self.layout.length

    def scan(self, start: int, stop: int) -> ScannedChunk:
        """Scan the records that begin in a chunk, up to the first that does not match. Any thread may call this."""
        source, scanner = self.source, self.layout.scanner
        if not self.layout.is_fixed:
            return self._scan_from_guessed_start(start, stop)
        scanned = scanner.scan_file(*source.locate(start), stop - start)
        if scanned is None:
            scanned = scanner.scan(source.read_at(start, stop - start), 0, stop - start)
        return ScannedChunk(start, start + scanned.end, scanned, b"")

    def _scan_from_guessed_start(self, start: int, stop: int) -> ScannedChunk:
        """Scan from the first line at which a record matches, since a chunk may begin inside one."""
        offset = start - 1
        data = self.source.read_at(offset, stop - offset + MAX_RECORD)
        at = 0
        for _ in range(self.layout.lines):
            at = data.find(self.layout.line_end, at) + 1 or len(data)
            scanned = self.layout.scanner.scan(data, at, stop - offset)
            if scanned.records:
                break
        return ScannedChunk(offset + at, offset + scanned.end, scanned, data)
