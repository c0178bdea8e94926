"""Health agents that run as daemons, and DCGM's health watches."""

import re

from clusteraudit.collectors.node.host.answers import Answer, asked, questions
from clusteraudit.facts.detectors import Detector, Signal

# Command lines can hold secrets, so only programs' names and two lists of checks are printed.
AGENTS = questions(
    "health-agents",
    "Which health agents and GPU exporters run, and which DCGM health watches are on",
    r"""
    names='gpud|node-problem-de|nv-hostengine|dcgm|health|sentinel|nvsm|rdcd|nvidia.*export|amd.*export'
    names="$names|gpu.*(mon|watch|agent|export|check)|(mon|watch).*(gpu|agent)|telegraf|datadog|otel|alloy"
    programs() {
        for file in $(grep -lsaE "$names" proc/[0-9]*/cmdline); do
            tr '\0' '\n' <"$file" | head -n 2 | grep -E '^[A-Za-z/.][-A-Za-z_0-9./]*$' | sed 's|.*/||'
        done 2>/dev/null | grep -E "$names" | sort -u
    }
    option() {
        for file in $(grep -lsx "$1" proc/[0-9]*/comm); do
            tr '\0' ' ' <"${file%comm}cmdline" | grep -oE -- " --$2[ =][-A-Za-z_0-9,*]+"
        done
    }
    running=$(programs)
    ask hostname cat proc/sys/kernel/hostname
    ask programs echo "$running"
    ask gpud option gpud components
    ask nvsentinel option syslog-health-m checks
    if have dcgmi; then ask watches timeout 5 dcgmi health -f; fi
    """,
    max_bytes=4096,
    endings={0: asked("hostname programs gpud nvsentinel")},
)

_GPUD_COMPONENTS: dict[str, list[Signal]] = {
    "accelerator-nvidia-error-xid": ["xid", "gpu_lost"],
    "accelerator-nvidia-error-sxid": ["sxid"],
    "accelerator-nvidia-ecc": ["gpu_ecc"],
    "accelerator-nvidia-remapped-rows": ["row_remap"],
    "accelerator-nvidia-hw-slowdown": ["throttling"],
    "accelerator-nvidia-temperature": ["gpu_temperature", "memory_temperature"],
    "accelerator-nvidia-power": ["power"],
    "accelerator-nvidia-nvlink": ["nvlink"],
    "accelerator-nvidia-infiniband": ["port_state", "link_flap"],
}
_GPUD_INTERVAL_S = 60
_NVSENTINEL_CHECKS: dict[str, list[Signal]] = {
    "SysLogsXIDError": ["xid"],
    "SysLogsSXIDError": ["sxid"],
    "SysLogsGPUFallenOff": ["gpu_lost"],
}
_DCGM_WATCHES: dict[str, list[Signal]] = {
    "PCIe": ["pcie_errors"],
    "NVLINK": ["nvlink"],
    "Memory": ["gpu_ecc", "row_remap"],
    "Thermal": ["gpu_temperature", "throttling"],
    "Power": ["power"],
    "NvSwitch F": ["sxid"],
}
# These only publish readings. Whatever acts on them is elsewhere, and is not a detector of this node.
_EXPORTERS = re.compile(r"nv-hostengine|.*export.*|gpuagent|rdcd|telegraf|datadog.*|otel.*|alloy")


def watches_on(answer: Answer) -> list[str] | None:
    rows = re.findall(r"^\|[ +-]*(\w[\w ]*?) *\| *(On|Off) *\|", answer.text, re.MULTILINE)
    return [name for name, state in rows if state == "On"] if answer.ok and rows else None


def watched_signals(watches: list[str]) -> list[Signal]:
    return [signal for watch in watches for signal in _DCGM_WATCHES.get(watch, ())]


def detector_of(program: str, said: dict[str, Answer]) -> Detector | None:
    """What a daemon looks for, if it is one that is known."""
    if program == "gpud":
        covers = _chosen(_GPUD_COMPONENTS, said["gpud"])
        return Detector(
            agent="gpud", name=program, covers=covers, interval_s=_GPUD_INTERVAL_S, action="condition"
        )
    if program == "syslog-health-monitor":
        covers = _chosen(_NVSENTINEL_CHECKS, said["nvsentinel"])
        return Detector(agent="nvsentinel", name=program, covers=covers, interval_s=0, action="condition")
    if program.replace("_", "-") == "gpu-health-monitor":
        covers = watched_signals(list(_DCGM_WATCHES))
        return Detector(agent="nvsentinel", name=program, covers=covers, action="condition")
    return None


def is_exporter(program: str) -> bool:
    return bool(_EXPORTERS.fullmatch(program))


def _chosen(checks: dict[str, list[Signal]], option: Answer) -> list[Signal]:
    """All are on unless the option lists some; one with a minus sign is off."""
    named = (option.find(r"--\w+[ =](\S+)") or "all").split(",")
    everything = "all" in named or "*" in named
    chosen = (name for name in checks if (everything or name in named) and f"-{name}" not in named)
    return [signal for name in chosen for signal in checks[name]]
