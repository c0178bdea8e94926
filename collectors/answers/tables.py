"""A returned file as tables of text. The bundle keeps these, so that a replay needs no library to read it."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass

from clusteraudit.collectors.answers import sheet_worker
from clusteraudit.collectors.answers.columns import roles_of
from clusteraudit.collectors.isolated import read_isolated
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.files import MIB, format_size
from clusteraudit.evidence.scrub import scrub
from clusteraudit.evidence.text import decode
from clusteraudit.evidence.yaml_nodes import Node, read_tree

MAX_BYTES = 8 * MIB
MAX_UNPACKED = 64 * MIB
MAX_CELLS = 1_000_000
TIME_LIMIT_S = 60.0
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = ",;\t|"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>')
_STORED_CELL = re.compile(r"^(\d+):(\d{1,7})\t(.*)", re.MULTILINE)

Row = tuple[int, list[str]]  # the number that its author sees, and the cells


@dataclass(frozen=True)
class Table:
    name: str  # of the sheet; empty for a text file
    rows: list[Row]
    hidden: bool = False

    def to_bytes(self) -> bytes:
        """A paragraph for each row and a line for each cell, so that a secret costs only its own cell."""
        paragraphs = (
            b"\n".join(
                b"%d:%d\t%s" % (number, column, scrub(cell.encode(errors="replace")))
                for column, cell in enumerate(cells, 1)
                if cell
            )
            for number, cells in self.rows
        )
        return b"\n\n".join(paragraphs)


def stored_rows(text: str) -> tuple[list[Row], list[tuple[int, int]]]:
    """The inverse of `Table.to_bytes`, with the first and last line of each row."""
    rows, spans, first = [], [], 1
    for paragraph in filter(None, text.split("\n\n")):
        found = _STORED_CELL.findall(paragraph)
        cells = {int(column): cell for _, column, cell in found}
        rows.append((int(found[0][0]), [cells.get(column + 1, "") for column in range(max(cells))]))
        spans.append((first, first + paragraph.count("\n")))
        first = spans[-1][1] + 2
    return rows, spans


def read_tables(data: bytes, name: str) -> list[Table]:
    if data.startswith(_WORKBOOK_MARKS):
        return _sheets(data, name)
    if data.startswith(b"%PDF"):
        raise InputError("is a PDF", name, hint="Ask for the spreadsheet itself.")
    text = decode(data)
    if not text.strip():
        raise InputError("the file is empty", name)
    if "\0" in text:
        raise InputError("is neither a spreadsheet nor text", name, hint="Save it as XLSX, CSV or YAML.")
    is_yaml = name.lower().endswith((".yaml", ".yml", ".json"))
    return [Table("", _tidy(_yaml_rows(text, name) if is_yaml else _csv_rows(text, name)))]


def _tidy(rows: list[Row]) -> list[Row]:
    tidied = ((number, [" ".join(cell.split()) for cell in cells]) for number, cells in rows)
    return [(number, cells) for number, cells in tidied if any(cells)]


class MalformedWorkbookError(InputError):
    """The file arrived whole but its cells cannot be read, which only its sender can mend."""


def _sheets(data: bytes, name: str) -> list[Table]:
    hint = "Save it again as XLSX or CSV, with no password."
    try:
        if data.startswith(b"PK"):
            _check_size(data, name)
    except InputError:
        raise
    except Exception:  # A damaged archive fails in many ways.
        raise InputError(
            "cannot be read as a spreadsheet: it is damaged or cut off", name, hint=hint
        ) from None
    try:
        reply = read_isolated(sheet_worker.__name__, data, MAX_CELLS, TIME_LIMIT_S, "the spreadsheet")
    except InputError as error:
        raise MalformedWorkbookError(error.message, name, hint=hint) from None
    if not reply or "problem" in reply:
        cause = reply["problem"] if reply else "it is malformed, or has too many cells"
        raise MalformedWorkbookError(f"cannot be read as a spreadsheet: {cause}", name, hint=hint)
    return [Table(title, _tidy(rows), hidden) for title, rows, hidden in reply["sheets"]]


def _check_size(data: bytes, name: str) -> None:
    """The reader lays out the whole rectangle around a sheet's cells, so one stray cell can fill memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"unpacks to more than the limit of {format_size(MAX_UNPACKED)}", name)
        for member in archive.infolist():
            if "worksheets/" in member.filename and (cells := _FILLED_CELL.findall(archive.read(member))):
                letters = max((column for column, _ in cells), key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
                height = max(int(row) for _, row in cells)
                if width * height > MAX_CELLS:
                    reach = (
                        f"a sheet reaches {letters.decode()}{height}, past the limit of {MAX_CELLS:,} cells"
                    )
                    raise InputError(reach, name, hint="Delete the stray cells.")


def _csv_rows(text: str, name: str) -> list[Row]:
    """Split by the delimiter that brings out a header, or else by the one that splits most rows."""
    readings = [_split(text, delimiter, name) for delimiter in _DELIMITERS]
    rows = max(
        readings,
        key=lambda rows: (
            max((len(roles_of(cells)) for _, cells in rows[:50]), default=0),
            sum(len(cells) > 1 for _, cells in rows),
        ),
    )
    if text.count('"') % 2 and any("\n" in cell for cell in rows[-1][1]):
        raise InputError("a quotation mark is not closed", name, rows[-1][0], "Close it, or save as XLSX.")
    return rows


def _split(text: str, delimiter: str, name: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return list(enumerate(reader, 1))
    except csv.Error as error:
        raise InputError(f"is not valid CSV: {error}", name, reader.line_num) from None


def _yaml_rows(text: str, name: str) -> list[Row]:
    """A map from id to an answer or to its fields, or a list of entries; either may lie under `answers`."""
    root = read_tree(text, name)
    inner = root.child("answers") or root.child("questions")
    listed = inner or root
    if isinstance(listed.value, dict):
        entries = [(node.line, _fields(key, node)) for key, node in listed.value.items()]
    elif isinstance(listed.value, list):
        entries = [(node.line, _list_entry(node)) for node in listed.value]
    else:
        raise InputError("holds no answers", name, listed.line, "Write one `criterion.id: yes` to a line.")
    header = list(dict.fromkeys(["id", "answer", *(key for _, fields in entries for key in fields)]))
    return [(0, header), *((line, [fields.get(key, "") for key in header]) for line, fields in entries)]


def _list_entry(node: Node) -> dict[str, str]:
    if not isinstance(node.value, dict):
        return {"id": _scalar(node)}
    if len(node.value) == 1:
        return _fields(*next(iter(node.value.items())))
    return {key: _scalar(child) for key, child in node.value.items()}


def _fields(criterion: str, node: Node) -> dict[str, str]:
    if not isinstance(node.value, dict):
        return {"id": criterion, "answer": _scalar(node)}
    fields = {key: _scalar(child) for key, child in node.value.items()}
    if fields and not roles_of(["id", *fields]):
        fields = {"answer": _scalar(node)}  # listed as unclear, where dropping it would hide an answer
    return {**fields, "id": criterion}


def _scalar(node: Node) -> str:
    return node.spelling or ("" if node.value is None else str(node.plain()))
