"""What the kernel log says about network file systems, and whether the tenant can read that log."""

import re

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.host.answers import answers, asked, questions
from clusteraudit.collectors.node.host.vantage import Vantage, reads_in
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts import needs
from clusteraudit.facts.sheet import Subject

_WINDOW_S = 7 * 24 * 3600

COMPLAINTS = questions(
    "mount-log",
    "The kernel log's last complaints about network file systems",
    """
    ask uptime cat proc/uptime
    log=$($SUDO dmesg 2>/dev/null) || { ask refusal $SUDO dmesg; exit; }
    complaints() {
        printf '%s\\n' "$log" | grep -iE -e 'nfs: server .* not responding|stale (nfs )?file ?handle' \\
            -e 'lustre.*(was evicted|evicted by)|ceph.*(blocklisted|blacklisted|evicted)' |
            tail -n 10 | cut -c 1-200
    }
    [ -z "$log" ] || ask complaints complaints
    """,
    endings={0: asked("uptime")},
)


@reads_in("either", COMPLAINTS, facts=["storage.log_complaints", "host.kernel.log_readable"])
def read_complaints(node: Subject, vantage: Vantage, output: Output) -> None:
    said = answers(output)
    if said["complaints"].ok:
        uptime = float(said["uptime"].find(r"^(\d+\.\d+) ") or 0)
        node.state(
            "storage.log_complaints", sum(_is_recent(line, uptime) for line in said["complaints"].lines)
        )
        node.state("host.kernel.log_readable", True)
        return
    denied = re.search("not permitted|Permission denied", said["refusal"].text)
    if denied:
        node.state("host.kernel.log_readable", False)
    need = needs.ROOT if denied and not vantage.privileged else None
    for path in "storage.log_complaints", "host.kernel.log_readable":
        node.gap(path, Reason.DENIED if denied else Reason.FAILED, "dmesg printed no kernel log", need)


def _is_recent(line: str, uptime_s: float) -> bool:
    stamp = re.match(r"\[ *(\d+)\.\d+\]", line)
    return not stamp or uptime_s - int(stamp[1]) <= _WINDOW_S
