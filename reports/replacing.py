"""Tells our own reports, which can be made again, from files that must not be written over."""

import re
import zipfile
import zlib
from typing import BinaryIO

from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.files import MIB, StrPath, atomic_write, holds_data, open_file
from clusteraudit.evidence.text import decode

# Every report and comparison of every release has this sentence. A new kind of report must have it too.
_MARK = "ClusterMAX is a mark of SemiAnalysis."
# How each format begins and ends, with runs of white space as one space. Text that someone has added
# before or after a report is theirs, and makes it match none of these.
_FRAMES = (
    (r'<!doctype html> <html lang="en"> <head> <meta charset="utf-8"> <meta http-equiv=', "</html>"),
    (r'\{ "format": \d+, ', "}"),
    (r'\{ "\$schema": "\S+sarif\S+", .{,100}"name": "clusteraudit"', "}"),
    (r'\{ "assessment-results": ', "}"),
    (r"<\?xml [^>]+> <testsuites name=", "</testsuites>"),
)
_HEADLINE = re.compile(r"(?:[^\n]+\n){,3}[^\n]*%\scoverage")
_COMPARISON_FOOTER = "The html and xlsx formats leave nothing out."
# Our workbooks give one midnight for both dates. A spreadsheet program changes the second when it saves.
_NEVER_SAVED = re.compile(r">([\d-]+T00:00:00Z)</dcterms:created><dcterms:modified [^>]+>\1<")
_LARGEST = 256 * MIB


def check_replaceable(path: StrPath) -> None:
    if holds_data(path) and not is_report(path):
        raise InputError(
            "already exists, and is not a report as clusteraudit wrote it, so it could not be made again",
            path,
            hint="Move it, or write somewhere else.",
        )


def write_report(path: StrPath, content: bytes) -> None:
    check_replaceable(path)
    with atomic_write(path) as file:
        file.write(content)


def is_report(path: StrPath) -> bool:
    with open_file(path) as file:
        if file.read(2) == b"PK":
            return _is_untouched_workbook(file)
        file.seek(0)
        text = decode(file.read(_LARGEST))
    words = " ".join(text.split())
    if words.endswith(_MARK):
        return bool(_HEADLINE.match(text)) or _COMPARISON_FOOTER in words
    return _MARK in words and any(re.match(start, words) and words.endswith(end) for start, end in _FRAMES)


def _is_untouched_workbook(file: BinaryIO) -> bool:
    try:
        with zipfile.ZipFile(file) as book:
            properties, strings = (
                decode(book.open(part).read(_LARGEST))
                for part in ("docProps/core.xml", "xl/sharedStrings.xml")
            )
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        return False
    return _MARK in strings and bool(_NEVER_SAVED.search(properties))
