"""From the roster to the fleet: who is in it, who is excused, and what its nodes have in common."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from clusteraudit.engine.grounds import grade_of
from clusteraudit.engine.policy import Tolerances
from clusteraudit.engine.result import Conflict, FleetSummary, TraitGroup, UnreadNode
from clusteraudit.engine.template import listing
from clusteraudit.evidence.exhibit import Origin, Reason
from clusteraudit.facts import needs
from clusteraudit.facts.base import Basis
from clusteraudit.facts.known import Excuse, Known, Place, Testimony
from clusteraudit.facts.node import OUT_OF_SERVICE
from clusteraudit.facts.partial import PartialList
from clusteraudit.facts.sheet import Gap, Page, Sheet, Statement
from clusteraudit.facts.vocabulary import read, steps, trait_paths
from clusteraudit.pipeline import workers
from clusteraudit.pipeline.admission import KnownFleet
from clusteraudit.pipeline.merge import Merge, SourcedPage, merge_pages
from clusteraudit.pipeline.outline import Outline
from clusteraudit.pipeline.roster import Member, short_name

_SCHEDULERS_NODES = ("slurm.gpu_nodes", "kubernetes.gpu_nodes")

SheetReader = Callable[[str], Sheet]


def merge_node(member: Member, read_sheet: SheetReader) -> Merge:
    pages: list[SourcedPage] = []
    for mention in member.mentions:
        exhibit = mention.outline.exhibit
        if gap := mention.outline.set_aside:
            pages.append((exhibit, mention.outline.sheet.origin, Page(statements=[], gaps=[gap])))
            continue
        sheet = read_sheet(exhibit) if mention.is_capture else mention.outline.sheet
        pages.append((exhibit, sheet.origin, sheet.node_pages[mention.name]))
    pages += [(each.exhibit, each.sheet.origin, each.sheet.other_nodes_page) for each in member.omitted_by]
    merge = merge_pages(pages)
    merge.known.data.setdefault("node", {})["name"] = member.name
    if not member.mentions:
        detail = f"{member.known_from}, but not captured"
        gap = Gap(path="node", reason=Reason.NOT_COLLECTED, detail=detail, cites=[], need=needs.NODES)
        merge.known.excuses.append(Excuse(gap, None))
    return merge


@dataclass(frozen=True)
class Survey:
    """The little that is kept of every node at once."""

    traits: str  # JSON by fact path: equal text for equal traits
    has_no_gpu: bool
    out_of_service: bool
    weakness: tuple[int, bool]
    unread: UnreadNode | None
    conflicts: list[Conflict]


def _survey(member: Member, read_sheet: SheetReader) -> Survey:
    merge = merge_node(member, read_sheet)
    known = merge.known
    values = ((path, read(known.data, path)) for path in trait_paths())
    traits = {
        path: value for path, value in values if value is not None and not isinstance(value, PartialList)
    }
    counts = read(known.data, "node.gpu.count"), read(known.data, "node.listing.gpus")
    grades = {grade_of(known.testimony[place]) for place in _trait_places() & known.testimony.keys()}
    is_probed = any(read(known.data, f"node.{topic}") for topic in ("host", "software", "gpu.driver"))
    return Survey(
        traits=json.dumps(traits, sort_keys=True),
        has_no_gpu=0 in counts and not any(counts),
        out_of_service=bool(read(known.data, OUT_OF_SERVICE)),
        weakness=max(((g.basis.weakness, g.origin is Origin.SUPPLIED) for g in grades), default=(0, False)),
        unread=None if is_probed else _unread(member.name, known),
        conflicts=[conflict.model_copy(update={"node": member.name}) for conflict in merge.conflicts],
    )


@cache
def _trait_places() -> frozenset[Place]:
    """Where a statement that gives a trait can lie."""
    return frozenset(place[:end] for place in map(steps, trait_paths()) for end in range(1, len(place) + 1))


def _unread(name: str, known: Known) -> UnreadNode:
    for excuse in known.excuses:
        if excuse.gap["path"] == "node":
            return UnreadNode(name=name, reason=excuse.gap["reason"], detail=excuse.gap["detail"])
    return UnreadNode(name=name, reason=Reason.NOT_COLLECTED, detail="not probed")


@dataclass
class Group:
    traits: dict[str, Any]
    members: list[Member]
    witness: Known  # the facts of the member with the weakest evidence, which stand for all


def _cut_off_inventory(outlines: Sequence[Outline], members: Sequence[Member]) -> Excuse | None:
    """Return the gap of a source that could not list every GPU node, unless a scheduler's list is whole."""
    whole = {each.exhibit for each in outlines if _lists_every_node(each.sheet.cluster_page)}
    if not whole:
        # A source that only mentions nodes is the inventory only if no other source gives any.
        mentions = [mention for member in members for mention in member.mentions]
        firm = {mention.outline.exhibit for mention in mentions if not mention.is_tentative}
        aside = {mention.outline.exhibit for mention in mentions} - firm if firm else set()
        return _lost_list([each for each in outlines if each.exhibit not in aside])
    for member in members:
        listers = [mention.outline for mention in member.mentions if not mention.is_tentative]
        if any(each.exhibit in whole for each in listers):
            continue
        if excuse := _lost_list(listers):
            return excuse
    return None


