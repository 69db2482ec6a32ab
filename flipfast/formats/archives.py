"""Compressed input and output, through xopen."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any, BinaryIO, cast

from ..errors import BoardError, FlipfastError, OptionError


def open_archive(file: Any, mode: str, kind: str) -> BinaryIO:
    try:
        from xopen import xopen
    except ImportError:
        raise OptionError(f"{kind} files need the xopen package: pip install xopen") from None
    # With threads, xopen may hand the file to another program, which needs a real descriptor at its start.
    return cast(BinaryIO, xopen(file, cast(Any, mode), format=kind, threads=0))


class _Pieces(io.RawIOBase):
    """Pieces of bytes as a file, which knows whether its reader has met the end."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._rest, self.exhausted = pieces, memoryview(b""), False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        done = 0
        while done < len(buffer) and (rest := self._rest or memoryview(next(self._pieces, b""))):
            count = min(len(buffer) - done, len(rest))
            buffer[done : done + count], self._rest, done = rest[:count], rest[count:], done + count
        self.exhausted = not done
        return done


def unpack(pieces: Iterator[bytes], kind: str, size: int) -> Iterator[bytes]:
    """The contents of an archive. One that is cut off or corrupt is an error, never a short result."""
    packed = _Pieces(pieces)
    try:
        with open_archive(packed, "rb", kind) as file:
            while data := file.read(size):
                yield data
    except (FlipfastError, MemoryError):
        raise
    except Exception as error:  # every codec has errors of its own
        if isinstance(error, OSError) and error.errno:
            raise
        raise BoardError(f"the {kind} archive is cut off or corrupt ({error})") from None
    # The bzip2, xz and zstd readers take a damaged second stream for trailing rubbish, and stop without a word.
    if not packed.exhausted:
        raise BoardError(f"the {kind} archive is corrupt: it goes on after its last good stream")
