"""Finds each node's faults, and counts the nodes that could not be checked for them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, get_args

from clusteraudit.engine import grounds, judge
from clusteraudit.engine.fault import FaultRule, Severity
from clusteraudit.engine.grounds import Grade
from clusteraudit.engine.outcomes import Outcomes
from clusteraudit.engine.policy import Status
from clusteraudit.engine.result import Fault, FaultCheck, Hardware, Missing
from clusteraudit.engine.rule import EMPTY_ROOTS, Outcome
from clusteraudit.engine.template import listing
from clusteraudit.evidence.exhibit import Origin, Reason
from clusteraudit.facts.known import Excuse, Known, Testimony
from clusteraudit.facts.node import FAULTS, OUT_OF_SERVICE
from clusteraudit.facts.partial import PartialList
from clusteraudit.facts.sheet import Gap
from clusteraudit.facts.vocabulary import fixed_prefix, overlap, read, steps

_MOST_CITATIONS = 3
_UNDECIDED = (Status.UNKNOWN, Status.ERROR)


@dataclass
class FaultTally:
    """What was found on some of the nodes. Tallies of consecutive batches can be added up."""

    faults: list[Fault] = field(default_factory=list)
    nodes: int = 0
    out_of_service: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    unchecked_for: dict[str, list[str]] = field(default_factory=dict)  # in service, by kind that refutes
    statuses: Counter[tuple[str, Status]] = field(default_factory=Counter)
    partly_checked: Counter[str] = field(default_factory=Counter)  # by kind
    missing: dict[tuple[str, str], Missing] = field(default_factory=dict)  # by kind and fact
    errors: dict[str, str] = field(default_factory=dict)  # by kind
    grades: set[tuple[str, Grade]] = field(default_factory=set)  # of the evidence for each kind's faults

    def add(self, later: "FaultTally") -> None:
        self.faults += later.faults
        self.nodes += later.nodes
        self.out_of_service += later.out_of_service
        self.unchecked += later.unchecked
        for kind, names in later.unchecked_for.items():
            self.unchecked_for.setdefault(kind, []).extend(names)
        self.statuses += later.statuses
        self.partly_checked += later.partly_checked
        self.missing |= {key: gap for key, gap in later.missing.items() if key not in self.missing}
        self.errors = later.errors | self.errors
        self.grades |= later.grades


class FaultFinder:
    def __init__(self, rules: Sequence[FaultRule], cluster: Known) -> None:
        self._rules = rules
        self._cluster = cluster
        self._outcomes = Outcomes(rules)
        self._stock = [rule for rule in rules if not rule.custom and rule.kind.severity != "watch"]
        readings = {fixed_prefix(path) for rule in self._stock for path in rule.check.paths}
        self._is_reading = cache(lambda place: any(overlap(place, each) for each in readings))

    def examine(self, node: Known, usual: Mapping[str, Any], tally: FaultTally) -> None:
        """Add the node's faults to the tally, and state the stock ones as `node.faults` for the criteria."""
        if not self._rules:
            return
        name, known = node.data["node"]["name"], (node, self._cluster)
        variables = {**EMPTY_ROOTS, **self._cluster.data, **node.data, "usual": usual}
        in_service = not read(node.data, OUT_OF_SERVICE)
        stock: list[tuple[Fault, Testimony | None]] = []
        undecided: list[tuple[FaultRule, Outcome]] = []
        for rule, outcome in zip(self._rules, self._outcomes.decide(variables), strict=True):
            tally.statuses[rule.kind.fault, outcome.status] += 1
            if outcome.status is Status.FAIL:
                for fault, said in _faults(rule, name, {**variables, **rule.constants}, known):
                    tally.faults.append(fault if in_service else _out_of_service(fault))
                    tally.grades.update((fault.kind, grounds.grade_of(each)) for each in said)
                    if not rule.custom:
                        stock.append((tally.faults[-1], max(said, key=_weakness, default=None)))
            elif outcome.status in _UNDECIDED:
                _note_cause(rule.kind.fault, outcome, known, tally)
                tally.partly_checked[rule.kind.fault] += rule.seen_parts_are_sound(variables | rule.constants)
                if in_service and rule.kind.refutes:
                    tally.unchecked_for.setdefault(rule.kind.fault, []).append(name)
                if rule.kind.severity != "watch":
                    undecided.append((rule, outcome))
        tally.nodes += 1
        if not in_service:
            tally.out_of_service.append(name)
        elif undecided:
            tally.unchecked.append(name)
        if self._stock:
            self._state(node, stock, [each for each in undecided if not each[0].custom])

    def _state(
        self,
        node: Known,
        found: list[tuple[Fault, Testimony | None]],
        undecided: list[tuple[FaultRule, Outcome]],
    ) -> None:
        place = steps(FAULTS)
        listed = [{"kind": fault.kind, "part": fault.part, "severity": fault.severity} for fault, _ in found]
        # That a node has no other fault is known only as well as the weakest of its readings.
        readings = (said for at, said in node.testimony.items() if self._is_reading(at))
        if weakest := max(readings, key=_weakness, default=None):
            node.testimony[place] = weakest
        node.testimony.update({(*place, at): said for at, (_, said) in enumerate(found) if said})
        if undecided:
            node.excuses.insert(0, _why_unchecked(undecided, (node, self._cluster)))
        node.data["node"][place[-1]] = PartialList(listed, FAULTS) if undecided else listed

    def conclude(self, tally: FaultTally) -> tuple[list[Fault], Hardware | None]:
        """Return the faults, worst first, and what was checked: None if the policies have no kinds."""
        if not self._rules:
            return [], None
        faulty = dict.fromkeys(fault.node for fault in tally.faults if fault.severity != "watch")
        unchecked = [name for name in tally.unchecked if name not in faulty]
        hardware = Hardware(
            healthy=tally.nodes - len(faulty) - len(unchecked) - len(tally.out_of_service),
            faulty=list(faulty),
            unchecked=unchecked,
            out_of_service=tally.out_of_service,
            checks=[_check(rule, tally) for rule in self._rules],
        )
        return sorted(tally.faults, key=lambda fault: get_args(Severity).index(fault.severity)), hardware


