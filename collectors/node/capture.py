"""Splits the probe's output into its sections."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from clusteraudit.collectors.node.probe import FORMAT, MARK
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.sheet import Cite

RECORD = "probe"

_HEADER = re.compile(rf"({MARK}-[\w-]+) probe (\d{{1,4}})$", re.MULTILINE)
_HOST = re.compile(rf"\n{MARK}-[\w-]+ host (\w[\w.-]{{0,254}})\n", re.ASCII)
_STATUS = re.compile(r"\d{1,3}\n")
_KILLED_BY_TIMEOUT = (124, 137, 143)


class Output(NamedTuple):
    """One section's output. `failure` is set if it did not run to its end."""

    name: str
    text: str = ""
    status: int | None = None
    failure: Reason | None = None
    lines: tuple[int, int] | None = None

    @property
    def cite(self) -> Cite:
        cite = Cite(record=RECORD, label=self.name)
        if self.lines:
            cite["lines"] = self.lines
        return cite


@dataclass(frozen=True)
class Capture:
    text: str
    mark: str  # begins each line of the frames
    whole: bool  # the probe ran to its end
    hostname: str | None = None  # what the machine calls itself

    @property
    def challenge(self) -> str | None:
        """The auditor's text, which the probe prints before its first section."""
        head = self.text.partition(f"{self.mark} begin ")[0]
        return head.partition(f"\n{self.mark} challenge ")[2].partition("\n")[0].strip() or None

    @cached_property
    def outputs(self) -> dict[str, Output]:
        return {output.name: output for output in _outputs(self.text, self.mark)}

    def __getitem__(self, name: str) -> Output:
        return self.outputs.get(name) or Output(
            name, failure=Reason.NOT_COLLECTED if self.whole else Reason.CUT_OFF
        )


def parse_capture(text: str) -> Capture:
    """Anything outside the frames, such as a login banner, is ignored."""
    header = _HEADER.search(text)
    if not header:
        raise InputError("this is not the output of the node probe")
    if int(header[2]) > FORMAT:
        raise InputError("this capture is from a newer probe", hint="Upgrade clusteraudit.")
    if text.find(" probe ", header.end()) >= 0 and _HEADER.search(text, header.end()):
        raise InputError("this holds the output of several probe runs", hint="Keep one file for each node.")
    host = _HOST.match(text, header.end())
    return Capture(text, header[1], text.rfind(f"\n{header[1]} done") >= 0, host[1] if host else None)


def _outputs(text: str, mark: str) -> Iterator[Output]:
    before, *frames = text.split(f"{mark} begin ")
    line = before.count("\n") + 1
    for frame in frames:
        name, _, rest = frame.partition("\n")
        inside, ended, reader_status = rest.partition(f"\n{mark} end {name} ")
        body, exited, status_line = inside.partition(f"\n{mark} exit ")
        status = int(status_line) if exited and _STATUS.fullmatch(status_line) else None
        failure = None
        if status in _KILLED_BY_TIMEOUT or (status is None and ended and not reader_status.startswith("0")):
            failure = Reason.TIMED_OUT
        elif status is None or not ended:
            failure = Reason.CUT_OFF
        lines = (line + 1, line + 1 + body.rstrip("\n").count("\n"))
        yield Output(name, body if body.endswith("\n") or not body else body + "\n", status, failure, lines)
        line += frame.count("\n")
