"""The audit inside a bundle."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any

from clusteraudit.engine.find_faults import FaultFinder, FaultTally
from clusteraudit.engine.pack import Packs, stock_pack
from clusteraudit.engine.result import Citation, Dossier, Excerpt, Provenance, Result, Waiver
from clusteraudit.engine.stock import StockCheck, check_stock
from clusteraudit.engine.template import listing
from clusteraudit.engine.waivers import with_waivers
from clusteraudit.evidence.bundle import Bundle
from clusteraudit.evidence.exhibit import Exhibit
from clusteraudit.evidence.files import canonical_json
from clusteraudit.evidence.release import VERSION
from clusteraudit.facts.known import Known
from clusteraudit.pipeline import layout
from clusteraudit.pipeline.admission import Doubts
from clusteraudit.pipeline.assess import assess, examined, gather
from clusteraudit.pipeline.confidential import Confidential
from clusteraudit.pipeline.fleet import Fleet
from clusteraudit.pipeline.merge import Merge
from clusteraudit.pipeline.replay import Replay, compare
from clusteraudit.pipeline.roster import Member
from clusteraudit.pipeline.settings import AuditSettings
from clusteraudit.pipeline.sheets import Sheets, well_formed

ExcerptReader = Callable[[Citation], Excerpt | None]


class StoredAudit:
    """Another release's facts and wording cannot be checked, so its evidence is parsed and judged again."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        stock_pack()  # most of the bundle's expressions are the stock ones, whose trees this brings
        with well_formed(layout.SETTINGS):
            self.settings = AuditSettings.model_validate_json(bundle.read(layout.SETTINGS))
        with well_formed(layout.POLICIES):
            self.packs = Packs.model_validate_json(policies := bundle.read(layout.POLICIES))
            # Two JSON readers may take a key that is given twice differently.
            if canonical_json(json.loads(policies)) != policies:
                raise ValueError("it is not in canonical form")
        with well_formed("the result"):
            self.sealed: Result = layout.join(self.read, bundle.manifest.by_name)
        self.is_of_this_release = self.settings.tool_version == VERSION
        self.sheets = Sheets(bundle, parse_again=not self.is_of_this_release)

    def read(self, item: str) -> bytes | None:
        return None if item in self.bundle.withheld else self.bundle.read(item)

    @property
    def withholds_evidence(self) -> bool:
        return any(item.startswith(("evidence/", "facts/")) for item in self.bundle.withheld)

    @cached_property
    def gathered(self) -> tuple[Merge, Fleet]:
        with well_formed("a fact sheet"):
            return gather(self.settings, self.packs, self.sheets.outlines, self.sheets.read, Doubts())

    @cached_property
    def _finder(self) -> FaultFinder:
        return FaultFinder(self.packs.fault_rules(), self.gathered[0].known)

    def node(self, member: Member) -> tuple[Known, dict[str, Any], bool]:
        return examined(member, self.gathered[1], self._finder, FaultTally())

    @cached_property
    def stock(self) -> StockCheck:
        return check_stock(self.bundle.read(layout.POLICIES), self.settings.edition)

    @property
    def provenance(self) -> Provenance:
        return Provenance(self.bundle.manifest_sha256, self.settings.collected_at)

    def judge(self, packs: Packs, **changes: object) -> Result:
        """Return what the evidence that is present gives under these policies and changes to the settings."""
        settings = self.settings.model_copy(update=changes)
        with well_formed("a fact sheet or policy"):
            return assess(settings, packs, self.sheets.outlines, self.sheets.read).result

    @cached_property
    def replay(self) -> Replay:
        replayed = self.judge(self.packs)
        with well_formed("the result"):
            return compare(self.bundle, self.sealed, replayed, self.packs.stock)

    @cached_property
    def confidential(self) -> Confidential:
        with well_formed("a fact sheet or an exhibit"):
            return Confidential(self.sheets.outlines, self.read)

    @cached_property
    def result(self) -> Result:
        """What reports show: the sealed statuses and tier, in today's words where those still follow."""
        return self.confidential.result(self._worded())

    def _worded(self) -> Result:
        if self.is_of_this_release or self.replay.differences:
            return self.sealed
        parts = layout.split(self.replay.result)
        return layout.join(
            lambda item: None if item in self.bundle.withheld else canonical_json(parts[item]), parts
        )

    def dossier(self) -> Dossier:
        facts = self.gathered[0].known.data
        with well_formed(layout.WAIVERS):
            stored = (
                json.loads(self.bundle.read(layout.WAIVERS))["waivers"]
                if layout.WAIVERS in self.bundle
                else []
            )
            result = with_waivers(self.result, [Waiver.model_validate(waiver) for waiver in stored])
        result.notices[:0] = self._notices()
        excerpts = excerpt_reader(self.read)
        dossier = Dossier(result, self.packs, facts, excerpts, self.settings.audit_file, self.provenance)
        return self.confidential.dossier(dossier)

    def _notices(self) -> Iterator[str]:
        if self.stock.changes:
            yield (
                "Not a standard result: its policies are not the stock ones of any release "
                f"({'; '.join(self.stock.changes)})."
            )
        elif self.stock.release != VERSION:
            yield f"Judged by the stock policies as of {self.stock.release}; `rate` applies today's."
        if not self.is_of_this_release and (differences := self.replay.differences):
            yield (
                f"Shown as release {self.settings.tool_version} sealed it. "
                f"This release reads its evidence differently: {listing(differences, 3)}."
            )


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