def _weakness(said: Testimony) -> tuple[int, bool]:
    grade = grounds.grade_of(said)
    return grade.basis.weakness, grade.origin is Origin.SUPPLIED


def _faults(
    rule: FaultRule, node: str, variables: Mapping[str, Any], known: Sequence[Known]
) -> Iterator[tuple[Fault, list[Testimony]]]:
    for part in rule.faulty_parts(variables):
        decided = grounds.deciding(part.outcome, part.variables, known)
        fault = Fault(
            node=node,
            part=part.name,
            kind=rule.kind.fault,
            title=rule.kind.title,
            severity=rule.kind.severity,
            detail=part.detail,
            fix=part.fix,
            count=part.reading,
            evidence=grounds.cite_facts(decided, node)[:_MOST_CITATIONS],
            custom=rule.custom,
        )
        yield fault, [said for _, said in decided]


def _out_of_service(fault: Fault) -> Fault:
    """No job can land on the node, so its fault calls for no draining."""
    if fault.severity == "watch":
        return fault
    detail = f"{fault.detail.rstrip('.')}. This would be {fault.severity} if the node were in service."
    return fault.model_copy(update={"severity": "watch", "detail": detail})


def _note_cause(kind: str, outcome: Outcome, known: Sequence[Known], tally: FaultTally) -> None:
    if outcome.error:
        tally.errors.setdefault(kind, outcome.error)
    for path in outcome.missing[:1]:
        if (kind, path) not in tally.missing:
            tally.missing[kind, path] = grounds.missing(path, known)


def _why_unchecked(undecided: list[tuple[FaultRule, Outcome]], known: Sequence[Known]) -> Excuse:
    detail = f"not checked for {listing([rule.kind.fault for rule, _ in undecided], 3)}"
    gap = Gap(path=FAULTS, reason=Reason.FAILED, detail=detail, cites=[])
    if path := next((path for _, outcome in undecided for path in outcome.missing), None):
        cause = grounds.missing(path, known)
        gap["reason"], gap["need"] = cause.reason, cause.need
        gap["detail"] = ": ".join(filter(None, [detail, cause.detail]))
    return Excuse(gap, None)


def _check(rule: FaultRule, tally: FaultTally) -> FaultCheck:
    kind = rule.kind.fault
    return FaultCheck(
        kind=kind,
        title=rule.kind.title,
        severity=rule.kind.severity,
        healthy=tally.statuses[kind, Status.PASS],
        faulty=tally.statuses[kind, Status.FAIL],
        unchecked=sum(tally.statuses[kind, status] for status in _UNDECIDED),
        partly_checked=tally.partly_checked[kind],
        missing=[gap for (name, _), gap in tally.missing.items() if name == kind][: judge.MOST_MISSING],
        error=tally.errors.get(kind),
    )