def _lost_list(outlines: Sequence[Outline]) -> Excuse | None:
    for each in outlines:
        for gap in each.sheet.cluster_page["gaps"]:
            if gap["path"] == "fleet":
                detail = f"the list of nodes is not whole: {gap['detail']}"
                return Excuse({**gap, "detail": detail, "need": needs.WHOLE_FLEET}, each.exhibit)
    return None


def _lists_every_node(page: Page) -> bool:
    return any(said["path"] in _SCHEDULERS_NODES and "partial" not in said for said in page["statements"])


class Machines:
    """Every machine that the evidence names, each read once for the little that is kept of it."""

    def __init__(self, members: list[Member], read_sheet: SheetReader) -> None:
        self.members, self.read_sheet = members, read_sheet
        surveys = workers.each(lambda member: _survey(member, read_sheet), members)
        self.surveys = {member.name: survey for member, survey in zip(members, surveys, strict=True)}

    def add_uncaptured(self, name: str, known_from: str) -> Member:
        self.members.append(member := Member(name, known_from=known_from))
        self.surveys[name] = _survey(member, self.read_sheet)
        return member

    def as_known_fleet(self, outlines: Sequence[Outline], expected: int | None) -> KnownFleet:
        names = {short_name(s.identity["hostname"] or "") for s in (o.sheet for o in outlines) if s.identity}
        families, gpu_nodes = {}, []
        family_of = cache(lambda traits: json.loads(traits).get("node.gpu.family"))
        benchmarks = {each.exhibit for each in outlines if each.names_hosts}
        for member in self.members:
            mentions = [mention for mention in member.mentions if mention.outline.exhibit not in benchmarks]
            names.update(own := [short_name(name) for mention in mentions for name in mention.names])
            if mentions and not self.surveys[member.name].has_no_gpu:
                gpu_nodes.append(member.name)
            if family := family_of(self.surveys[member.name].traits):
                families.update(dict.fromkeys(own, family))
        is_listed = any(_lists_every_node(each.sheet.cluster_page) for each in outlines)
        return KnownFleet(names, families, gpu_nodes, is_listed or expected == len(gpu_nodes))


