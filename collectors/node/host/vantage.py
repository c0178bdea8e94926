"""Where the probe ran: on metal, in a virtual machine or in a container, and beside which daemons."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Literal

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.host.answers import Answer, answers, asked, questions
from clusteraudit.collectors.node.section import Reader, Section, reads
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.sheet import Subject

VANTAGE = questions(
    "vantage",
    "Whether this is a virtual machine, a container or a job step, and which daemons run",
    """
    ask own-tools tools_are_own
    ask uid id -u
    ask session echo "${SSH_CONNECTION:+ssh} ${SLURMD_NODENAME:+slurm} ${SUDO:+sudo} $SUDO_ASKED"
    confined() {
        [ -z "$SLURM_JOB_ID$SLURM_STEP_ID" ] || echo job
        [ -z "${CUDA_VISIBLE_DEVICES+x}${ROCR_VISIBLE_DEVICES+x}${HIP_VISIBLE_DEVICES+x}" ] || echo job
        ! grep -qsE 'slurm.*/(job_|step_)|slurmstepd' proc/self/cgroup || echo job
        [ -z "$KUBERNETES_SERVICE_HOST$NVIDIA_VISIBLE_DEVICES" ] || echo pod
    }
    ask confined confined
    ask markers present .dockerenv run/.containerenv run/systemd/container .singularity.d \\
        run/secrets/kubernetes.io run/systemd/system proc/1/comm
    if have systemd-detect-virt; then
        ask hypervisor systemd-detect-virt --vm
        ask container systemd-detect-virt --container
    fi
    ask cpu awk '/^flags/ { print (/ hypervisor( |$)/ ? "guest" : "host"); exit }' proc/cpuinfo
    ask maker cat sys/class/dmi/id/sys_vendor sys/class/dmi/id/product_name
    ask root awk '$2 == "/" { type = $3 } END { print type }' proc/mounts
    daemons() {
        grep -shxE 'kthreadd|slurmd|kubelet|containerd|dockerd|dcgm-exporter|nv-hostengine|sssd|nslcd' \\
            proc/[0-9]*/comm | sort -u
    }
    ask daemons daemons
    """,
    endings={0: asked("own-tools uid session confined markers cpu maker root daemons")},
)

_CONTAINER_MARKERS = {
    ".dockerenv",
    "run/.containerenv",
    "run/systemd/container",
    ".singularity.d",
    "run/secrets/kubernetes.io",
}
_VIRTUAL_MAKER = re.compile(r"QEMU|KVM|VMware|Xen|Bochs|Virtual Machine|Cloud Hypervisor|OpenStack|Nutanix")
_ON_THE_HOST = "Probe the node itself, not a container on it (source `ssh` or `captures`)"
OUTSIDE_A_JOB = "Probe the nodes over `ssh`, or from a job or pod that holds all their GPUs"
_ELSEWHERE = {
    True: "the probe ran in a container, which does not show the node's own system",
    None: "the probe may have run in a container, which does not show the node's own system",
    False: "the probe did not run where tenants log in or run jobs",
}

Place = Literal["host", "workplace", "either"]


@dataclass(frozen=True)
class Vantage:
    container: bool | None
    in_pod: bool
    own_tools: bool
    is_root: bool
    uses_sudo: bool
    asked_for_sudo: bool
    is_confined: bool  # in a job step or a pod, which may be given only some devices
    in_slurm_job: bool
    over_ssh: bool
    daemons: frozenset[str]
    sees_all_processes: bool

    @property
    def privileged(self) -> bool:
        return self.is_root or self.uses_sudo

    @property
    def is_workplace(self) -> bool:
        """Tenants work with these files: they log in here, or their jobs run here and not in pods."""
        runs_jobs = "kubelet" not in self.daemons and (self.container is False or "slurmd" in self.daemons)
        return self.own_tools and (self.over_ssh or self.in_slurm_job or runs_jobs)

    def is_in(self, place: Place) -> bool:
        is_host = self.container is False
        either = self.is_workplace or (is_host and self.own_tools)
        return {"host": is_host, "workplace": self.is_workplace, "either": either}[place]


@lru_cache(maxsize=1)
def vantage_of(output: Output) -> Vantage:
    said = answers(output)
    markers, session = set(said["markers"].lines), said["session"].text.split()
    return Vantage(
        container=_is_container(said),
        in_pod="run/secrets/kubernetes.io" in markers,
        own_tools=said["own-tools"].ok,
        is_root=said["uid"].number == 0,
        uses_sudo="sudo" in session,
        asked_for_sudo="asked" in session,
        is_confined=bool(said["confined"].lines),
        in_slurm_job="slurm" in session,
        over_ssh="ssh" in session,
        daemons=frozenset(said["daemons"].lines),
        sees_all_processes="proc/1/comm" in markers,
    )


def may_hide_gpus(where: Output) -> bool:
    vantage = vantage_of(where)
    return bool(where.failure or vantage.is_confined or vantage.container)


def may_hide_host(where: Output) -> bool:
    """A container has its own processes, device files and network adapters; a job step shares the host's."""
    return bool(where.failure) or vantage_of(where).container is not False


