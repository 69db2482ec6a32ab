"""Draws the progress bar, with rich."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..files.escaping import printable


class _Console(Console):
    def show_cursor(self, show: bool = True) -> bool:
        """Never hide the cursor, so that no signal can leave it hidden."""
        return False


class Bar:
    """A progress bar that can be hidden and shown again."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._task, self._label = TaskID(0), ""

    def show(self, label: str, done: int, total: int | None, detail: str = "") -> None:
        if self._progress is None:
            self._progress = _started()
        elif label != self._label:
            self._progress.remove_task(self._task)
        if not self._progress.tasks:
            self._task = self._progress.add_task(printable(label)[:30], total=total, completed=done, detail=detail)
            self._label = label
        self._progress.update(self._task, total=total, completed=done, detail=detail, refresh=True)

    def hide(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None


def _started() -> Progress:
    progress = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=None),
        TaskProgressColumn(),
        TextColumn("{task.fields[detail]}"),
        TimeRemainingColumn(),
        console=_Console(stderr=True, soft_wrap=False),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    progress.start()
    return progress
