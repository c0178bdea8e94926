"""One audit from start to finish."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path

from clusteraudit.collectors.extract import extract
from clusteraudit.collectors.node.section import readers
from clusteraudit.collectors.source import Run
from clusteraudit.engine.pack import Packs
from clusteraudit.engine.result import Dossier, Provenance, Result
from clusteraudit.engine.waivers import with_waivers
from clusteraudit.evidence.bundle import BundleWriter
from clusteraudit.evidence.exhibit import Exhibit
from clusteraudit.evidence.files import discard_unfinished
from clusteraudit.evidence.keys import PrivateKey
from clusteraudit.evidence.release import VERSION
from clusteraudit.facts.sheet import Sheet
from clusteraudit.pipeline import layout, workers
from clusteraudit.pipeline.assess import Assessment, assess
from clusteraudit.pipeline.audit_file import Audit
from clusteraudit.pipeline.collect import Progress, collect
from clusteraudit.pipeline.confidential import Confidential
from clusteraudit.pipeline.outline import Outline, outline
from clusteraudit.pipeline.seal import Sealer
from clusteraudit.pipeline.settings import AuditSettings
from clusteraudit.pipeline.spool import Spool
from clusteraudit.pipeline.stored import ExcerptReader, excerpt_reader


def _no_progress(doing: str, done: int, total: int) -> None:
    """For callers that show none."""


@dataclass(frozen=True)
class Options:
    key: PrivateKey | None = None
    as_of: date | None = None
    active: bool = False
    resume: bool = False
    progress: Progress = _no_progress


@dataclass(frozen=True)
class Finished:
    dossier: Dossier
    bundle: Path
    read_anything: bool


def run_audit(audit: Audit, workspace: Path, options: Options) -> Finished:
    """Seals a bundle in the workspace, which the caller then removes. Until then it serves `resume`."""
    started = datetime.now(UTC).replace(microsecond=0)
    settings = AuditSettings(
        tool_version=VERSION,
        provider=audit.provider,
        edition=audit.edition,
        as_of=options.as_of or started.date(),
        collected_at=started,
        profile=audit.profile,
        audit_file=_portable_name(audit.path),
        challenge=audit.challenge,
    )
    packs = audit.packs.for_edition(audit.edition).as_sealed()
    spool, bundle = Spool(workspace), workspace / "bundle.zip"
    discard_unfinished(bundle)
    run = Run(settings.as_of, audit.provider, options.active, other_names=audit.other_names)
    collect(audit.sources, run, spool, options.progress, options.resume)
    with BundleWriter(bundle) as writer:
        sealer, outlines = Sealer(writer, settings, packs, audit.waivers), []
        for each in _parse(spool, options.progress):
            sealer.add_exhibit(each, spool.read)
            outlines.append(each)
        options.progress("judging", 0, 0)
        assessment = _judge(settings, packs, outlines, spool)
        options.progress("sealing", 0, 0)
        digest = sealer.finish(outlines, assessment, options.key)
    result = with_waivers(assessment.result, audit.waivers)
    facts, provenance = assessment.cluster.data, Provenance(digest, started)
    dossier = Dossier(result, packs, facts, _excerpts(result, spool), settings.audit_file, provenance)
    dossier = Confidential(outlines, spool.read).dossier(dossier)
    return Finished(dossier, bundle, any(each.has_facts for each in outlines))


def _judge(settings: AuditSettings, packs: Packs, outlines: Sequence[Outline], spool: Spool) -> Assessment:
    return assess(
        settings, packs, outlines, lambda name: Sheet.from_bytes(spool.read(layout.facts_item(name)))
    )


def _parse(spool: Spool, progress: Progress) -> Iterator[Outline]:
    def parse(exhibit: str) -> Outline:
        sheet = extract(Exhibit.from_bytes(spool.read(layout.evidence_item(exhibit))))
        spool.write(layout.facts_item(exhibit), sheet.to_bytes())
        kept = outline(exhibit, sheet)
        # Judged as stored, exactly as a replay will see it.
        return replace(kept, sheet=Sheet.from_bytes(kept.sheet.to_bytes()))

    readers()  # imported once, not in every worker
    exhibits = spool.exhibits()
    for done, each in enumerate(workers.each(parse, exhibits), 1):
        progress("parsing", done, len(exhibits))
        yield each


def _excerpts(result: Result, spool: Spool) -> ExcerptReader:
    """The cited exhibits are few, and are kept in memory for the reports."""
    cited = {
        layout.evidence_item(citation.item) for verdict in result.verdicts for citation in verdict.evidence
    }
    return excerpt_reader({item: spool.read(item) for item in cited}.get)


def _portable_name(path: Path | None) -> str | None:
    """Relative to the working directory, as CI annotations need, and hiding the directories above."""
    if path is None:
        return None
    absolute = path.resolve()
    return absolute.relative_to(Path.cwd()).as_posix() if absolute.is_relative_to(Path.cwd()) else path.name
