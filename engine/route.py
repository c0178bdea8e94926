"""What stands between an audit and the next tier."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from clusteraudit.engine import scoring
from clusteraudit.engine.result import Blocker, Route
from clusteraudit.engine.scoring import Marks
from clusteraudit.engine.tier_model import Gate, Level, Tier, TierModel


def blockers(marks: Marks, model: TierModel, level: Level | None) -> Iterator[Blocker]:
    """The gates up to this level that are failed or still open, and its floors that are not proven."""
    critical = [name for name, mark in marks.items() if mark.critical]
    gates = [(Gate(name="No critical failure", criteria=critical, why=""), model.levels[0].tier)]
    if level:
        # Gold and Platinum must be proven, and so must the gates below them. Any proof needs the first level.
        needs_proof = level.tier.rank >= Tier.GOLD.rank
        below = [each for each in model.levels if each.tier.rank < level.tier.rank]
        levels = [*(below if needs_proof else below[:1]), level]
        gates += [(gate, each.tier) for each in levels for gate in each.gates]
    for gate, tier in gates:
        if not scoring.holds(gate, marks, needs_proof=True):
            yield _blocker(gate.name, tier, gate.criteria, marks)
    if level:
        for category in scoring.below_floor(level, marks, model, "proven"):
            members = [name for name, mark in marks.items() if mark.category == category]
            blocker = _blocker(f"The floor in {category}", level.tier, members, marks)
            yield blocker.model_copy(update={"category": category, "floor": level.floor})


def _blocker(name: str, tier: Tier, criteria: list[str], marks: Marks) -> Blocker:
    met = {criterion: marks[criterion].met for criterion in criteria if criterion in marks}
    failed = [criterion for criterion, value in met.items() if value is False]
    undecided = [criterion for criterion, value in met.items() if value is None]
    return Blocker(gate=name, tier=tier, failed=failed, undecided=undecided)


def by_usefulness(marks: Marks, model: TierModel, blocking: Collection[Blocker]) -> list[str]:
    """The unmet criteria: those in a blocking gate, then those under a floor, failures and the heaviest."""
    shares = scoring.shares(marks, model)
    gated = {name for each in blocking if not each.category for name in (*each.failed, *each.undecided)}
    low = {each.category for each in blocking}

    def order(name: str) -> tuple[bool, bool, bool, float, str]:
        mark = marks[name]
        return name not in gated, mark.category not in low, mark.met is None, -shares[name], name

    return sorted((name for name, mark in marks.items() if not mark.met), key=order)


def route_to(tier: Tier, marks: Marks, model: TierModel, candidates: list[str]) -> Route:
    """Takes the most useful candidates until the tier is reached, then drops each that can be spared."""

    def reaches(names: Collection[str]) -> bool:
        reached = scoring.recommended({**marks, **{name: met[name] for name in names}}, model)
        return reached is not None and reached.rank >= tier.rank

    met = {name: replace(marks[name], met=True) for name in candidates}
    count = next((n for n in range(len(candidates)) if reaches(candidates[:n])), len(candidates))
    chosen = candidates[:count]
    for name in reversed(candidates[:count]):
        if reaches(fewer := [other for other in chosen if other != name]):
            chosen = fewer
    fixes = [name for name in chosen if marks[name].met is not None]
    return Route(tier=tier, fixes=fixes, evidence=[name for name in chosen if marks[name].met is None])
