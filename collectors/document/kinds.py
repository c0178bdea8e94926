"""The kinds of document, for exhibits and for `parse`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pydantic import BaseModel

from clusteraudit.collectors.document.contract_hints import contract_hints
from clusteraudit.collectors.document.findings import Doubt, Findings
from clusteraudit.collectors.document.ownership import NAMES_KEY
from clusteraudit.collectors.document.passage import Document, Passage
from clusteraudit.collectors.document.records import TEXT_RECORD
from clusteraudit.collectors.document.statements import REVIEW, Writer
from clusteraudit.collectors.document.text import read_contents, split_pages
from clusteraudit.collectors.document.text.unread import Unread
from clusteraudit.collectors.kind import FILE_RECORD, Kind
from clusteraudit.evidence.exhibit import Exhibit
from clusteraudit.facts.sheet import Sheet
from clusteraudit.facts.vocabulary import plain

# What each kind is, and the facts that it should give.
DOCUMENT_KINDS = {
    "soc2": ("A SOC 2 report; a SOC 1 or SOC 3 is read as what it is", "attestations.soc2"),
    "soc3": ("A SOC 3 report", "attestations.soc3"),
    "bridge-letter": ("A SOC bridge letter", "attestations.bridge_letters"),
    "iso27001": ("An ISO/IEC 27001 certificate", "attestations.iso27001"),
    "pentest": ("A penetration test report or summary letter", "attestations.pentests"),
    "sla": ("A service level agreement or support policy", "sla"),
    "msa": ("A contract, for the service levels and support terms in it", "sla"),
}
# The key of an exhibit's context that lists what the stored text lacks.
UNREAD_KEY = "unread"
_ADVERSE = ("gpus_excluded", "objective_only", "withdrawn")
_READ_IT = (
    "Run text recognition (OCR) on the document, or read all of it and enter its facts in a `terms` file"
)
_NAMES = {
    "soc1": "SOC 1 report",
    "soc2": "SOC 2 report",
    "soc3": "SOC 3 report",
    "bridge_letters": "bridge letter",
}


class Quote(BaseModel):
    page: int
    quote: str


class Unsettled(BaseModel):
    why: str
    candidates: list[Quote]


class Reading(BaseModel):
    """What `parse` prints. A run also checks that an attestation's holder is the provider."""

    pages: int
    read_as: str | None
    facts: dict[str, Any]
    evidence: dict[str, list[Quote]]
    unsettled: dict[str, Unsettled]


def read_findings(kind: str, document: Document, plan: str | None = None) -> Findings:
    # Imported here, since compiling the readers' patterns would slow every command that lists the kinds.
    if kind == "iso27001":
        from clusteraudit.collectors.document.attestations.iso import read_certificate

        return read_certificate(document)
    if kind == "pentest":
        from clusteraudit.collectors.document.attestations.pentest import read_pentest

        return read_pentest(document)
    if kind in ("sla", "msa"):
        from clusteraudit.collectors.document.sla.agreement import read_agreement

        return read_agreement(document, plan)
    from clusteraudit.collectors.document.attestations.soc import read_soc

    return read_soc(document)


def _extract(kind: str, exhibit: Exhibit, sheet: Sheet) -> None:
    stored = exhibit.record(TEXT_RECORD)
    # A `file` source stores only the file, which is then plain text or markup.
    if stored.failure:
        pages, unread = read_contents(exhibit.record(FILE_RECORD).body)
    else:
        pages, unread = (
            split_pages(stored.text),
            [Unread(*part) for part in exhibit.context.get(UNREAD_KEY, ())],
        )
    document = Document(pages)
    findings = read_findings(kind, document, exhibit.context.get("plan"))
    if why := _weigh_unread(findings, unread):
        sheet.notice(f"{exhibit.title} proves nothing: {why}.")
    writer = Writer(sheet, exhibit.title, FILE_RECORD if stored.failure else TEXT_RECORD)
    wanted = DOCUMENT_KINDS[kind][1]
    # A gap at an element explains a missing list, but does not cast doubt on the documents that are there.
    unmet = wanted if wanted == "sla" else f"{wanted}[]"
    if findings.refusal:
        writer.refusal(unmet, findings.refusal)
    elif findings.subject == "sla":
        provider = exhibit.context.get("provider")  # Release 0.1.0 recorded no other name.
        writer.terms(findings, document, exhibit.context.get(NAMES_KEY, [provider] if provider else []))
    else:
        writer.attestation(findings, document, exhibit.context)
        if f"attestations.{findings.subject}" != wanted:
            why = f"it is a {_NAMES[str(findings.subject)]}"
            sheet.notice(f"{exhibit.title} was given as {kind}, but {why}.")
            writer.gap(unmet, Doubt(why, []))
    if kind == "msa" and (hints := contract_hints(document)):
        writer.gap(
            "contract", Doubt(f"clauses on {', '.join(hints)} need a reader", list(hints.values()), REVIEW)
        )


def _weigh_unread(findings: Findings, unread: Sequence[Unread]) -> str | None:
    """Take back what an unread part could undo, and return why. An audit report's diagrams undo nothing."""
    parts = [part.where for part in unread if part.is_page or findings.subject == "sla"]
    if not parts or findings.refusal:
        return None
    why = f"{', '.join(parts[:5])} could not be read as text, and may be scanned"
    for name, found in list(findings.found.items()):
        if not (name == "holder" or (name in _ADVERSE and found.value)):
            findings.doubt(name, why, found.passages, _READ_IT)
    return why


def _parse(kind: str, data: bytes) -> Reading:
    pages, unread = read_contents(data)
    findings = read_findings(kind, Document(pages))
    _weigh_unread(findings, unread)
    prefix = "sla" if findings.subject == "sla" else f"attestations.{findings.subject}[]"
    doubts = {"document": findings.refusal} if findings.refusal else findings.doubts
    return Reading(
        pages=len(pages),
        read_as=findings.subject,
        facts={name: plain(f"{prefix}.{name}", found.value) for name, found in findings.found.items()},
        evidence={name: _quotes(found.passages) for name, found in findings.found.items()},
        unsettled={
            name: Unsettled(why=one.why, candidates=_quotes(one.passages)) for name, one in doubts.items()
        },
    )


def _quotes(passages: Sequence[Passage]) -> list[Quote]:
    return [Quote(page=passage.page, quote=passage.quote) for passage in passages]


KINDS = [
    Kind(name, summary, partial(_extract, name), partial(_parse, name))
    for name, (summary, _) in DOCUMENT_KINDS.items()
]
