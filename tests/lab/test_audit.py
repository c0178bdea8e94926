"""The real command, against real sshd and Slurm, as an unprivileged tenant."""

import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from clusteraudit.collectors.hostlist import expand
from tests.lab.cluster import Cluster
from tests.lab.servers import Lab, wait_until
from tests.lab.sshd import UID
from tests.support import COMMAND, clusteraudit, program

pytestmark = pytest.mark.lab

DRIVER, RAILS = "security.gpu-driver-patched", "reliability.fabric-link-health"
TOPOLOGY, PYXIS = "orchestration.slurm-topology", "orchestration.slurm-pyxis"


@pytest.fixture(scope="module")
def cluster():
    with Lab(isolated=True) as lab:
        yield Cluster(lab)


@pytest.fixture
def own_lab():
    """For tests that change a cluster for good."""
    with Lab(isolated=True) as lab:
        yield lab


@contextmanager
def full_nodes(cluster, nodes, user):
    """A job that holds every CPU and GPU of the nodes. It must still be running afterwards."""
    slurm, count = cluster.slurm, len(expand(nodes))
    options = [f"--uid={user}", f"--gid={user}", "--exclusive", "--gres=gpu:8", f"-N{count}", f"-w{nodes}"]
    job = slurm.run("sbatch", "--parsable", "-Jwork", "-o/dev/null", *options, "--wrap=sleep 300").strip()
    try:
        wait_until(lambda: slurm.state_of(job) == "RUNNING", "the job")
        yield
        assert slurm.state_of(job) == "RUNNING"
    finally:
        slurm.run("scancel", job)
        wait_until(lambda: job not in slurm.run("squeue", "-h", "-o%A").split(), "the job to end")


@contextmanager
def hanging(cluster, node):
    """nvidia-smi never returns on the node, and the probe does not give up on it, so only we can end the job.

    Gives the file that appears once it has been called.
    """
    tools = cluster.lab.directory / f"machines/{node}/usr/bin"
    called = cluster.lab.directory / "home/hung"
    stand_ins = {
        "nvidia-smi": f": > {called}; while [ -e {called} ]; do sleep 1; done",
        "timeout": f'shift 3; exec {program("timeout")} -k 1 600 "$@"',
    }
    for name, body in stand_ins.items():
        (tools / name).rename(tools / f"{name}.saved")
        cluster.lab.write(tools / name, f"#!/bin/sh\n{body}\n", 0o755)
    try:
        yield called
    finally:
        for name in stand_ins:
            (tools / f"{name}.saved").replace(tools / name)
        called.unlink(missing_ok=True)


def assert_faults_are_named(verdicts):
    assert (verdicts[DRIVER]["status"], verdicts[DRIVER]["nodes"]["failed"]) == ("fail", ["gpu2"])
    assert (verdicts[RAILS]["status"], verdicts[RAILS]["nodes"]["failed"]) == ("fail", ["gpu3"])


def unread(verdicts):
    return verdicts[PYXIS]["nodes"]["unknown"]


def test_ssh_and_slurm_name_the_faulty_nodes_and_give_a_provisional_tier(cluster):
    logins, jobs = cluster.sshd.jump_logins(), cluster.slurm.probe_jobs()
    verdicts = cluster.audits.run(cluster.ssh_source(), cluster.slurm_source())

    assert_faults_are_named(verdicts)
    assert (verdicts[DRIVER]["basis"], verdicts[DRIVER]["origin"]) == ("observed", "collected")
    assert verdicts[PYXIS]["nodes"]["passed"] == 4
    for name in (
        "slurm-topology",
        "slurm-commands",
        "slurm-resource-defaults",
        "direct-ssh-login",
        "inter-node-ssh",
    ):
        assert verdicts[f"orchestration.{name}"]["status"] == "pass", name
    assert verdicts["lifecycle.slurm-head-node"]["status"] == "pass"
    assert verdicts["monitoring.slurm-accounting"]["status"] == "fail"

    tier, printed = cluster.audits.result["tier"], cluster.audits.done.stdout
    assert tier["recommended"] and tier["recommended"] != tier["proven"]
    assert 0.2 <= tier["coverage"] < 1
    assert "provisional" in printed and "Evidence to fetch next" in printed
    assert cluster.sshd.jump_logins() - logins == 2  # one for each source
    assert cluster.slurm.probe_jobs() == jobs

    bundle, keys = cluster.audits.output / "bundle.zip", cluster.lab.directory / "keys"
    clusteraudit("keygen", "-o", keys)
    clusteraudit("sign", bundle, "--key", keys / "signing.key")
    assert clusteraudit("verify", bundle, "--key", keys / "signing.pub").returncode == 0


