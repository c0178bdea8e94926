from collections.abc import Mapping
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clusteraudit.cli.options import output_directory

if TYPE_CHECKING:
    from clusteraudit.engine.result import Result
    from clusteraudit.evidence.keys import PrivateKey

AS_OF = date(2026, 12, 1)
PUBLIC_KEY = "demo.pub"  # not signing.pub, which may be the user's own


@click.command("demo")
@output_directory("Where to write a directory for each provider, and comparison.html.")
def command(output: Path) -> None:
    """Audit eight fictional providers from saved evidence, with no cluster."""
    from importlib.resources import files

    from clusteraudit.cli.auditing import audit_into
    from clusteraudit.cli.comparing import render_comparison
    from clusteraudit.cli.terminal import note
    from clusteraudit.evidence.files import holds_data
    from clusteraudit.evidence.keys import load_public_key
    from clusteraudit.pipeline.audit_file import load_audit
    from clusteraudit.pipeline.run import Options
    from clusteraudit.reports.directory import claim
    from clusteraudit.reports.replacing import check_replaceable, write_report

    paths = sorted(Path(str(files("clusteraudit.examples"))).glob("providers/*/audit.yaml"))
    comparison, public_key, results = output / "comparison.html", output / PUBLIC_KEY, {}
    with ExitStack() as locks:
        top = locks.enter_context(claim(output, reports=False))
        check_replaceable(comparison)
        if holds_data(public_key):
            load_public_key(public_key)  # It refuses anything else that has this name.
        directories = {path: locks.enter_context(claim(output / path.parent.name)) for path in paths}
        top.retire([comparison])
        for directory in directories.values():
            directory.begin()
        top.keep(public_key)  # The earlier bundles cannot be verified without it.
        options = Options(_throwaway_key(public_key), AS_OF)
        for path, directory in directories.items():
            note(f"auditing {path.parent.name} ...")
            finished = audit_into(directory, load_audit(path), options)
            results[path.parent.name] = finished.dossier.result
        write_report(comparison, render_comparison(each.bundle for each in directories.values()))
    _print_table(results)
    _print_next_steps(output)


def _throwaway_key(public_path: Path) -> "PrivateKey":
    from tempfile import TemporaryDirectory

    from clusteraudit.evidence.files import atomic_write
    from clusteraudit.evidence.keys import generate_keys, load_private_key

    with TemporaryDirectory() as directory:
        private, public = generate_keys(directory)
        with atomic_write(public_path, readers="usual") as file:
            file.write(public.read_bytes())
        return load_private_key(private)


def _print_table(results: Mapping[str, "Result"]) -> None:
    from clusteraudit.cli.terminal import say
    from clusteraudit.engine.policy import Status
    from clusteraudit.engine.tier_model import Tier
    from clusteraudit.reports.wording import percent, tier_name

    def rank(name: str) -> int:
        return [None, *Tier].index(results[name].tier.recommended)

    row = "{:22}{:20}{:14}{:10}{:>8}{:>8}".format
    say(f"\nFictional providers, as of {AS_OF}. Tiers are our estimates, not SemiAnalysis ratings.\n")
    say(row("Provider", "Tier", "Proven", "Assurance", "Coverage", "Failed"))
    for name in sorted(results, key=rank, reverse=True):
        result, rating = results[name], results[name].tier
        tier = f"{'provisional ' * rating.provisional}{tier_name(rating.recommended)}"
        failed = sum(verdict.status is Status.FAIL for verdict in result.verdicts)
        say(
            row(
                result.provider,
                tier,
                tier_name(rating.proven),
                rating.assurance,
                percent(rating.coverage),
                failed,
            )
        )


def _print_next_steps(output: Path) -> None:
    from shlex import quote

    from clusteraudit.cli.terminal import say

    def place(name: str) -> str:
        return quote(str(output / name))

    bundle = place("nutmeg/bundle.zip")
    say(
        f"\nOpen {place('comparison.html')} or {place('nutmeg/report.html')}, then try:\n"
        f"  clusteraudit explain {bundle} reliability.version-consistency\n"
        f"  clusteraudit verify {bundle} --key {place(PUBLIC_KEY)}"
    )
