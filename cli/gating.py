"""The gate's options, which `run` and `rate` share."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self

import click

from clusteraudit.cli.exits import Exit
from clusteraudit.cli.options import TIERS, Command

if TYPE_CHECKING:
    from clusteraudit.engine.pack import Packs
    from clusteraudit.engine.result import Dossier, Waiver

_EXITS = {"passed": Exit.DONE, "failed": Exit.GATE_FAILED, "undecided": Exit.UNDECIDED}


def gate_options(command: Command) -> Command:
    min_tier = click.option(
        "--min-tier",
        type=click.Choice(TIERS, case_sensitive=False),
        help="Exit 0 if this tier is proven, 1 if it is ruled out, and 3 otherwise.",
    )
    require = click.option(
        "--require", multiple=True, metavar="ID", help="A criterion that must pass; * matches any text."
    )
    baseline = click.option(
        "--baseline",
        metavar="BUNDLE",
        type=click.Path(path_type=Path),
        help="Exit 1 if something has regressed since this audit, and 3 if a pass can no longer be shown.",
    )
    return min_tier(require(baseline(command)))


class Gating:
    """Checks its inputs at once, so that a typo does not surface only after a long collection."""

    def __init__(
        self, packs: "Packs", min_tier: str | None, require: Sequence[str], baseline: Path | None = None
    ) -> None:
        from clusteraudit.engine.gate import matching
        from clusteraudit.engine.tier_model import Tier

        self._min_tier = Tier(min_tier) if min_tier else None
        self._required = matching(require, packs.criteria())
        self._resources = ExitStack()
        self._baseline = None
        if baseline:
            from clusteraudit.cli.bundles import open_audit

            self._baseline = self._resources.enter_context(open_audit(baseline))
        # Whether the result would pass against the baseline even without waivers, which expire.
        self.matches_baseline = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def apply(self, dossier: "Dossier", waivers: Sequence["Waiver"] = ()) -> None:
        """Sets the result's `gate`, and closes the baseline, whose file the caller may now replace."""
        from clusteraudit.engine.gate import decide, needs_no_waiver
        from clusteraudit.pipeline.changes import changes_since

        result = dossier.result
        with self._resources:
            changes = changes_since(self._baseline, result, dossier.packs) if self._baseline else None
        result.gate = decide(result, self._min_tier, self._required, changes, waivers)
        self.matches_baseline = not changes or needs_no_waiver(result, changes)


def exit_code(dossier: "Dossier") -> Exit:
    return _EXITS[dossier.result.gate.status] if dossier.result.gate else Exit.DONE
