"""Checks a bundle with no network and no trust in whoever made it, beyond the verifier's own key."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from clusteraudit.collectors.node.section import readers
from clusteraudit.engine.pack import load_packs
from clusteraudit.engine.result import Result
from clusteraudit.engine.stock import StockCheck
from clusteraudit.engine.template import listing
from clusteraudit.evidence.attestation import Signer
from clusteraudit.evidence.bundle import Bundle
from clusteraudit.evidence.errors import IncompleteReplayError, VerificationError
from clusteraudit.evidence.files import StrPath, canonical_json
from clusteraudit.evidence.keys import PublicKey
from clusteraudit.evidence.release import VERSION
from clusteraudit.pipeline import layout, workers
from clusteraudit.pipeline.replay import beyond_replay
from clusteraudit.pipeline.settings import AuditSettings
from clusteraudit.pipeline.sheets import parsed_again
from clusteraudit.pipeline.stored import StoredAudit


@dataclass
class Verification:
    result: Result
    settings: AuditSettings
    signer: Signer
    manifest_sha256: str
    exhibits: int  # replayed from raw evidence
    stock: StockCheck
    today: Result | None  # under this release's stock policies; None if evidence is withheld
    withheld: list[str]  # items
    unreplayable: list[str]  # criteria that rest on withheld items
    differences: list[str]  # only for a bundle from another release

    @property
    def is_whole(self) -> bool:
        return not (self.withheld or self.differences)


def verify_bundle(
    path: StrPath,
    key: PublicKey,
    *,
    require_stock: bool = False,
    max_age_days: int | None = None,
    tsa_roots: StrPath | None = None,
    disclosures: Iterable[StrPath] = (),
) -> Verification:
    with Bundle.open(path, disclosures) as bundle:
        signer = bundle.check_signature(key, tsa_roots)  # 1
        bundle.check_digests(workers.each)  # 2
        with _unless_from_a_later_release(bundle):
            audit = StoredAudit(bundle)
            _check_headline(audit)
            exhibits = _exhibits(bundle)
            # Another release may parse differently. A forger can claim that too, so it is never a success.
            differences = audit.replay.differences  # 3
        if audit.is_of_this_release and (
            found := [*differences, *_changed_results(audit), *_changed_facts(bundle, exhibits)]  # 4
        ):
            raise VerificationError(f"replay does not reproduce the bundle: {'; '.join(found[:5])}")
        if require_stock and audit.stock.changes:
            raise VerificationError(f"the policies are not the stock ones: {'; '.join(audit.stock.changes)}")
        if max_age_days is not None:
            _check_age(audit.settings, signer, max_age_days)
        unreplayable = beyond_replay(bundle)
        return Verification(
            audit.result,
            audit.settings,
            signer,
            bundle.manifest_sha256,
            len(exhibits),
            audit.stock,
            _under_todays_policies(audit),
            sorted(bundle.withheld),
            [each.id for each in audit.result.verdicts if layout.details_item(each.id) in unreplayable],
            differences,
        )


@contextmanager
def _unless_from_a_later_release(bundle: Bundle) -> Iterator[None]:
    """What looks malformed to this release may be a later one's honest work."""
    try:
        yield
    except VerificationError:
        release = str(bundle.manifest.predicate.get("tool_version"))[:40]
        if _numbers(release) > _numbers(VERSION):
            raise IncompleteReplayError(
                f"it claims to be from release {release}, whose items release {VERSION} cannot read. "
                "Upgrade clusteraudit."
            ) from None
        raise


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", release)]


def _under_todays_policies(audit: StoredAudit) -> Result | None:
    """So that nobody gains by sealing under older or looser policies."""
    if audit.withholds_evidence:
        return None
    if audit.stock.release == VERSION:
        return audit.replay.result
    return audit.judge(load_packs().for_edition(audit.settings.edition).as_sealed())


def _check_headline(audit: StoredAudit) -> None:
    if audit.bundle.manifest.predicate != layout.predicate(audit.sealed):
        raise VerificationError("the tier or provider in the signed manifest is not that of result.json")


def _exhibits(bundle: Bundle) -> list[str]:
    """Facts with no evidence would go unchecked, and evidence with no facts unjudged."""
    exhibits = [layout.exhibit_of(item) for item in bundle.names("evidence")]
    paired = {item for name in exhibits for item in (layout.evidence_item(name), layout.facts_item(name))}
    listed = {*bundle.names("evidence"), *bundle.names("facts")}
    named = {item for item in bundle.names() if item.startswith(("evidence/", "facts/"))}
    if odd := (paired ^ listed) | (paired ^ named):
        raise VerificationError(f"evidence and facts do not pair up at {min(odd)}")
    return exhibits


def _changed_results(audit: StoredAudit) -> Iterator[str]:
    """By bytes, so that no reader can find in an item what the replay did not, such as a key given twice."""
    unreplayable = beyond_replay(audit.bundle)
    parts = {
        item: part for item, part in layout.split(audit.replay.result).items() if item not in unreplayable
    }
    changed = [item for item, part in parts.items() if audit.read(item) not in (None, canonical_json(part))]
    if changed:
        yield f"the facts do not give {listing(changed, 4)}"


def _changed_facts(bundle: Bundle, exhibits: list[str]) -> Iterator[str]:
    """The raw evidence must give the facts again."""

    def differs(name: str) -> bool:
        return parsed_again(bundle, name) != bundle.read(layout.facts_item(name))

    readers()  # imported once, not in every worker
    outcomes = zip(exhibits, workers.each(differs, exhibits), strict=True)
    if changed := [layout.facts_item(name) for name, is_changed in outcomes if is_changed]:
        yield f"the raw evidence does not give the facts in {listing(changed, 4)}"


def _check_age(settings: AuditSettings, signer: Signer, limit: int) -> None:
    """By the earliest date in the bundle, since the as-of date is the auditor's free choice."""
    today = datetime.now(UTC).date()
    times = settings.collected_at, signer.signed_at, signer.timestamped_at
    dates = [settings.as_of, *(time.date() for time in times if time)]
    if (age := (today - min(dates)).days) > limit:
        raise VerificationError(f"the audit is {age} days old, and the limit is {limit}")
