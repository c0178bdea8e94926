"""Where our jobs go, and where they must not, under the rarer rules of a real Slurm."""

import shlex

import pytest

from clusteraudit.collectors.slurm.source import SlurmSource
from clusteraudit.evidence.errors import InputError
from tests.lab.servers import wait_until
from tests.lab.slurm_audits import (
    FREE,
    NODES,
    ONE_PARTITION,
    accounted_cluster,
    assert_untouched,
    collected,
    configure,
    our_jobs,
    probed,
    read,
    replaced,
    tried,
    with_filter,
)
from tests.lab.slurm_layouts import (
    BY_PARTITION,
    BY_QOS,
    PLAIN_NODES,
    THREADED_NODES,
    TWO_TIERS,
)
from tests.lab.slurm_releases import USER_COMMANDS, Newer

pytestmark = pytest.mark.lab


@pytest.fixture(scope="module")
def cluster():
    with accounted_cluster(Newer) as cluster:
        yield cluster


@pytest.fixture
def slurm(cluster):
    yield cluster.slurm
    cluster.slurm.cancel_all()


@pytest.mark.parametrize(
    "preemption",
    [BY_PARTITION, "PreemptType=preempt/partition_prio PreemptMode=SUSPEND,GANG"],
    ids=["cancel", "suspend"],
)
def test_nodes_that_only_a_preempting_job_could_reach_are_not_read(slurm, preemption):
    partitions = """
        PartitionName=main Nodes=ALL Default=YES PriorityTier=10
        PartitionName=low Nodes=gpu[1-2] PriorityTier=1 AllowGroups=nogroup Hidden=YES
        PartitionName=kept Nodes=gpu3 PriorityTier=1 AllowGroups=nogroup PreemptMode=OFF
    """
    configure(slurm, preemption, partitions)
    job = slurm.start_job("-plow", "-wgpu1", "-c8", "--gres=gpu:8", "--mem=19000")
    errors = probed(idle_gpus=True)
    assert read(errors) == {"gpu3", "gpu4"}
    for words in "partition main can preempt jobs of partition low", "`ssh` source", "capture":
        assert words in errors["gpu2"]
    assert not tried().failure
    assert our_jobs(slurm, "%N") <= {"gpu[3-4]", "gpu3", "gpu4"}
    assert_untouched(slurm, job)


def test_a_gang_scheduled_partition_is_not_used(slurm):
    configure(slurm, "PreemptMode=GANG", f"{ONE_PARTITION} OverSubscribe=FORCE:2")
    assert "suspend each other" in probed()["gpu1"]
    assert "suspend each other" in tried().error
    assert not our_jobs(slurm, "%A")


def test_no_job_is_submitted_where_the_rules_cannot_be_read(cluster, slurm):
    configure(slurm, BY_QOS)
    with replaced(cluster, "sacctmgr", "echo 'Connection refused' >&2; exit 1"):
        assert "`sacctmgr show qos` gave no answer" in probed()["gpu2"]
    with replaced(cluster, "scontrol", '[ "$2" != config ] || exit 1'):
        assert "`scontrol show config` gave no answer" in tried().error
    assert not our_jobs(slurm, "%A")


def test_a_named_qos_that_preempts_gives_way_to_one_that_does_not(slurm):
    configure(slurm, BY_QOS)
    assert read(probed(qos="peers")) == NODES
    assert our_jobs(slurm, "%q") == {"normal"}


def test_where_qos_is_not_enforced_a_user_whose_own_all_preempt_takes_another(slurm):
    slurm.run("sacctmgr", "-i", "modify", "user", "tenant", "set", "QOS=high")
    try:
        configure(slurm, f"{BY_QOS} AccountingStorageEnforce=associations")
        assert read(probed()) == NODES
        assert our_jobs(slurm, "%q") == {"normal"}
    finally:
        slurm.run("sacctmgr", "-i", "modify", "user", "tenant", "set", "QOS=high,normal")


def test_a_filter_cannot_move_our_job_to_where_it_preempts(cluster, slurm):
    moves = 'if job.qos == "normal" and job.partition == "first" then job.qos = "high" end'
    partitions = "PartitionName=first Nodes=ALL Default=YES\nPartitionName=second Nodes=gpu[3-4]"
    configure(slurm, f"{BY_QOS} {with_filter(cluster, moves)}", partitions)
    job = slurm.start_job("-wgpu1", "--exclusive")
    errors = probed(wait=5)
    assert read(errors) == {"gpu3", "gpu4"}
    assert "filter moved the job to partition first, QOS high" in errors["gpu2"]
    assert_untouched(slurm, job)


def test_a_filter_that_demands_gpus_and_a_short_time_gets_them(cluster, slurm):
    demands = """
        if not string.find(job.tres_per_node or "", "gpu.8") then return slurm.ERROR end
        if job.time_limit > 2 then return slurm.ESLURM_INVALID_TIME_LIMIT end
    """
    configure(slurm, with_filter(cluster, demands))
    assert read(probed()) == NODES


