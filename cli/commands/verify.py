from pathlib import Path
from typing import TYPE_CHECKING

import click

from clusteraudit.cli.exits import Exit
from clusteraudit.cli.options import TIERS, challenge_option
from clusteraudit.evidence.release import VERSION

if TYPE_CHECKING:
    from collections.abc import Iterator

    from clusteraudit.pipeline.verify import Verification

_FILE = click.Path(path_type=Path)


@click.command("verify")
@click.argument("bundle", type=_FILE)
@click.option(
    "--key", required=True, metavar="PUB", type=_FILE, help="The signer's public key, got separately."
)
@click.option("--require-stock", is_flag=True, help="Fail unless the policies are a release's stock ones.")
@click.option("--max-age", metavar="DAYS", type=click.IntRange(0), help="Fail if the audit is older.")
@click.option(
    "--tsa-roots", metavar="PEM", type=_FILE, help="Require a timestamp that chains to these roots."
)
@click.option(
    "--disclosure", "disclosures", multiple=True, type=_FILE, help="Withheld items, handed over since."
)
@click.option(
    "--min-tier",
    type=click.Choice(TIERS, case_sensitive=False),
    help="Exit 1 unless this tier is proven under today's stock policies.",
)
@click.option("--min-nodes", metavar="N", type=click.IntRange(1), help="Exit 1 if fewer GPU nodes were read.")
@click.option(
    "--min-assurance",
    type=click.Choice(["none", "supplied", "challenged", "collected"], case_sensitive=False),
    help="Exit 1 if the nodes' evidence is less assured.",
)
@challenge_option("Exit 1 unless the audit and all supplied node evidence carry this text.")
def command(
    bundle: Path,
    key: Path,
    require_stock: bool,
    max_age: int | None,
    tsa_roots: Path | None,
    disclosures: tuple[Path, ...],
    min_tier: str | None,
    min_nodes: int | None,
    min_assurance: str | None,
    challenge: str | None,
) -> Exit:
    """Check a bundle's signature and digests, and replay it offline.

    Exits 0 if all holds, and 4 if a check fails. An authentic bundle exits 1 if it falls short of your terms,
    and otherwise 5 if it is not wholly replayed.
    """
    from clusteraudit.cli.terminal import say
    from clusteraudit.engine.result import Assurance
    from clusteraudit.engine.tier_model import Tier
    from clusteraudit.evidence.keys import load_public_key
    from clusteraudit.pipeline.demands import Demands
    from clusteraudit.pipeline.verify import verify_bundle
    from clusteraudit.reports.wording import line

    checked = verify_bundle(
        bundle,
        load_public_key(key),
        require_stock=require_stock,
        max_age_days=max_age,
        tsa_roots=tsa_roots,
        disclosures=disclosures,
    )
    tier, assurance = (
        Tier(min_tier) if min_tier else None,
        Assurance(min_assurance) if min_assurance else None,
    )
    short = [("Short", text) for text in Demands(tier, min_nodes, assurance, challenge).shortfalls(checked)]
    outcome = "Verified" if checked.is_whole else "Authentic, but not wholly replayed"
    outcome = "Authentic, but short of your terms" if short else outcome
    say(f"{outcome}, under policies that are NOT the stock ones." if checked.stock.changes else f"{outcome}.")
    for heading, text in (*short, *_signature(checked), *_audit(checked), *_replay(checked)):
        say(f"  {heading:11}{line(text)}")
    say("A signature shows who sealed the evidence, not that the evidence is true.")
    if short:
        return Exit.GATE_FAILED
    return Exit.DONE if checked.is_whole else Exit.NOT_WHOLLY_REPLAYED


def _signature(checked: "Verification") -> "Iterator[tuple[str, str]]":
    signer = checked.signer
    yield "Manifest", f"sha256:{checked.manifest_sha256}"
    yield "Signer", signer.fingerprint + (" (a countersignature)" if signer.is_countersignature else "")
    yield "Signed", f"{signer.signed_at:%Y-%m-%d %H:%M %Z}, by the signer's own clock"
    if signer.timestamped_at:
        yield "Timestamp", f"{signer.timestamped_at:%Y-%m-%d %H:%M %Z}, checked"
    elif signer.has_timestamp:
        yield "Timestamp", "present, but not checked: give --tsa-roots"
    for fingerprint in signer.unchecked:
        yield "Also", f"a signature that claims to be by {fingerprint}, not checked"


def _audit(checked: "Verification") -> "Iterator[tuple[str, str]]":
    from collections import Counter

    from clusteraudit.pipeline.layout import FLEET
    from clusteraudit.reports.particulars import fleet_size
    from clusteraudit.reports.wording import assurance_text, three_tiers

    result, settings = checked.result, checked.settings
    yield "Provider", f"{result.provider}, edition {result.edition}, as of {result.as_of}"
    yield "Collected", f"{settings.collected_at:%Y-%m-%d %H:%M %Z} with clusteraudit {settings.tool_version}"
    if (days := (settings.collected_at.date() - settings.as_of).days) > 1:
        yield "Backdated", f"judged as of {days:,} days before its collection: what lapsed since still counts"
    yield "Tier", f"{three_tiers(result.tier)} (an independent estimate)"
    if checked.stock.release != VERSION or checked.differences:
        today = three_tiers(checked.today.tier) if checked.today else "not known, since evidence is withheld,"
        yield "Tier today", f"{today} under the stock policies of {VERSION}"
    yield "Assurance", assurance_text(result.tier)
    if settings.challenge:
        yield "Challenge", settings.challenge
    decided = [verdict for verdict in result.verdicts if verdict.status in ("pass", "fail") and verdict.basis]
    bases = Counter(f"{verdict.basis} ({verdict.origin})" for verdict in decided)
    yield "Decided", ", ".join(f"{count} {basis}" for basis, count in bases.most_common()) or "nothing"
    yield (
        "Claims",
        f"{sum(verdict.claim for verdict in result.verdicts)} rest on someone's word, and do not count",
    )
    ruled_out = [fact.name for fact in result.scope if fact.value is False and fact.basis == "attested"]
    if ruled_out:
        yield "Scope", f"ruled out by the audit file's word alone: {', '.join(ruled_out)}"
    if FLEET in checked.withheld:
        yield "Scope", "withheld, with the number of nodes and what the audit file's word alone ruled out"
    if result.fleet:
        expected = settings.profile.expected_nodes
        yield "Fleet", fleet_size(result) + (f"; the profile expects {expected:,}" if expected else "")
    if checked.stock.changes:
        yield "Policies", f"NOT STOCK, so this is not a standard result: {'; '.join(checked.stock.changes)}"
    else:
        yield (
            "Policies",
            f"stock criteria, thresholds, reference data and tier model, as of {checked.stock.release}",
        )
    if own := sum(verdict.custom for verdict in result.verdicts):
        yield "Own rules", f"{own}, with no say in the tier"


def _replay(checked: "Verification") -> "Iterator[tuple[str, str]]":
    replayed = len(checked.result.verdicts) - len(checked.unreplayable)
    yield "Replayed", f"{replayed} verdicts and the tier, from {checked.exhibits:,} exhibits"
    if checked.withheld:
        yield "Withheld", f"{len(checked.withheld):,} items"
    for criterion in checked.unreplayable:
        yield "", f"{criterion}: {checked.result.verdict(criterion).status}; signed, not replayable"
    for difference in checked.differences:
        yield "Differs", f"{difference} (it claims to be from release {checked.settings.tool_version})"
