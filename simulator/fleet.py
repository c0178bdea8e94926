"""Seeded fleets of captures: the real probe runs once for each kind of node, and the rest are variations."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from clusteraudit.simulator.machine import Machine
from clusteraudit.simulator.node import machine_for
from clusteraudit.simulator.spec import NodeSpec

# What goes wrong on single nodes of a real fleet.
FAULTS = ("dead_rail", "flapping_rail", "ecc_errors", "hot_gpu", "nvlink_down", "old_driver")

_PLACEHOLDER = "simulated-node"
_MARK = re.compile(r"(?<=@@clusteraudit-)\d+-\d+")


def _temperature(typical: str, random: Random) -> str:
    return str(int(typical) + random.randint(-3, 3))


def _power(typical: str, random: Random) -> str:
    return f"{float(typical) * random.uniform(0.9, 1.1):.2f}"


def _counter(typical: str, random: Random) -> str:
    return str(int(typical) + random.choice((0, 0, 0, 1)))


def _running_total(typical: str, random: Random) -> str:
    return str(int(typical) + random.randint(0, 9999))


def _address(typical: str, random: Random) -> str:
    return f"{random.getrandbits(16):04x}"


def _identifier(typical: str, random: Random) -> str:
    return "-".join(f"{random.getrandbits(4 * len(part)):0{len(part)}x}" for part in typical.split("-"))


# Readings vary around the first capture's, so that a fault stays a fault.
_READINGS: dict[str, Callable[[str, Random], str]] = {
    r"(?<=_temp>)\d+": _temperature,
    r'(?<="hotspot": \{"value": )\d+': _temperature,
    r"(?<=power_draw>)[\d.]+": _power,
    r"(?<=port_rcv_errors:)\d+": _counter,
    r"(?<=--> uptime\n)\d+": _running_total,
    r"(?<= )\d+(?= \d+ +\d+% /)": _running_total,  # the space in use, as df gives it
    r"(?<=:ffff:0a40:)[0-9a-f]{4}": _address,
    r"(?<=\nboot )[0-9a-f-]{36}|(?<=\ngpu )[0-9a-f]{16}": _identifier,
}
_READING = re.compile("|".join(f"({pattern})" for pattern in _READINGS))


def capture(machine: Machine, script: str, day: date | None = None) -> str:
    """What a script prints on a machine on that day, or today, less what differs from run to run."""
    with TemporaryDirectory() as root:
        text = machine.run(script, Path(root).resolve())
    started = datetime.combine(day or datetime.now(UTC), time(9), UTC)
    return _MARK.sub(f"4711-{started.timestamp():.0f}", text)


class _Mould:
    """One capture, cut at its readings."""

    def __init__(self, text: str) -> None:
        variations = list(_READINGS.values())
        self.pieces: list[tuple[str, str, Callable[[str, Random], str]]] = []
        position = 0
        for found in _READING.finditer(text):
            vary = variations[(found.lastindex or 1) - 1]
            self.pieces.append((text[position : found.start()], found[0], vary))
            position = found.end()
        self.rest = text[position:]

    def cast(self, node: NodeSpec) -> str:
        random = node.random("readings")
        text = "".join(before + vary(typical, random) for before, typical, vary in self.pieces) + self.rest
        return text.replace(_PLACEHOLDER, node.name)


def captures(
    nodes: Iterable[NodeSpec], probe: str, day: date | None = None
) -> Iterator[tuple[NodeSpec, str]]:
    moulds: dict[NodeSpec, _Mould] = {}
    for node in nodes:
        kind = replace(node, name=_PLACEHOLDER)
        if kind not in moulds:
            moulds[kind] = _Mould(capture(machine_for(kind), probe, day))
        yield node, moulds[kind].cast(node)


def fleet(
    count: int,
    seed: int = 0,
    like: NodeSpec | None = None,
    faulty_share: float = 0.03,
    faults: Sequence[str] = FAULTS,
) -> list[NodeSpec]:
    """Nodes gpu001 and onwards, of which a share have one fault each."""
    like = replace(like or NodeSpec(), seed=seed)
    digits = max(3, len(str(count)))
    nodes = [replace(like, name=f"gpu{number:0{digits}}") for number in range(1, count + 1)]
    for turn, index in enumerate(Random(seed).sample(range(count), round(count * faulty_share))):
        nodes[index] = replace(nodes[index], flaws=like.flaws | {faults[turn % len(faults)]})
    return nodes


def write_captures(directory: Path, probe: str, nodes: Iterable[NodeSpec]) -> None:
    """One file for each node, as a `captures` source reads them. `probe` is the probe's script."""
    directory.mkdir(parents=True, exist_ok=True)
    for node, text in captures(nodes, probe):
        (directory / f"{node.name}.txt").write_bytes(text.encode())


def write_fleet(
    directory: Path,
    probe: str,
    count: int,
    seed: int = 0,
    like: NodeSpec | None = None,
    faulty_share: float = 0.03,
) -> list[NodeSpec]:
    """Gives the nodes that it wrote, whose `flaws` say what an audit should find."""
    nodes = fleet(count, seed, like, faulty_share)
    write_captures(directory, probe, nodes)
    return nodes
