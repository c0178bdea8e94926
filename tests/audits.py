"""Judges exhibits in this process, as a run would but with no files."""

from dataclasses import replace
from datetime import UTC, date, datetime

from clusteraudit.collectors.extract import extract
from clusteraudit.collectors.kind import FILE_RECORD
from clusteraudit.engine.pack import Packs, stock_pack
from clusteraudit.evidence.exhibit import Exhibit, Origin, Record
from clusteraudit.facts.sheet import Sheet
from clusteraudit.pipeline.assess import assess
from clusteraudit.pipeline.layout import exhibit_id
from clusteraudit.pipeline.outline import outline
from clusteraudit.pipeline.settings import AuditSettings, Profile

AS_OF = date(2026, 12, 1)


def assessment_of(*evidence, profile=None, edition="3.0", as_of=AS_OF, packs=None):
    """Takes Exhibits, or Sheets of ready facts. `.cluster.data` has the merged facts."""
    sheets = {}
    for number, piece in enumerate(evidence, 1):
        sheet = piece if isinstance(piece, Sheet) else extract(piece.scrubbed())
        sheets[exhibit_id(number)] = Sheet.from_bytes(sheet.to_bytes())
    settings = AuditSettings(
        tool_version="test",
        provider="Example Cloud",
        edition=edition,
        as_of=as_of,
        collected_at=datetime.now(UTC),
        profile=Profile(**profile or {}),
    )
    outlines = [outline(name, sheet) for name, sheet in sheets.items()]
    packs = (packs or Packs(stock=stock_pack())).for_edition(edition)
    return assess(settings, packs, outlines, sheets.__getitem__)


def audit_of(*evidence, **settings):
    return assessment_of(*evidence, **settings).result


def status(result, criterion):
    return result.verdict(criterion).status


def file_exhibit(kind, text, node=None):
    return Exhibit(kind, kind, Origin.SUPPLIED, (Record(FILE_RECORD, kind, text.encode()),), node)


def undated(exhibit):
    """Its sheet without its date, since real samples are older than any audit."""
    return replace(extract(exhibit.scrubbed()), taken_on=None)


def sheet_of(facts, node=None, basis="observed"):
    """Ready facts by path, for the cluster or for one node."""
    sheet = Sheet(Origin.COLLECTED, node)
    for path, value in facts.items():
        (sheet.node if node else sheet.cluster).state(path, value, basis)
    return sheet
