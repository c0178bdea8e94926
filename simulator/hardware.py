"""The hardware of a fictional node, which the GPU and fabric topics describe in their tools' formats."""

from dataclasses import dataclass

from clusteraudit.simulator.machine import Machine
from clusteraudit.simulator.spec import NodeSpec

FAULTY = 3  # the GPU, or the rail, that a flaw strikes


@dataclass(frozen=True)
class GpuModel:
    name: str
    device_id: int
    memory_mib: int
    power_limit_w: int
    links: int = 18
    link_gb_s: float = 26.562
    pcie_generation: int = 5
    nvswitches: int = 0  # on the PCI bus
    switched: bool = True  # it registers with an NVLink fabric
    unused_links: int = 0  # of `links`
    pcie_width: int = 16  # of the slot
    mig: bool = True
    ecc: bool = True


MODELS = {
    "A100": GpuModel("NVIDIA A100-SXM4-80GB", 0x20B2, 81920, 400, 12, 25, 4, nvswitches=6, switched=False),
    "H100": GpuModel("NVIDIA H100 80GB HBM3", 0x2330, 81559, 700, nvswitches=4),
    "H200": GpuModel("NVIDIA H200", 0x2335, 143771, 700, nvswitches=4),
    "B200": GpuModel("NVIDIA B200", 0x2901, 183359, 1000, link_gb_s=50),
    "GB200": GpuModel("NVIDIA GB200", 0x2941, 189471, 1200, link_gb_s=50),
    "GH200": GpuModel(
        "NVIDIA GH200 480GB", 0x2342, 97871, 900, switched=False, unused_links=18, pcie_width=1
    ),
    "H100 NVL": GpuModel("NVIDIA H100 NVL", 0x2321, 95830, 400, switched=False, unused_links=6),
    "H100 PCIe": GpuModel("NVIDIA H100 PCIe", 0x2331, 81559, 350, switched=False, unused_links=18),
    "L40S": GpuModel("NVIDIA L40S", 0x26B9, 46068, 350, 0, 0, 4, switched=False, pcie_width=8, mig=False),
    "RTX 4090": GpuModel(
        "NVIDIA GeForce RTX 4090", 0x2684, 24564, 450, 0, 0, 4, switched=False, mig=False, ecc=False
    ),
    "MI300X": GpuModel("AMD Instinct MI300X", 0x74A1, 196592, 750),
    "MI355X": GpuModel("AMD Instinct MI355X", 0x75A3, 294896, 1400),
}


@dataclass(frozen=True)
class Slot:
    """A place on the PCI bus."""

    bridges: tuple[str, ...]
    address: str

    @property
    def directory(self) -> str:
        root = (*self.bridges, self.address)[0][:7]
        return "/".join([f"sys/devices/pci{root}", *self.bridges, self.address])


def gpus_on_bus(spec: NodeSpec) -> list[int]:
    return [index for index in range(spec.gpu_count) if index != FAULTY or "missing_gpu" not in spec.flaws]


def flaws_of(spec: NodeSpec, index: int) -> frozenset[str]:
    """Flaws strike one GPU, which is the last on a node that has only a few."""
    return spec.flaws if index == min(FAULTY, spec.gpu_count - 1) else frozenset()


def _at(bus: int, device: int = 0) -> str:
    return f"0000:{bus:02x}:{device:02x}.0"


def own_slot(bus: int) -> Slot:
    """A slot on a root port of its own."""
    return Slot((_at(bus - 1, 1),), _at(bus))


def slot(spec: NodeSpec, index: int, *, for_nic: bool = False) -> Slot:
    """Where a GPU, or its rail, sits. The two share a switch, except on Grace and in a virtual machine."""
    bus = 0x18 + 0x18 * index
    if spec.virtual_machine or spec.is_grace:
        return own_slot(bus + 3 + 2 * for_nic)
    return Slot((_at(bus, 1), _at(bus + 1), _at(bus + 2, for_nic)), _at(bus + 3 + for_nic))


def plug(machine: Machine, spec: NodeSpec, place: Slot, kind: int, vendor: int, device: int) -> None:
    """Put a device in sysfs."""
    directory = place.directory
    machine.files[f"{directory}/class"] = f"0x{kind:04x}00\n"
    machine.files[f"{directory}/vendor"] = f"0x{vendor:04x}\n"
    machine.files[f"{directory}/device"] = f"0x{device:04x}\n"
    if not spec.virtual_machine:
        machine.files[f"{directory}/iommu_group/type"] = (
            "DMA-FQ\n" if "untuned" in spec.flaws else "identity\n"
        )
    machine.links[f"sys/bus/pci/devices/{place.address}"] = f"../../../{directory.removeprefix('sys/')}"


def load_module(machine: Machine, name: str, version: str | None = None) -> None:
    machine.append("proc/modules", f"{name} 65536 0 - Live 0x0000000000000000\n")
    machine.directories.add(f"sys/module/{name}")
    if version:
        machine.files[f"sys/module/{name}/version"] = f"{version}\n"
