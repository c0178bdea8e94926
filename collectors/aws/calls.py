"""Every call that the AWS source may make."""

from typing import Any

from clusteraudit.collectors.aws.omitted import OMITTED
from clusteraudit.collectors.cloud.calls import Call
from clusteraudit.collectors.fields import paths_in

CALLS: list[Call] = []


def _declare(name: str, purpose: str, items: str = "", permission: str | None = None, **options: Any) -> Call:
    """The name is boto3's name of the service and the operation, which is mostly the IAM action too."""
    CALLS.append(
        call := Call(name, permission or name, purpose, items, omitted=paths_in(OMITTED, name), **options)
    )
    return call


INSTANCES = _declare(
    "ec2:DescribeInstances",
    "Machines, their tenancy, addresses and reservations",
    "Reservations",
    drop=("ClientToken", "Description"),
)
INSTANCE_TYPES = _declare(
    "ec2:DescribeInstanceTypes", "GPUs and fabric bandwidth", "InstanceTypes", needs=("InstanceType",)
)
REGIONS = _declare("ec2:DescribeRegions", "The account's regions", "Regions", needs=("RegionName",))
TYPE_OFFERINGS = _declare(
    "ec2:DescribeInstanceTypeOfferings", "GPU types in each region", "InstanceTypeOfferings"
)
TOPOLOGY = _declare("ec2:DescribeInstanceTopology", "Physical placement", "Instances")
FIREWALL_RULES = _declare(
    "ec2:DescribeSecurityGroupRules", "Open ingress", "SecurityGroupRules", drop=("Description",)
)
PREFIX_LIST = _declare(
    "ec2:GetManagedPrefixListEntries",
    "Address lists that rules name",
    "Entries",
    needs=("Cidr",),
    drop=("Description",),
)
NETWORK_ACLS = _declare("ec2:DescribeNetworkAcls", "What each subnet lets in", "NetworkAcls")
SUBNETS = _declare("ec2:DescribeSubnets", "Subnet sizes", "Subnets")
VOLUMES = _declare("ec2:DescribeVolumes", "Volume encryption", "Volumes")
RESERVATIONS = _declare("ec2:DescribeCapacityReservations", "Reserved capacity", "CapacityReservations")
BLOCK_OFFERINGS = _declare(
    "ec2:DescribeCapacityBlockOfferings", "Capacity for later dates", "CapacityBlockOfferings", sample=True
)
SPOT_PRICES = _declare(
    "ec2:DescribeSpotPriceHistory",
    "Spot prices",
    "SpotPriceHistory",
    needs=("InstanceType", "AvailabilityZone", "SpotPrice", "Timestamp"),
)
QUOTA = _declare("service-quotas:GetServiceQuota", "GPU quotas", permission="servicequotas:GetServiceQuota")

EKS_CLUSTERS = _declare("eks:ListClusters", "Managed Kubernetes", "clusters", of_text=True)
EKS_CLUSTER = _declare(
    "eks:DescribeCluster", "Version, endpoint and IP family", drop=("connectorConfig", "certificateAuthority")
)
EKS_POOLS = _declare("eks:ListNodegroups", "Node pools", "nodegroups", of_text=True)
EKS_POOL = _declare("eks:DescribeNodegroup", "Autoscaling and node repair")

_PCS_SCRIPTS = ("slurmConfiguration", "nodeLifecycleActions")
PCS_CLUSTERS = _declare("pcs:ListClusters", "Managed Slurm", "clusters", needs=("id", "name"))
PCS_CLUSTER = _declare("pcs:GetCluster", "Slurm version", drop=_PCS_SCRIPTS)
PCS_POOLS = _declare("pcs:ListComputeNodeGroups", "Node pools", "computeNodeGroups", needs=("id",))
PCS_POOL = _declare("pcs:GetComputeNodeGroup", "Health checks and node repair", drop=_PCS_SCRIPTS)

HYPERPODS = _declare(
    "sagemaker:ListClusters", "HyperPod clusters", "ClusterSummaries", needs=("ClusterName",)
)
HYPERPOD = _declare(
    "sagemaker:DescribeCluster", "Health checks and node recovery", drop=("LifeCycleConfig", "FailureMessage")
)
HYPERPOD_NODES = _declare(
    "sagemaker:ListClusterNodes",
    "HyperPod machines",
    "ClusterNodeSummaries",
    needs=("InstanceId", "InstanceType"),
    drop=("Message",),
)

