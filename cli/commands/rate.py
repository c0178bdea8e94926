from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clusteraudit.cli.exits import Exit
from clusteraudit.cli.gating import Gating, exit_code, gate_options
from clusteraudit.cli.options import as_of_option, edition_option, output_directory, own_policies

if TYPE_CHECKING:
    from clusteraudit.engine.policy import Edition


@click.command("rate")
@click.argument("bundle", type=click.Path(path_type=Path))
@own_policies
@edition_option("By default the bundle's.")
@as_of_option("By default the bundle's.")
@gate_options
@click.option("--json", "as_json", is_flag=True, help="Print the whole result, as JSON.")
@output_directory("Also write result.json and report.html here.", required=False)
def command(
    bundle: Path,
    paths: tuple[Path, ...],
    edition: "Edition | None",
    as_of: datetime | None,
    min_tier: str | None,
    require: tuple[str, ...],
    baseline: Path | None,
    as_json: bool,
    output: Path | None,
) -> Exit:
    """Judge a bundle's evidence again: by this release's policies, your own, or as of another date."""
    from clusteraudit.cli.bundles import open_audit
    from clusteraudit.cli.terminal import print_summary
    from clusteraudit.engine.pack import load_packs
    from clusteraudit.evidence.errors import InputError
    from clusteraudit.pipeline.rate import rate_again
    from clusteraudit.reports.directory import claim
    from clusteraudit.reports.formats import render

    stored = click.get_current_context().with_resource(open_audit(bundle))
    with claim(output) if output else nullcontext() as directory:
        if directory and directory.bundle.exists():
            hint = "Name another directory, so that the reports beside a bundle stay its own."
            raise InputError("holds a bundle", output, hint=hint)
        packs = load_packs(paths).for_edition(edition or stored.settings.edition)
        with Gating(packs, min_tier, require, baseline) as gating:
            if directory:
                directory.retire(directory.reports)
            dossier = rate_again(stored, packs, edition, as_of.date() if as_of else None)
            gating.apply(dossier)
        if directory:
            directory.write_reports(dossier)
    if as_json:
        click.echo(render(dossier, "json"), nl=False)
    else:
        print_summary(dossier)
    return exit_code(dossier)
