"""An audit from its sources to its output directory, for `run`, `demo` and `clusteraudit.audit`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from shlex import quote
from tempfile import TemporaryDirectory

from clusteraudit.cli.gating import Gating
from clusteraudit.engine.result import GateResult
from clusteraudit.pipeline.audit_file import Audit
from clusteraudit.pipeline.collect import holds_collected
from clusteraudit.pipeline.run import Finished, Options, run_audit
from clusteraudit.pipeline.spool import Spool
from clusteraudit.reports.directory import OutputDirectory


def audit_into(
    directory: OutputDirectory,
    audit: Audit,
    options: Options,
    baseline: Path | None = None,
    tell: Callable[[str], object] = lambda text: None,
) -> Finished:
    """The gate is decided before the new bundle takes the place of the last, which may be the baseline.

    So a run that is killed at any point leaves a retry the same baseline to fail against.
    """
    spool = Spool(directory.unfinished)
    is_own_baseline = baseline is not None and directory.is_its_bundle(baseline)
    if is_own_baseline:
        baseline = directory.own_baseline()
    with _gating(audit, baseline) as gating:
        directory.begin()
        if directory.bundle.exists():
            tell(f"{directory.bundle} is there already, and will be kept under {directory.earlier}.")
        if not options.resume and holds_collected(spool):
            folder = quote(str(directory.keep_unfinished()))
            tell(f"An interrupted run's captures are kept. To finish that run, use --resume -o {folder}")
        finished = run_audit(audit, directory.unfinished, options)
        gating.apply(finished.dossier, audit.waivers)
    result = finished.dossier.result
    if is_own_baseline and not baseline:
        result.gate = result.gate or GateResult(status="passed", reasons=[])
        result.gate.reasons.append("there was no baseline to compare with, so this first run becomes it")
    elif is_own_baseline and not gating.matches_baseline:
        directory.hold_baseline()
    directory.publish(finished.bundle, finished.dossier)
    if is_own_baseline and gating.matches_baseline:
        directory.release_baseline()
    spool.remove()
    return replace(finished, bundle=directory.bundle)


def audit_without_files(audit: Audit, options: Options) -> Finished:
    with TemporaryDirectory() as scratch, _gating(audit) as gating:
        finished = run_audit(audit, Path(scratch, "workspace"), options)
        gating.apply(finished.dossier, audit.waivers)
    return finished


def _gating(audit: Audit, baseline: Path | None = None) -> Gating:
    return Gating(audit.packs.for_edition(audit.edition), audit.gate.min_tier, audit.gate.require, baseline)
