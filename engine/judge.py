"""Verdicts for criteria about the cluster as a whole, and what all verdicts share."""

from collections.abc import Mapping
from typing import Any

from clusteraudit.engine import grounds
from clusteraudit.engine.grounds import Grade
from clusteraudit.engine.policy import Status
from clusteraudit.engine.result import Missing, Verdict
from clusteraudit.engine.rule import Rule
from clusteraudit.engine.template import listing
from clusteraudit.evidence.exhibit import Origin
from clusteraudit.facts.answers import Answer
from clusteraudit.facts.base import Basis
from clusteraudit.facts.known import Known
from clusteraudit.facts.vocabulary import spell

MOST_MISSING = 8


def judge_cluster(rule: Rule, cluster: Known) -> Verdict:
    variables = rule.variables(cluster.data)
    outcome = rule.decide(variables)
    decided = grounds.deciding(outcome, variables, [cluster])
    verdict = new_verdict(
        rule, outcome.status, grounds.weakest(grounds.grade_of(said) for _, said in decided)
    )
    verdict.evidence = grounds.citations(outcome, decided, [cluster])
    verdict.expected = rule.expected.render(variables)
    if outcome.status in (Status.PASS, Status.FAIL):
        verdict.seen = rule.seen.render(variables)
    verdict.missing = [grounds.missing(path, [cluster]) for path in outcome.missing[:MOST_MISSING]]
    verdict.reason = {
        Status.PASS: f"Saw {verdict.seen}." if verdict.seen else "The check holds.",
        Status.FAIL: expected_and_seen(verdict.expected, verdict.seen) + ".",
        Status.UNKNOWN: why_unknown(verdict.missing),
        Status.NOT_APPLICABLE: why_not_applicable(rule),
        Status.ERROR: f"The policy is broken: {outcome.error}.",
    }[outcome.status]
    return verdict


def new_verdict(rule: Rule, status: Status, grade: Grade | None) -> Verdict:
    policy = rule.policy
    verdict = Verdict(
        id=policy.id,
        title=policy.title,
        category=policy.category,
        importance=policy.importance,
        status=status,
        custom=rule.custom,
    )
    if grade and status not in (Status.UNKNOWN, Status.ERROR):
        _set_grade(verdict, rule, grade)
    return verdict


def _set_grade(verdict: Verdict, rule: Rule, grade: Grade) -> None:
    verdict.basis, verdict.origin = grade.basis, grade.origin
    could_be_shown = rule.policy.best_evidence is not Basis.ATTESTED or bool(rule.policy.shown_by)
    could_be_shown |= grade.doubted
    verdict.claim = (verdict.status is Status.PASS and grade.basis is Basis.ATTESTED and could_be_shown) or (
        verdict.status is Status.NOT_APPLICABLE and grade.hearsay
    )


def expected_and_seen(expected: str, seen: str) -> str:
    return f"Expected {expected}; saw {seen}" if seen else f"Expected {expected}"


def why_not_applicable(rule: Rule) -> str:
    return f"Applies only where {' '.join(rule.policy.applies.split())}."


def why_unknown(missing: list[Missing]) -> str:
    facts_by_cause: dict[str, list[str]] = {}
    for gap in missing:
        cause = f"{gap.reason}: {gap.detail}" if gap.detail else gap.reason
        facts_by_cause.setdefault(cause, []).append(gap.fact)
    causes = "; ".join(f"{listing(facts, 2)} ({cause})" for cause, facts in facts_by_cause.items())
    needs = " ".join(f"{need.rstrip('.')}." for need in dict.fromkeys(gap.need for gap in missing))
    return f"Missing {causes}. {needs}"


def apply_answer(verdict: Verdict, rule: Rule, cluster: Known) -> None:
    """An answer decides only what the evidence leaves open, and never rules a criterion out."""
    answers: Mapping[str, Any] = cluster.data.get("answers", {})
    if verdict.id not in answers:
        return
    answer = verdict.answer = Answer(**answers[verdict.id])
    if verdict.status is Status.FAIL and answer.value == "yes":
        verdict.contradicted = True
    elif verdict.status is Status.UNKNOWN and answer.value in ("yes", "no"):
        verdict.status = Status.PASS if answer.value == "yes" else Status.FAIL
        _set_grade(verdict, rule, Grade(Basis.ATTESTED, Origin.SUPPLIED))
        verdict.seen = f"the answer {answer.value}"
        verdict.reason = f"The provider answered {answer.value}. No other evidence decides it."
        path = spell(("answers", verdict.id))
        verdict.evidence = grounds.cite_facts([(path, said) for said in cluster.behind(path)])
