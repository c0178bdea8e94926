"""Every call that the Google Cloud source may make."""

from typing import Any

from clusteraudit.collectors.cloud.calls import Call
from clusteraudit.collectors.fields import paths_in
from clusteraudit.collectors.gcp.omitted import OMITTED

CALLS: list[Call] = []

_COMPUTE = "GET https://compute.googleapis.com/compute/v1/projects/{project}"
_EVERYWHERE = "projects/{project}/locations/-"
# A file service that is switched off must not leave the others' facts unknown.
_SWITCHED_OFF = ("SERVICE_DISABLED",)


def _declare(
    name: str, permission: str | None, purpose: str, route: str, items: str = "", **options: Any
) -> Call:
    """The name is Google's id of the method, without its `projects` and `locations`."""
    options = {"drop": ("description",), "omitted": paths_in(OMITTED, name), **options}
    CALLS.append(call := Call(name, permission, purpose, items, omits_empty=True, route=route, **options))
    return call


def _in_all_zones(resource: str, purpose: str, **options: Any) -> Call:
    name, route = f"compute.{resource}", f"{_COMPUTE}/aggregated/{resource}"
    return _declare(
        f"{name}.aggregatedList", f"{name}.list", purpose, route, f"items.*.{resource}", **options
    )


def _list(name: str, purpose: str, path: str, items: str = "", **options: Any) -> Call:
    """The usual list method, whose name is its permission."""
    service, resource, _ = name.split(".")
    route = f"GET https://{service}.googleapis.com/{path}"
    return _declare(name, name, purpose, route, items or resource, **options)


INSTANCES = _in_all_zones(
    "instances",
    "Machines, their tenancy, addresses, placement and reservations",
    drop=("metadata", "description", "rawKey", "rsaEncryptedKey", "shieldedInstanceInitialState"),
    needs=("id", "name", "zone", "machineType", "status"),
)
MACHINE_TYPES = _in_all_zones("machineTypes", "GPU types in each zone", needs=("name",))
RESERVATIONS = _in_all_zones("reservations", "Reserved capacity")
FUTURE_RESERVATIONS = _in_all_zones("futureReservations", "Capacity for later dates", sample=True)
NETWORK = _declare(
    "compute.networks.get",
    "compute.networks.get",
    "The order in which firewalls apply",
    _COMPUTE + "/global/networks/{network}",
)
FIREWALLS = _declare(
    "compute.regionNetworkFirewallPolicies.getEffectiveFirewalls",
    "compute.networks.getRegionEffectiveFirewalls",
    "Open ingress, by VPC rules and firewall policies",
    _COMPUTE + "/regions/{region}/firewallPolicies/getEffectiveFirewalls",
)
SUBNET = _declare(
    "compute.subnetworks.get",
    "compute.subnetworks.get",
    "Subnet sizes",
    _COMPUTE + "/regions/{region}/subnetworks/{subnetwork}",
)
SNAPSHOTS = _list(
    "compute.snapshots.list",
    "Volume snapshots",
    "compute/v1/projects/{project}/global/snapshots",
    "items",
    sample=True,
)
QUOTA = _declare(
    "cloudquotas.quotaInfos.get",
    "cloudquotas.quotas.get",
    "GPU quotas",
    "GET https://cloudquotas.googleapis.com/v1/projects/{project}/locations/global"
    "/services/compute.googleapis.com/quotaInfos/{quota}",
)

GKE_CLUSTERS = _list(
    "container.clusters.list",
    "Managed Kubernetes, autoscaling and node repair",
    f"v1/{_EVERYWHERE}/clusters",
    drop=("description", "masterAuth", "metadata", "resourceLabels", "linuxNodeConfig", "containerdConfig"),
    needs=("name", "location"),
)
SLURM_CLUSTERS = _list(
    "hypercomputecluster.clusters.list",
    "Managed Slurm (Cluster Director)",
    "v1/projects/{project}/locations/{region}/clusters",
    drop=("description", "startupScript", "prologBashScripts", "epilogBashScripts"),
    needs=("name",),
)

LUSTRE = _list(
    "lustre.instances.list",
    "Managed Lustre",
    f"v1/{_EVERYWHERE}/instances",
    absent=_SWITCHED_OFF,
    needs=("name",),
)
PARALLELSTORE = _list(
    "parallelstore.instances.list",
    "Parallelstore",
    f"v1/{_EVERYWHERE}/instances",
    absent=_SWITCHED_OFF,
    needs=("name",),
)
FILESTORE = _list(
    "file.instances.list", "Filestore", f"v1/{_EVERYWHERE}/instances", absent=_SWITCHED_OFF, needs=("name",)
)
BUCKETS = _list(
    "storage.buckets.list", "Object storage, replication and locks", "storage/v1/b", "items", needs=("name",)
)
BACKUP_PLANS = _list(
    "backupdr.backupPlans.list", "Backup schedules and retention", f"v1/{_EVERYWHERE}/backupPlans"
)
BACKUP_VAULTS = _list(
    "backupdr.backupVaults.list",
    "Backup encryption and locks",
    f"v1/{_EVERYWHERE}/backupVaults",
    drop=("description", "annotations"),
)
DATABASES = _declare(
    "sql.instances.list",
    "cloudsql.instances.list",
    "Point-in-time recovery",
    "GET https://sqladmin.googleapis.com/v1/projects/{project}/instances",
    "items",
    drop=("rootPassword", "onPremisesConfiguration", "replicaConfiguration", "userLabels", "databaseFlags"),
)

LOG_BUCKETS = _list(
    "logging.buckets.list", "Audit log retention", f"v2/{_EVERYWHERE}/buckets", needs=("name",)
)
LOG_SINKS = _list(
    "logging.sinks.list", "Audit log export", "v2/projects/{project}/sinks", drop=("description", "filter")
)
LOG_ENTRIES = _declare(
    "logging.entries.list",
    "logging.logEntries.list",
    "A few audit entries, to try the filters and see the fields",
    "POST https://logging.googleapis.com/v2/entries:list",
    "entries",
    drop=(
        *("request", "response", "metadata", "serviceData", "resourceOriginalState"),
        *("message", "details", "callerSuppliedUserAgent", "jsonPayload", "textPayload"),
    ),
    sample=True,
)

SERVICES = _declare(
    "cloudbilling.services.list",
    None,
    "Where Managed Lustre's prices are",
    "GET https://cloudbilling.googleapis.com/v1/services",
    "services",
)
SKUS = _declare(
    "cloudbilling.services.skus.list",
    None,
    "GPU, storage and egress prices",
    "GET https://cloudbilling.googleapis.com/v1/services/{service}/skus",
    "skus",
    drop=(),
)
