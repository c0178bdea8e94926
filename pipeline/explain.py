"""Looks into a stored audit: why a criterion got its verdict, and what any expression gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from clusteraudit.engine import grounds
from clusteraudit.engine.cel import Expression
from clusteraudit.engine.pack import load_packs
from clusteraudit.engine.policy import Policy, Status
from clusteraudit.engine.result import Citation, Missing, Verdict
from clusteraudit.engine.rule import EMPTY_ROOTS, NODE_ROOTS
from clusteraudit.engine.typecheck import declarations
from clusteraudit.evidence.errors import InputError, suggest
from clusteraudit.facts.vocabulary import steps
from clusteraudit.pipeline.roster import Member
from clusteraudit.pipeline.stored import StoredAudit


@dataclass(frozen=True)
class Working:
    """One evaluation: of the cluster, or of one node."""

    node: str | None
    status: Status
    values: list[tuple[str, Any]]
    missing: list[Missing]
    evidence: list[Citation]


@dataclass(frozen=True)
class Explanation:
    policy: Policy
    verdict: Verdict
    working: Working | None  # none if the evidence is withheld, or there is no node to judge


def explain(audit: StoredAudit, criterion: str, node: str | None = None) -> Explanation:
    rules = {rule.policy.id: rule for rule in audit.packs.rules()}
    if criterion not in rules:
        raise InputError(f"this bundle has no criterion '{criterion}'", hint=suggest(criterion, rules))
    rule, verdict = rules[criterion], audit.result.verdict(criterion)
    if node and rule.policy.scope != "node":
        raise InputError(f"{criterion} is judged for the whole cluster, not for a node")
    merge, fleet = audit.gathered
    known, variables = [merge.known], rule.variables(merge.known.data)
    if verdict.withheld or (rule.policy.scope == "node" and not fleet.members):
        return Explanation(rule.policy, verdict, None)
    if verdict.nodes:
        members = {member.name: member for member in fleet.members}
        node = node or _telling_node(verdict, list(members))
        facts, usual, _ = audit.node(_member(members, node))
        known.insert(0, facts)
        variables.update(facts.data, usual=usual)
    outcome = rule.decide(variables)
    reads = () if outcome.error else outcome.decided_by.trace(variables).reads
    evidence = grounds.citations(outcome, grounds.deciding(outcome, variables, known), known, node)
    if verdict.answer and not verdict.nodes:
        evidence += [citation for citation in verdict.evidence if citation not in evidence]
    missing = [audit.confidential.missing(grounds.missing(path, known)) for path in outcome.missing]
    values = [(read.path, audit.confidential.value(read.path, read.value)) for read in reads]
    return Explanation(rule.policy, verdict, Working(node, outcome.status, values, missing, evidence))


def _telling_node(verdict: Verdict, names: list[str]) -> str:
    """One whose own outcome is the verdict's."""
    assert verdict.nodes is not None
    nodes = verdict.nodes
    exceptions = {*nodes.failed, *nodes.unknown, *nodes.excluded}
    usual = [name for name in names if name not in exceptions]
    telling = {Status.FAIL: nodes.failed, Status.UNKNOWN: nodes.unknown, Status.ERROR: nodes.unknown}
    return (telling.get(verdict.status, usual) or names)[0]


def evaluate(
    source: str, audit: StoredAudit | None, nodes: Sequence[str]
) -> Iterator[tuple[str | None, Any]]:
    """An expression's value: once, or for each node if it reads one."""
    packs = audit.packs if audit else load_packs()
    constants = {"reference": {**packs.stock.reference, **packs.own.reference}}
    expression = Expression(source)
    expression.check(declarations(constants))
    variables = {**EMPTY_ROOTS, **constants, **(audit.gathered[0].known.data if audit else {})}
    members = {member.name: member for member in audit.gathered[1].members} if audit else {}
    if not (audit and members and any(steps(path)[0] in NODE_ROOTS for path in expression.paths)):
        yield None, expression.evaluate(variables)
        return
    for name in nodes or members:
        facts, usual, _ = audit.node(_member(members, name))
        yield name, expression.evaluate({**variables, **facts.data, "usual": usual})


def _member(members: dict[str, Member], name: str) -> Member:
    if name not in members:
        raise InputError(f"the fleet has no node '{name}'", hint=suggest(name, members))
    return members[name]
