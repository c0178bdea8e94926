"""OKE. It has no setting for node repair or health checks."""

import re

from clusteraudit.collectors.cloud.account import Account
from clusteraudit.collectors.cloud.calls import Json
from clusteraudit.collectors.cloud.ingress import open_ports
from clusteraudit.collectors.cloud.services import state_service
from clusteraudit.collectors.fields import dig, maybe, shown
from clusteraudit.collectors.oci import calls
from clusteraudit.collectors.oci.listings import everywhere
from clusteraudit.collectors.oci.machines import compute_of
from clusteraudit.collectors.oci.network import inbound_rules
from clusteraudit.facts.tenancy import ManagedCluster

AUTOSCALER = "ClusterAutoscaler"
_API_PORT = 6443
_SCALED_POOL = re.compile(r"(\d+):(\d+):([^\s,]+)")


def read_kubernetes(account: Account) -> None:
    listing, inventory = everywhere(account, calls.OKE_CLUSTERS), compute_of(account).inventory
    details = [
        everywhere(account, calls.OKE_POOLS),
        *map(account.all, (calls.OKE_POOL, calls.OKE_ADDONS, calls.OKE_ADDON)),
    ]
    listed = listing.items
    if account.selection.narrowed:
        wanted = {*inventory.clusters, account.selection.cluster} - {None}
        listed = [
            each for each in listed if each["id"] in wanted or each["name"] == account.selection.cluster
        ]
        details.append(inventory.reply)
    of_nodes = {cluster for node in inventory.nodes for cluster in node.clusters}
    runs_nodes = any(each["id"] in of_nodes for each in listed)
    clusters = [_cluster(account, each) for each in listed]
    state_service(account, "kubernetes", clusters, [listing], details, runs_nodes=runs_nodes)


def _cluster(account: Account, cluster: Json) -> ManagedCluster:
    families = shown(cluster, "options.ipFamilies")
    return ManagedCluster(
        name=cluster["name"],
        service="OKE",
        version=(shown(cluster, "kubernetesVersion") or "").removeprefix("v") or None,
        public_endpoint=_is_open(account, shown(cluster, "endpointConfig")),
        ipv6="IPv6" in families if families else None,
        autoscaling=maybe(_scales_gpus, account, cluster["id"])
        or None,  # tenants may run an autoscaler themselves
    )


def _is_open(account: Account, endpoint: Json) -> bool | None:
    if not (is_public := shown(endpoint, "isPublicIpEnabled")):
        return None if is_public is None else False
    rules, reply = inbound_rules(account, endpoint)
    ports = open_ports([(rules, True)])
    admits = any(p.protocol == "tcp" and (p.from_port or 0) <= _API_PORT <= (p.to_port or 0) for p in ports)
    return admits if admits or reply.whole else None


def _scales_gpus(account: Account, cluster: str) -> bool:
    addon = account.get(calls.OKE_ADDON, cluster).one
    settings = {each.get("key"): each.get("value") for each in dig(addon, "configurations", ())}
    return addon.get("lifecycleState") == "ACTIVE" and any(
        int(least) < int(most) and "GPU" in dig(account.get(calls.OKE_POOL, pool).one, "nodeShape", "")
        for least, most, pool in _SCALED_POOL.findall(settings.get("nodes") or "")
    )
