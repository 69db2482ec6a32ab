"""Writes the output. A file is replaced only once its new contents are complete."""

import io
import os
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, BinaryIO, Self

from ..errors import OptionError
from .formats import FOREIGN_EXTENSIONS
from .open_files import is_non_blocking, is_terminal, takes_text, write_byte_order_mark
from .source import ARCHIVES, Input, PathOrFile, archive_of, named_errors, open_source

PACKED_AT_ONCE = 1 << 16  # xz takes a second for a megabyte, and Ctrl-C is handled only between calls.
STANDARD_STREAMS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
# These patterns match what describes the files below its folder. The log of a Spark stream, and Hugging Face's older
# list of columns, cover any format. Parquet's summary, Delta's log and Iceberg's metadata list no text files.
INDEXES = ("_spark_metadata", "dataset_infos.json")
BINARY_INDEXES = ("_metadata", "_delta_log", "metadata/*.metadata.json*")
# A signal can strike anywhere, even in the code that cleans up. So each temporary file is listed before it is made.
_temporaries: set[str] = set()


def remove_temporaries(*paths: str) -> None:
    """Remove these temporary files, or all that are left."""
    for path in paths or list(_temporaries):
        with suppress(OSError):
            os.unlink(path)
        _temporaries.discard(path)


class Sink:
    """A context manager that writes to a path or an open file.

    It refuses to overwrite one of the `inputs`, unless `rewrites` is set and it can replace the file by a rename.
    """

    def __init__(self, dest: PathOrFile, inputs: Iterable[Input] = (), rewrites: bool = False) -> None:
        self._dest, self._inputs, self._rewrites = dest, inputs, rewrites
        self.path = ""  # It stays empty for an open file.
        self._temporary = self._target = ""
        self._compressor: Any = None
        self.takes_text = self.replaces_input = self._has_written = False
        self.before_write: Callable[[], None] | None = None  # lets the progress bar clear itself from the terminal
        self.archive = ""  # the extension that asks for compression, such as "gz"
        self.extension = ""  # the extension before that one
        if isinstance(dest, str | bytes | os.PathLike):
            self.path = self.name = os.fsdecode(dest)
            if not self.path:
                raise OptionError("the name of the output file is empty")
            extensions = ["", *os.path.basename(self.path).lower().split(".")[1:]]
            self.archive = extensions.pop() if extensions[-1] in ARCHIVES.values() else ""
            self.extension = extensions[-1]
            if self.extension in FOREIGN_EXTENSIONS:
                cause = f"flipfast does not write .{self.extension} files: choose another name, such as .txt or .csv"
                raise OptionError(cause, self.name)
        elif not hasattr(dest, "write"):
            raise OptionError(f"a destination is a path or an open file, not {type(dest).__name__}")
        else:
            self._file: Any = dest
            self.name = "<stdout>" if getattr(dest, "name", None) == 1 else "<output>"
            self.takes_text = takes_text(dest)

    @property
    def is_terminal(self) -> bool:
        return is_terminal(self._file)

    @property
    def can_patch(self) -> bool:
        return bool(self._temporary) and not self.archive

    def __enter__(self) -> Self:
        try:
            with named_errors(self.name):
                self._open()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise
        return self

    def write(self, data: bytes | bytearray | memoryview) -> None:
        if self.before_write:
            self.before_write()
        try:  # `named_errors` would take longer than writing one answer.
            if not self._compressor:
                self._write_all(data)
                return
            for start in range(0, len(data), PACKED_AT_ONCE):
                self._write_all(self._compressor.compress(data[start : start + PACKED_AT_ONCE]))
        except OSError:
            with named_errors(self.name):
                raise

    def patch_start(self, data: bytes) -> None:
        """Overwrite the first bytes of the file. Nothing may be written after this."""
        with named_errors(self.name):
            self._file.seek(0)
            self._file.write(data)

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> None:
        try:
            with named_errors(self.name):
                if failure is None:
                    self._finish()
                elif self._compressor and not self._temporary:  # what was answered before the failure stays readable
                    with suppress(OSError):
                        self._write_all(self._compressor.flush())
        finally:
            if self.path and hasattr(self, "_file"):
                with suppress(OSError):  # it has been reported already
                    self._file.close()
            if self._temporary:
                remove_temporaries(self._temporary)

    def _finish(self) -> None:
        if self._compressor:
            self._write_all(self._compressor.flush())
        if self._temporary and self._rewrites:  # it may replace the only copy, so it must be on the disk first
            self._file.flush()
            os.fsync(self._file.fileno())
        if self.path:
            self._file.close()
        if self._temporary:
            os.replace(self._temporary, self._target)

    def _write_all(self, data: bytes | bytearray | memoryview) -> None:
        if self.takes_text:
            self._write_text(str(data, "utf-8", "surrogateescape"))
        else:
            self._write_bytes(memoryview(data))
        if not self._temporary and hasattr(self._file, "flush"):
            self._file.flush()

    def _write_text(self, text: str) -> None:
        if not isinstance(getattr(self._file, "buffer", None), io.BufferedIOBase) and is_non_blocking(self._file):
            raise OptionError("a non-blocking file in text mode may drop output: pass a binary file", self.name)
        if not self._has_written and text.startswith("\ufeff"):
            write_byte_order_mark(self._file)
            text = text[1:]
        self._has_written = True
        try:
            self._file.write(text)
        except UnicodeError as error:
            raise OptionError(f"this text file cannot hold the output ({error}): pass a path", self.name) from None

    def _write_bytes(self, rest: memoryview) -> None:
        while rest:
            done = self._file.write(rest)
            if done is None and isinstance(self._file, io.RawIOBase):  # a non-blocking pipe is full
                import select

                select.select([], [self._file], [])
            else:
                rest = rest[len(rest) if done is None else done :]

    def _open(self) -> None:
        old = file_status(self._dest)
        is_an_input = bool(old and stat.S_ISREG(old.st_mode) and any(_is_file(old, each) for each in self._inputs))
        if self.path and old and (other := _describing_file(self.path, is_an_input and self._rewrites)):
            raise OptionError(f"{other} describes this file, and would no longer match it: write elsewhere", self.name)
        if self.path:
            self._file = self._open_path(old)
        if is_an_input and not (self._rewrites and self._temporary):
            raise OptionError("the output would overwrite an input", self.name)
        if is_an_input:  # A file that is rewritten in place keeps its format and compression, whatever its name says.
            self.archive, self.extension, self.replaces_input = archive_of(self.path), "", True
        if self.archive:
            from .archives import compressor

            self._compressor = compressor(self.archive)

    def _open_path(self, old: os.stat_result | None) -> BinaryIO:
        """Open a temporary file beside the target, or the target itself if it is a device or a pipe."""
        path = os.path.abspath(self.path)
        if (descriptor := _descriptor_at(path)) is not None:  # opening it again would start a second position in it
            return open(os.dup(descriptor), "wb", buffering=0)
        if (old and not stat.S_ISREG(old.st_mode)) or path.startswith("/proc/") or not os.path.basename(self.path):
            return open(self.path, "ab", buffering=0)
        if old:
            os.close(os.open(self.path, os.O_WRONLY))  # a rename would get past a read-only file
        os.stat(os.path.dirname(self.path) or ".")  # `realpath` would make `missing/../input` into the input
        self._target = os.path.realpath(self.path)
        if os.path.islink(self._target):
            os.stat(self._target)  # raises for a loop of links
        folder, name = os.path.split(self._target)
        self._temporary = os.path.join(folder, f".{name[:50]}.{os.urandom(6).hex()}.tmp")
        _temporaries.add(self._temporary)
        mode = stat.S_IMODE(old.st_mode) if old else 0o666
        file = open(self._temporary, "xb", opener=lambda path, flags: os.open(path, flags, mode))  # noqa: SIM115
        if old:
            _copy_access(self._temporary, old)
        return file


