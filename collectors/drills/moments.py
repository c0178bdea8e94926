"""Timestamps as logs write them, and the time between two."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from clusteraudit.evidence.errors import InputError

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d):(?P<second>\d\d(?:[.,]\d+)?)(?: (?P<half>[AP]M)\b)?"
_ZONE = r"(?P<zone>Z\b| ?[+-]\d\d:?\d\d\b|[+-]\d\d\b| (?:UTC|GMT|[ECMP][SD]T|[CEW]ES?T|[BIJKH]ST)\b)?"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\d)(?P<year>\d{{4}})[-/](?P<month>\d\d)[-/](?P<day>\d\d)[T _]{_CLOCK}{_ZONE}",
        rf"\b(?P<day>\d\d?)[ /-]{_MONTH}[ /-](?P<year>\d{{4}})[ :]{_CLOCK}{_ZONE}",
        rf"\b{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}}),? {_CLOCK}{_ZONE}",
        rf"\b{_MONTH} (?P<day>\d\d?) {_CLOCK}{_ZONE}(?: (?P<year>20\d\d)\b)?",  # syslog, date, dmesg -T
        rf"\b[IWEF](?P<month>\d\d)(?P<day>\d\d) {_CLOCK}",  # Kubernetes components
        rf"(?<![\d/-])(?P<month>\d\d)-(?P<day>\d\d) {_CLOCK}",  # vLLM
        r"(?:^\[?|\b(?:ts|time|timestamp)\"?[=:] ?\"?)(?P<epoch>[12]\d{9}(?:\d{3}|\.\d+)?)\b",
        r"^\[ ?(?P<uptime>\d{1,9}\.\d+)\]",
    )
]
_BEFORE_TIMESTAMP = re.compile(r"^\W*(?:[\w.-]+\W+)?$|\b(?:ts|time|timestamp)\W+$")
_EPOCH = datetime.fromtimestamp(0, UTC).replace(tzinfo=None)
_LEAP_YEAR, _PLAIN_YEAR = 2000, 2001


@dataclass(frozen=True)
class Moment:
    time: datetime
    clock: str = "local"  # "UTC", "local", "uptime", or the name of a zone whose offset we do not presume
    has_year: bool = True

    @property
    def day(self) -> date | None:
        return self.time.date() if self.has_year and self.clock != "uptime" else None


def without_timestamps(line: str) -> str:
    """Blanks keep every other character in its place."""
    for form in _FORMS:
        line = form.sub(lambda found: " " * len(found[0]), line)
    return line


def moment_in(line: str, start: int = 0, end: int | None = None) -> Moment:
    """The first timestamp between `start` and `end`, or else in the line. Its spaces are single."""
    found = sorted((each for form in _FORMS for each in form.finditer(line)), key=lambda each: each.start())
    quoted = [each for each in found if each.end() > start and each.start() < (end or len(line))]
    for each in (quoted or found)[:1]:
        with suppress(ValueError, OverflowError):
            return _moment(each.groupdict())
    raise InputError(
        "the line has no date and time that can be read",
        hint="A bare time of day will not do. Log with `date -Is`, or quote a line that gives the duration.",
    )


def day_of(line: str) -> date | None:
    """Return the day on which a line was logged. A date further on in it is that of something else."""
    for form in _FORMS:
        if (found := form.search(line)) and _BEFORE_TIMESTAMP.search(line[: found.start()]):
            with suppress(ValueError, OverflowError):
                return _moment(found.groupdict()).day
    return None


def _moment(parts: dict[str, str]) -> Moment:
    if uptime := parts.get("uptime"):
        return Moment(_EPOCH + timedelta(seconds=float(uptime)), "uptime")
    if epoch := parts.get("epoch"):
        in_milliseconds = epoch.isdigit() and len(epoch) == 13
        return Moment(_EPOCH + timedelta(seconds=float(epoch) / (1000 if in_milliseconds else 1)), "UTC")
    month = _MONTHS.index(parts["month"]) + 1 if parts["month"] in _MONTHS else int(parts["month"])
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "PM")
    time = datetime(
        int(parts.get("year") or _LEAP_YEAR), month, int(parts["day"]), hour, int(parts["minute"])
    )
    time += timedelta(seconds=float(parts["second"].replace(",", ".")))
    zone = (parts.get("zone") or "local").strip()
    moment = Moment(time, zone, bool(parts.get("year")))
    return _in_utc(moment, zone) if zone in ("Z", "UTC", "GMT") or zone[0] in "+-" else moment


def _in_utc(moment: Moment, offset: str) -> Moment:
    digits = re.sub(r"\D", "", offset).ljust(4, "0")
    ahead = timedelta(hours=int(digits[:2]), minutes=int(digits[2:])) * (-1 if offset[0] == "-" else 1)
    return replace(moment, time=moment.time - ahead, clock="UTC")


def seconds_between(start: Moment, end: Moment, utc_offset: str | None = None) -> float:
    """utc_offset: that of the timestamps which name no zone."""
    if utc_offset:
        start, end = (
            each if each.clock in ("UTC", "uptime") else _in_utc(each, utc_offset) for each in (start, end)
        )
    if start.clock != end.clock:
        hint = (
            None if "uptime" in (start.clock, end.clock) else 'Add `utc_offset: "+00:00"`, or the true one.'
        )
        raise InputError(f"the start is in {start.clock} time and the end in {end.clock} time", hint=hint)
    first, last = start.time, end.time
    if not (start.has_year and end.has_year):
        first, last = _with_years(start, end)
    if last <= first:
        raise InputError("the end is not after the start")
    return round((last - first).total_seconds(), 3)


def _with_years(start: Moment, end: Moment) -> tuple[datetime, datetime]:
    new_year = (start.time.month, end.time.month) == (12, 1)
    if start.has_year or end.has_year:
        year = start.time.year if start.has_year else end.time.year - new_year
    else:
        is_leap = any((each.time.month, each.time.day) == (2, 29) for each in (start, end))
        year = _LEAP_YEAR if is_leap else _PLAIN_YEAR
    try:
        return start.time.replace(year=year), end.time.replace(year=year + new_year)
    except ValueError:
        raise InputError(f"there is no 29 February in {year}") from None
