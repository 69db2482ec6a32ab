"""Opens an input and gives its bytes in chunks: unpacked, in UTF-8, and from several threads where that can be."""

from __future__ import annotations

import io
import os
import stat

from ..errors import BoardError, OptionError
from ..parallel import ordered_map

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator
    from typing import Any, BinaryIO

    PathOrFile = str | os.PathLike[str] | BinaryIO
    Chunk = tuple[int, bytes, Any]  # the offset of the data, the data, and what `Source.look_ahead` made of it

CHUNK = 1 << 20  # each costs some 40 microseconds of Python; twice this gains a few percent, for twice the memory
OVERLAP = 4096  # a chunk of a file repeats this much of the one before, so a record cut in two needs no copying
MAX_READERS = 4  # more would only queue for the GIL
MAGIC = {b"\x1f\x8b": "gz", b"BZh": "bz2", b"\xfd7zXZ\0": "xz", b"\x28\xb5\x2f\xfd": "zst", b"P*M\x18": "zst"}
UTF16 = (b"\xff\xfe", b"\xfe\xff")
FOREIGN = {
    b"PK\3\4": "a zip archive or a workbook: unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "a workbook: save the sheet as CSV",
    b"\x93NUMPY": "a NumPy array: load it and call flipfast.distances",
    b"PAR1\x15": "Parquet: load the column and call flipfast.distances",
    b"\xff\xfe\0\0": "UTF-32: save it as UTF-8",
    b"\0\0\xfe\xff": "UTF-32: save it as UTF-8",
}


class Source:
    """An open input. `done` of `total` bytes, as stored, have been read; a pipe has no total."""

    def __init__(self, source: PathOrFile, name: str | None = None) -> None:
        self._own = isinstance(source, str | bytes | os.PathLike)
        if isinstance(source, str | bytes | os.PathLike):
            source = open(os.fspath(source), "rb")  # noqa: SIM115
        elif isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
            raise OptionError(f"a source is a path or a binary file, not {type(source).__name__}")
        label = getattr(source, "name", None)
        self.name = name or (os.fsdecode(label) if isinstance(label, str | bytes) else "<input>")
        self._file, self.done, self._start = source, 0, 0
        self.total: int | None = None
        self.look_ahead: Callable[[int, bytes, int], Any] = _no_look_ahead
        if type(getattr(source, "raw", source)) is io.FileIO:
            status = os.fstat(source.fileno())
            if stat.S_ISREG(status.st_mode):
                self._start = source.tell()
                self.total = max(status.st_size - self._start, 0)
                if self._start == 0 and not self.total:  # as in /proc, where a size says nothing
                    self.total = None
            elif stat.S_ISFIFO(status.st_mode):
                _widen_pipe(source.fileno())

    def close(self) -> None:
        self.look_ahead = _no_look_ahead  # or a cycle would hold the buffers until the next collection
        if self._own:
            self._file.close()

    def chunks(self, threads: int) -> Generator[Chunk, None, None]:
        head, pieces = _peek(self._pieces(64))
        if (kind := _starts_with(head, MAGIC)) is not None:
            from .archives import unpack

            head, pieces = _peek(unpack(pieces, kind, CHUNK))
        if (what := _starts_with(head, FOREIGN)) is not None:
            raise BoardError(f"this is {what}")
        offset = 0
        if head.startswith(UTF16):
            pieces = _from_utf16(pieces)
        elif kind is None and self.total and self.total > CHUNK and hasattr(os, "pread"):
            for chunk in ordered_map(self._read_at, range(0, self.total, CHUNK), min(threads, MAX_READERS)):
                self.done = offset = chunk[0] + len(chunk[1])
                yield chunk
            self._file.seek(self._start + offset)
            pieces = self._pieces(CHUNK)  # whatever has been added since
        for data in pieces:
            yield offset, data, None
            offset += len(data)

    def _pieces(self, first: int) -> Iterator[bytes]:
        """What is there to read, without waiting for a pipe to fill a whole chunk."""
        read, size = getattr(self._file, "read1", self._file.read), min(first, CHUNK)
        while data := self._guarded(read, size):
            self.done, size = self.done + len(data), CHUNK
            yield data
        if self.total and self.done < self.total:
            raise _shrunk()

    def _read_at(self, fresh: int) -> Chunk:
        offset, end = max(fresh - OVERLAP, 0), min(fresh + CHUNK, self.total or 0)
        data = b""
        while (at := offset + len(data)) < end:
            data += self._guarded(os.pread, self._file.fileno(), end - at, self._start + at)
            if offset + len(data) == at:
                raise _shrunk()
        return offset, data, self.look_ahead(offset, data, fresh)

    def _guarded(self, read: Callable[..., bytes | None], *args: int) -> bytes:
        try:
            while (data := read(*args)) is None or (not data and self._is_only_empty()):
                import select

                select.select([self._file], [], [])
                if (data := read(*args)) is not None:
                    break
            return data
        except OSError as error:
            if error.errno:
                error.filename = error.filename or self.name
            raise

    def _is_only_empty(self) -> bool:
        """Whether an empty read may be a non-blocking pipe with nothing in it yet, rather than the end."""
        if self.total or os.name != "posix" or type(getattr(self._file, "raw", None)) is not io.FileIO:
            return False
        return not os.get_blocking(self._file.fileno())


def _no_look_ahead(offset: int, data: bytes, fresh: int) -> None:
    return None


def _shrunk() -> BoardError:
    return BoardError("the file shrank while it was being read")


def _starts_with(head: bytes, marks: dict[bytes, str]) -> str | None:
    return next((meaning for mark, meaning in marks.items() if head.startswith(mark)), None)


def _peek(pieces: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Enough of the start to tell what kind of file this is, and all the pieces again."""
    from itertools import chain

    head = b""
    for piece in pieces:
        head += piece
        if not any(mark.startswith(head) for mark in (*MAGIC, *UTF16, *FOREIGN)):
            break
    return head, chain([head] if head else [], pieces)


def _from_utf16(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Damage becomes bytes that are not UTF-8, which the grammar then reports in their place."""
    import codecs

    decoder = codecs.getincrementaldecoder("utf-16")("surrogatepass")
    for piece in pieces:
        if text := decoder.decode(piece):
            yield text.encode("utf-8", "surrogatepass")
    if decoder.getstate()[0]:
        raise BoardError("the file ends in the middle of a UTF-16 character")


def _widen_pipe(descriptor: int) -> None:
    """Linux pipes hold 64 KiB unless asked; a larger one makes fewer, longer reads."""
    try:
        import fcntl

        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 20)
    except (ImportError, AttributeError, OSError):
        pass
