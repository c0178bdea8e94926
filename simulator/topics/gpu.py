"""What GPU nodes share whoever made the GPUs: the PCI bus, the kernel log and host tuning."""

from clusteraudit.simulator.hardware import MODELS, gpus_on_bus, load_module, own_slot, plug, slot
from clusteraudit.simulator.machine import Machine
from clusteraudit.simulator.spec import NodeSpec

FLAWS = {
    "old_driver": "The GPU driver is below the security floor of its branch",
    "no_driver": "The GPUs have no driver",
    "lost_gpu": "One GPU has fallen off the bus",
    "missing_gpu": "One GPU is not on the PCI bus at all",
    "off_bus_log": "The kernel log says, with no Xid, that a GPU left the bus",
    "overheating": "One GPU is slowed by heat",
    "power_brake": "The power brake slows one GPU",
    "low_power_limit": "One GPU's power limit is below its default",
    "pcie_narrow": "One GPU has trained at a quarter of its PCIe lanes",
    "pcie_replays": "One GPU's PCIe link has resent many packets",
    "power_capped": "One GPU is busy and held at its power cap, which is no fault",
    "wrapped_log": "The kernel's ring buffer has wrapped, and only the journal reaches back to boot",
    "restricted_log": "dmesg is for root, but the tenant may read the journal",
    "nvlink_down": "One GPU has NVLink or xGMI links down",
    "hot_gpu": "One idle GPU is at 78 C",
    "ecc_errors": "One GPU has uncorrectable memory errors",
    "no_gpudirect": "Neither peer memory nor dma-buf lets adapters reach GPU memory",
    "hidden_gpus": "The probe runs in a job step that was given no GPU",
    "untuned": "The IOMMU translates for GPUs, and GDRCopy is missing",
}

_DMESG = 'cat "$CLUSTERAUDIT_ROOT/var/log/kern.log"'
_JOURNALCTL = r"""sed 's/^\(\[[^]]*\]\)/\1 node kernel:/' "$CLUSTERAUDIT_ROOT/var/log/kern.log" """
_WRAPPED = "[912044.101833] docker0: port 1(veth51c2a9e) entered disabled state"
_RESTRICTED = "dmesg: read kernel buffer failed: Operation not permitted"


def equip(machine: Machine, spec: NodeSpec) -> None:
    iommu = "" if "untuned" in spec.flaws else " iommu=pt"
    machine.files["proc/cmdline"] = f"BOOT_IMAGE=/boot/vmlinuz root=LABEL=root ro{iommu}\n"
    logged = machine.files.get("var/log/kern.log", "")
    machine.files["var/log/kern.log"] = f"[    0.000000] Command line: root=LABEL=root ro{iommu}\n{logged!s}"
    machine.scripts["usr/bin/dmesg"] = f"echo '{_WRAPPED}'" if "wrapped_log" in spec.flaws else _DMESG
    if "restricted_log" in spec.flaws:
        machine.scripts["usr/bin/dmesg"] = f"echo '{_RESTRICTED}' >&2; exit 1"
    if "in_container" not in spec.flaws:
        machine.scripts["usr/bin/journalctl"] = _JOURNALCTL
    machine.directories.add("sys/bus/acpi/devices")
    machine.files["sys/devices/system/node/has_cpu"] = "0-1\n"
    machine.files["sys/devices/system/node/has_memory"] = "0-1\n"
    load_module(machine, "nvme")
    plug(machine, spec, own_slot(0x03), 0x0300, 0x1A03, 0x2000)  # the BMC's graphics
    if not spec.gpu:
        return
    model = MODELS[spec.gpu]
    kind, vendor = (0x1200, 0x1002) if spec.is_amd else (0x0302, 0x10DE)
    for index in gpus_on_bus(spec):
        plug(machine, spec, slot(spec, index), kind, vendor, model.device_id)
    for index in range(0 if spec.gpus else model.nvswitches):
        plug(
            machine,
            spec,
            own_slot(0x06 + 2 * index),
            0x0680,
            0x10DE,
            0x1AF1 if spec.gpu == "A100" else 0x22A3,
        )
    if spec.gpu == "GB200" and "untuned" not in spec.flaws:
        machine.directories.add("sys/bus/acpi/devices/NVDA200C:00")
    if "hidden_gpus" in spec.flaws:
        machine.environment |= {"SLURM_JOB_ID": "4711", "SLURM_STEP_ID": "0"}
