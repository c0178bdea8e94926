"""Verdicts for node criteria. Nodes are judged one at a time, into tallies that can be added up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clusteraudit.engine import grounds, judge
from clusteraudit.engine.cel import Expression
from clusteraudit.engine.grounds import Grade
from clusteraudit.engine.outcomes import Outcomes
from clusteraudit.engine.policy import Policy, Status, Tolerances
from clusteraudit.engine.result import Citation, Finding, Missing, NodeTally, Verdict
from clusteraudit.engine.rule import EMPTY_ROOTS, Outcome, Rule
from clusteraudit.engine.template import listing
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts import needs
from clusteraudit.facts.base import Basis
from clusteraudit.facts.known import Known, Place
from clusteraudit.facts.node import OUT_OF_SERVICE
from clusteraudit.facts.vocabulary import read, steps

_HEADCOUNT = "fleet.nodes"
_EXAMPLES = {Status.FAIL: 3, Status.UNKNOWN: 2}  # nodes whose evidence is cited; otherwise one
_MOST_FINDINGS = 20


@dataclass
class Example:
    expected: str
    seen: str
    evidence: list[Citation]


@dataclass
class Side:
    """The nodes that share one status."""

    names: list[str] = field(default_factory=list)
    grades: set[Grade] = field(default_factory=set)
    examples: list[Example] = field(default_factory=list)


@dataclass
class Tally:
    sides: dict[Status, Side] = field(default_factory=lambda: {status: Side() for status in Status})
    excluded: list[str] = field(default_factory=list)
    findings: dict[str, list[str]] = field(default_factory=dict)
    missing: dict[tuple[str, Reason], Missing] = field(default_factory=dict)

    def add(self, later: "Tally") -> None:
        for status, side in self.sides.items():
            side.names += later.sides[status].names
            side.grades |= later.sides[status].grades
            side.examples = (side.examples + later.sides[status].examples)[: _EXAMPLES.get(status, 1)]
        self.excluded += later.excluded
        for seen, names in later.findings.items():
            self.findings.setdefault(seen, []).extend(names)
        for key, gap in later.missing.items():
            self.missing.setdefault(key, gap)


class _Case(NamedTuple):
    """A node that is being judged."""

    name: str
    known: tuple[Known, Known]  # its own facts, and the cluster's
    variables: dict[str, Any]
    grades: dict[Expression, set[Grade]]  # of all that each expression can read

    def variables_for(self, rule: Rule) -> dict[str, Any]:
        return {**self.variables, **rule.constants}


class NodeJudge:
    """Batches must come in the order in which their tallies will be added, though some may go elsewhere."""

    def __init__(self, rules: Sequence[Rule], cluster: Known) -> None:
        self._rules = rules
        self._outcomes = Outcomes(rules)
        self._cluster = cluster
        self._cluster_grades = _grades_by_topic(cluster)
        self._topics = {
            expression: {_topic(steps(path)) for path in expression.paths}
            for rule in rules
            for expression in (rule.applies, rule.check)
        }
        self._latest_grades: tuple[object, dict[Expression, set[Grade]]] = None, {}
        # Only the first few are kept, so later batches need none.
        self._examples_wanted = [{status: _EXAMPLES.get(status, 1) for status in Status} for _ in rules]

    def tally(self, nodes: Iterable[tuple[Known, dict[str, Any], bool]]) -> list[Tally]:
        """One tally a rule. Each node comes with the usual traits of its peers, and whether it is excused."""
        tallies = [Tally() for _ in self._rules]
        for node, usual, excused in nodes:
            variables = {**EMPTY_ROOTS, **self._cluster.data, **node.data, "usual": usual}
            case = _Case(node.data["node"]["name"], (node, self._cluster), variables, self._grades_for(node))
            is_out = bool(read(node.data, OUT_OF_SERVICE))
            excuse = set(map(grounds.grade_of, node.behind(OUT_OF_SERVICE))) if is_out else set()
            outcomes = self._outcomes.decide(variables)
            for rule, outcome, tally, wanted in zip(
                self._rules, outcomes, tallies, self._examples_wanted, strict=True
            ):
                if is_out and (
                    rule.policy.in_service_only
                    or (excused and (rule.policy.hardware_health or outcome.status is Status.UNKNOWN))
                ):
                    tally.excluded.append(case.name)
                    tally.sides[Status.PASS].grades |= excuse  # a pass of the others rests on it too
                    continue
                if wanted[outcome.status]:
                    wanted[outcome.status] -= 1
                    tally.sides[outcome.status].examples.append(_example(rule, outcome, case))
                self._count(rule, outcome, case, tally)
        return tallies

    def _grades_for(self, node: Known) -> dict[Expression, set[Grade]]:
        if (own := _grades_by_topic(node)) != self._latest_grades[0]:
            grades = {**self._cluster_grades, **own}
            by_expression = {
                expression: {grade for topic in topics for grade in grades.get(topic, ())}
                for expression, topics in self._topics.items()
            }
            self._latest_grades = own, by_expression
        return self._latest_grades[1]

    def _count(self, rule: Rule, outcome: Outcome, case: _Case, tally: Tally) -> None:
        side = tally.sides[outcome.status]
        side.names.append(case.name)
        if outcome.status is Status.UNKNOWN:
            for path in outcome.missing[: judge.MOST_MISSING]:
                if (key := (path, grounds.why_missing(path, case.known))) not in tally.missing:
                    tally.missing[key] = grounds.missing(path, case.known)
            return
        if outcome.status is Status.FAIL:
            tally.findings.setdefault(rule.seen.render(case.variables_for(rule)), []).append(case.name)
        # Tracing is slow, and needless where everything that the expression can read has one grade.
        possible = case.grades[outcome.decided_by]
        if len(possible) > 1 and not possible <= side.grades:
            decided = grounds.deciding(outcome, case.variables_for(rule), case.known)
            possible = {grounds.grade_of(said) for _, said in decided}
        side.grades |= possible


def _example(rule: Rule, outcome: Outcome, case: _Case) -> Example:
    variables = case.variables_for(rule)
    decided = grounds.deciding(outcome, variables, case.known)
    evidence = grounds.citations(outcome, decided, case.known, case.name)
    return Example(rule.expected.render(variables), outcome.error or rule.seen.render(variables), evidence)


def _topic(place: Place) -> Place:
    return place[:2] if place[:1] == ("node",) else place[:1]


def _grades_by_topic(known: Known) -> dict[Place, set[Grade]]:
    grades: dict[Place, set[Grade]] = {}
    # Few statements differ in both topic and grade.
    kinds = {(at[:2], said.statement["basis"], said.exhibit): said for at, said in known.testimony.items()}
    for (place, _, _), said in kinds.items():
        grades.setdefault(_topic(place), set()).add(grounds.grade_of(said))
    if "node" in known.data:  # for an expression that takes the node whole
        grades["node",] = set().union(*grades.values())
    return grades


def conclude(rule: Rule, tally: Tally, cluster: Known, tolerances: Tolerances) -> Verdict:
    sides = tally.sides
    nodes = NodeTally(
        passed=len(sides[Status.PASS].names),
        not_applicable=len(sides[Status.NOT_APPLICABLE].names),
        failed=sides[Status.FAIL].names,
        unknown=sides[Status.UNKNOWN].names + sides[Status.ERROR].names,
        excluded=tally.excluded,
    )
    status = Status.ERROR if sides[Status.ERROR].names else _status(rule.policy, nodes, tolerances)
    is_unfinished = _needs_unlisted_nodes(rule, status, cluster)
    status = Status.UNKNOWN if is_unfinished else status
    verdict = judge.new_verdict(rule, status, grounds.weakest(sides[status].grades))
    verdict.nodes = nodes
    if status is Status.UNKNOWN and not is_unfinished:
        verdict.sampled = _sampled(rule.policy, nodes, tolerances, grounds.weakest(sides[Status.PASS].grades))
    by_size = sorted(tally.findings.items(), key=lambda finding: -len(finding[1]))
    verdict.findings = [Finding(seen=seen, nodes=names) for seen, names in by_size[:_MOST_FINDINGS]]
    verdict.missing = list(tally.missing.values())[: judge.MOST_MISSING]
    examples = sides[status].examples
    verdict.evidence = [citation for example in examples for citation in example.evidence]
    verdict.expected = (
        examples[0].expected if examples else rule.expected.render(rule.variables(cluster.data))
    )
    if status in (Status.PASS, Status.FAIL):
        verdict.seen = examples[0].seen
    if is_unfinished:
        verdict.missing = [grounds.missing(_HEADCOUNT, [cluster])]
    elif not examples:
        detail = "every GPU node is out of service" if tally.excluded else "no GPU node was found"
        verdict.missing = [Missing(fact="node", reason=Reason.NOT_COLLECTED, detail=detail, need=needs.NODES)]
    verdict.reason = _reason(rule, verdict, nodes, examples)
    return verdict


def _needs_unlisted_nodes(rule: Rule, status: Status, cluster: Known) -> bool:
    """Whether the list of nodes is cut off, and one that it lacks could change a verdict that is no fail."""
    if status not in (Status.PASS, Status.NOT_APPLICABLE) or read(cluster.data, _HEADCOUNT) is not None:
        return False
    nothing_of_the_node = {key: value for key, value in rule.variables(cluster.data).items() if key != "node"}
    return rule.decide(nothing_of_the_node).status is not status


def _status(policy: Policy, nodes: NodeTally, tolerances: Tolerances) -> Status:
    is_security = policy.category == "security"
    may_fail = 0 if is_security or policy.importance == "critical" else tolerances.failing_percent
    may_fail = may_fail if policy.may_fail_percent is None else policy.may_fail_percent
    may_be_unread = 0 if is_security else tolerances.unread_percent
    failed, unread = len(nodes.failed), len(nodes.unknown)
    judged = nodes.passed + failed + unread
    if 100 * failed > may_fail * judged:
        return Status.FAIL
    if nodes.passed:
        passes_at_worst = 100 * (failed + unread) <= may_fail * judged
        return Status.PASS if passes_at_worst or 100 * unread <= may_be_unread * judged else Status.UNKNOWN
    if (
        nodes.not_applicable
        and not failed
        and 100 * unread <= may_be_unread * (judged + nodes.not_applicable)
    ):
        return Status.NOT_APPLICABLE
    return Status.UNKNOWN


def _sampled(policy: Policy, nodes: NodeTally, tolerances: Tolerances, grade: Grade | None) -> float:
    """Return the share of the nodes that pass, if those that were read would pass as a fleet of their own."""
    alone = _status(policy, nodes.model_copy(update={"unknown": []}), tolerances)
    if alone is not Status.PASS or not grade or grade.basis is Basis.ATTESTED:
        return 0
    return round(nodes.passed / (nodes.passed + len(nodes.failed) + len(nodes.unknown)), 4)


def _reason(rule: Rule, verdict: Verdict, nodes: NodeTally, examples: list[Example]) -> str:
    judged = nodes.passed + len(nodes.failed) + len(nodes.unknown)
    reach = f"of {judged:,} node{'s' * (judged != 1)}"
    parts = []
    if verdict.status is Status.ERROR:
        return f"The policy is broken: {examples[0].seen}."
    if verdict.status is Status.NOT_APPLICABLE:
        parts.append(judge.why_not_applicable(rule))
    elif nodes.passed and verdict.status is not Status.FAIL:
        parts.append(f"Met on {nodes.passed:,} {reach}" + (f": saw {verdict.seen}." if verdict.seen else "."))
    if nodes.failed:
        parts.append(f"Not met on {len(nodes.failed):,} {reach}: {listing(nodes.failed, 6)}.")
    if verdict.status is Status.FAIL:
        where = f" on {nodes.failed[0]}" if verdict.seen and len(verdict.findings) > 1 else ""
        parts.append(f"{judge.expected_and_seen(verdict.expected, verdict.seen)}{where}.")
    if nodes.unknown:
        parts.append(f"Unknown on {len(nodes.unknown):,}: {listing(nodes.unknown, 6)}.")
    if verdict.status is Status.UNKNOWN:
        parts.append(judge.why_unknown(verdict.missing))
    if nodes.excluded:
        parts.append(f"Out of service and excluded: {listing(nodes.excluded, 6)}.")
    return " ".join(parts)
