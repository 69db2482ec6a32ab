"""Chooses the writer for the output flags."""

from collections.abc import Mapping
from typing import Any

from ..core.batch import TableFormat
from ..errors import OptionError
from ..files.formats import ARROW_EXTENSIONS, TEXT_EXTENSIONS, require_pyarrow
from ..files.sink import Sink
from ..kernels import Kernel
from .base import Writer
from .lines import JsonWriter, TextWriter
from .templates import CSV_COLUMNS, make_template

TABLE_FORMATS = ("csv", "jsonl", "json")


class Style:
    """The flags that say how answers are written."""

    def __init__(self, format: str | None = None, template: str | None = None, impossible: str = "Impossible") -> None:
        self.format, self.template, self.impossible = format, template, impossible


def make_writer(sink: Sink, style: Style, set_fields: Mapping[str, str], kernel: Kernel) -> Writer[Any]:
    """Choose the writer from --set, the output's extension, --format and --template."""
    if style.format is not None and style.template is not None:
        raise OptionError("give --format or --template, not both")
    if set_fields:
        if style.format is not None or style.template is not None:
            raise OptionError("--set writes a table back in its own format, so it takes no --format or --template")
        from .set_fields import TableWriter

        return TableWriter(sink, set_fields, kernel)
    if sink.extension == "npy":
        from .npy import NpyWriter

        return NpyWriter(sink, (style.format or "distance") if style.template is None else None)
    if sink.extension in ARROW_EXTENSIONS:
        if style.format not in (None, "csv") or style.template is not None:
            raise OptionError(f"a .{sink.extension} file holds the columns of the CSV format, and no other", sink.name)
        table = TableFormat(ARROW_EXTENSIONS[sink.extension], schema=require_pyarrow().schema([]))
        from .arrow import ArrowWriter

        return ArrowWriter(sink, table, {name: name for name in CSV_COLUMNS}, kernel)
    format = TEXT_EXTENSIONS.get(sink.extension, "distance") if style.format is None else style.format
    template = make_template(format, style.template, str(style.impossible), sink.is_terminal)
    is_json = format == "json" and style.template is None
    return JsonWriter(sink, template, kernel) if is_json else TextWriter(sink, template, kernel)
