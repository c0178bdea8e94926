"""Judges a bundle's evidence again, by this release's parsers and any policies or date."""

from dataclasses import replace
from datetime import date

from clusteraudit.engine.pack import Packs
from clusteraudit.engine.policy import Edition
from clusteraudit.engine.result import Dossier
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.release import VERSION
from clusteraudit.pipeline.assess import assess
from clusteraudit.pipeline.confidential import Confidential
from clusteraudit.pipeline.sheets import Sheets
from clusteraudit.pipeline.stored import StoredAudit, excerpt_reader


def rate_again(stored: StoredAudit, packs: Packs, edition: Edition | None, as_of: date | None) -> Dossier:
    """The dossier reads its excerpts from the bundle, which must stay open while it is used."""
    if stored.withholds_evidence:
        # What is left could pass where the whole did not: the one failing node may be the one withheld.
        raise InputError(
            "a bundle with withheld evidence cannot be rated again", hint="Ask for the whole bundle."
        )
    changes = {"tool_version": VERSION, "edition": edition, "as_of": as_of}
    settings = stored.settings.model_copy(update={name: value for name, value in changes.items() if value})
    packs = packs.for_edition(settings.edition).as_sealed()
    sheets = Sheets(stored.bundle, parse_again=True)
    assessment = assess(settings, packs, sheets.outlines, sheets.read)
    result, facts = assessment.result, assessment.cluster.data
    provenance = replace(stored.provenance, rated_again=True)
    dossier = Dossier(result, packs, facts, excerpt_reader(stored.read), settings.audit_file, provenance)
    return Confidential(sheets.outlines, stored.read).dossier(dossier)
