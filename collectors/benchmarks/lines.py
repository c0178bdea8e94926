"""A job's output, without what launchers and log viewers put before each line."""

import re
from typing import NamedTuple

from clusteraudit.evidence.text import strip_ansi

_TAG = re.compile(
    r"""
    \[\d+,\d+\]\s?<std(?:out|err)>:                     # mpirun --tag-output
    | \[?\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d:\d\d[\d.,:+Z-]*\]?(?:\ std(?:out|err)\ [FP])?(?=\s|$)
    | \[pod/[^\]\s]+\] | \[(?:rank)?\d+\]:?(?=\s|$)       # kubectl --prefix, mpiexec -l
    | \([^()]*pid=\d+[^()]*\)                           # Ray and SkyPilot
    | [\w.-]+:(?=\ |$)                                  # srun --label, pdsh, clush
    """,
    re.VERBOSE,
)
_PREFIX = re.compile(rf"(?:\s{{0,8}}(?:{_TAG.pattern})){{1,4}}", re.VERBOSE)
_MPI_TAG = re.compile(r"\[\d+,\d+\]\s?<std(?:out|err)>:")
_LONGEST_LINE = 4000
_NUMBER = re.compile(r"\d{1,20}(?:\.\d{0,20})?(?:[eE][+-]?\d{1,2})?")


class Line(NamedTuple):
    number: int
    tag: str  # tells apart the tasks that share one log
    text: str


def lines_of(text: str) -> list[Line]:
    lines = []
    for number, line in enumerate(strip_ansi(text).replace("\xa0", " ").split("\n"), 1):
        if not line:  # A stored log may be mostly blank.
            continue
        line = line[:_LONGEST_LINE].rstrip()
        prefix = found[0] if (found := _PREFIX.match(line)) else ""
        tag = "" if re.search(r"\d:\d\d:\d", prefix) else prefix.strip()
        lines.append(Line(number, tag, _MPI_TAG.sub("", line[len(prefix) :])))
    return lines


def number(text: str | None) -> float | None:
    """None for N/A, nan, inf and anything negative."""
    return float(text) if text and _NUMBER.fullmatch(text) else None
