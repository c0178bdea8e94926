from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from collections.abc import Iterator

    from clusteraudit.engine.result import Citation
    from clusteraudit.pipeline.explain import Explanation, Working
    from clusteraudit.pipeline.stored import ExcerptReader

_LINES_SHOWN = 40
_WIDEST_VALUE = 200


@click.command("explain")
@click.argument("bundle", type=click.Path(path_type=Path))
@click.argument("criterion", metavar="ID")
@click.option(
    "--node", help="For a node criterion: the node to explain. By default one that shows the verdict."
)
@click.option(
    "--full", is_flag=True, help=f"Print all raw lines, not the first {_LINES_SHOWN} of each record."
)
def command(bundle: Path, criterion: str, node: str | None, full: bool) -> None:
    """Show a verdict's expression, the values it read, and the raw lines behind them."""
    from clusteraudit.cli.bundles import open_audit
    from clusteraudit.cli.terminal import say
    from clusteraudit.pipeline.explain import explain
    from clusteraudit.pipeline.stored import excerpt_reader

    with open_audit(bundle) as audit:
        explanation = explain(audit, criterion, node)
        say("\n".join(_verdict(explanation)))
        if working := explanation.working:
            say("\n".join(_values(working)))
            excerpts = audit.confidential.excerpts(excerpt_reader(audit.read))
            most = None if full else _LINES_SHOWN
            for text in dict.fromkeys(
                "\n".join(_raw_lines(cited, excerpts, most)) for cited in working.evidence
            ):
                say(text)


def _verdict(explanation: "Explanation") -> "Iterator[str]":
    from textwrap import indent

    from clusteraudit.reports.wording import line

    policy, verdict = explanation.policy, explanation.verdict
    grounds = f" ({verdict.basis}, {verdict.origin})" if verdict.basis else ""
    yield f"{policy.id}: {verdict.status.upper()}{grounds}"
    yield policy.requirement
    yield line(verdict.reason)
    if verdict.status == "fail" and policy.remediation:
        yield f"To fix: {policy.remediation}"
    if policy.applies != "true":
        yield f"\nApplies if\n{indent(policy.applies.strip(), '  ')}"
    yield f"\nCheck\n{indent(policy.check.strip(), '  ')}"
    for name, param in policy.params.items():
        yield f"  params.{name} = {param.value} ({param.origin})"


def _values(working: "Working") -> "Iterator[str]":
    import json

    from clusteraudit.reports.wording import line

    yield (
        f"\nValues that decided it on {line(working.node)}: {working.status}"
        if working.node
        else "\nValues that decided it"
    )
    for path, value in working.values:
        if not path.startswith("params."):
            text = json.dumps(value, default=str)
            yield f"  {path} = {text[:_WIDEST_VALUE]}{'...' * (len(text) > _WIDEST_VALUE)}"
    for gap in working.missing:
        cause = line(": ".join(filter(None, [gap.reason, gap.detail])))
        yield f"  {gap.fact} is missing ({cause}). {gap.need}"


def _raw_lines(citation: "Citation", excerpts: "ExcerptReader", most: int | None) -> "Iterator[str]":
    from clusteraudit.reports.wording import CONFIDENTIAL, line

    if not (excerpt := excerpts(citation)):
        return
    page = f"page {citation.page}" if citation.page else None
    place = [citation.node, excerpt.title, citation.label or excerpt.request, page, excerpt.time]
    yield f"\nEvidence {citation.item}: {line(', '.join(dict.fromkeys(filter(None, place))))}"
    if excerpt.confidential:
        yield f"        {CONFIDENTIAL}"
    lines = excerpt.text.removesuffix("\n").split("\n") if excerpt.text else []  # as citations count them
    for number, text in enumerate(lines[:most], excerpt.first_line):
        yield f"  {number:5} | {text if most is None else text[: 4 * _WIDEST_VALUE]}"
    if most and len(lines) > most:
        yield f"        ... {len(lines) - most:,} more lines (--full)"
