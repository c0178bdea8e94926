"""The report for a terminal: a screenful of summary, then every criterion."""

import textwrap
from collections.abc import Sequence

import click

from clusteraudit.engine.policy import Status
from clusteraudit.engine.result import Dossier, Result, Verdict
from clusteraudit.reports import faults, particulars, wording
from clusteraudit.reports.faults import FaultView
from clusteraudit.reports.inert import without_ci_commands
from clusteraudit.reports.overview import Overview
from clusteraudit.reports.wording import Standing, percent, standing

WIDTH = 100
_NARROWEST, _WIDEST = 40, 120
_MOST_CONFLICTS = 50
_COLORS = {
    Standing.PASS: "green",
    Standing.FAIL: "red",
    Standing.ERROR: "magenta",
    Standing.CLAIMED: "yellow",
}
_SEVERITY_COLORS = {"fatal": "red", "degraded": "yellow"}
_GATE_COLORS = {"passed": "green", "failed": "red", "undecided": "yellow"}


class Screen:
    """Wrapped lines. All text is made printable here, so the only escape sequences are our own colours."""

    def __init__(self, color: bool, width: int) -> None:
        self._color = color
        self._width = max(_NARROWEST, min(width, _WIDEST))
        self._lines: list[str] = []

    def say(
        self,
        text: object,
        lead: str = "",
        *,
        fg: str | None = None,
        bold: bool = False,
        most: int | None = None,
    ) -> None:
        """A paragraph of at most so many lines. The style goes to the lead, or without one to the text."""
        wrapped = textwrap.wrap(
            wording.line(text),
            self._width - len(lead),
            break_on_hyphens=False,
            max_lines=most,
            placeholder=" ...",
        )
        for index, row in enumerate(map(without_ci_commands, wrapped)):
            if not lead:
                self._lines.append(self._styled(row, fg, bold))
            else:
                self._lines.append((" " * len(lead) if index else self._styled(lead, fg, bold)) + row)

    def heading(self, text: str) -> None:
        self.gap()
        self.say(text, bold=True)

    def gap(self) -> None:
        self._lines.append("")

    def section(
        self, title: str, items: Sequence[object], most: int | None, lines: int | None = None
    ) -> None:
        if items:
            self.heading(title)
            for item in items[:most]:
                self.say(item, "  - ", most=lines)
            self.rest(items, most)

    def rest(self, items: Sequence[object], most: int | None) -> None:
        if most is not None and len(items) > most:
            self.say(f"and {len(items) - most:,} more", "    ")

    def _styled(self, text: str, fg: str | None, bold: bool) -> str:
        return click.style(text, fg=fg, bold=bold or None) if self._color and (fg or bold) else text

    def __str__(self) -> str:
        return "\n".join(self._lines)


def summary(dossier: Dossier, color: bool, width: int) -> str:
    """The short screenful that ends a run, without a final newline."""
    screen, overview = Screen(color, width), Overview(dossier)
    _opening(screen, overview, brief=True)
    screen.gap()
    if overview.custom:
        failed = sum(verdict.status is Status.FAIL for verdict in overview.custom)
        screen.say(
            f"Custom criteria, with no say in the tier: {len(overview.custom)}, of which {failed} failed."
        )
    if conflicts := dossier.result.conflicts:
        screen.say(f"Sources disagree on {wording.count(len(conflicts), 'fact')}.")
    if overview.negotiable:
        screen.say(f"The report lists {wording.count(len(overview.negotiable), 'term')} to negotiate.")
    oldest = min(particulars.reference_tables(dossier).values(), default=None)
    tables = f" Oldest reference table: {oldest}." if oldest else ""
    screen.say(f"Scope: {particulars.scope(dossier.result)}.{tables}")
    screen.say(dossier.result.disclaimer)
    return str(screen)


def show(dossier: Dossier, color: bool, width: int) -> str:
    """The whole report, without a final newline."""
    screen, overview, result = Screen(color, width), Overview(dossier), dossier.result
    _opening(screen, overview, brief=False)
    _categories(screen, overview)
    terms = [
        f"{verdict.title} ({standing(verdict)}). {overview.policy(verdict).remediation}"
        for verdict in overview.negotiable
    ]
    screen.section("Negotiate into the contract", terms, None)
    conflicts = [wording.conflict_text(result, conflict) for conflict in result.conflicts]
    screen.section("Where sources disagree", conflicts, _MOST_CONFLICTS, lines=4)
    for category in overview.categories:
        screen.heading(category.capitalize())
        for verdict in overview.in_category(category):
            _verdict(screen, overview, verdict)
    if overview.custom:
        screen.heading("Custom criteria and overridden thresholds (no say in the tier)")
        for verdict in overview.custom:
            _verdict(screen, overview, verdict)
    screen.heading("About this audit")
    for name, text in particulars.particulars(dossier):
        screen.say(text, f"  {name:18}")
    screen.gap()
    screen.say(result.disclaimer)
    return str(screen)


