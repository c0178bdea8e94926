"""What tells one machine from another: its boot id and, for AMD, its GPUs' ids."""

from uuid import UUID

from clusteraudit.simulator.machine import Machine
from clusteraudit.simulator.spec import NodeSpec

FLAWS: dict[str, str] = {}


def equip(machine: Machine, spec: NodeSpec) -> None:
    random = spec.random("identity")
    machine.files["proc/sys/kernel/random/boot_id"] = f"{UUID(int=random.getrandbits(128), version=4)}\n"
    for index in range(spec.gpu_count if spec.is_amd else 0):
        machine.files[f"sys/class/drm/card{index + 1}/device/unique_id"] = f"{random.getrandbits(64):016x}\n"
