"""What an outcome rests on: its basis and origin, its evidence, and the facts that it lacks."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from clusteraudit.engine.policy import Status
from clusteraudit.engine.result import Citation, Missing
from clusteraudit.engine.rule import Outcome
from clusteraudit.evidence.exhibit import Origin, Reason
from clusteraudit.facts import needs
from clusteraudit.facts.base import Basis
from clusteraudit.facts.known import Known, Testimony
from clusteraudit.facts.sheet import Cite, Gap
from clusteraudit.facts.vocabulary import Vocabulary, entry, steps

_MOST_CITATIONS = 12
_MOST_FACTS_CITED = 8
_TABLE_DEPTH = 3  # reference.FILE.TABLE


class Grade(NamedTuple):
    basis: Basis
    origin: Origin
    # Someone's word other than the audit file's profile, which alone may rule a criterion out.
    hearsay: bool = False
    # The evidence that was cited for it does not bear it out.
    doubted: bool = False


def grade_of(said: Testimony) -> Grade:
    return _grade(said.statement["basis"], said.origin, said.exhibit is not None, "doubt" in said.statement)


@cache
def _grade(basis: str, origin: str, in_exhibit: bool, has_doubt: bool) -> Grade:
    is_word = basis == Basis.ATTESTED
    return Grade(Basis(basis), Origin(origin), is_word and in_exhibit, is_word and has_doubt)


def weakest(grades: Iterable[Grade]) -> Grade | None:
    if not (distinct := set(grades)):
        return None
    supplied = any(grade.origin is Origin.SUPPLIED for grade in distinct)
    return Grade(
        max((grade.basis for grade in distinct), key=lambda basis: basis.weakness),
        Origin.SUPPLIED if supplied else Origin.COLLECTED,
        any(grade.hearsay for grade in distinct),
        any(grade.doubted for grade in distinct),
    )


def deciding(
    outcome: Outcome, variables: Mapping[str, Any], known: Sequence[Known]
) -> list[tuple[str, Testimony]]:
    """Each fact that decided the outcome, with the statements behind it."""
    if outcome.error:
        return []
    reads = outcome.decided_by.trace(variables).reads
    decided = [(read.path, said) for read in reads for facts in known for said in facts.behind(read.path)]
    if outcome.status is Status.NOT_APPLICABLE:
        return decided
    # The profile says which part of a check applies, as it does for `applies`; it is no evidence of a pass.
    return [
        (path, said) for path, said in decided if said.exhibit or not path.startswith("scope.")
    ] or decided


def citations(
    outcome: Outcome, decided: list[tuple[str, Testimony]], known: Sequence[Known], node: str | None = None
) -> list[Citation]:
    """The evidence for the deciding facts, then the evidence of why others are missing."""
    excuses = [(path, facts.excuse_for(path)) for path in outcome.missing for facts in known]
    gaps = [(path, excuse.exhibit, excuse.gap["cites"]) for path, excuse in excuses if excuse]
    return (cite_facts(decided, node) + _cite(gaps, node))[:_MOST_CITATIONS]


def cite_facts(decided: list[tuple[str, Testimony]], node: str | None = None) -> list[Citation]:
    return _cite([(path, said.exhibit, said.statement["cites"]) for path, said in decided], node)


def _cite(places: list[tuple[str, str | None, list[Cite]]], node: str | None) -> list[Citation]:
    cited: dict[tuple[str, str], Citation] = {}
    for path, exhibit, cites in places:
        if exhibit is None:
            continue
        for cite in cites:
            key = exhibit, repr(sorted(cite.items()))
            if key not in cited:
                cited[key] = Citation(item=exhibit, node=node if path.startswith("node.") else None, **cite)
            facts = cited[key].facts
            if path not in facts and len(facts) < _MOST_FACTS_CITED:
                facts.append(path)
    return list(cited.values())


def missing(path: str, known: Sequence[Known]) -> Missing:
    if not path or steps(path)[0] not in Vocabulary.model_fields:
        return _missing_reference(path)
    need = entry(path).need or needs.ANSWERS
    if not (gap := _gap_for(path, known)):
        return Missing(fact=path, reason=Reason.NOT_COLLECTED, need=need)
    need = needs.UNREAD_NODES if gap["path"] == "node" else need
    return Missing(fact=path, reason=gap["reason"], detail=gap["detail"], need=gap.get("need", need))


def why_missing(path: str, known: Sequence[Known]) -> Reason:
    """The reason alone, which is much quicker to give."""
    return gap["reason"] if (gap := _gap_for(path, known)) else Reason.NOT_COLLECTED


def _gap_for(path: str, known: Sequence[Known]) -> Gap | None:
    for facts in known:
        if excuse := facts.excuse_for(path):
            return excuse.gap
    return None


def _missing_reference(path: str) -> Missing:
    """Names the table and the key that it lacks. The rest of the path is what the check would read next."""
    table, within = steps(path)[:_TABLE_DEPTH], steps(path)[_TABLE_DEPTH:]
    names = [name for name in within if isinstance(name, str)]
    keys = [name for name in names if not name.isidentifier()] or names
    detail = (
        f"the reference data has no entry for {keys[0]}" if keys else "the reference data has no such entry"
    )
    fact = ".".join(map(str, table)) if keys else path
    return Missing(fact=fact, reason=Reason.NOT_COLLECTED, detail=detail, need=needs.REFERENCE)
