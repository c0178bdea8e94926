"""Host settings that bear on GPU performance, and the vboost slider."""

import re

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.gpu.driver import DRIVER, kernel_view
from clusteraudit.collectors.node.gpu.pci import MELLANOX, PCI, Bus, bus_of
from clusteraudit.collectors.node.host.vantage import (
    OUTSIDE_A_JOB,
    VANTAGE,
    may_hide_gpus,
    may_hide_host,
)
from clusteraudit.collectors.node.section import UNLESS_NOT_INSTALLED, Section, reads
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts import needs
from clusteraudit.facts.sheet import Subject

TUNING = Section(
    "gpu-tuning",
    "IOMMU, NUMA, GDRCopy and kubelet settings",
    r"""
    echo "machine $(uname -m 2>/dev/null)"
    grep -soE 'iommu[.a-z]*=[a-z0-9]+' proc/cmdline
    grep -Hs . sys/devices/system/node/has_cpu sys/devices/system/node/has_memory
    [ -e dev/gdrdrv ] && echo gdrdrv
    [ -d sys/bus/acpi/devices ] && echo acpi
    for device in sys/bus/acpi/devices/NVDA200C:*; do [ -e "$device" ] && echo cmdqv; done
    if [ -e var/lib/kubelet ]; then
        echo kubelet
        $SUDO grep -so '"policyName": *"[a-z]*"' var/lib/kubelet/cpu_manager_state
    fi
    exit 0
    """,
    endings={0: ["machine"]},
)

VBOOST = Section(
    "vboost",
    "The vboost slider, listed but not moved",
    r"""
    have nvidia-smi || exit 127
    nvidia-smi boost-slider -l 2>&1 | grep -v '^[+|][-=]' | tr -s ' '
    """,
    seconds=15,
    endings=UNLESS_NOT_INSTALLED,
)

_IOMMU_TYPES = {"off": "off", "identity": "passthrough", "DMA": "translated", "DMA-FQ": "translated"}


@reads(TUNING, facts=["gpu.tuning"], optional=[PCI, DRIVER, VANTAGE])
def read_tuning(node: Subject, tuning: Output, pci: Output, driver: Output, where: Output) -> None:
    lines, bus = tuning.text.splitlines(), bus_of(pci)
    node.citing(pci.cite, tuning.cite).state("gpu.tuning.iommu", _iommu(bus, lines) if bus else None)
    has_module = kernel_view(driver).has_module("gdrdrv")
    node = node.citing(tuning.cite)
    if "gdrdrv" in lines or has_module is False or not may_hide_host(where):
        node.state("gpu.tuning.gdrcopy", "gdrdrv" in lines)
    machine = re.search(r"^machine (\w+)$", tuning.text, re.MULTILINE)
    is_arm = machine[1] in ("aarch64", "arm64") if machine else None
    node.state("gpu.tuning.arm", is_arm)
    if "acpi" in lines:
        node.state("gpu.tuning.cmdqv", "cmdqv" in lines)
    # Only Grace can take a GPU's memory for its own; elsewhere a node without CPUs is CXL or the like.
    node.state("gpu.tuning.gpu_memory_as_numa", is_arm and _has_memory_without_cpus(tuning.text))
    if policy := re.search(r'"policyName": *"(static|none)"', tuning.text):
        node.state("gpu.tuning.kubelet_cpu_policy", policy[1])
    elif "kubelet" in lines or may_hide_host(where):
        node.gap(
            "gpu.tuning.kubelet_cpu_policy", Reason.DENIED, "the kubelet's state cannot be read", needs.ROOT
        )
    else:
        node.state("gpu.tuning.kubelet_cpu_policy", "no kubelet")


def _iommu(bus: Bus, settings: list[str]) -> str | None:
    devices = [device for device in bus.devices if device.is_gpu or device.vendor == MELLANOX]
    # Kernels before 5.11 do not show a group's type.
    by_default = "passthrough" if {"iommu=pt", "iommu.passthrough=1"} & set(settings) else None
    modes = {_IOMMU_TYPES.get(device.iommu or "", by_default) for device in devices}
    return next((mode for mode in ("translated", None, "passthrough", "off") if mode in modes), None)


def _has_memory_without_cpus(text: str) -> bool | None:
    nodes = {
        kind: {
            node
            for first, last in re.findall(r"(\d{1,4})(?:-(\d{1,4}))?", ranges)
            for node in range(int(first), int(last or first) + 1)
        }
        for kind, ranges in re.findall(r"/has_(cpu|memory):(\S+)", text)
    }
    return bool(nodes["memory"] - nodes["cpu"]) if len(nodes) == 2 else None


@reads(VBOOST, facts=["gpu.vboost"], optional=[VANTAGE])
def read_vboost(node: Subject, vboost: Output, where: Output) -> None:
    node = node.citing(vboost.cite)
    if re.search(r"\bvboost +[1-9]", vboost.text):
        node.state("gpu.vboost.supported", True)
    elif vboost.status == 127:
        node.gap("gpu.vboost", Reason.TOOL_MISSING, "nvidia-smi is not on the PATH")
    elif re.search(r"not supported|\bvboost +(0|N/A)", vboost.text, re.IGNORECASE):
        node.state("gpu.vboost.supported", False)
    else:
        need = OUTSIDE_A_JOB if may_hide_gpus(where) else None
        node.gap("gpu.vboost", Reason.FAILED, vboost.text.strip() or "nvidia-smi listed no slider", need)
