"""Reads a terms file and the documents that it quotes."""

import os
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import PrivateAttr, ValidationInfo, model_validator

from clusteraudit.collectors.document.confidential import CONTEXT_KEY, looks_confidential
from clusteraudit.collectors.document.ownership import alias_notice
from clusteraudit.collectors.document.passage import Document
from clusteraudit.collectors.document.records import TEXT_RECORD, document_records
from clusteraudit.collectors.document.text import MAX_BYTES, Found, find_quote, join_pages, read_pages
from clusteraudit.collectors.source import LocalPath, Plan, Run, Source, Step
from clusteraudit.collectors.terms.bearing import locate
from clusteraudit.collectors.terms.entries import Entry, Header, read_entries
from clusteraudit.collectors.terms.kinds import DOUBTS_KEY, ENTRIES_RECORD, NOTICE_KEY, TERMS
from clusteraudit.collectors.terms.standing import why_only_a_claim
from clusteraudit.evidence.errors import InputError, suggest
from clusteraudit.evidence.exhibit import Exhibit, Origin, Record
from clusteraudit.evidence.files import read_file
from clusteraudit.evidence.folders import may_be_cited
from clusteraudit.evidence.strict_yaml import load_yaml


class _Quoted(NamedTuple):
    """A document, and the entries that quote it."""

    name: str
    data: bytes
    pages: list[str]
    entries: list[Entry]
    passages: list[Found]
    is_named: bool  # The audit file names it too.


class TermsSource(Source):
    type: Literal["terms"] = "terms"
    path: LocalPath
    _groups: list[_Quoted | list[Entry]] = PrivateAttr(default_factory=list)

    @model_validator(mode="after")
    def _read_now(self, info: ValidationInfo) -> Self:
        """So that a slip in this much-edited file shows before any cluster is contacted."""
        named = [path for path in (info.context or {}).get("documents", ()) if os.path.isfile(path)]
        file = load_yaml(self.path)
        documents = file.validate(Header, context={"base": self.path.parent}).documents or {}
        by_document: dict[Path | None, list[Entry]] = {}
        for entry in read_entries(file):
            path = self._document_of(entry, documents, named) if entry.quote else None
            by_document.setdefault(path, []).append(entry)
        self._groups = [
            self._quoted(path, entries, _is_among(path, named)) if path else entries
            for path, entries in by_document.items()
        ]
        return self

    @property
    def label(self) -> str:
        return f"terms {self.path.name}"

    def plan(self, active: bool) -> Plan:
        return Plan([Step(f"read {self.path}", f"{TERMS.summary}, and the documents that it quotes")])

    def collect(self, run: Run) -> Iterator[Exhibit]:
        """One exhibit for each document, so that it can be withheld with its quotes and nothing else."""
        for group in self._groups:
            if isinstance(group, _Quoted):
                records = (self._typed(group.entries), *_records(group, run.provider))
                title, digest = f"{self.label} quoting {group.name}", sha256(group.data).hexdigest()
                context = _context(group, run.names)
                yield Exhibit(TERMS.name, title, Origin.SUPPLIED, records, context=context, document=digest)
            else:
                yield Exhibit(TERMS.name, self.label, Origin.SUPPLIED, (self._typed(group),))

    def _document_of(self, entry: Entry, documents: dict[str, Path], named: list[Path]) -> Path:
        if entry.document is None and len(documents) == 1:
            (entry.document,) = documents
        if entry.document is None:
            raise InputError("the quote names no document", self.path, entry.line, "Add `document`.")
        path = documents.get(entry.document, self.path.parent / entry.document)
        if not os.path.isfile(path):
            hint = suggest(entry.document, documents)
            raise InputError(f"there is no document '{entry.document}'", self.path, entry.line, hint)
        if not (may_be_cited(path, self.path.parent) or _is_among(path, named)):
            problem = f"the document '{entry.document}' is hidden, or lies outside this file's directory"
            hint = "If it is meant, copy it there, or name it in the audit file as a `document` source."
            raise InputError(problem, self.path, entry.line, hint)
        return path.resolve()

    def _quoted(self, path: Path, entries: list[Entry], is_named: bool) -> _Quoted:
        data = read_file(path, MAX_BYTES)
        try:
            pages = read_pages(data)
        except InputError as error:
            raise InputError(error.message, path, hint=error.hint) from None
        passages = []
        for entry in entries:
            try:
                passages += locate(entry, pages)
            except InputError as error:
                raise InputError(error.message, self.path, entry.line, error.hint) from None
        return _Quoted(path.name, data, pages, entries, passages, is_named)

    def _typed(self, entries: list[Entry]) -> Record:
        lines = "\n".join(entry.model_dump_json(exclude_defaults=True) for entry in entries)
        return Record(ENTRIES_RECORD, self.path.name, lines.encode())


def _is_among(path: Path, files: list[Path]) -> bool:
    return any(map(path.samefile, files))


def _context(quoted: _Quoted, names: list[str]) -> dict[str, Any]:
    """What only the whole document shows, since the bundle may hold no more than passages of it."""
    document = Document(quoted.pages)
    context: dict[str, Any] = {
        DOUBTS_KEY: [
            why_only_a_claim(entry, document, names, is_named=quoted.is_named) for entry in quoted.entries
        ]
    }
    if notice := alias_notice(quoted.name, document, names):
        context[NOTICE_KEY] = notice
    if looks_confidential(quoted.name, join_pages(quoted.pages)):
        context[CONTEXT_KEY] = True
    return context


def _records(quoted: _Quoted, provider: str) -> tuple[Record, ...]:
    """The whole document if it is known to be evidence, and otherwise only the passages that are quoted.

    A provider's terms file may lie among the buyer's own files, and a few words of those are easily guessed.
    """
    is_pdf = quoted.data.startswith(b"%PDF-")
    if quoted.is_named or (is_pdf and find_quote(quoted.pages, provider)):
        return document_records(quoted.name, quoted.data, quoted.pages)
    pages: list[list[str]] = [[] for _ in quoted.pages]
    for passage in dict.fromkeys(quoted.passages):
        pages[passage.page - 1].append(passage.text)
    text = join_pages(["\n[...]\n".join(page) for page in pages])
    return (Record(TEXT_RECORD, f"the passages quoted from {quoted.name}", text.encode()),)


SOURCE = TermsSource
