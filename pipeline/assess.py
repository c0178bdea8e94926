"""From fact sheets to the result. Pure, so that a run and a replay give the same answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from clusteraudit.engine import tier
from clusteraudit.engine.assurance import with_assurance
from clusteraudit.engine.fault import FaultRule
from clusteraudit.engine.find_faults import FaultFinder, FaultTally
from clusteraudit.engine.judge import apply_answer, judge_cluster
from clusteraudit.engine.judge_nodes import NodeJudge, Tally, conclude
from clusteraudit.engine.lapses import lapses
from clusteraudit.engine.pack import Packs
from clusteraudit.engine.refute import refute
from clusteraudit.engine.result import ExhibitSummary, Fault, Hardware, Result, ScopeFact, Verdict
from clusteraudit.engine.rule import Rule, audit_variable
from clusteraudit.engine.template import listing
from clusteraudit.facts.known import Known
from clusteraudit.facts.scope import Scope
from clusteraudit.facts.vocabulary import read
from clusteraudit.pipeline import workers
from clusteraudit.pipeline.admission import Doubts, without_foreign, without_stale
from clusteraudit.pipeline.assurance import assurance_of
from clusteraudit.pipeline.claims import with_claims
from clusteraudit.pipeline.controller import under_controller
from clusteraudit.pipeline.fleet import Fleet, Machines, SheetReader
from clusteraudit.pipeline.identity import by_identity
from clusteraudit.pipeline.merge import Merge, merge_pages
from clusteraudit.pipeline.outline import Outline
from clusteraudit.pipeline.roster import Member, roster
from clusteraudit.pipeline.scope import scope_testimony
from clusteraudit.pipeline.settings import AuditSettings

_MOST_CONFLICTS = 200
_MOST_NOTICES = 200


@dataclass(frozen=True)
class Assessment:
    result: Result
    cluster: Known
    rules: list[Rule]
    fault_rules: list[FaultRule]


def gather(
    settings: AuditSettings,
    packs: Packs,
    outlines: Sequence[Outline],
    read_sheet: SheetReader,
    doubts: Doubts,
) -> tuple[Merge, Fleet]:
    """Return the cluster's merged facts and its nodes, from the evidence that is about it and recent."""
    expected = settings.profile.expected_nodes
    if rules := packs.stock.evidence:
        outlines = with_claims(without_stale(outlines, settings, rules, doubts), doubts)
        read_sheet = under_controller(outlines, read_sheet, doubts)
        machines = Machines(by_identity(roster(outlines), doubts), read_sheet)
        outlines, more = without_foreign(outlines, machines.as_known_fleet(outlines, expected), rules, doubts)
        for name in more:
            if name not in machines.surveys:
                machines.add_uncaptured(name, "named in a benchmark's log")
    else:
        machines = Machines(roster(outlines), read_sheet)
    fleet = Fleet(machines, outlines, expected, packs.stock.tolerances)
    pages = [(each.exhibit, each.sheet.origin, each.sheet.cluster_page) for each in outlines]
    merge = merge_pages(pages, scope_testimony(settings.profile, fleet))
    fleet.add_facts(merge.known)
    merge.known.data.update(audit_variable(settings.edition, settings.as_of.isoformat()))
    return merge, fleet


def assess(
    settings: AuditSettings, packs: Packs, outlines: Sequence[Outline], read_sheet: SheetReader
) -> Assessment:
    merge, fleet = gather(settings, packs, outlines, read_sheet, doubts := Doubts())
    cluster, rules, model = merge.known, packs.rules(), packs.stock.tiers[settings.edition]
    fault_rules = packs.fault_rules()
    verdicts, faults, hardware = _judge(rules, fault_rules, cluster, fleet)
    assurance = assurance_of(fleet, outlines, settings.challenge, doubts)
    notices = [
        *doubts.notices,
        *_fleet_notices(fleet, outlines),
        *(notice for each in outlines for notice in each.sheet.notices),
        *_stray_answers(cluster, rules),
        *lapses(cluster.data, settings.as_of),
        *_stale_tables(packs, settings.as_of),
    ]
    result = Result(
        tool_version=settings.tool_version,
        provider=settings.provider,
        edition=settings.edition,
        as_of=settings.as_of,
        tier=with_assurance(tier.rate(verdicts, model), assurance, packs.stock.evidence is not None),
        verdicts=verdicts,
        faults=faults,
        hardware=hardware,
        next_evidence=tier.next_evidence(verdicts, model),
        scope=[_scope_fact(name, cluster) for name in Scope.model_fields],
        fleet=fleet.summary(),
        conflicts=(doubts.contradictions + merge.conflicts + fleet.conflicts())[:_MOST_CONFLICTS],
        notices=list(dict.fromkeys(notices))[:_MOST_NOTICES],
        exhibits=_exhibits(outlines),
    )
    return Assessment(result, cluster, rules, fault_rules)


