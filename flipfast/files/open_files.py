"""Asks an open file what kind it is. Wrappers pass their attributes on from the file inside, so those prove nothing."""

import io
import os
from contextlib import suppress
from typing import Any


def reader_behind(file: Any) -> Any:
    """Return the file whose `read` a wrapper merely passes on, or else the file itself."""
    read = getattr(file.read, "__wrapped__", file.read)
    owner = getattr(read, "__self__", None)
    return owner if getattr(owner, "read", None) == read else file


def takes_text(file: Any) -> bool:
    """Whether a file takes text and no bytes. Text goes first, as an error can cost a codec its byte-order mark."""
    return isinstance(file, io.TextIOBase) or (_accepts(file, "") and not _accepts(file, b""))


def _accepts(file: Any, nothing: str | bytes) -> bool:
    try:
        file.write(nothing)
    except (TypeError, AttributeError):
        return False
    return True


def write_byte_order_mark(file: Any) -> None:
    """Start a text file with a byte-order mark, if it is known to be empty and its encoding can hold one."""
    with suppress(OSError, AttributeError, UnicodeError):
        file.write("")  # An encoding that has a mark of its own writes it even for no text.
        if file.tell() == 0:
            file.write("\ufeff")


def is_non_blocking(file: Any) -> bool:
    try:
        return os.name == "posix" and not os.get_blocking(file.fileno())
    except (OSError, AttributeError):
        return False
