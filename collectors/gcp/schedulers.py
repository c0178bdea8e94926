"""Managed Kubernetes (GKE) and managed Slurm (Cluster Director)."""

from collections.abc import Sequence
from typing import Literal

from clusteraudit.collectors.cloud.account import Account
from clusteraudit.collectors.cloud.calls import Json
from clusteraudit.collectors.cloud.replies import Reply
from clusteraudit.collectors.cloud.services import every_pool, state_service
from clusteraudit.collectors.fields import dig, maybe, shown
from clusteraudit.collectors.gcp import calls
from clusteraudit.collectors.gcp.machines import GPU_SERIES, compute_of
from clusteraudit.collectors.gcp.names import last_part, region_of
from clusteraudit.facts.tenancy import ManagedCluster


def read_kubernetes(account: Account) -> None:
    listing, region = account.get(calls.GKE_CLUSTERS), account.context["region"]
    clusters = [_gke(each) for each in listing.items if region_of(each["location"]) == region]
    _state(account, "kubernetes", clusters, listing)


def read_slurm(account: Account) -> None:
    listing = account.get(calls.SLURM_CLUSTERS)
    clusters = [
        ManagedCluster(
            name=last_part(each["name"]), service="Cluster Director", autoscaling=maybe(_scales, each)
        )
        for each in listing.items
        if dig(each, "orchestrator.slurm")
    ]
    _state(account, "slurm", clusters, listing)


def _state(
    account: Account,
    scheduler: Literal["slurm", "kubernetes"],
    clusters: Sequence[ManagedCluster],
    listing: Reply,
) -> None:
    selection, inventory = account.selection, compute_of(account).inventory
    if selection.narrowed:
        clusters = [each for each in clusters if each.name in {selection.cluster, *inventory.clusters}]
    names = {cluster.name for cluster in clusters}
    runs_nodes = any(names.intersection(node.clusters) for node in inventory.nodes)
    selecting = [inventory.reply] if selection.narrowed else []
    state_service(account, scheduler, clusters, [listing], selecting, runs_nodes=runs_nodes)


def _gke(cluster: Json) -> ManagedCluster:
    pools = Reply(cluster.get("nodePools", [])).where(
        lambda pool: dig(pool, "config.accelerators") or GPU_SERIES.fullmatch(pool["config"]["machineType"])
    )
    stack = shown(cluster, "ipAllocationPolicy.stackType")
    return ManagedCluster(
        name=cluster["name"],
        service="GKE",
        version=shown(cluster, "currentMasterVersion"),
        public_endpoint=maybe(_has_public_endpoint, cluster),
        ipv6={"IPV4": False, "IPV4_IPV6": True}.get(stack),
        autoscaling=any(dig(pool, "autoscaling.enabled") for pool in pools.items) or None,
        auto_repair=every_pool(
            (dig(pool, "management.autoRepair", False) for pool in pools.items), whole=pools.whole
        ),
    )


def _has_public_endpoint(cluster: Json) -> bool | None:
    if not (endpoints := cluster["controlPlaneEndpointsConfig"]):
        return None
    by_address = endpoints.get("ipEndpointsConfig", {})
    admitted = by_address.get("authorizedNetworksConfig", {})
    ranges = Reply(admitted.get("cidrBlocks", [])).texts("cidrBlock")
    is_open = not admitted.get("enabled") or "0.0.0.0/0" in ranges
    return bool(
        dig(endpoints, "dnsEndpointConfig.allowExternalTraffic")
        or (by_address.get("enabled") and by_address.get("enablePublicEndpoint") and is_open)
    )


def _scales(cluster: Json) -> bool | None:
    """Only node sets that name a GPU machine type count; one on a reservation names none."""
    for node_set in dig(cluster, "orchestrator.slurm.nodeSets", ()):
        resource = cluster.get("computeResources", {}).get(node_set.get("computeId"))
        types = Reply(list(dig(resource, "config", {}).values())).examples("machineType")
        if int(node_set.get("maxDynamicNodeCount", 0)) and any(map(GPU_SERIES.fullmatch, types)):
            return True
    return None
