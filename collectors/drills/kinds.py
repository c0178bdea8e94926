"""States the records of a drills file, checking each against its stored log so that a replay does too."""

from collections.abc import Mapping
from datetime import date

from clusteraudit.collectors.drills.bearing import CIRCUMSTANCES, Borne, bear_out
from clusteraudit.collectors.drills.entries import FIGURES, Entry
from clusteraudit.collectors.drills.logs import Log
from clusteraudit.collectors.drills.moments import day_of
from clusteraudit.collectors.kind import Kind
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Exhibit, Reason
from clusteraudit.facts.base import Basis
from clusteraudit.facts.sheet import Cite, Sheet

ENTRIES_RECORD = "entries"
LOG_PREFIX = "log "
# The key of the context that has the last day of each log, of which only the quoted lines are stored.
DAYS_KEY = "last_days"
_HISTORIES = ("service_periods", "network_soaks", "launches")


def extract_drills(exhibit: Exhibit, sheet: Sheet) -> None:
    typed = exhibit.record(ENTRIES_RECORD)
    stored = {each.name.removeprefix(LOG_PREFIX): each for each in exhibit.records if each is not typed}
    logs = {name: Log(name, record.text) for name, record in stored.items()}
    for number, line in enumerate(typed.text.split("\n"), 1):
        entry = Entry.model_validate_json(line)
        path, place = f"drills.{entry.kind}", f"{typed.request}:{entry.line}"
        cite = Cite(record=ENTRIES_RECORD, label=f"line {entry.line}", lines=(number, number))
        try:
            borne = bear_out(entry, logs)
        except InputError as error:  # as when the scrubber took a secret out of the line
            sheet.cluster.citing(cite).gap(path, Reason.AMBIGUOUS, f"{place}: {error.message}")
            continue
        # The name keeps equal results of two trials from being merged into one.
        value = (
            borne.values
            if entry.kind == FIGURES
            else [{"name": f"{typed.request} #{number}", **borne.values}]
        )
        basis = Basis.MEASURED if borne.is_measured else Basis.ATTESTED
        doubt = (
            f"{place} is attested: {borne.other_event}" if borne.is_measured and borne.other_event else None
        )
        subject = sheet.cluster.taken(on=_day(entry, borne, exhibit.context.get(DAYS_KEY, {})))
        subject.citing(*_log_cites(borne), cite).state(path, value, basis, doubt=doubt)
        if borne.quotes and borne.unsupported:
            sheet.notice(f"{place} is attested: no log line is quoted for {', '.join(borne.unsupported)}")
        for name, doubt in borne.doubts.items():
            sheet.notice(f"{place} is attested: for {name}, {doubt}")


def _day(entry: Entry, borne: Borne, last_days: Mapping[str, str]) -> date | None:
    """Return the day on which the record ends, by its logs or else as it was typed."""
    days = []
    for name, quotes in borne.quotes.items():
        log, last = quotes[-1]
        day = last.moment.day if quotes[1:] else day_of(last.line)
        day = day or (date.fromisoformat(last_days[log]) if log in last_days else None)
        if day and name not in CIRCUMSTANCES:
            days.append(day)
    if not days:
        return date.fromisoformat(borne.values["day"]) if "day" in borne.values else None
    # A history is as recent as its end, but one fresh line does not renew an old trial.
    return max(days) if entry.kind in _HISTORIES else min(days)


def _log_cites(borne: Borne) -> list[Cite]:
    places = dict.fromkeys((log, quoted.number) for quotes in borne.quotes.values() for log, quoted in quotes)
    return [Cite(record=LOG_PREFIX + log, lines=(number, number)) for log, number in places]


DRILLS = Kind("drills", "Records of drills, incidents and timed trials", extract_drills)
KINDS = [DRILLS]
