"""The audit inside a bundle."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

from clusteraudit.engine.departures import departures
from clusteraudit.engine.find_faults import FaultFinder, FaultTally
from clusteraudit.engine.pack import Packs, stock_pack
from clusteraudit.engine.result import Citation, Dossier, Excerpt, Provenance, Result, Waiver
from clusteraudit.engine.waivers import with_waivers
from clusteraudit.evidence.bundle import Bundle
from clusteraudit.evidence.errors import VerificationError
from clusteraudit.evidence.exhibit import Exhibit
from clusteraudit.facts.known import Known
from clusteraudit.facts.sheet import Sheet
from clusteraudit.pipeline import layout, workers
from clusteraudit.pipeline.assess import Assessment, assess, examined, gather
from clusteraudit.pipeline.fleet import Fleet
from clusteraudit.pipeline.merge import Merge
from clusteraudit.pipeline.outline import Outline, outline
from clusteraudit.pipeline.roster import Member
from clusteraudit.pipeline.settings import AuditSettings

ExcerptReader = Callable[[Citation], Excerpt | None]


@contextmanager
def well_formed(what: str) -> Iterator[None]:
    """A bundle's items match their digests, yet whoever sealed it may have put anything in them."""
    try:
        yield
    except VerificationError:
        raise
    except Exception as error:
        problem = " ".join(str(error).split())[:300]
        raise VerificationError(f"{what} is malformed, or from a newer release: {problem}") from error


class StoredAudit:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        stock_pack()  # most of the bundle's expressions are the stock ones, whose trees this brings
        with well_formed(layout.SETTINGS):
            self.settings = AuditSettings.model_validate_json(bundle.read(layout.SETTINGS))
        with well_formed(layout.POLICIES):
            self.packs = Packs.model_validate_json(bundle.read(layout.POLICIES))
        with well_formed("the result"):
            self.result: Result = layout.join(self.read, bundle.manifest.by_name)

    def read(self, item: str) -> bytes | None:
        return None if item in self.bundle.withheld else self.bundle.read(item)

    def sheet(self, exhibit: str) -> Sheet:
        return Sheet.from_bytes(self.bundle.read(layout.facts_item(exhibit)))

    @cached_property
    def outlines(self) -> list[Outline]:
        exhibits = [layout.exhibit_of(item) for item in self.bundle.names("facts")]
        with well_formed("a fact sheet"):
            return list(workers.each(lambda exhibit: outline(exhibit, self.sheet(exhibit)), exhibits))

    @cached_property
    def gathered(self) -> tuple[Merge, Fleet]:
        with well_formed("a fact sheet"):
            return gather(self.settings, self.packs, self.outlines, self.sheet)

    @cached_property
    def _finder(self) -> FaultFinder:
        return FaultFinder(self.packs.fault_rules(), self.gathered[0].known)

    def node(self, member: Member) -> tuple[Known, dict[str, Any], bool]:
        return examined(member, self.gathered[1], self._finder, FaultTally())

    @cached_property
    def departures(self) -> list[str]:
        return departures(self.packs, self.settings.edition)

    @property
    def provenance(self) -> Provenance:
        return Provenance(self.bundle.manifest_sha256, self.settings.collected_at)

    def replay(self) -> Assessment:
        with well_formed("a fact sheet or policy"):
            return assess(self.settings, self.packs, self.outlines, self.sheet)

    def dossier(self) -> Dossier:
        facts = self.gathered[0].known.data
        with well_formed(layout.WAIVERS):
            stored = (
                json.loads(self.bundle.read(layout.WAIVERS))["waivers"]
                if layout.WAIVERS in self.bundle
                else []
            )
            result = with_waivers(self.result, [Waiver.model_validate(waiver) for waiver in stored])
        if self.departures:
            warning = "Not a standard result: its policies are not this release's stock ones"
            result.notices.insert(0, f"{warning} ({'; '.join(self.departures)}).")
        excerpts = excerpt_reader(self.read)
        return Dossier(result, self.packs, facts, excerpts, self.settings.audit_file, self.provenance)


def excerpt_reader(read: Callable[[str], bytes | None]) -> ExcerptReader:
    @lru_cache(maxsize=32)
    def exhibit_named(name: str) -> Exhibit | None:
        data = read(layout.evidence_item(name))
        return Exhibit.from_bytes(data) if data else None

    def excerpt(citation: Citation) -> Excerpt | None:
        if not (exhibit := exhibit_named(citation.item)):
            return None
        record = exhibit.record(citation.record)
        text, first = citation.quote or ("" if record.binary else record.text), 1
        if citation.lines and not citation.quote:
            first, last = citation.lines
            text = "\n".join(text.split("\n")[first - 1 : last])
        if record.failure:
            text = f"{text}\n{record.error}".strip("\n")
        return Excerpt(exhibit.title, record.request, record.time, text, first)

    return excerpt
