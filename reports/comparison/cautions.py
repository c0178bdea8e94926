"""Why the providers may not be like for like."""

from collections.abc import Callable, Iterator

from clusteraudit.engine.comparison import Comparison, Contender
from clusteraudit.engine.cost.figure import Figure
from clusteraudit.engine.pack import Pack
from clusteraudit.engine.template import listing
from clusteraudit.facts.vocabulary import read
from clusteraudit.reports.wording import count


def cautions(comparison: Comparison) -> Iterator[str]:
    yield from _audits(comparison)
    yield from _offers(comparison)


def _unlike(comparison: Comparison, trait: Callable[[Contender], object]) -> str:
    """Who has which value, if they have more than one."""
    values = {each.name: trait(each) for each in comparison.contenders if trait(each)}
    listed = "; ".join(f"{name}: {value}" for name, value in values.items())
    return listed if len(set(values.values())) > 1 else ""


def _audits(comparison: Comparison) -> Iterator[str]:
    if editions := _unlike(comparison, lambda each: each.audit.dossier.result.edition):
        yield f"The editions differ ({editions}), so tiers and scores do not compare. Audit all under one."
    if dates := _unlike(comparison, lambda each: each.audit.dossier.result.as_of):
        yield f"The audits' dates differ ({dates})."
    first_of_edition: dict[str, Contender] = {}
    for each in comparison.contenders:
        first = first_of_edition.setdefault(each.audit.dossier.result.edition, each)
        ours, theirs = first.audit.dossier.packs, each.audit.dossier.packs
        if changes := _changes(ours.stock, theirs.stock) + _changes(ours.own, theirs.own):
            yield f"{first.name} and {each.name} were judged by different policies ({listing(changes, 4)})."
        if (hardware := each.audit.dossier.result.hardware) and hardware.faulty:
            yield f"{each.name} has {count(len(hardware.faulty), 'faulty node')} in service."
        if each.audit.redacted:
            yield f"The bundle of {each.name} is redacted: prices and reasons may be withheld."


def _changes(one: Pack, other: Pack) -> list[str]:
    def content(pack: Pack) -> dict[str, object]:
        policies = {
            name: policy.model_dump(exclude={"example", "tests"})
            for name, policy in {**pack.policies, **pack.faults}.items()
        }
        tables = {f"the table {name}": table for name, table in pack.reference.items()}
        return {"the tier model": (pack.tiers, pack.tolerances), **policies, **tables}

    ours, theirs = content(one), content(other)
    return sorted(name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name))


def _offers(comparison: Comparison) -> Iterator[str]:
    load, everyone = comparison.load, comparison.contenders
    families = _unlike(comparison, lambda each: each.cost.family)
    if families and not any("speed" in each.cost.inputs for each in everyone):
        yield f"The GPUs differ ({families}), yet their hours are counted alike. Assume a `speed` for each."
    if currencies := _unlike(comparison, lambda each: each.cost.known_part and each.cost.currency):
        yield f"The currencies differ ({currencies}). Give a rate to rank them against each other."
    for each in everyone:
        order = read(each.audit.known.data, "contract.order") or {}
        wanted = (("gpus", load.gpus, "GPU"), ("term_months", load.months, "month"))
        if quoted := [count(order[key], unit) for key, ours, unit in wanted if order.get(key, ours) != ours]:
            yield f"{each.name} quoted for {' and '.join(quoted)}, unlike the workload: the price may differ."
        if each.name in comparison.cheapest() and _claims(each):
            yield f"The cost of {each.name} is lowest, but rests partly on someone's word. Get it in writing."


def _claims(contender: Contender) -> bool:
    figures = [*contender.cost.inputs.values(), *contender.cost.lines.values()]
    return any(isinstance(figure, Figure) and figure.label == "claimed" for figure in figures)