def test_topology_and_pyxis_follow_the_real_configuration(own_lab):
    cluster = Cluster(own_lab, topology=False, pyxis=False)
    before = cluster.audits.run(cluster.slurm_source(probe=False))
    cluster.slurm.configure(topology=True, pyxis=True)
    after = cluster.audits.run(cluster.ssh_source(), cluster.slurm_source())
    assert (before[TOPOLOGY]["status"], before[PYXIS]["status"]) == ("fail", "fail")
    assert (after[TOPOLOGY]["status"], after[PYXIS]["status"]) == ("pass", "pass")


def test_hosts_named_by_address_are_slurms_nodes(cluster):
    verdicts = cluster.audits.run(
        cluster.ssh_source(hosts="127.0.0.[11-14]"), cluster.slurm_source(probe=False)
    )
    assert_faults_are_named(verdicts)
    assert (verdicts[PYXIS]["nodes"]["passed"], unread(verdicts)) == (4, [])


def test_a_stopped_host_is_unknown_and_costs_no_other_node(own_lab):
    cluster = Cluster(own_lab)
    # Its name leads nowhere for ssh, and Slurm has yet to notice that its daemon is gone.
    config = cluster.sshd.client_config("stopped", "Host gpu4\n  Port 1")
    cluster.slurm.daemons["gpu4"].stop()
    source = cluster.ssh_source(hosts="gpu[1,4]", ssh_config=str(config))
    verdicts = cluster.audits.run(source, cluster.slurm_source())
    assert "Task launch" in cluster.audits.failure_of("gpu4")
    assert_faults_are_named(verdicts)
    assert verdicts[DRIVER]["nodes"]["unknown"] == ["gpu4"]
    assert (verdicts[PYXIS]["status"], unread(verdicts)) == ("unknown", ["gpu4"])
    assert verdicts[TOPOLOGY]["status"] == "pass"


def test_srun_alone_from_the_login_node_itself(cluster):
    environment = {**os.environ, **cluster.login_environment}
    jobs = cluster.slurm.probe_jobs()
    verdicts = cluster.audits.run({"type": "slurm"}, env=environment)
    assert_faults_are_named(verdicts)
    assert unread(verdicts) == []
    assert verdicts["orchestration.direct-ssh-login"]["status"] == "unknown"
    (job,) = cluster.slurm.probe_jobs() - jobs
    assert "gpu" not in job
    wait_until(lambda: not cluster.slurm.jobs(), "an empty queue")


def test_a_busy_cluster_with_a_drained_node(cluster):
    cluster.slurm.run("scontrol", "update", "NodeName=gpu4", "State=DRAIN", "Reason=Xid 79")
    try:
        with full_nodes(cluster, "gpu1", user=0), full_nodes(cluster, "gpu2", user=UID):
            verdicts = cluster.audits.run(cluster.slurm_source())
            assert set(cluster.slurm.jobs()) == {"work RUNNING"}
    finally:
        cluster.slurm.run("scontrol", "update", "NodeName=gpu4", "State=RESUME")
        cluster.slurm.wait_until_idle()
    assert_faults_are_named(verdicts)  # gpu2 was read from inside the tenant's own job
    assert {*unread(verdicts), *verdicts[PYXIS]["nodes"]["excluded"]} == {"gpu1", "gpu4"}
    assert "Unable to allocate" in cluster.audits.failure_of("gpu1")
    assert "Xid 79" in cluster.audits.failure_of("gpu4")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_audit_leaves_no_job_and_no_connection(cluster, number):
    command = [*cluster.lab.prefix, *COMMAND, *cluster.audits.write(cluster.slurm_source())]

    def connections():
        pids = cluster.lab.run(program("ip"), "netns", "pids", cluster.lab.prefix[-1]).stdout.split()
        names = subprocess.run(["ps", "-o", "comm=", "-p", ",".join(pids)], capture_output=True, text=True)
        return {"ssh", "srun"} & set(names.stdout.split())

    with hanging(cluster, "gpu1") as called:
        audit = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        wait_until(called.exists, "the probe to reach the node")
        audit.send_signal(number)
        assert "Traceback" not in audit.communicate(timeout=120)[1]
        wait_until(
            lambda: not cluster.slurm.jobs(), lambda: f"the job to end:\n{cluster.slurm.run('squeue')}"
        )
        wait_until(lambda: not connections(), "ssh and srun to end")
    assert not (cluster.audits.output / "bundle.zip").exists()
