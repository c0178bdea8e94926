"""Holds the health check that a node's slurm.conf names to what Slurm's controller runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from clusteraudit.engine.result import Conflict
from clusteraudit.facts.sheet import Page, Sheet, Statement
from clusteraudit.facts.vocabulary import read
from clusteraudit.pipeline import workers
from clusteraudit.pipeline.admission import Doubts
from clusteraudit.pipeline.fleet import SheetReader
from clusteraudit.pipeline.merge import merge_pages
from clusteraudit.pipeline.outline import Outline

_CONTROLLERS, _NODES = "slurm.health_check", "node.health.slurm_check"


class _Check(NamedTuple):
    program: str
    interval_s: int
    node_states: list[str]

    @property
    def runs(self) -> bool:
        return bool(self.program and self.interval_s)

    @property
    def busy_interval_s(self) -> int | None:
        """The wait between two runs on a node that has a job."""
        skips_busy = self.node_states != ["CYCLE"] and {"ANY", "ALLOC"}.isdisjoint(self.node_states)
        return None if skips_busy else self.interval_s

    def __str__(self) -> str:
        if not self.runs:
            return "no HealthCheckProgram runs"
        return f"{self.program} runs every {self.interval_s} s on {','.join(sorted(self.node_states))} nodes"


def under_controller(outlines: Sequence[Outline], read_sheet: SheetReader, doubts: Doubts) -> SheetReader:
    """Return a reader of sheets on which the controller's settings outweigh the nodes' own."""
    pages = [(each.exhibit, each.sheet.origin, _settings_on(each.sheet.cluster_page)) for each in outlines]
    known = merge_pages(pages).known
    controller = _check(read(known.data, _CONTROLLERS) or {})
    if not controller:
        return read_sheet
    source = known.behind(f"{_CONTROLLERS}.{'interval_s' if controller.program else 'program'}")[0].exhibit
    captures = [each for each in outlines if each.sheet.about and each.sheet.identity and not each.set_aside]
    own = workers.each(lambda each: _nodes_check(read_sheet(each.exhibit)), captures)
    differing = {
        each.exhibit: check
        for each, check in zip(captures, own, strict=True)
        if check and str(check) != str(controller)
    }
    for said, exhibit in {str(check): exhibit for exhibit, check in reversed(differing.items())}.items():
        values = {source or "profile": str(controller), exhibit: said}
        doubts.contradictions.append(Conflict(fact=_CONTROLLERS, kept=str(controller), values=values))

    def overruling(exhibit: str) -> Sheet:
        sheet = read_sheet(exhibit)
        if exhibit not in differing or not sheet.about:
            return sheet
        page = sheet.node_pages[sheet.about].copy()
        page["statements"] = [_overruled(said, differing[exhibit], controller) for said in page["statements"]]
        return replace(sheet, node_pages={**sheet.node_pages, sheet.about: page})

    return overruling


def _settings_on(page: Page) -> Page:
    return Page(
        statements=[said for said in page["statements"] if said["path"].startswith(_CONTROLLERS)], gaps=[]
    )


def _check(settings: dict[str, Any]) -> _Check | None:
    program, interval_s = settings.get("program"), settings.get("interval_s")
    if program == "" or interval_s == 0:
        return _Check("", 0, [])
    return (
        _Check(program, interval_s, settings.get("node_states") or ["ANY"])
        if program and interval_s
        else None
    )


def _nodes_check(sheet: Sheet) -> _Check | None:
    statements = sheet.node_pages[sheet.about or ""]["statements"]
    return _check(
        {
            said["path"].rpartition(".")[2]: said["value"]
            for said in statements
            if said["path"].startswith(_NODES)
        }
    )


def _overruled(said: Statement, own: _Check, controller: _Check) -> Statement:
    """The probe read the program that the node names, so nothing is known of another."""
    is_same_program = controller.runs and controller.program == own.program
    changed = said.copy()
    if said["path"] == "node.health.detectors":
        changed["value"] = [each for each in said["value"] if each.get("started_by") != "slurm"]
        if is_same_program:
            timing = {"interval_s": controller.busy_interval_s} if controller.busy_interval_s else {}
            for each in said["value"]:
                if each.get("started_by") == "slurm":
                    changed["value"].append({k: v for k, v in each.items() if k != "interval_s"} | timing)
    elif said["path"] == "node.health.agents" and not is_same_program:
        changed["value"] = [name for name in said["value"] if name != own.program]
    elif said["path"] == f"{_NODES}.covers" and not is_same_program:
        changed["value"] = []
    else:
        return said
    if controller.runs and not is_same_program:
        changed["partial"] = True
    return changed
