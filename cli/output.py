"""Where `report` and `compare` write, and in which format."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from clusteraudit.cli.options import Command, output_file
from clusteraudit.reports.formats import format_of


def output_options(formats: Sequence[str]) -> Callable[[Command], Command]:
    view = click.option(
        "--format",
        "view",
        type=click.Choice(formats, case_sensitive=False),
        help="By default what the suffix of FILE names, or text with no FILE.",
    )
    return lambda command: view(output_file("Write here, not to standard output.")(command))


class Output:
    def __init__(
        self, path: Path | None, view: str | None, suffixes: Mapping[str, str], inputs: Iterable[Path]
    ) -> None:
        from clusteraudit.evidence.errors import InputError
        from clusteraudit.reports.replacing import check_replaceable

        self._path = path = None if path == Path("-") else path
        if path and path.is_file() and any(each.exists() and path.samefile(each) for each in inputs):
            raise InputError("is one of the inputs", path, hint="Write to another file.")
        if path:
            check_replaceable(path)
        self.format = view or (format_of(path, suffixes) if path else "text")

    @property
    def is_for_a_screen(self) -> bool:
        """Then the text is coloured and fitted to it."""
        return self.format == "text" and not self._path and sys.stdout.isatty()

    def write(self, content: bytes) -> None:
        from clusteraudit.evidence.errors import InputError
        from clusteraudit.evidence.files import atomic_write
        from clusteraudit.reports.replacing import check_replaceable

        if self._path:
            check_replaceable(self._path)  # Something may have been saved there meanwhile.
        with atomic_write(self._path) if self._path else nullcontext(sys.stdout.buffer) as file:
            if self.format == "xlsx" and file.isatty():
                raise InputError("a workbook cannot be shown in a terminal", hint="Add -o report.xlsx.")
            file.write(content)
            file.flush()