def reads_in(
    place: Place,
    *required: Section,
    facts: Sequence[str],
    optional: Sequence[Section] = (),
) -> Callable[[Callable[..., None]], Reader]:
    """`reads`, for facts that a container's image would misstate: `function(node, vantage, *outputs)`."""

    def declare(function: Callable[..., None]) -> Reader:
        @wraps(function)
        def guarded(node: Subject, where: Output, *outputs: Output) -> None:
            vantage = vantage_of(where)
            if vantage.is_in(place):
                function(node.citing(*(each.cite for each in outputs if each.lines)), vantage, *outputs)
                return
            detail = _ELSEWHERE[vantage.container]
            for path in facts:
                node.citing(where.cite).gap(path, Reason.NOT_COLLECTED, detail, _ON_THE_HOST)

        return reads(VANTAGE, *required, facts=facts, optional=optional)(guarded)

    return declare


@reads(VANTAGE, facts=["host.virtual_machine", "host.container", "host.runs_slurmd", "host.runs_systemd"])
def read_vantage(node: Subject, output: Output) -> None:
    said, vantage = answers(output), vantage_of(output)
    for path, value in ("host.container", vantage.container), ("host.virtual_machine", _is_virtual(said)):
        node.state(path, value)
        if value is None:
            node.gap(path, Reason.AMBIGUOUS, "nothing that the probe could read shows it either way")
    if vantage.in_slurm_job or "slurmd" in vantage.daemons:
        node.state("host.runs_slurmd", True)
    elif vantage.sees_all_processes and vantage.container is False:
        node.state("host.runs_slurmd", False)
    if vantage.container is False:
        node.state("host.runs_systemd", "run/systemd/system" in said["markers"].lines)


def _is_container(said: dict[str, Answer]) -> bool | None:
    markers = set(said["markers"].lines)
    has_systemd, sees_kernel = "run/systemd/system" in markers, "kthreadd" in said["daemons"].lines
    # A host image that was built with Docker can keep .dockerenv, and a diskless host has an overlay root.
    if has_systemd and sees_kernel:
        return False
    if markers & _CONTAINER_MARKERS or (said["container"].ok and said["own-tools"].ok):
        return True
    if has_systemd and said["container"].text == "none":
        return False
    if said["root"].text == "overlay" or ("proc/1/comm" in markers and not sees_kernel):
        return True
    return False if sees_kernel else None


def _is_virtual(said: dict[str, Answer]) -> bool | None:
    maker = said["maker"].text if said["maker"].ok else ""
    if said["cpu"].text == "guest":
        return True
    # Clouds' metal instances carry the same firmware names as their guests, which misleads systemd.
    if re.search(r"[.-]metal\b", maker):
        return False
    # A guest that is given GPUs often has the CPU's hypervisor flag hidden.
    if said["hypervisor"].ok or _VIRTUAL_MAKER.search(maker):
        return True
    if said["hypervisor"].text == "none" or (said["cpu"].text == "host" and maker):
        return False
    return None
