"""Draws the progress bar, with rich."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..files.escaping import printable


class _Console(Console):
    def show_cursor(self, show: bool = True) -> bool:
        """Never hide the cursor, so that no signal can leave it hidden."""
        return False


def start_bar(label: str, done: int, total: int | None) -> Progress:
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
    progress.add_task(printable(label)[:30], total=total, completed=done, detail="")
    progress.start()
    return progress
