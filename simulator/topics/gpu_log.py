"""What the GPU drivers write to the kernel log."""

from clusteraudit.simulator.hardware import FAULTY, slot
from clusteraudit.simulator.machine import Machine
from clusteraudit.simulator.spec import NodeSpec

FLAWS = {
    "xid": "The kernel log has an Xid 48, a double-bit memory error",
    "sxid": "The kernel log has a fatal NVSwitch error",
    "contained_xid": "The kernel log has an Xid 94, a memory error that the GPU contained",
    "reset_after_xid": "The kernel log has an Xid 119, and the GPU has since been reset",
    "application_xid": "The kernel log has an Xid 31 and an SXid that is not fatal, which are no fault",
}

_XID = "NVRM: Xid (PCI:{card}): "
_SXID = "nvidia-nvswitch0: SXid (PCI:0000:06:00.0): "
_NVIDIA = {
    "xid": [f"{_XID}48, pid=5120, name=python, An uncorrectable double bit error"],
    "sxid": [
        f"{_SXID}20034, Severity 1 Engine instance 48 Sub-engine instance 00",
        f"{_SXID}20034, Fatal, Link 48 LTSSM Fault Up",
    ],
    "contained_xid": [f"{_XID}94, pid=5120, name=python, Contained: SM (0x1). RST: No, D-RST: No"],
    "reset_after_xid": [
        f"{_XID}119, pid=5120, name=python, Timeout after 6s of waiting for RPC response from GPU3 GSP!",
        f"{_XID}154, GPU recovery action changed from 0x0 (None) to 0x1 (GPU Reset Required)",
    ],
    "application_xid": [
        f"{_XID}31, pid=5120, name=python, Ch 00000008, intr 00000000. MMU Fault: ENGINE GRAPHICS",
        f"{_SXID}12028, Non-fatal, Link 32 egress non-posted PRIV error (First)",
    ],
    "lost_gpu": [f"{_XID}79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus."],
    "off_bus_log": [
        "NVRM: The NVIDIA GPU {card}.0\n"
        "               NVRM: (PCI ID: 10de:2901) installed in this system has\n"
        "               NVRM: fallen off the bus and is not responding to commands."
    ],
}
_AMD = {"off_bus_log": ["amdgpu {card}.0: amdgpu: device lost from bus!"]}


def equip(machine: Machine, spec: NodeSpec) -> None:
    if not spec.gpu or "no_driver" in spec.flaws:
        return
    card = slot(spec, min(FAULTY, spec.gpu_count - 1)).address[:-2]
    messages = _AMD if spec.is_amd else _NVIDIA
    lines = [line.format(card=card) for flaw in messages if flaw in spec.flaws for line in messages[flaw]]
    stamped = (f"[ {second}.330412] {line}\n" for second, line in enumerate(lines, 8127))
    machine.append("var/log/kern.log", "".join(stamped))
