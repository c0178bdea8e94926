"""Tells how the nodes' evidence reached the audit."""

from collections.abc import Sequence

from clusteraudit.engine.result import Assurance
from clusteraudit.engine.template import listing
from clusteraudit.evidence.exhibit import Origin
from clusteraudit.pipeline.admission import Doubts
from clusteraudit.pipeline.fleet import Fleet
from clusteraudit.pipeline.outline import Outline


def assurance_of(
    fleet: Fleet, outlines: Sequence[Outline], challenge: str | None, doubts: Doubts
) -> Assurance:
    """The weakest piece of evidence about any one machine decides. The login node's captures count too."""
    if not fleet.read_any:
        return Assurance.NONE
    of_nodes = [each.outline for member in fleet.members for each in member.mentions if each.is_capture]
    of_login = [each for each in outlines if each.sheet.identity and not each.sheet.about]
    counted = (each.sheet for each in of_nodes + of_login if each.has_facts and not each.set_aside)
    supplied = [sheet for sheet in counted if sheet.origin == Origin.SUPPLIED]
    if not supplied:
        return Assurance.COLLECTED
    if not challenge:
        return Assurance.SUPPLIED
    if lacking := [s.title for s in supplied if not s.identity or s.identity["challenge"] != challenge]:
        doubts.notices.append(f"The audit file's challenge is not in this evidence: {listing(lacking, 4)}.")
    return Assurance.SUPPLIED if lacking else Assurance.CHALLENGED
