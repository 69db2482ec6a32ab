"""Where answers go. A file is replaced only once its new contents are complete."""

from __future__ import annotations

import io
import os
import stat

from ..errors import OptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import BinaryIO, Self

    from .source import PathOrFile

ARCHIVES = ("gz", "bz2", "xz", "zst")
EXTENSIONS = {"csv": "csv", "jsonl": "jsonl", "ndjson": "jsonl"}


class Output:
    """A context manager that writes to a path or a binary file."""

    def __init__(self, dest: PathOrFile, inputs: Iterable[PathOrFile] = ()) -> None:
        self._dest, self._inputs = dest, inputs
        self._opened: list[BinaryIO] = []
        self._path = self._temporary = self._target = self._archive = ""
        self.extension = ""  # the one before any that compresses
        if isinstance(dest, str | bytes | os.PathLike):
            self._path = self.name = os.fsdecode(dest)
            extensions = ["", *os.path.basename(self._path).lower().split(".")[1:]]
            self._archive = extensions.pop() if extensions[-1] in ARCHIVES else ""
            if extensions[-1] in ("npy", "parquet"):
                raise OptionError(f"cannot write .{extensions[-1]} files: use .csv or .jsonl", self.name)
            self.extension = extensions[-1]
        elif isinstance(dest, io.TextIOBase) or not hasattr(dest, "write"):
            raise OptionError(f"a destination is a path or a binary file, not {type(dest).__name__}")
        else:
            self._file, self.name = dest, "<stdout>" if getattr(dest, "name", None) == 1 else "<output>"

    @property
    def format(self) -> str | None:
        """The answer format that the extension asks for."""
        return EXTENSIONS.get(self.extension)

    @property
    def is_terminal(self) -> bool:
        return hasattr(self._file, "isatty") and self._file.isatty()

    def __enter__(self) -> Self:
        try:
            self._open()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            self._blame(error)
            raise
        return self

    def write(self, data: bytes | bytearray) -> None:
        try:
            rest = memoryview(data)
            while rest:
                done = self._file.write(rest)
                if done is None and isinstance(self._file, io.RawIOBase):  # a non-blocking pipe is full
                    import select

                    select.select([], [self._file], [])
                else:
                    rest = rest[len(rest) if done is None else done :]
            if not self._archive and not self._temporary and hasattr(self._file, "flush"):
                self._file.flush()
        except OSError as error:
            self._blame(error)
            raise

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> None:
        try:
            problem = None
            for file in reversed(self._opened):
                try:
                    file.close()
                except OSError as error:
                    problem = problem or error
            if problem and not failure:
                raise problem
            if self._temporary and not failure:
                os.replace(self._temporary, self._target)
        except OSError as error:
            self._blame(error)
            raise
        finally:
            if self._temporary and os.path.lexists(self._temporary):
                os.unlink(self._temporary)

    def _open(self) -> None:
        old = _status(self._dest)
        if old and stat.S_ISREG(old.st_mode):
            for source in self._inputs:
                if (other := _status(source)) and os.path.samestat(old, other):
                    raise OptionError("the output would overwrite an input", self.name)
        if not hasattr(self, "_file"):
            self._file = self._open_path(old)
            self._opened.append(self._file)
        if self._archive:
            from .archives import open_archive

            self._file = open_archive(self._file, "wb", self._archive)
            self._opened.append(self._file)

    def _open_path(self, old: os.stat_result | None) -> BinaryIO:
        is_descriptor = os.path.abspath(self._path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
        if (old and not stat.S_ISREG(old.st_mode)) or is_descriptor or not os.path.basename(self._path):
            return open(self._path, "ab", buffering=-1 if self._archive else 0)
        if old:
            os.close(os.open(self._path, os.O_WRONLY))  # a rename would get past a read-only file
        self._target = os.path.realpath(self._path)
        if os.path.islink(self._target):
            os.stat(self._target)  # raises for a loop of links
        folder, name = os.path.split(self._target)
        self._temporary = os.path.join(folder, f".{name[:50]}.{os.urandom(6).hex()}.tmp")
        mode = stat.S_IMODE(old.st_mode) if old else 0o666
        file = open(self._temporary, "xb", opener=lambda path, flags: os.open(path, flags, mode))  # noqa: SIM115
        if old:
            _copy_access(self._temporary, old)
        return file

    def _blame(self, error: BaseException) -> None:
        if isinstance(error, OSError) and error.errno:
            error.filename = self.name


def _status(file: PathOrFile) -> os.stat_result | None:
    try:
        return os.stat(file) if isinstance(file, str | bytes | os.PathLike) else os.fstat(file.fileno())
    except (OSError, AttributeError, ValueError):
        return None


def _copy_access(path: str, old: os.stat_result) -> None:
    """Give a replacement the old file's permissions and owner, as far as the file system and our rights allow."""
    try:
        os.chmod(path, stat.S_IMODE(old.st_mode))
        os.chown(path, old.st_uid, old.st_gid)
    except (OSError, AttributeError):
        pass
