"""Takes as claims what papers and logs do not bear out, and sets aside answers that are in dispute."""

from collections.abc import Sequence
from dataclasses import replace

from clusteraudit.facts.base import Basis
from clusteraudit.facts.sheet import Statement
from clusteraudit.pipeline.admission import Doubts
from clusteraudit.pipeline.outline import Outline


def with_claims(outlines: Sequence[Outline], doubts: Doubts) -> list[Outline]:
    """Return the outlines with each doubted statement attested, and no answer that another file disputes."""
    gaps = (gap["path"] for each in outlines for gap in each.sheet.cluster_page["gaps"])
    disputed = {path for path in gaps if path.startswith(("answers.", "answers["))}

    def weighed(each: Outline) -> Outline:
        page = each.sheet.cluster_page
        kept = [_as_claim(said) for said in page["statements"] if said["path"] not in disputed]
        doubts.notices += [said["doubt"] for said in kept if "doubt" in said]
        if kept == page["statements"]:
            return each
        return replace(each, sheet=replace(each.sheet, cluster_page={**page, "statements": kept}))

    return list(map(weighed, outlines))


def _as_claim(said: Statement) -> Statement:
    if "doubt" not in said:
        return said
    claim: Statement = {**said, "basis": Basis.ATTESTED}
    claim.pop("corrects", None)
    return claim