class Fleet:
    def __init__(
        self, machines: Machines, outlines: Sequence[Outline], expected: int | None, tolerances: Tolerances
    ) -> None:
        self.tolerances = tolerances
        self._read_sheet, self._surveys = machines.read_sheet, machines.surveys
        self.without_gpus = [each.name for each in machines.members if self._surveys[each.name].has_no_gpu]
        self.members = [each for each in machines.members if not self._surveys[each.name].has_no_gpu]
        self.seen = len(self.members)
        self.read_any = any(not self._surveys[member.name].unread for member in self.members)
        # Unless the audit file gives their number, any number of nodes may be missing.
        self.cut_off = None if (expected or -1) >= self.seen else _cut_off_inventory(outlines, self.members)
        for number in range(1, (expected or 0) - self.seen + 1):
            self.members.append(
                machines.add_uncaptured(f"(uncaptured {number})", "counted in expected_nodes")
            )
        out_of_service = [member.name for member in self.members if self._surveys[member.name].out_of_service]
        self.excused = dict.fromkeys(
            out_of_service[: int(len(self.members) * tolerances.excused_percent / 100)]
        )
        self.groups = self._groups()
        self._usual = _usual_by_traits(self.groups)

    def _groups(self) -> list[Group]:
        alike: dict[str, list[Member]] = {}
        for member in self.members:
            alike.setdefault(self._surveys[member.name].traits, []).append(member)
        groups = []
        for traits, members in sorted(alike.items(), key=lambda group: -len(group[1])):
            weakest = max(members, key=lambda member: self._surveys[member.name].weakness)
            groups.append(Group(json.loads(traits), members, merge_node(weakest, self._read_sheet).known))
        return groups

    def in_service(self, group: Group) -> int:
        return sum(member.name not in self.excused for member in group.members)

    def for_judging(self, member: Member) -> tuple[Known, dict[str, Any], bool]:
        usual = self._usual[self._surveys[member.name].traits]
        return merge_node(member, self._read_sheet).known, usual, member.name in self.excused

    def add_facts(self, cluster: Known) -> None:
        """An empty fleet gives no facts, so that nothing passes for want of a counterexample."""
        groups = [group for group in self.groups if self.in_service(group)]
        if not groups:
            detail = "no GPU node was found"
            gap = Gap(path="fleet", reason=Reason.NOT_COLLECTED, detail=detail, cites=[])
            cluster.excuses.append(Excuse(gap, None))
            return
        facts = [{"count": len(group.members), "node": _nested(group.traits)} for group in groups]
        cluster.excuses += self._explain_unread(groups)
        if self.cut_off:
            cluster.data["fleet"] = {"groups": PartialList(facts, "fleet.groups")}
            cluster.excuses.insert(0, self.cut_off)
        else:
            cluster.data["fleet"] = {"nodes": len(self.members), "groups": facts}
            cluster.testimony["fleet", "nodes"] = self.headcount()
        for position, group in enumerate(groups):
            for path in group.traits:
                place = ("fleet", "groups", position, *steps(path))
                cluster.testimony[place] = group.witness.behind(path)[0]

    def _explain_unread(self, groups: Sequence[Group]) -> Iterator[Excuse]:
        """For the traits that only the unreadable nodes lack."""
        members = (member for member in self.members if member.name not in self.excused)
        unread = [node for member in members if (node := self._surveys[member.name].unread)]
        probed = [g for g in groups if not all(self._surveys[member.name].unread for member in g.members)]
        if not (unread and probed):
            return
        detail = f"could not read {listing([node.name for node in unread], 3)}"
        for path in probed[0].traits:
            if all(path in group.traits for group in probed):
                gap = Gap(path=f"fleet.groups[].{path}", reason=unread[0].reason, detail=detail, cites=[])
                gap["need"] = needs.UNREAD_NODES
                yield Excuse(gap, None)

    def headcount(self) -> Testimony:
        """The evidence for the number of nodes."""
        if self.seen < len(self.members):
            return own_word("fleet.nodes", len(self.members))
        first = self.members[0].mentions[0].outline
        statement = Statement(path="fleet.nodes", value=self.seen, basis=Basis.OBSERVED, cites=[])
        return Testimony(statement, first.exhibit, first.sheet.origin)

    def conflicts(self) -> list[Conflict]:
        return [conflict for survey in self._surveys.values() for conflict in survey.conflicts]

    def summary(self) -> FleetSummary:
        groups = [
            TraitGroup(nodes=[m.name for m in g.members], traits=g.traits) for g in self.groups if g.traits
        ]
        return FleetSummary(
            nodes=len(self.members),
            groups=groups,
            unread=[unread for member in self.members if (unread := self._surveys[member.name].unread)],
            excluded=list(self.excused),
            without_gpus=self.without_gpus,
        )


def own_word(path: str, value: Any) -> Testimony:
    """What the audit file says."""
    return Testimony(Statement(path=path, value=value, basis=Basis.ATTESTED, cites=[]), None, Origin.SUPPLIED)


def _usual_by_traits(groups: Sequence[Group]) -> dict[str, dict[str, Any]]:
    """For each group, the commonest value of every trait among nodes with its kind of GPU."""
    votes: dict[Any, dict[str, Counter[str]]] = {}
    for group in groups:
        pool = votes.setdefault(_pool(group), {})
        for path, value in group.traits.items():
            pool.setdefault(path, Counter())[json.dumps(value)] += len(group.members)
    usual = {
        name: _nested({path: json.loads(counts.most_common(1)[0][0]) for path, counts in pool.items()})
        for name, pool in votes.items()
    }
    return {json.dumps(group.traits, sort_keys=True): usual[_pool(group)] for group in groups}


def _pool(group: Group) -> Any:
    return group.traits.get("node.gpu.family") or group.traits.get("node.gpu.model")


def _nested(traits: dict[str, Any]) -> dict[str, Any]:
    node: dict[Any, Any] = {}
    for path, value in traits.items():
        *parents, name = steps(path)[1:]
        holder = node
        for parent in parents:
            holder = holder.setdefault(parent, {})
        holder[name] = value
    return node
