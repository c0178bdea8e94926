"""Xid and SXid errors, from the kernel log or Fabric Manager's."""

import re

from pydantic import BaseModel

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.gpu.pci import pci_address
from clusteraudit.collectors.node.gpu.values import clean
from clusteraudit.collectors.node.section import Section, reads
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts import needs
from clusteraudit.facts.node.gpu import GpuError
from clusteraudit.facts.sheet import Subject

XID = Section(
    "xid",
    "The first kernel log line of each Xid and SXid error",
    r"""
    { dmesg 2>/dev/null || { [ -n "$SUDO" ] && $SUDO dmesg; }; printf '\ndmesg exit %s\n' $?; } | awk '
        match($0, /S?Xid \([^)]*\): [0-9]+/) {
            key = substr($0, RSTART, RLENGTH)
            if (!count[key]++) { keys[++kinds] = key; first[key] = substr($0, 1, 200) }
        }
        END {
            for (n = 1; n <= kinds && n <= 32; n++) print first[keys[n]], "[" count[keys[n]], "lines]"
            if (kinds > 32) print "more errors"
            print
        }'
    """,
)

_XID = re.compile(
    r"\b(S?)Xid \((?:PCI:)?([0-9A-Fa-f:.]+)[^)\n]*\): (\d{1,9})\b,? *(.*?)(?: \[(\d+) lines\])?$"
)
_FABRIC_MANAGER = re.compile(r"NVSwitch (non-fatal|fatal) error (\d{1,9}) .*pci bus id (\S+)")
_LOG_LINE = re.compile(
    r"^(?:<\d+>)?\s*\[ *\d+\.\d+\]|^\s*\[\w{3} [\w :]+\]|^\s*\w+ *: ?\w+ *: |^\s*\d{4}-\d\d-\d\dT| kernel: "
    r"|NVRM: |Linux version ",
    re.MULTILINE,
)


class ErrorLog(BaseModel):
    gpu_errors: list[GpuError]
    switch_errors: list[GpuError]
    kernel_log: bool  # Fabric Manager's log says nothing of Xids


def parse_log(text: str) -> ErrorLog:
    text = clean(text)
    log = _errors_in(text)
    if not (log.gpu_errors or log.switch_errors or _LOG_LINE.search(text)):
        raise InputError("this is not a kernel or Fabric Manager log", hint="Save the output of `dmesg`.")
    return log


def lines_without_errors(text: str) -> list[int]:
    lines = enumerate(text.split("\n"))
    return [at for at, line in lines if line and not (_XID.search(line) or _FABRIC_MANAGER.search(line))]


def _errors_in(text: str) -> ErrorLog:
    gpus: dict[tuple[int | None, str | None], GpuError] = {}
    switches: dict[tuple[int | None, str | None], GpuError] = {}
    for line in text.splitlines():
        if "Xid" in line and (found := _XID.search(line)):
            is_switch, address, xid, message, lines = found.groups()
            error = GpuError(
                xid=int(xid), pci=pci_address(address), message=message[:200], lines=int(lines or 1)
            )
            if is_switch:
                error.fatal = {"Fatal": True, "Non-fatal": False}.get(message.partition(",")[0])
            elif error.pci:
                error.pci = error.pci[:-2]
            _add(switches if is_switch else gpus, error)
        elif "NVSwitch" in line and (found := _FABRIC_MANAGER.search(line)):
            error = GpuError(xid=int(found[2]), pci=pci_address(found[3]), fatal=found[1] == "fatal", lines=1)
            error.message = line[found.start() :][:200]
            _add(switches, error)
    return ErrorLog(
        gpu_errors=list(gpus.values()),
        switch_errors=list(switches.values()),
        kernel_log="] [tid " not in text,
    )


def _add(errors: dict[tuple[int | None, str | None], GpuError], error: GpuError) -> None:
    first = errors.setdefault((error.xid, error.pci), error)
    if first is not error:
        first.lines = (first.lines or 0) + (error.lines or 0)
        first.fatal = error.fatal if first.fatal is None else first.fatal or bool(error.fatal)


def state_errors(node: Subject, log: ErrorLog, partial: bool = False) -> None:
    if log.kernel_log:
        node.state("gpu.errors", log.gpu_errors, partial=partial)
    node.state("gpu.switch_errors", log.switch_errors, partial=partial)


_FACTS = ["gpu.errors", "gpu.switch_errors"]


@reads(XID, facts=_FACTS)
def read_errors(node: Subject, output: Output) -> None:
    if "dmesg exit 0\n" in output.text:
        state_errors(node, _errors_in(output.text), partial="\nmore errors\n" in output.text)
        return
    for path in _FACTS:
        node.gap(path, Reason.DENIED, "the kernel log cannot be read", needs.ROOT)