def show_faults(result: Result, color: bool, width: int) -> str:
    """Every fault in full, and all that was checked, without a final newline."""
    screen, view = Screen(color, width), FaultView(result)
    screen.say(f"{result.provider}, hardware: {view.headline}", bold=True)
    for fault in view.faults:
        screen.gap()
        _severity(screen, fault.severity, f"{faults.place(fault)}: {fault.title} ({fault.kind})")
        for paragraph in faults.account(fault):
            screen.say(paragraph, " " * 12)
    screen.section("What could not be checked", view.gaps, None)
    checked = [
        f"{each.title}: {each.faulty:,} of {each.faulty + each.healthy + each.partly_checked:,}"
        + (f" ({each.partly_checked:,} seen only in part)" if each.partly_checked else "")
        for each in view.checked
    ]
    screen.section("What was checked, and how many nodes have it", checked, None)
    if view.scope:
        screen.gap()
        screen.say(view.scope)
    return str(screen)


def render(dossier: Dossier) -> bytes:
    return f"{show(dossier, color=False, width=WIDTH)}\n".encode()


def _opening(screen: Screen, overview: Overview, brief: bool) -> None:
    result = overview.result
    screen.say(f"{result.provider}: {overview.headline}", bold=True)
    screen.say(f"{overview.assurance} {overview.certainty} {overview.claims_note}")
    screen.say(f"ClusterMAX {result.edition} as of {result.as_of}. {overview.tally}.")
    if result.gate:
        screen.gap()
        screen.say(overview.gate, fg=_GATE_COLORS[result.gate.status], bold=True, most=6 if brief else None)
    few, lines = (3, 2) if brief else (None, None)
    screen.gap()
    _hardware(screen, overview.hardware, brief)
    if overview.alarms:
        screen.heading("Alarming")
        shown = overview.leading_alarms(4) if brief else overview.alarms
        for alarm in shown:
            screen.say(
                alarm, "  ! ", fg="red" if alarm.grave else "yellow", bold=True, most=3 if brief else None
            )
        screen.rest(overview.alarms, len(shown))
    screen.section(overview.obstacles_title, overview.obstacles, few, lines)
    if overview.route and not brief:
        screen.say(overview.route, "  > ")
    fixes = [f"{verdict.id}: {overview.remedy(verdict)}" for verdict in overview.fixes]
    screen.section("Fix first", fixes[:few], None, lines)
    requests = [f"{need} ({gain})" for need, gain in overview.requests]
    screen.section("Evidence to fetch next", requests[: few or 5], None, lines)


def _hardware(screen: Screen, view: FaultView, brief: bool) -> None:
    screen.say(f"Hardware: {view.headline}", bold=True)
    kinds, gaps, lines = (5, 3, 3) if brief else (None, None, None)
    for group in view.groups[:kinds]:
        _severity(screen, group.severity, group, lines)
    screen.rest(view.groups, kinds)
    for gap in view.gaps[:gaps]:
        screen.say(gap, "  - ", most=lines)
    screen.rest(view.gaps, gaps)
    if view.scope:
        screen.say(f"{view.scope} `clusteraudit faults BUNDLE` lists all.", "  ")


def _severity(screen: Screen, severity: str, text: object, most: int | None = None) -> None:
    screen.say(text, f"  {severity.upper():10}", fg=_SEVERITY_COLORS.get(severity), bold=True, most=most)


def _categories(screen: Screen, overview: Overview) -> None:
    screen.heading("Categories")
    for score, _ in overview.scores:
        span = f"{percent(score.proven)} proven, {percent(score.ceiling)} at best"
        met = "nothing decided" if score.score is None else f"score {percent(score.score)}"
        name = wording.line(score.category.capitalize(), 15)
        screen.say(f"{met}, {percent(score.coverage)} coverage ({span})", f"  {name:16}")


def _verdict(screen: Screen, overview: Overview, verdict: Verdict) -> None:
    kind, indent = standing(verdict), " " * 10
    label = "N/A" if kind is Standing.NOT_APPLICABLE else kind.upper()
    marks = ", ".join(filter(None, [verdict.importance, verdict.basis]))
    screen.say(f"{verdict.id}: {verdict.title} ({marks})", f"  {label:8}", fg=_COLORS.get(kind), bold=True)
    for paragraph in overview.account(verdict):
        screen.say(paragraph, indent)
