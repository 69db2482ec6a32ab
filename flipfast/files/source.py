"""Opens an input and reads its bytes, decompressed and, if they are text, converted to UTF-8."""

import codecs
import io
import os
import stat
from _thread import allocate_lock  # `threading` is slow to import.
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain
from typing import Any, BinaryIO, TextIO

from ..errors import BoardError, FlipfastError, OptionError
from .open_files import file_behind, is_non_blocking, is_terminal

PathOrFile = str | os.PathLike[str] | BinaryIO | TextIO

PIECE = 1 << 20  # the most that is read from a pipe or an archive at once
FILE_PIECE = 1 << 16  # the same for a plain file; it is small because the pipeline reads long runs by itself
ARCHIVES = {
    b"\x1f\x8b": "gz",
    **{b"BZh%d" % level: "bz2" for level in range(1, 10)},
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
    b"P*M\x18": "zst",
}
BINARY = {
    b"\x93NUMPY": "npy",
    b"PK\3\4": "zip",
    b"PAR1\x15": "parquet",
    b"PAR1PAR1": "parquet",
    b"ARROW1\0": "arrow",
    b"\xff\xff\xff\xff": "arrow stream",
}
ENCODINGS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}
FOREIGN = {
    b"FEA1\0": "Feather version 1: save it as version 2, or as Parquet",
    b"\xd0\xcf\x11\xe0": "a workbook: save the sheet as CSV",
    b"\xff\xfe\0\0": "UTF-32: save it as UTF-8",
    b"\0\0\xfe\xff": "UTF-32: save it as UTF-8",
}
_SEEKING = allocate_lock()


class Input:
    """A path or an open file. `name` replaces its own name in messages."""

    def __init__(self, file: PathOrFile, name: str | None = None) -> None:
        self.file, self.name = file, name

    @property
    def label(self) -> str:
        """What a message calls this input."""
        path = self.file if isinstance(self.file, str | bytes | os.PathLike) else getattr(self.file, "name", None)
        return self.name or (os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else "<input>")


class Source:
    """An open input. `open_source` makes one.

    `done` counts the bytes read from the file so far, and `total` is its size. A pipe has no total.
    """

    def __init__(self, origin: Input) -> None:
        file: Any = origin.file
        self._opened = ExitStack()
        if isinstance(file, str | bytes | os.PathLike):
            file = self._opened.enter_context(open(os.fspath(file), "rb"))  # noqa: SIM115
        elif not hasattr(file, "read"):
            raise OptionError(f"a source is a path or an open file, not {type(file).__name__}")
        self.name = origin.label
        self._is_text = isinstance(file.read(0), str)  # A text file is only read, and never measured or mapped.
        self._file: BinaryIO = file if self._is_text else file_behind(file, "read")
        self.done = self._start = 0
        self.total: int | None = None
        self.binary: str | None = None  # the format, if it is not text
        self.encoding = "utf-8"
        self.is_plain_file = False  # whether any part can be read at any time, and needs no unpacking or decoding
        raw = self._file.raw if isinstance(self._file, io.BufferedReader | io.BufferedRandom) else self._file
        self._has_descriptor = type(raw) is io.FileIO
        self._pieces: Iterator[bytes] = iter(())
        self._failure: Exception | None = None

    def close(self) -> None:
        self._pieces = iter(())  # This breaks a reference cycle, so the buffers are freed at once.
        self._opened.close()

    def place(self, error: FlipfastError) -> None:
        """Add this file's name to an error. A binary file has rows in place of lines."""
        if error.source in (None, self.name):  # Another file's error may pass by while this one is open.
            error.in_rows |= bool(self.binary)
        error.at(self.name)

    def identify(self) -> None:
        """Detect the compression, format and encoding from the first bytes. On a pipe, this waits for them."""
        if self._has_descriptor:
            self._measure()
        head, pieces = _peek(self._stored(64))
        if archive := _starts_with(head, ARCHIVES):
            from .archives import unpack

            head, pieces = _peek(unpack(pieces, archive, PIECE))
        if foreign := _starts_with(head, FOREIGN):
            raise BoardError(f"this is {foreign}")
        self.binary = _starts_with(head, BINARY)
        if encoding := _starts_with(head, ENCODINGS):
            self.encoding, pieces = encoding, _to_utf8(pieces, encoding)
        self.is_plain_file = bool(self.total) and not archive and not encoding
        self._pieces = pieces

    def read(self) -> bytes:
        """Return the next bytes that are available, or b"" at the end."""
        if self._failure:  # A reader that only looked ahead may have passed over it.
            raise self._failure
        try:
            return next(self._pieces, b"")
        except BoardError as error:
            self._failure = error
            raise

    def is_idle(self, seconds: float) -> bool:
        """Wait up to `seconds`, and return True if this is a pipe or a terminal on which nothing arrived."""
        if self.total or not self._has_descriptor or os.name != "posix":
            return False
        import select

        return not select.select([self._file], [], [], seconds)[0]

    def seekable(self) -> BinaryIO:
        """Return the whole input as a seekable file. Anything but a plain file is copied to a temporary one."""
        if self.is_plain_file and self._start == 0:
            self._file.seek(0)
            return self._file
        import tempfile

        copy = self._opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        copy.writelines(self._pieces)
        copy.seek(0)
        return copy

    # A plain file can also be read by offset, from any thread.

    @property
    def is_worth_chunks(self) -> bool:
        """Whether this is a plain file, with more left than one read would give."""
        return self.is_plain_file and (self.total or 0) - self.done > FILE_PIECE

    def locate(self, offset: int) -> tuple[int, int]:
        """Return the file's descriptor, and the position in it of an offset in this input."""
        return self._file.fileno(), self._start + offset

    def read_at(self, offset: int, size: int) -> bytes:
        with named_errors(self.name):
            return _pread(self._file.fileno(), size, self._start + offset)

    def seek(self, offset: int) -> None:
        self._file.seek(self._start + offset)
        self.done, self._pieces = offset, self._stored(FILE_PIECE)

    def _measure(self) -> None:
        """Find the size of a regular file, or enlarge the buffer of a pipe."""
        status = os.fstat(self._file.fileno())
        if stat.S_ISREG(status.st_mode):
            self._start = self._file.tell()
            self.total = max(status.st_size - self._start, 0) or None  # in /proc, a size of 0 says nothing
        elif stat.S_ISFIFO(status.st_mode):
            # Linux pipes hold 64 KiB unless asked; a larger one makes fewer, longer reads.
            with suppress(ImportError, AttributeError, OSError):
                import fcntl

                fcntl.fcntl(self._file.fileno(), fcntl.F_SETPIPE_SZ, PIECE)

    def _stored(self, first: int) -> Iterator[bytes]:
        """Yield the bytes as they are stored, starting with a piece of at most `first` bytes."""
        size = min(first, PIECE)
        while data := self._read_some(size):
            self.done += len(data)
            yield data
            size = FILE_PIECE if self.is_plain_file else PIECE
        if self.total and self.done < self.total:
            raise BoardError("the file shrank while it was being read")

    def _read_some(self, size: int) -> bytes:
        file: Any = self._file
        read_bytes = file.read1 if hasattr(type(file), "read1") else file.read
        read = self._read_text if self._is_text else read_bytes
        with named_errors(self.name):
            data: bytes | None = read(size)
            if not data and (data is None or (self._has_descriptor and is_non_blocking(file))):  # This is not the end.
                import select

                select.select([file], [], [])
                data = read(size)
        return data or b""

    def _read_text(self, size: int) -> bytes:
        """Read from a text file. A terminal gives a line at a time, so that each typed board gets its answer."""
        file: Any = self._file
        if is_non_blocking(file):
            raise OptionError("a non-blocking file in text mode cannot tell a pause from its end: pass a binary file")
        try:
            return str.encode(file.readline() if is_terminal(file) else file.read(size), errors="surrogateescape")
        except UnicodeError as error:  # The file decodes far ahead, so the line is not known.
            reason = getattr(error, "reason", error)
            raise BoardError(f"this file cannot be read as text ({reason}): pass its path", self.name) from None


