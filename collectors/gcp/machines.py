"""Compute Engine instances as provider-neutral machines."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

from clusteraudit.collectors.cloud.account import Account
from clusteraudit.collectors.cloud.calls import Json
from clusteraudit.collectors.cloud.machines import Inventory, Machine, select
from clusteraudit.collectors.cloud.replies import Reply, lacking
from clusteraudit.collectors.cloud.selection import Selection
from clusteraudit.collectors.cloud.subnets import subnet_size
from clusteraudit.collectors.fields import dig, maybe, shown, some
from clusteraudit.collectors.gcp import calls
from clusteraudit.collectors.gcp.names import last_part, path_of, project_of, region_of
from clusteraudit.facts.gpu_models import gpu_family

GKE_LABEL = "goog-k8s-cluster-name"
CLUSTER_LABELS = (GKE_LABEL, "slurm_cluster_name", "ghpc_deployment")
GPU_SERIES = re.compile("[ag][0-9].*")  # the machine types that come with GPUs
_RDMA_CARDS = ("MRDMA", "IRDMA")


@dataclass(frozen=True)
class Compute:
    """The audited machines, and what the neutral model does not hold."""

    inventory: Inventory
    types: dict[str, Json]  # by name
    instances: dict[str, Json]  # of the whole project, by id


@lru_cache(maxsize=1)
def compute_of(account: Account) -> Compute:
    listing, types = account.get(calls.INSTANCES), account.get(calls.MACHINE_TYPES)
    return audited(listing, types, account.context["region"], account.selection)


def audited(listing: Reply, catalogue: Reply, region: str, selection: Selection) -> Compute:
    try:
        types = {each["name"]: each for each in catalogue.items}
        instances = {each["id"]: each for each in listing.items}
        local = listing.where(lambda each: region_of(each["zone"]) == region)
        machines, listing = local.each(lambda each: _machine(each, types))
    except (LookupError, TypeError, AttributeError, ValueError):
        unreadable = lacking(f"{calls.INSTANCES.name}: the machines do not have the expected form")
        return Compute(select([], selection, unreadable, listing), {}, {})
    # Names are unique only within a zone.
    uses = Counter(machine.name for machine in machines)
    machines = [m if uses[m.name] == 1 else replace(m, name=f"{m.name}.{m.zone}") for m in machines]
    replies = [listing, catalogue] if any(machine.gpus is None for machine in machines) else [listing]
    return Compute(select(machines, selection, *replies), types, instances)


def bundled_gpus(machine_type: Json | None) -> tuple[str, int]:
    """The accelerator type and the count, which is 0 if the catalogue shows none."""
    accelerators = shown(machine_type, "accelerators") or []
    return maybe(_gpus, accelerators, "guestAcceleratorType", "guestAcceleratorCount") or ("", 0)


def accelerator_of(instance: Json, types: dict[str, Json]) -> tuple[str, int]:
    attached = _gpus(instance.get("guestAccelerators", []), "acceleratorType", "acceleratorCount")
    return attached if attached[1] else bundled_gpus(types.get(last_part(instance["machineType"])))


def _gpus(accelerators: list[Json], type_key: str, count_key: str) -> tuple[str, int]:
    """TPUs are accelerators too."""
    gpus = [each for each in accelerators if last_part(each[type_key]).startswith(("nvidia-", "amd-"))]
    return last_part(gpus[0][type_key]) if gpus else "", sum(each[count_key] for each in gpus)


def interfaces_of(instance: Json) -> list[Json]:
    """Those on front-end networks. An RDMA network has no way to the internet."""
    return [each for each in instance["networkInterfaces"] if each.get("nicType") not in _RDMA_CARDS]


def is_public(interface: Json) -> bool:
    return bool(interface.get("accessConfigs") or interface.get("ipv6AccessConfigs"))


def is_metal(sku: str) -> bool:
    return "metal" in sku.split("-")


def reservation_of(instance: Json) -> str | None:
    """The name of the reservation that it runs in."""
    consumed = dig(instance, "resourceStatus.reservationConsumptionInfo.consumedReservation")
    affinity = instance.get("reservationAffinity", {})
    named = (
        affinity.get("values", []) if affinity.get("consumeReservationType") == "SPECIFIC_RESERVATION" else []
    )
    path = consumed or next(iter(named), None)
    return path.rpartition("/reservations/")[2].partition("/")[0] if path else None


def _machine(instance: Json, types: dict[str, Json]) -> Machine:
    sku, zone, name = last_part(instance["machineType"]), last_part(instance["zone"]), instance["name"]
    accelerator, gpus = accelerator_of(instance, types)
    labels, interfaces = instance.get("labels", {}), maybe(interfaces_of, instance) or []
    cards = Reply(interfaces)
    outer = Reply([config for each in interfaces for config in each.get("accessConfigs", ())])
    project = project_of(instance["zone"])
    host_names = [instance.get("hostname"), f"{name}.{zone}.c.{project}.internal"]
    clusters = [*map(labels.get, CLUSTER_LABELS), *map(last_part, instance.get("resourcePolicies", ()))]
    is_sole_tenant = some(
        lambda each: each["operator"] == "IN", dig(instance, "scheduling.nodeAffinities", ())
    )
    return Machine(
        instance["id"],
        name,
        sku,
        gpus or (None if GPU_SERIES.fullmatch(sku) else 0),
        gpu_family(accelerator),
        running=instance["status"] == "RUNNING",
        aliases=(*filter(None, host_names), *cards.examples("networkIP"), *outer.examples("natIP")),
        tags=labels,
        clusters=tuple(filter(None, clusters)),
        zone=zone,
        separation="host" if is_sole_tenant or is_metal(sku) else None if is_sole_tenant is None else "vm",
        private_network=(bool(interfaces) and all(shown(each, "network") for each in interfaces)) or None,
        public_address=any(map(is_public, interfaces)) if interfaces else None,
        private_ips=maybe(_addresses, interfaces) or {},
        reserved=maybe(lambda: reservation_of(instance) is not None),
    )


def range_name(subnet: str, secondary: str = "") -> str:
    return f"{path_of(subnet)} {secondary}".rstrip()


def _addresses(interfaces: list[Json]) -> Counter[str]:
    """How many IPv4 addresses they take from each range of a subnet. Pods take theirs as alias ranges."""
    held: Counter[str] = Counter()
    for interface in interfaces:
        subnet = interface["subnetwork"]
        if shown(interface, "stackType") != "IPV6_ONLY":
            held[range_name(subnet)] += 1
        for each in interface.get("aliasIpRanges", ()):
            held[range_name(subnet, each.get("subnetworkRangeName", ""))] += subnet_size(each["ipCidrRange"])
    return held
