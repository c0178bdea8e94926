"""A kind of exhibit, and the pure function that reads it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from pydantic import BaseModel

from clusteraudit.evidence.exhibit import Exhibit
from clusteraudit.evidence.text import decode
from clusteraudit.facts.sheet import Sheet

Parsed = TypeVar("Parsed", bound=BaseModel)

# The name of the one record in an exhibit that was made from a file.
FILE_RECORD = "file"


def _unchanged(text: str) -> str:
    return text


@dataclass(frozen=True)
class Kind:
    """Listed as `KINDS` in a `kinds.py` anywhere under `collectors`."""

    name: str
    summary: str
    # Must depend on the exhibit alone (no clock, file, network or SDK), or bundles will not replay.
    extract: Callable[[Exhibit, Sheet], None]
    # Reads one saved file for `parse`. Kinds without it cannot be given as a `file` source.
    read: Callable[[bytes], BaseModel] | None = None
    per_node: bool = False
    # Removes the secrets that only this kind knows of from a file, before it is stored.
    mask: Callable[[str], str] = _unchanged
    # A tool's output, from which commands and other programs' output are left out before it is stored.
    is_output: bool = False
    # For a log: the lines, counted from 0, that are not the tool's own. They are stored only if needed.
    other_lines: Callable[[str], list[int]] | None = None


def text_kind(
    name: str,
    summary: str,
    parse: Callable[[str], Parsed],
    state: Callable[[Parsed, Sheet], None],
    *,
    per_node: bool = False,
    mask: Callable[[str], str] = _unchanged,
    other_lines: Callable[[str], list[int]] | None = None,
    dated: Callable[[str], date | None] | None = None,
) -> Kind:
    """The saved output of a tool. `parse` raises InputError for text that is not of this kind.

    `dated` finds the day on which the whole output was made.
    """

    def extract(exhibit: Exhibit, sheet: Sheet) -> None:
        text = exhibit.record(FILE_RECORD).text
        state(parse(text), sheet)
        if dated and (day := dated(text)):
            sheet.taken_on = day.isoformat()

    return Kind(
        name,
        summary,
        extract=extract,
        read=lambda data: parse(mask(decode(data))),
        per_node=per_node,
        mask=mask,
        is_output=True,
        other_lines=other_lines,
    )
