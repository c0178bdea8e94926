"""Sets aside evidence that is too old, or is about another cluster."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from clusteraudit.engine.policy import EvidenceRules
from clusteraudit.engine.result import Conflict
from clusteraudit.engine.template import listing
from clusteraudit.evidence.exhibit import Origin, Reason
from clusteraudit.facts import needs
from clusteraudit.facts.sheet import Gap, Page, Statement
from clusteraudit.pipeline.outline import Outline
from clusteraudit.pipeline.roster import short_name
from clusteraudit.pipeline.settings import AuditSettings

# An old inventory still tells which of its machines have no GPU, and so are no part of the fleet.
_TIMELESS = "node.listing.gpus"
_CLOCK_SLACK = timedelta(days=1)

Objection = Callable[[Statement], Gap | None]


@dataclass
class Doubts:
    """What the reader is told of evidence that was set aside."""

    contradictions: list[Conflict] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def without_stale(
    outlines: Sequence[Outline], settings: AuditSettings, rules: EvidenceRules, doubts: Doubts
) -> list[Outline]:
    """Return the outlines with a gap in place of each reading, benchmark or drill that is out of date."""
    latest = max(settings.as_of, settings.collected_at.date())
    titles: dict[str, dict[str, None]] = {}

    def gap_for(each: Outline, day: str | None, path: str) -> Gap | None:
        taken = date.fromisoformat(day) if day else settings.as_of
        if (settings.as_of - taken).days > rules.max_age_days:
            cause = f"over {rules.max_age_days} days before the as-of date"
        elif taken - latest > _CLOCK_SLACK:
            cause = "after the audit itself"
        else:
            return None
        titles.setdefault(cause, {})[f"{each.sheet.title} ({day})"] = None
        detail = f"it is dated {day}, {cause}"
        gap = Gap(path=path, reason=Reason.OUT_OF_DATE, detail=detail, cites=[], need=needs.FRESH)
        gap["hides_nothing"] = True
        return gap

    def admitted(each: Outline) -> Outline:
        def objection(said: Statement) -> Gap | None:
            day = said.get("taken_on", each.sheet.taken_on)
            return None if said["path"] == _TIMELESS else gap_for(each, day, said["path"])

        each = _without(each, objection)
        gap = gap_for(each, each.sheet.taken_on, "node") if each.sheet.about and each.has_facts else None
        return replace(each, set_aside=gap) if gap else each

    outlines = list(map(admitted, outlines))
    for cause, stale in titles.items():
        doubts.notices.append(f"Evidence dated {cause} decides nothing: {listing(list(stale), 4)}.")
    return outlines


@dataclass(frozen=True)
class KnownFleet:
    """The machines that sources other than benchmarks name."""

    names: Collection[str]  # the short form of every name and alias, the login node's included
    families: Mapping[str, str]  # of the GPUs that were read, by such a name
    gpu_nodes: list[str]
    is_whole: bool


def without_foreign(
    outlines: Sequence[Outline], fleet: KnownFleet, rules: EvidenceRules, doubts: Doubts
) -> tuple[list[Outline], list[str]]:
    """Return the outlines without other clusters' benchmarks, and the GPU nodes that only benchmarks name."""
    more_nodes: dict[str, str] = {}

    def admitted(each: Outline) -> Outline:
        def objection(said: Statement) -> Gap | None:
            hosts = {short_name(host): host for host in said.get("hosts", ())}
            family = said.get("gpu_family")
            if not (sides := _mismatch(hosts, family, fleet, rules)):
                if family and not fleet.is_whole:
                    more_nodes.update({key: host for key, host in hosts.items() if key not in fleet.names})
                return None
            values = {each.exhibit: sides[0], "fleet": sides[1]}
            conflict = Conflict(fact="measurements", kept=None, values=values)
            if conflict not in doubts.contradictions:
                doubts.contradictions.append(conflict)
            detail = f"{each.sheet.title} says {sides[0]}, but the fleet says {sides[1]}"
            return Gap(
                path=said["path"],
                reason=Reason.AMBIGUOUS,
                detail=detail,
                cites=said["cites"],
                need=needs.OWN_RUN,
            )

        # A benchmark that this run launched ran on the fleet, whatever its containers call themselves.
        return _without(each, objection) if each.sheet.origin == Origin.SUPPLIED else each

    return (list(map(admitted, outlines)) if fleet.gpu_nodes else list(outlines)), list(more_nodes.values())


def _mismatch(
    hosts: Mapping[str, str], family: str | None, fleet: KnownFleet, rules: EvidenceRules
) -> tuple[str, str] | None:
    """Return what the benchmark and the fleet each say, if they cannot be the same cluster."""
    ours = [name for name in hosts if name in fleet.names]
    # Where only a sample of the nodes is known, a benchmark may rightly name many more.
    comparable = len(hosts) if fleet.is_whole else min(len(hosts), len(fleet.gpu_nodes))
    if len(ours) < rules.min_host_share * comparable:
        return f"it ran on {listing(list(hosts.values()), 4)}", f"its nodes are {listing(fleet.gpu_nodes, 4)}"
    if not family:
        return None
    families = {fleet.families[name] for name in ours if name in fleet.families} or set(
        fleet.families.values()
    )
    if families and family not in families:
        return f"it ran on {family} GPUs", f"its GPUs are {listing(sorted(families), 4)}"
    return None


def _without(each: Outline, objection: Objection) -> Outline:
    sheet = each.sheet
    cluster, others = (
        _page_without(sheet.cluster_page, objection),
        _page_without(sheet.other_nodes_page, objection),
    )
    nodes = {name: _page_without(page, objection) for name, page in sheet.node_pages.items()}
    if (cluster, others, nodes) == (sheet.cluster_page, sheet.other_nodes_page, sheet.node_pages):
        return each
    return replace(
        each, sheet=replace(sheet, cluster_page=cluster, other_nodes_page=others, node_pages=nodes)
    )


def _page_without(page: Page, objection: Objection) -> Page:
    gaps = [objection(said) for said in page["statements"]]
    if not any(gaps):
        return page
    kept = [said for said, gap in zip(page["statements"], gaps, strict=True) if not gap]
    # The gaps beside a statement are about the same run, so they go with it.
    return {**page, "statements": kept, "gaps": [*filter(None, gaps), *(page["gaps"] if kept else ())]}
