"""What a fictional node is like."""

from dataclasses import dataclass
from random import Random
from typing import Literal

GpuName = Literal[
    "H100",
    "H200",
    "B200",
    "GB200",
    "A100",
    "MI300X",
    "MI355X",
    "GH200",
    "H100 NVL",
    "H100 PCIe",
    "L40S",
    "RTX 4090",
]


@dataclass(frozen=True)
class NodeSpec:
    """By default a healthy, current, well-configured server that meets every node criterion."""

    name: str = "gpu001"
    gpu: GpuName | None = "B200"
    fabric: Literal["infiniband", "roce", "efa", "none"] = "infiniband"
    virtual_machine: bool = False
    flaws: frozenset[str] = frozenset()  # each topic's FLAWS says what its own mean
    seed: int = 0
    gpus: int | None = None  # where it has fewer than a whole server of its kind

    @property
    def gpu_count(self) -> int:
        return self.gpus or {None: 0, "GB200": 4, "GH200": 1}.get(self.gpu, 8)

    @property
    def is_grace(self) -> bool:
        return self.gpu in ("GB200", "GH200")

    @property
    def is_amd(self) -> bool:
        return self.gpu is not None and self.gpu.startswith("MI")

    def random(self, topic: str) -> Random:
        """For readings that differ from node to node, such as temperatures and counters."""
        return Random(f"{self.seed} {self.name} {topic}")
