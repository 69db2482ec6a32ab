"""Asks an open file what kind it is. Wrappers pass their attributes on from the file inside, so those prove nothing."""

import codecs
import io
import os
from contextlib import suppress
from typing import Any


def file_behind(file: Any, method: str) -> Any:
    """Return the file whose `read` or `write` a wrapper merely passes on, or else the file itself."""
    function = getattr(file, method)
    function = getattr(function, "__wrapped__", function)
    owner = getattr(function, "__self__", None)
    return owner if getattr(owner, method, None) == function else file


def takes_text(file: Any) -> bool:
    """Whether a file takes text. Some text files write out any object, so one that may be text is never given bytes."""
    if isinstance(file, io.TextIOBase | io.BufferedIOBase | io.RawIOBase):
        return isinstance(file, io.TextIOBase)
    # An encoding alone proves nothing, since the binary files of Click have one.
    may_be_text = hasattr(file, "encoding") or isinstance(file_behind(file, "write"), codecs.StreamWriter)
    return _accepts(file, "") if may_be_text else not _accepts(file, b"")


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


def is_terminal(file: Any) -> bool:
    try:
        return bool(file.isatty())
    except (OSError, AttributeError):  # A wrapper has the method even if the file inside does not.
        return False


def is_non_blocking(file: Any) -> bool:
    try:
        return os.name == "posix" and not os.get_blocking(file.fileno())
    except (OSError, AttributeError):
        return False
