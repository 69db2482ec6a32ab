"""--suffix: gives each input an answer file of its own."""

import os
from collections.abc import Callable, Sequence

from ..errors import FlipfastError, OptionError, quote
from ..files.sink import file_status
from ..files.source import ARCHIVES, Input
from .flags import STDIN
from .messages import is_closed_pipe, report_error


def answer_paths(
    inputs: Sequence[Input], suffix: str, folder: str | None = None, keeps_partitions: bool = False
) -> list[str]:
    """Name each input's answer file. Refuse a name that comes twice, or that is one of the inputs."""
    if any(origin.name == STDIN for origin in inputs) or folder == "-":
        raise OptionError("--suffix works on named files, and not on standard input or output")
    if os.path.basename("name" + suffix) != "name" + suffix:
        raise OptionError(f"--suffix is the end of a file's name, such as .out; found {quote(suffix)}")
    if suffix[:1].isalnum():
        suffix = "." + suffix
    paths = [_answer_path(origin.label, suffix, folder, keeps_partitions) for origin in inputs]

    input_files = {_identity(origin.label) for origin in inputs}
    owners: dict[object, str] = {}
    for origin, path in zip(inputs, paths, strict=True):
        identity = _identity(path)
        if identity in input_files:
            raise OptionError(f"this would be the answer file of {origin.label}, but it is an input", path)
        if identity in owners:
            raise OptionError(f"this would be the answer file of both {owners[identity]} and {origin.label}", path)
        owners[identity] = origin.label
    return paths


def for_each(inputs: Sequence[Input], paths: Sequence[str], action: Callable[[Input, str], None]) -> int:
    """Call `action` with each input and its answer file. Report a bad file and go on. Return how many were bad."""
    bad_files = 0
    for origin, path in zip(inputs, paths, strict=True):
        try:
            action(origin, path)
        except (FlipfastError, OSError) as error:
            is_about_a_file = isinstance(error, OSError) or error.source is not None
            if not is_about_a_file or is_closed_pipe(error):  # It would be the same for every file.
                raise
            report_error(error)
            bad_files += 1
    return bad_files


def _answer_path(path: str, suffix: str, folder: str | None, keeps_partitions: bool) -> str:
    stem, extension = os.path.splitext(path)
    if extension[1:].lower() in ARCHIVES.values():
        stem = os.path.splitext(stem)[0]
    if folder is None:
        return stem + suffix
    # A data set stores a partition's column only in the name of a folder, as `key=value`.
    above, own = (os.path.normpath(each).split(os.sep) for each in (os.path.dirname(stem), os.path.abspath(folder)))
    partitions = [name for name in above if keeps_partitions and "=" in name and name not in own]
    return os.path.join(folder, *partitions, os.path.basename(stem)) + suffix


def _identity(path: str) -> object:
    """Return a value that is equal for two names of one file, whether it exists or not."""
    status = file_status(path)
    if status and status.st_ino:  # Some file systems do not number their files.
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))