def _judge(
    rules: list[Rule], fault_rules: list[FaultRule], cluster: Known, fleet: Fleet
) -> tuple[list[Verdict], list[Fault], Hardware | None]:
    node_rules = [rule for rule in rules if rule.policy.scope == "node"]
    finder, judge = FaultFinder(fault_rules, cluster), NodeJudge(node_rules, cluster)

    def judge_batch(members: Sequence[Member]) -> tuple[list[Tally], FaultTally]:
        found = FaultTally()
        return judge.tally(examined(member, fleet, finder, found) for member in members), found

    totals, all_found = {rule.policy.id: Tally() for rule in node_rules}, FaultTally()
    for tallies, found in workers.in_batches(judge_batch, fleet.members):
        all_found.add(found)
        for total, tally in zip(totals.values(), tallies, strict=True):
            total.add(tally)
    verdicts = {
        rule.policy.id: conclude(rule, totals[rule.policy.id], cluster, fleet.tolerances)
        if rule.policy.scope == "node"
        else judge_cluster(rule, cluster)
        for rule in rules
    }
    counting_faults = [rule.policy.id for rule in node_rules if rule.reads_faults]
    for fault in all_found.faults:
        if fault.severity != "watch" and not fault.custom:
            fault.criteria += counting_faults
    refute(verdicts, fault_rules, all_found, fleet.tolerances.failing_percent, fleet.read_any)
    for rule in rules:
        apply_answer(verdicts[rule.policy.id], rule, cluster)
    return list(verdicts.values()), *finder.conclude(all_found)


def examined(
    member: Member, fleet: Fleet, finder: FaultFinder, found: FaultTally
) -> tuple[Known, dict[str, Any], bool]:
    """Return the node's facts with its faults, the usual traits of its peers, and whether it is excused."""
    facts, usual, excused = fleet.for_judging(member)
    finder.examine(facts, usual, found)
    return facts, usual, excused


def _scope_fact(name: str, cluster: Known) -> ScopeFact:
    value = read(cluster.data, f"scope.{name}")
    basis = None if value is None else cluster.behind(f"scope.{name}")[0].statement["basis"]
    return ScopeFact(name=name, value=value, basis=basis)


def _fleet_notices(fleet: Fleet, outlines: Sequence[Outline]) -> Iterator[str]:
    if not any(each.has_facts for each in outlines):
        yield "No source could be read, so nothing is decided."
    if fleet.without_gpus and not fleet.seen:
        yield f"No GPU was found on {listing(fleet.without_gpus, 4)}, so no node criterion is decided."


def _stray_answers(cluster: Known, rules: list[Rule]) -> Iterator[str]:
    if stray := sorted(cluster.data.get("answers", {}).keys() - {rule.policy.id for rule in rules}):
        yield f"Answers that were not counted, since this audit has no such criterion: {listing(stray, 20)}."


def _stale_tables(packs: Packs, as_of: date) -> Iterator[str]:
    stale = []
    for name, table in sorted({**packs.stock.reference, **packs.own.reference}.items()):
        dated, limit = read(table, "as_of"), read(table, "stale_after_days")
        if dated and limit and (as_of - date.fromisoformat(dated)).days > limit:
            stale.append(f"{name} ({dated})")
    if stale:
        yield f"Stale reference tables, which may lack newer advisories: {', '.join(stale)}."


def _exhibits(outlines: Sequence[Outline]) -> list[ExhibitSummary]:
    summaries: dict[object, ExhibitSummary] = {}
    for each in outlines:
        sheet = each.sheet
        key = each.exhibit if sheet.about is None else (sheet.kind, sheet.origin)
        if key in summaries:
            summaries[key].count += 1
            summaries[key].title = f"{sheet.kind} output of nodes"
        else:
            summaries[key] = ExhibitSummary(
                item=each.exhibit, title=sheet.title, kind=sheet.kind, origin=sheet.origin
            )
    return list(summaries.values())
