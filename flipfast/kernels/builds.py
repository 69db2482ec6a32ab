"""Notices a clone whose extension is missing, or is older than its sources. Solving never needs this."""

import math
from importlib.util import find_spec
from pathlib import Path

from ..errors import OptionError

FOLDER = Path(__file__).parent
REBUILD = f"run `pip install -e .` in {FOLDER.parent.parent}"


def unbuilt_source_note() -> str | None:
    """Explain the fallback if this package is a clone in which the extension was never built."""
    # An installed package has no .pyx file.
    if not (FOLDER / "native.pyx").exists() or find_spec(".native", __package__):
        return None
    return f"flipfast was imported from a source folder whose extension is not built: {REBUILD}, with a C compiler"


def check_not_stale() -> None:
    """Refuse to test or time an extension that is older than its sources. An installed package has none of those."""
    spec = find_spec(".native", __package__)
    built = Path(spec.origin).stat().st_mtime if spec and spec.origin else math.inf
    for source in FOLDER.rglob("*"):
        # An editor's lock file, such as Emacs's `.#bfs.pxi`, is a link to nothing.
        if source.suffix in (".pyx", ".pxi", ".h") and source.exists() and source.stat().st_mtime > built:
            raise OptionError(f"the extension is older than {source.name}: {REBUILD}")