@contextmanager
def open_source(origin: Input) -> Iterator[Source]:
    """Open an input and identify it. An error in the block that names no file gets this one's name."""
    with closing(Source(origin)) as source:
        try:
            source.identify()
            yield source
        except FlipfastError as error:
            source.place(error)
            raise


@contextmanager
def named_errors(name: str) -> Iterator[None]:
    """Give any OSError in the block the file name that the user knows."""
    try:
        yield
    except OSError as error:
        if error.errno:
            error.filename = name
        raise


def _pread(descriptor: int, size: int, offset: int) -> bytes:
    """Read at an offset, and leave the file's position where it was. Windows has no call for that."""
    if hasattr(os, "pread"):
        return os.pread(descriptor, size, offset)
    with _SEEKING:
        position = os.lseek(descriptor, 0, os.SEEK_CUR)
        try:
            os.lseek(descriptor, offset, os.SEEK_SET)
            return os.read(descriptor, size)
        finally:
            os.lseek(descriptor, position, os.SEEK_SET)


def archive_of(path: str) -> str:
    """Name the compression of a file by its first bytes, or return "" if it has none."""
    with open(path, "rb") as file:
        return _starts_with(file.read(max(map(len, ARCHIVES))), ARCHIVES) or ""


def _starts_with(head: bytes, marks: dict[bytes, str]) -> str | None:
    return next((meaning for mark, meaning in marks.items() if head.startswith(mark)), None)


def _peek(pieces: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Read enough to tell what kind of file this is. Return those bytes, and an iterator over the whole input."""
    head = b""
    for piece in pieces:
        head += piece
        if not any(mark.startswith(head) for mark in (*ARCHIVES, *BINARY, *ENCODINGS, *FOREIGN)):
            break
    return head, chain([head] if head else [], pieces)


def _to_utf8(pieces: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """Convert UTF-16 to UTF-8. Lone surrogates pass through, so that a reader can report their place."""
    decoder = codecs.getincrementaldecoder(encoding)("surrogatepass")
    for piece in pieces:
        if text := decoder.decode(piece):
            yield text.encode("utf-8", "surrogatepass")
    if decoder.getstate()[0]:
        raise BoardError("the file ends in the middle of a UTF-16 character")