def _describing_file(path: str, is_rewritten: bool) -> str | None:
    """Find a file that holds this one's checksum or, if it is rewritten in place, describes it in a data set."""
    others, indexes, is_binary = [], [], False
    if is_rewritten:
        with open_source(Input(path)) as source:
            is_binary = source.binary is not None
        indexes = [*INDEXES, *BINARY_INDEXES] if is_binary else [*INDEXES]
    for folder, name in map(os.path.split, (os.path.abspath(path), os.path.realpath(path))):
        others.append(os.path.join(folder, f".{name}.crc"))  # Hadoop's, which Spark checks
        if is_binary:
            others.append(os.path.join(folder, "dataset_info.json"))  # Hugging Face's list of the columns
        if indexes:
            from glob import escape, glob
            from pathlib import Path

            for above in Path(folder, name).parents:
                others += [each for index in indexes for each in glob(os.path.join(escape(str(above)), index))]
    return next(filter(os.path.exists, others), None)


def _descriptor_at(path: str) -> int | None:
    """Return the open descriptor that a path such as /dev/stdout stands for, if any."""
    folder, name = os.path.split(path)
    if folder in ("/dev/fd", "/proc/self/fd") and name.isdecimal() and len(name) < 10:
        return int(name)
    return STANDARD_STREAMS.get(path)


def file_status(file: PathOrFile) -> os.stat_result | None:
    try:
        return os.stat(file) if isinstance(file, str | bytes | os.PathLike) else os.fstat(file.fileno())
    except (OSError, AttributeError, ValueError):
        return None


def _is_file(status: os.stat_result, origin: Input) -> bool:
    other = file_status(origin.file)
    return other is not None and os.path.samestat(status, other)


def _copy_access(path: str, old: os.stat_result) -> None:
    """Give a replacement the old file's group, owner and permissions, each as far as our rights allow."""
    for owner, group in (-1, old.st_gid), (old.st_uid, -1):
        with suppress(OSError, AttributeError):
            os.chown(path, owner, group)
    with suppress(OSError):
        os.chmod(path, stat.S_IMODE(old.st_mode))
