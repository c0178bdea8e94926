"""Splits the probe's output into its sections."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from clusteraudit.collectors.node.probe import FORMAT, MARK
from clusteraudit.collectors.node.section import Section
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.sheet import Cite

RECORD = "probe"

_HEADER = re.compile(rf"({MARK}-[\w-]+) probe (\d{{1,4}})$", re.MULTILINE)
_HOST = re.compile(rf"\n{MARK}-[\w-]+ host (\w[\w.-]{{0,254}})\n", re.ASCII)
_STATUS = re.compile(r"\d{1,3}\n")
_KILLED_BY_TIMEOUT = (124, 137, 143)
_COUNTED_LINE = re.compile(r"[!-~].*")
# A shell that cannot start a command may go on to the next one, and still exit with 0.
_SHELL_GAVE_UP = re.compile(
    r"^\S*sh: .*(?:[Cc]an(?:not|'t) fork|fork: |Cannot allocate memory|Out of space|Too many open files).*",
    re.MULTILINE,
)


class Output(NamedTuple):
    """One section's output. `failure` is set if it did not run to its end or was damaged afterwards."""

    name: str
    text: str = ""
    status: int | None = None
    failure: Reason | None = None
    lines: tuple[int, int] | None = None
    damage: str = ""  # why the text was discarded
    remains: str = ""  # that text, in which a reader may find a witness but must infer no absence
    extra_lines: int = 0  # beyond those that the probe counted; negative if lines were lost

    def discarded(self, reason: Reason, damage: str) -> "Output":
        """Return a failed output with no text, so that no reader can take what is left for the whole."""
        return self._replace(
            text="", failure=self.failure or reason, damage=damage, remains=self.text or self.remains
        )

    @property
    def problem(self) -> str:
        return f"probe section {self.name} {self.damage}".rstrip()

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

    @property
    def is_counted(self) -> bool:
        """Whether a count of lines follows each section. The probe of release 0.1.0 printed none."""
        return f"\n{self.mark} lines " in self.text

    @cached_property
    def outputs(self) -> dict[str, Output]:
        return {output.name: output for output in _outputs(self.text, self.mark, self.is_counted)}

    def __getitem__(self, name: str) -> Output:
        if output := self.outputs.get(name):
            return output
        # A probe of release 0.1.0 does not say how many sections it ran.
        count = self.text.partition(f"\n{self.mark} sections ")[2].partition("\n")[0]
        was_not_asked = self.whole and count in ("", str(len(self.outputs)))
        return Output(name, failure=Reason.NOT_COLLECTED if was_not_asked else Reason.CUT_OFF)

    def output_of(self, section: Section) -> Output:
        """Return the section's output, as a failure unless it ended in a way that the section declares."""
        output = self[section.name]
        flaw = None if output.failure or output.status is None else section.flaw(output.status, output.text)
        return output.discarded(Reason.FAILED, flaw) if flaw else output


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


def _outputs(text: str, mark: str, is_counted: bool) -> Iterator[Output]:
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
        body += "" if body.endswith("\n") or not body else "\n"
        output = Output(name, body, status, failure, lines)
        if is_counted and ended:
            output = _held_to_count(output, reader_status.partition(f"\n{mark} lines "))
        if "sh: " in body and (complaint := _SHELL_GAVE_UP.search(body)):
            output = output.discarded(Reason.FAILED, f"stopped with '{complaint[0][:100]}'")
        yield output
        line += frame.count("\n")


@lru_cache(maxsize=64)  # Like nodes print most sections alike.
def _count_lines(text: str) -> int:
    return len(_COUNTED_LINE.findall(text))


def _held_to_count(output: Output, trailer: tuple[str, str, str]) -> Output:
    _, found, rest = trailer
    count = rest.partition("\n")[0]
    if not found:
        return output.discarded(Reason.CUT_OFF, "lacks its count of lines")
    if not re.fullmatch(r"\d{1,9}", count):  # The node has no awk to count with.
        return output
    seen = _count_lines(output.text)
    if seen == int(count):
        return output
    damage = f"has {seen} lines where the probe printed {count}"
    reason = Reason.CUT_OFF if seen < int(count) else Reason.UNPARSABLE
    return output.discarded(reason, damage)._replace(extra_lines=seen - int(count))
