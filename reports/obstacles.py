"""What stands between a provider and a higher or a proven tier."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import ceil

from clusteraudit.engine.result import Blocker, Rating, Verdict
from clusteraudit.engine.tier_model import Tier, TierModel
from clusteraudit.reports import wording
from clusteraudit.reports.wording import percent, tier_name

Lookup = Callable[[Iterable[str]], tuple[Verdict, ...]]


@dataclass(frozen=True)
class Obstacle:
    name: str
    note: str
    failed: tuple[Verdict, ...] = ()
    undecided: tuple[Verdict, ...] = ()

    def __str__(self) -> str:
        sides = (("Failed", self.failed), ("Undecided", self.undecided))
        lists = (f"{side}: {wording.listing([v.title for v in found], 3)}." for side, found in sides if found)
        return " ".join([f"{self.name} ({self.note}).", *lists])


def obstacles(rating: Rating, model: TierModel | None, coverage: str, named: Lookup) -> list[Obstacle]:
    """What is known to be wrong comes before what is merely open."""
    found = [
        Obstacle(f"Needs: {each.gate}", _gate_note(each, model), named(each.failed), named(each.undecided))
        for each in rating.blockers
        if each.floor is None
    ]
    found += _floors(rating, named)
    if rating.recommended is None:
        needed = f", where a tier needs {percent(model.min_coverage)}" if model else ""
        found.insert(0, Obstacle("Too little evidence", f"{coverage} coverage{needed}"))
    elif shortfall := _shortfall(rating):
        found.append(shortfall)
    return sorted(found, key=lambda obstacle: bool(obstacle.undecided and not obstacle.failed))


def _floors(rating: Rating, named: Lookup) -> Iterator[Obstacle]:
    """One obstacle for each category that fails its floor, and one for all that merely lack the evidence."""
    scores = {each.category: each.score for each in rating.categories}
    unproven: dict[str, list[Blocker]] = {}
    for each in rating.blockers:
        if each.category is None or each.floor is None:
            continue
        needed = f"{tier_name(each.tier)} needs {percent(each.floor)}"
        if (score := scores[each.category]) is not None and score < each.floor:
            note = f"{wording.percent_below(score, each.floor)}, where {needed}"
            yield Obstacle(
                f"Score too low in {each.category}", note, named(each.failed), named(each.undecided)
            )
        else:
            unproven.setdefault(needed, []).append(each)
    for needed, floors in unproven.items():
        categories = ", ".join(str(each.category) for each in floors)
        undecided = named(name for each in floors for name in each.undecided)
        yield Obstacle(
            f"Too little is proven in {categories}", f"{needed} in each major category", (), undecided
        )


def _shortfall(rating: Rating) -> Obstacle | None:
    if not (rating.next_tier and rating.next_score):
        return None
    scores = {"Score too low": rating.score}
    if rating.next_tier.rank >= Tier.GOLD.rank:  # these must be proven, with unknowns not met
        rated = [(each.weight, each.proven) for each in rating.categories if each.proven is not None]
        whole = sum(weight for weight, _ in rated) or 1
        scores["Too little is proven"] = round(sum(weight * share for weight, share in rated) / whole, 4)
    for name, score in scores.items():
        if score is not None and score < rating.next_score:
            needed = f"{tier_name(rating.next_tier)} needs {percent(rating.next_score)}"
            return Obstacle(name, f"{wording.percent_below(score, rating.next_score)}, where {needed}")
    return None


def route(rating: Rating, named: Lookup) -> Obstacle | None:
    """One set of criteria that would be enough for the next tier."""
    if not (way := rating.route):
        return None
    note = f"{wording.criteria(len(way.fixes) + len(way.evidence))} to meet"
    return Obstacle(f"One way to {tier_name(way.tier)}", note, named(way.fixes), named(way.evidence))


def _gate_note(blocker: Blocker, model: TierModel | None) -> str:
    gates = (gate for level in (model.levels if model else ()) for gate in level.gates)
    if not (gate := next((gate for gate in gates if gate.name == blocker.gate), None)):
        return "for any tier" if blocker.failed else "to prove any tier"
    enough = ceil(gate.at_least or len(gate.criteria))
    choice = f", {enough} of {len(gate.criteria)} will do" if enough < len(gate.criteria) else ""
    return f"{tier_name(blocker.tier)} gate{choice}"
