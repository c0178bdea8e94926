"""A broken node that is still in service shows that detection does not work, whatever is installed."""

from collections.abc import Mapping, Sequence

from clusteraudit.engine import grounds
from clusteraudit.engine.fault import FaultRule
from clusteraudit.engine.find_faults import FaultTally
from clusteraudit.engine.policy import Status
from clusteraudit.engine.result import Fault, Finding, Verdict
from clusteraudit.engine.template import listing

_CITED_FAULTS = 3


def refute(
    verdicts: Mapping[str, Verdict], rules: Sequence[FaultRule], tally: FaultTally, tolerated_percent: float
) -> None:
    """Fail each criterion that claims to detect a fatal fault which too many nodes in service have."""
    in_service = tally.nodes - len(tally.out_of_service)
    standing = {name for name, each in verdicts.items() if each.status in (Status.PASS, Status.UNKNOWN)}
    refuting: dict[str, list[Fault]] = {}
    for rule in rules:
        faults = [each for each in tally.faults if each.kind == rule.kind.fault and each.severity == "fatal"]
        if 100 * len({each.node for each in faults}) > tolerated_percent * in_service:
            for name in rule.kind.refutes:
                # A user's own kind of fault has no say in a stock verdict.
                if name in standing and (verdicts[name].custom or not rule.custom):
                    refuting.setdefault(name, []).extend(faults)
    for name, faults in refuting.items():
        _fail(verdicts[name], faults, tally, in_service)


def _fail(verdict: Verdict, faults: list[Fault], tally: FaultTally, in_service: int) -> None:
    by_title: dict[str, dict[str, None]] = {}
    for fault in faults:
        fault.criteria.append(verdict.id)
        by_title.setdefault(fault.title, {})[fault.node] = None
    nodes, kinds = dict.fromkeys(fault.node for fault in faults), {fault.kind for fault in faults}
    grade = grounds.weakest(grade for kind, grade in tally.grades if kind in kinds)
    verdict.status, verdict.claim, verdict.missing = Status.FAIL, False, []
    verdict.basis, verdict.origin = (grade.basis, grade.origin) if grade else (None, None)
    verdict.seen = f"a fatal fault on {len(nodes):,} of {in_service:,} nodes in service"
    verdict.reason = (
        f"Nodes with a fault that this should catch are still in service ({'; '.join(by_title)}): "
        f"{listing(list(nodes), 6)}, which is {len(nodes):,} of {in_service:,}."
    )
    verdict.evidence = [citation for fault in faults[:_CITED_FAULTS] for citation in fault.evidence]
    if tallied := verdict.nodes:
        verdict.findings += [Finding(seen=title, nodes=list(names)) for title, names in by_title.items()]
        unknown = [name for name in tallied.unknown if name not in nodes]
        failed = list(dict.fromkeys([*tallied.failed, *nodes]))
        judged = tallied.passed + len(tallied.failed) + len(tallied.unknown)
        tallied.passed = max(0, judged - len(failed) - len(unknown))
        tallied.failed, tallied.unknown = failed, unknown
