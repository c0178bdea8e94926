"""Managed Kubernetes (EKS) and managed Slurm (PCS and HyperPod)."""

from collections.abc import Callable, Iterable

from clusteraudit.collectors.aws import calls
from clusteraudit.collectors.aws.machines import ec2_of, ec2_type, gpus_of
from clusteraudit.collectors.cloud.account import Account
from clusteraudit.collectors.cloud.calls import Call, Json
from clusteraudit.collectors.cloud.replies import Reply, joined
from clusteraudit.collectors.cloud.services import every_pool, state_service
from clusteraudit.collectors.fields import dig, maybe, shown, some
from clusteraudit.facts.tenancy import ManagedCluster

_EVERYONE = {"0.0.0.0/0", "::/0"}


def read_kubernetes(account: Account) -> None:
    listing = account.get(calls.EKS_CLUSTERS)
    clusters = [_eks(account, name) for name in listing.texts() if _is_audited(account, name)]
    details = [account.all(call) for call in (calls.EKS_CLUSTER, calls.EKS_POOLS, calls.EKS_POOL)]
    details += _selecting(account)
    state_service(
        account, "kubernetes", clusters, [listing], details, runs_nodes=_run_nodes(account, clusters)
    )


def read_slurm(account: Account) -> None:
    pcs, hyperpods = account.get(calls.PCS_CLUSTERS), account.get(calls.HYPERPODS)
    clusters = [_pcs(account, each) for each in pcs.items if _is_audited(account, each["name"], each["id"])]
    clusters += [
        _hyperpod(account, reply.one)
        for name, reply in account.by_key(calls.HYPERPOD).items()
        if reply.one and not shown(reply.one, "Orchestrator.Eks") and _is_audited(account, name)
    ]
    details = [account.all(c) for c in (calls.PCS_CLUSTER, calls.PCS_POOLS, calls.PCS_POOL, calls.HYPERPOD)]
    details += _selecting(account)
    state_service(
        account, "slurm", clusters, [pcs, hyperpods], details, runs_nodes=_run_nodes(account, clusters)
    )


def _is_audited(account: Account, *names: str) -> bool:
    selection = account.selection
    return not selection.narrowed or bool(
        {selection.cluster, *ec2_of(account).inventory.clusters} & set(names)
    )


def _selecting(account: Account) -> list[Reply]:
    """The replies that decide which clusters are audited."""
    return [ec2_of(account).inventory.reply] if account.selection.narrowed else []


def _run_nodes(account: Account, clusters: Iterable[ManagedCluster]) -> bool:
    names = {cluster.name for cluster in clusters}
    return any(names.intersection(node.clusters) for node in ec2_of(account).inventory.nodes)


def _gpu_pools(
    account: Account, pools: Iterable[Json], types_of: Callable[[Json], Iterable[str]]
) -> tuple[list[Json], bool]:
    """The pools that are known to have GPUs, and whether the others are known to have none."""
    types, found, is_whole = ec2_of(account).types, [], account.all(calls.INSTANCE_TYPES).whole
    for pool in pools:
        names = [ec2_type(name) for name in maybe(types_of, pool) or ()]
        is_whole &= bool(names)  # a launch template hides the type
        counts = [gpus_of(types[name]) for name in names if name in types]
        is_whole &= None not in counts
        if any(counts):
            found.append(pool)
    return found, is_whole


def _pools(account: Account, listing: Call, detail: Call, cluster: str) -> Reply:
    own = joined(reply for key, reply in account.by_key(detail).items() if key.startswith(f"{cluster}/"))
    return Reply(own.items, problem=own.problem or account.get(listing, cluster).problem)


def _eks(account: Account, name: str) -> ManagedCluster:
    cluster = shown(account.get(calls.EKS_CLUSTER, name).one, "cluster")
    reply = _pools(account, calls.EKS_POOLS, calls.EKS_POOL, name)
    described, reply = reply.each(lambda each: each["nodegroup"])
    pools, is_whole = _gpu_pools(account, described, lambda pool: pool["instanceTypes"])

    family = shown(cluster, "kubernetesNetworkConfig.ipFamily")
    scales = some(lambda p: p["scalingConfig"]["maxSize"] > p["scalingConfig"]["minSize"], pools)
    repairs = (dig(pool, "nodeRepairConfig.enabled", False) for pool in pools)
    return ManagedCluster(
        name=name,
        service="EKS",
        version=shown(cluster, "version"),
        public_endpoint=maybe(_is_open, shown(cluster, "resourcesVpcConfig")),
        ipv6=family == "ipv6" if family else None,
        autoscaling=scales or None,  # Karpenter scales without node groups
        auto_repair=every_pool(repairs, whole=is_whole and reply.whole),
    )


def _is_open(network: Json | None) -> bool | None:
    if not network:
        return None
    ranges = network.get("publicAccessCidrs") or _EVERYONE
    return network["endpointPublicAccess"] and not _EVERYONE.isdisjoint(ranges)


def _pcs(account: Account, listed: Json) -> ManagedCluster:
    cluster = shown(account.get(calls.PCS_CLUSTER, listed["id"]).one, "cluster")
    reply = _pools(account, calls.PCS_POOLS, calls.PCS_POOL, listed["id"])
    described, reply = reply.each(lambda each: each["computeNodeGroup"])
    pools, is_whole = _gpu_pools(
        account, described, lambda p: Reply(p["instanceConfigs"]).texts("instanceType")
    )
    is_whole &= reply.whole
    sizes = [shown(pool, "scalingConfiguration") for pool in pools]
    checks = [shown(pool, "instanceHealthChecks") for pool in pools]
    profiles = [shown(each, "deepHealthChecks.onStart.profile") for each in checks]
    network = shown(cluster, "networking.networkType")
    return ManagedCluster(
        name=listed["name"],
        service="PCS",
        version=shown(cluster, "scheduler.version"),
        ipv6=network == "IPV6" if network else None,
        autoscaling=some(lambda each: each and each["maxInstanceCount"] > each["minInstanceCount"], sizes)
        or None,
        auto_repair=every_pool(map(_pcs_repairs, checks), whole=is_whole),
        deep_health_checks=every_pool((each and each != "NONE" for each in profiles), whole=is_whole),
    )


def _pcs_repairs(checks: Json) -> bool | None:
    mode, action = shown(checks, "healthMonitoring.mode"), shown(checks, "healthMonitoring.repairAction")
    if mode == "NONE" or action in ("NONE", "ISOLATE"):
        return False
    return True if mode and action else None


def _hyperpod(account: Account, cluster: Json) -> ManagedCluster:
    groups = shown(cluster, "InstanceGroups") or ()
    pools, is_whole = _gpu_pools(account, groups, lambda pool: Reply([pool]).texts("InstanceType"))
    recovery = shown(cluster, "NodeRecovery")
    return ManagedCluster(
        name=shown(cluster, "ClusterName"),
        service="HyperPod",
        auto_repair=recovery == "Automatic" if recovery else None,
        deep_health_checks=every_pool(
            (bool(p.get("OnStartDeepHealthChecks")) for p in pools), whole=is_whole
        ),
    )
