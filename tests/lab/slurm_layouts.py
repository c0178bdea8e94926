"""Slurm configured as GPU clusters configure it. Each layout names the public recipes that it follows.

The lab has no cgroups, so it leaves out the task/cgroup and proctrack/cgroup that all of them use.
"""

PLAIN_NODES = "CPUs=16 RealMemory=20000"
THREADED_NODES = "Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=20000"
_MEMORY = "SelectTypeParameters=CR_Core_Memory"
_ENFORCED = "AccountingStorageEnforce=associations,limits,qos,safe"
BY_PARTITION = f"{_MEMORY} PreemptType=preempt/partition_prio PreemptMode=CANCEL"
BY_QOS = f"{_MEMORY} {_ENFORCED} PreemptType=preempt/qos PreemptMode=CANCEL"
TWO_TIERS = """
    PartitionName=main Nodes=ALL Default=YES PriorityTier=10 OverSubscribe=YES
    PartitionName=low Nodes=ALL PriorityTier=0
"""

# The tenant's jobs get QOS high, which preempts, and account misc, which the research partition refuses.
ACCOUNTING = (
    "add qos high Preempt=normal",
    "add qos short MaxWall=2 MinTRES=gres/gpu=1,mem=1G MaxTRESPerUser=gres/gpu=2",
    "add qos peers PreemptMode=within,cancel",
    "add account misc,research",
    "add user tenant Account=misc,research DefaultAccount=misc QOS=high,normal DefaultQOS=high",
    "add user nobody Account=research QOS=normal",
)

LAYOUTS = {
    # DeepOps.
    "threads": {
        "hardware": THREADED_NODES,
        "more": f"{_MEMORY},CR_CORE_DEFAULT_DIST_BLOCK,CR_ONE_TASK_PER_CORE PrologFlags=Alloc,Serial",
        "partitions": "PartitionName=batch Nodes=ALL Default=YES DefMemPerCPU=0 OverSubscribe=NO",
    },
    # DeepOps where it does not manage GPUs, with AWS ParallelCluster's limits.
    "exclusive": {
        "hardware": PLAIN_NODES,
        "more": f"{_MEMORY} EnforcePartLimits=ALL PrivateData=cloud",
        "partitions": "PartitionName=batch Nodes=ALL Default=YES OverSubscribe=EXCLUSIVE",
    },
    # Soperator's main partition over a lower one, as OCI has for its health checks.
    "partition preemption": {
        "hardware": f"{PLAIN_NODES} MemSpecLimit=4096",
        "more": f"{BY_PARTITION} KillOnBadExit=1",
        "partitions": TWO_TIERS,
    },
    # OCI's enforced accounting, with preemption by QOS.
    "QOS preemption": {
        "hardware": f"{THREADED_NODES} MemSpecLimit=4096",
        "more": BY_QOS,
        "partitions": "PartitionName=gpu Nodes=ALL Default=YES",
    },
    # The same accounting, with no default partition, and a default account that the partition refuses.
    "account and time limit": {
        "hardware": THREADED_NODES,
        "more": f"{_MEMORY} {_ENFORCED} EnforcePartLimits=ALL JobSubmitPlugins=require_timelimit "
        "PrivateData=accounts,reservations,usage,users",
        "partitions": "PartitionName=research Nodes=ALL AllowAccounts=research MaxTime=3 DefMemPerCPU=1000",
    },
}