FSX = _declare(
    "fsx:DescribeFileSystems",
    "Lustre and other FSx file systems",
    "FileSystems",
    needs=("FileSystemId",),
    drop=("AdministrativeActions", "FsxAdminPassword", "SelfManagedActiveDirectoryConfiguration"),
)
EFS = _declare(
    "efs:DescribeFileSystems",
    "EFS file systems",
    "FileSystems",
    "elasticfilesystem:DescribeFileSystems",
    needs=("FileSystemId",),
)
EFS_TARGETS = _declare(
    "efs:DescribeMountTargets", "Their networks", "MountTargets", "elasticfilesystem:DescribeMountTargets"
)
EFS_POLICY = _declare(
    "efs:DescribeFileSystemPolicy",
    "Whether they require TLS",
    permission="elasticfilesystem:DescribeFileSystemPolicy",
    absent=("PolicyNotFound",),
)
BUCKETS = _declare("s3:ListBuckets", "Object storage", "Buckets", "s3:ListAllMyBuckets", needs=("Name",))
BUCKET_ENCRYPTION = _declare(
    "s3:GetBucketEncryption",
    "Bucket encryption",
    "ServerSideEncryptionConfiguration.Rules",
    "s3:GetEncryptionConfiguration",
    absent=("ServerSideEncryptionConfigurationNotFoundError",),
)
BUCKET_LOCK = _declare(
    "s3:GetObjectLockConfiguration",
    "Object lock",
    permission="s3:GetBucketObjectLockConfiguration",
    absent=("ObjectLockConfigurationNotFoundError",),
)
BUCKET_REPLICATION = _declare(
    "s3:GetBucketReplication",
    "Replication",
    "ReplicationConfiguration.Rules",
    "s3:GetReplicationConfiguration",
    absent=("ReplicationConfigurationNotFoundError",),
)
BUCKET_LIFECYCLE = _declare(
    "s3:GetBucketLifecycleConfiguration",
    "Retention of a trail's bucket",
    "Rules",
    "s3:GetLifecycleConfiguration",
    absent=("NoSuchLifecycleConfiguration",),
)
BACKUP_TYPES = _declare(
    "backup:GetSupportedResourceTypes", "What can be backed up", "ResourceTypes", of_text=True
)
BACKUP_PLANS = _declare("backup:ListBackupPlans", "Backup plans", "BackupPlansList", needs=("BackupPlanId",))
BACKUP_PLAN = _declare("backup:GetBackupPlan", "Schedules, retention and copies", drop=("RecoveryPointTags",))
BACKUP_VAULTS = _declare("backup:ListBackupVaults", "Backup encryption and locks", "BackupVaultList")
DATABASES = _declare(
    "rds:DescribeDBInstances",
    "Point-in-time recovery",
    "DBInstances",
    drop=("MasterUsername", "MasterUserSecret", "PendingModifiedValues"),
)

TRAILS = _declare("cloudtrail:DescribeTrails", "Audit log export", "trailList", needs=("TrailARN",))
TRAIL_STATUS = _declare("cloudtrail:GetTrailStatus", "Whether a trail is logging")
TRAIL_SELECTORS = _declare("cloudtrail:GetEventSelectors", "What a trail records")
EVENTS = _declare(
    "cloudtrail:LookupEvents",
    "A few audit entries, to try the filters and see the fields",
    "Events",
    sample=True,
    drop=(
        "AccessKeyId",
        "accessKeyId",
        "additionalEventData",
        "errorMessage",
        "requestParameters",
        "responseElements",
        "serviceEventDetails",
        "sessionContext",
        "userAgent",
    ),
)

# GetTermForReport and GetReport are left out on purpose: together they accept legal terms.
REPORTS = _declare("artifact:ListReports", "The listing of SOC reports and certificates", "reports")
PRODUCTS = _declare("pricing:GetProducts", "GPU, storage and egress prices", "PriceList")
