"""Scope facts from the audit file's profile and from the nodes, which outweigh it."""

from collections.abc import Iterator
from typing import Any

from clusteraudit.facts.known import Testimony
from clusteraudit.pipeline.fleet import Fleet, own_word
from clusteraudit.pipeline.merge import weakness
from clusteraudit.pipeline.settings import Profile

# A scope fact is true if some node has the trait with this value, and false if nearly all have another.
_SHOWN_BY: dict[str, tuple[str, Any]] = {
    "nvidia": ("node.gpu.vendor", "nvidia"),
    "amd": ("node.gpu.vendor", "amd"),
    "nvl72": ("node.gpu.rack_scale", True),
    "hgx": ("node.gpu.count", 8),
    "infiniband": ("node.fabric.kind", "infiniband"),
    "roce": ("node.fabric.kind", "roce"),
    "bluefield": ("node.fabric.has_bluefield", True),
    "vm": ("node.host.virtual_machine", True),
    "bare_metal": ("node.host.virtual_machine", False),
}
# These can only show that something is there.
_HINTED_BY: dict[str, tuple[str, Any]] = {"slurm": ("node.host.runs_slurmd", True)}


def scope_testimony(profile: Profile, fleet: Fleet) -> list[Testimony]:
    declared = [own_word(f"scope.{name}", value) for name, value in _declared(profile) if value is not None]
    return [*_observed(fleet), *declared]


def _declared(profile: Profile) -> Iterator[tuple[str, bool | None]]:
    if profile.schedulers is not None:
        nested = "slurm-on-kubernetes" in profile.schedulers
        yield "slurm", nested or "slurm" in profile.schedulers
        yield "kubernetes", "kubernetes" in profile.schedulers
        yield "slurm_on_kubernetes", nested
    if profile.fabric:
        yield "infiniband", profile.fabric == "infiniband"
        yield "roce", profile.fabric == "roce"
    if profile.fabric not in (None, "none"):
        yield "cluster", True  # as for a node that is seen to have one
    elif profile.expected_nodes:
        yield "cluster", profile.expected_nodes > 1
    elif profile.schedulers:
        yield "cluster", True
    if profile.gpu_vendor:
        yield "nvidia", profile.gpu_vendor == "nvidia"
        yield "amd", profile.gpu_vendor == "amd"
    if profile.rack_scale is not None:
        yield "nvl72", profile.rack_scale
        yield "hgx", not profile.rack_scale
    if profile.virtual_machines is not None:
        yield "vm", profile.virtual_machines
        yield "bare_metal", not profile.virtual_machines
    for name in "sharp", "bluefield", "reseller", "on_demand", "managed_database":
        yield name, getattr(profile, name)


def _observed(fleet: Fleet) -> Iterator[Testimony]:
    for name, (trait, value) in {**_SHOWN_BY, **_HINTED_BY}.items():
        read = [group for group in fleet.groups if trait in group.traits]
        unread = sum(fleet.in_service(group) for group in fleet.groups if trait not in group.traits)
        tolerated = fleet.tolerances.unread_percent * len(fleet.members)
        is_nearly_all_read = not fleet.cut_off and 100 * unread <= tolerated
        if showing := [group for group in read if group.traits[trait] == value]:
            yield _as_scope(name, True, showing[0].witness.behind(trait)[0])
        elif read and name in _SHOWN_BY and is_nearly_all_read:
            yield _as_scope(
                name, False, max((group.witness.behind(trait)[0] for group in read), key=weakness)
            )
    # One node without a fabric may be all there is, or just all that was looked at.
    with_fabric = [g for g in fleet.groups if g.traits.get("node.fabric.kind", "none") != "none"]
    if with_fabric:
        yield _as_scope("cluster", True, with_fabric[0].witness.behind("node.fabric.kind")[0])
    elif fleet.seen > 1:
        yield _as_scope("cluster", True, fleet.headcount())


def _as_scope(name: str, value: bool, said: Testimony) -> Testimony:
    statement = said.statement.copy()
    statement["path"], statement["value"] = f"scope.{name}", value
    return said._replace(statement=statement)