def test_the_limits_of_a_partitions_qos_are_met(slurm):
    configure(
        slurm,
        "AccountingStorageEnforce=limits SelectTypeParameters=CR_Core_Memory",
        f"{ONE_PARTITION} QOS=short MinNodes=2",
    )
    assert read(probed(wait=5)) == NODES
    assert our_jobs(slurm, "%D %l %m") == {"2 2:00 1G"}


def test_reservations_of_ones_own_are_used_unless_they_preempt(slurm):
    configure(slurm)
    for name, settings in {
        "own": "Nodes=gpu2 Users=tenant",
        "theirs": "Nodes=gpu3 Users=nobody",
        "lent": "Nodes=gpu4 Users=tenant MaxStartDelay=5 Flags=MAGNETIC",
    }.items():
        slurm.run(
            "scontrol",
            "create",
            "reservation",
            f"Reservation={name}",
            "Start=now",
            "Duration=60",
            *settings.split(),
        )
    errors = probed()
    assert read(errors) == {"gpu1", "gpu2"}
    assert "reserved for another user" in errors["gpu3"]
    assert "reservation lent can preempt" in errors["gpu4"]


def test_a_node_that_powers_down_after_the_listing_is_not_woken(cluster, slurm):
    woken = cluster.lab.directory / "woken"
    resume = cluster.lab.write("resume", f"#!/bin/sh\n: > {woken}\n", 0o755)
    power = f"SuspendProgram=/bin/true ResumeProgram={resume} SuspendTime=9999 SuspendTimeout=1"
    configure(slurm, power, f"NodeName=cloud1 State=CLOUD {PLAIN_NODES} Port=16990\n{ONE_PARTITION}")
    exhibits = collected(SlurmSource(login="login1"))
    next(exhibits)
    slurm.run("scontrol", "update", "NodeName=gpu1", "State=POWER_DOWN")
    errors = {each.node: each.records[0].error for each in exhibits if each.node}
    assert (read(errors), errors.keys(), woken.exists()) == (FREE, NODES, False)
    assert "power it up" in errors["gpu1"]


def test_free_nodes_behind_a_pending_job_are_read_by_backfill(slurm):
    configure(slurm, "SchedulerParameters=bf_interval=2")
    slurm.start_job("-wgpu1", "-t60", "--gres=gpu:4")
    waiting = slurm.run(*slurm.submission("-N4", "-t60", "--gres=gpu:8")).strip()
    wait_until(lambda: slurm.state_of(waiting) == "PENDING", "the job to queue")
    assert read(probed(wait=None)) == NODES


def test_gpus_are_asked_for_where_jobs_without_them_see_none(cluster, slurm):
    configure(slurm, hardware=THREADED_NODES)
    job = slurm.start_job("-wgpu1", "--gres=gpu:1")
    with replaced(cluster, "scontrol", '"$real" "$@" | sed "/^TaskPlugin /s,=.*,= task/cgroup,"; exit'):
        assert read(probed()) == NODES
    assert {line.replace("gres/", "gres:") for line in our_jobs(slurm, "%N %b")} == {
        "gpu[2-4] gres:gpu:8",
        "gpu1 N/A",
    }
    assert_untouched(slurm, job)


def test_the_variables_of_an_enclosing_job_change_nothing(cluster, slurm, monkeypatch):
    configure(slurm, BY_PARTITION, TWO_TIERS)
    job = slurm.start_job("-plow", "-wgpu1", "-c1", "--mem=1000", user="root")
    inherited = {"SLURM_JOB_ID": job, "SLURM_NTASKS": "64", "SLURM_PARTITION": "main", "SLURM_LOCALID": "3"}
    inherited |= {"SRUN_CPUS_PER_TASK": "99", "SLURM_MEM_PER_CPU": "9", "SINFO_PARTITION": "main"}
    # With no `login`, the commands run here, so each must enter the lab's network.
    for name in USER_COMMANDS.split():
        command = shlex.join([*cluster.lab.prefix, str(slurm.release.program(name))])
        cluster.lab.write(f"local/{name}", f'#!/bin/sh\nexec {command} "$@"\n', 0o755)
    path = f"{cluster.lab.directory}/local:{cluster.login_environment['PATH']}"
    with monkeypatch.context() as patch:
        for name, value in {**cluster.login_environment, **inherited, "PATH": path}.items():
            patch.setenv(name, value)
        assert read(probed(login=None)) == NODES
    assert our_jobs(slurm, "%P %N") == {"low gpu[2-4]"}


def test_a_misspelt_partition_is_named(slurm):
    configure(slurm, partitions=f"{ONE_PARTITION}\nPartitionName=quiet Nodes=gpu1 Hidden=YES")
    with pytest.raises(InputError, match="Did you mean 'quiet'"):
        probed(partition="qiuet")
    assert read(probed(partition="quiet")) == {"gpu1"}
