"""A real Slurm cluster whose jobs land on fictional machines."""

import os
import shutil
import socket
from shlex import quote

from tests.lab.servers import wait_until
from tests.lab.slurm_accounting import start_accounting
from tests.support import program

NEIGHBOUR = "nobody"  # another user of the cluster

_MUNGE_FILES = {
    "key-file": "key",
    "socket": "sock",
    "pid-file": "pid",
    "seed-file": "seed",
    "log-file": "out",
}
_PYXIS = """
#include <stddef.h>
#include <slurm/spank.h>
#ifdef RELEASE
#undef SLURM_VERSION_NUMBER
#define SLURM_VERSION_NUMBER RELEASE
#endif
SPANK_PLUGIN(pyxis, 1)
struct spank_option spank_options[] = {
    {"container-image", "IMAGE", "[pyxis] the image to run in", 1, 0, 0}, SPANK_OPTIONS_TABLE_END
};
int slurm_spank_init(spank_t spank, int count, char **arguments) { return 0; }
"""


class Slurm:
    """`nodes` gives each node's address, and the environment in which its jobs see their machine."""

    def __init__(self, lab, nodes, release, accounting=False, **configuration):
        self.lab, self.nodes, self.config = lab, nodes, lab.directory / "slurm.conf"
        self.environment = {**os.environ, "SLURM_CONF": str(self.config)}
        self.release, self.accounting = release, accounting
        self._write_files()
        self._start_munge()
        if accounting:
            start_accounting(lab, self.release, self.environment)
        self.controller, self.daemons = None, {}
        self.configure(**configuration)

    def _write_files(self):
        lab, home, names = self.lab, self.lab.directory, list(self.nodes)
        for directory in "dev", *(f"spool/{name}" for name in names):
            (home / directory).mkdir(parents=True)
        for index in range(8):
            (home / f"dev/nvidia{index}").symlink_to("/dev/null")
        lab.write("gres.conf", f"Name=gpu Type=b200 File={home}/dev/nvidia[0-7]\n")
        leaves = {"leaf1": names[:2], "leaf2": names[2:]}
        lines = [f"SwitchName={leaf} Nodes={','.join(members)}\n" for leaf, members in leaves.items()]
        lab.write("topology.conf", "".join(lines) + "SwitchName=spine Switches=leaf[1-2]\n")
        plugin = ["-o", home / "spank_pyxis.so", lab.write("pyxis.c", _PYXIS)]
        lab.run(program("gcc"), "-shared", "-fPIC", *self.release.compiler_options, *plugin)
        cases = [f"{name}) {_exports(variables)};;" for name, (_, variables) in self.nodes.items()]
        lab.write(
            "task-prolog", "\n".join(["#!/bin/sh", "case $SLURMD_NODENAME in", *cases, "esac\n"]), 0o755
        )

    def _start_munge(self):
        home = self.lab.directory
        self.lab.write("munge.key", os.urandom(64).hex(), 0o600)
        files = [f"--{option}={home}/munge.{end}" for option, end in _MUNGE_FILES.items()]
        self.lab.start("munged", program("munged"), "-F", "-f", *files).wait_until(
            (home / "munge.sock").exists
        )

    def configure(
        self,
        topology=True,
        pyxis=True,
        more="",
        partitions="PartitionName=gpu Nodes=ALL Default=YES",
        hardware="CPUs=16 RealMemory=2000000",
        cgroup="",
    ):
        """Write slurm.conf, and start Slurm afresh. Settings in `more` replace the usual ones."""
        home, host = self.lab.directory, socket.gethostname().partition(".")[0]
        for daemon in filter(None, [self.controller, *self.daemons.values()]):
            daemon.process.kill()  # a clean stop takes seconds, and saves state that is not wanted
            daemon.process.wait()
        for directory in "state", *(f"spool/{name}" for name in self.nodes):
            shutil.rmtree(home / directory, ignore_errors=True)
            (home / directory).mkdir(parents=True)
        self.lab.write("plugstack.conf", f"required {home}/spank_pyxis.so\n" if pyxis else "")
        # `ip netns exec` hides the cgroup mount.
        self.lab.write("cgroup.conf", f"CgroupPlugin={self.release.cgroup_plugin}\n{cgroup}\n")
        accounting = f"""
            AccountingStorageType=accounting_storage/slurmdbd AccountingStorageHost=127.0.0.1
            AccountingStoragePass={home}/munge.sock AccountingStorageTRES=gres/gpu
        """
        lines = f"""
            ClusterName=lab SlurmctldHost={host}(127.0.0.1) SlurmUser=root AuthInfo=socket={home}/munge.sock
            StateSaveLocation={home}/state SlurmdSpoolDir={home}/spool/%n SlurmctldPidFile={home}/ctld.pid
            SlurmdPidFile={home}/%n.pid ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none
            MailProg=/bin/true ReturnToService=2 SelectType=select/cons_tres SelectTypeParameters=CR_Core
            SlurmdParameters=config_overrides GresTypes=gpu PlugStackConfig={home}/plugstack.conf
            TaskProlog={home}/task-prolog MessageTimeout=5 KillWait=2 DefCpuPerGPU=2
            TopologyPlugin=topology/{"tree" if topology else "none"} {self.release.settings}
            {accounting if self.accounting else ""} {more}
        """.split()
        settings = {line.partition("=")[0]: line for line in lines}
        nodes = [
            f"NodeName={name} NodeHostname={host} NodeAddr={address} Port={16900 + index} {hardware} "
            "Gres=gpu:b200:8"
            for index, (name, (address, _)) in enumerate(self.nodes.items())
        ]
        self.lab.write("slurm.conf", "\n".join([*settings.values(), *nodes, partitions, ""]))
        self.controller = self._start("slurmctld", "slurmctld", "-i")
        self.controller.wait_for_log("Running as primary")
        stepd = self.release.program("slurmstepd")
        self.daemons = {name: self._start(name, "slurmd", "-N", name, "-d", stepd) for name in self.nodes}
        self.wait_until_idle()

    def _start(self, name, daemon, *arguments):
        return self.lab.start(name, self.release.program(daemon), "-D", *arguments, env=self.environment)

    def run(self, name, *arguments, **options):
        command = self.release.program(name)
        return self.lab.run(command, *arguments, env=self.environment, cwd="/", **options).stdout

    def submission(self, *options, user=NEIGHBOUR):
        """The command by which a user submits a long job named `work`. It prints the job's id."""
        who = [f"--uid={user}", f"--gid={'nogroup' if user == NEIGHBOUR else user}"]
        return ["sbatch", "--parsable", "-Jwork", "-o/dev/null", "-D/", *who, *options, "--wrap=sleep 300"]

    def start_job(self, *options, **who):
        job = self.run(*self.submission(*options, **who)).strip()
        wait_until(lambda: self.state_of(job) == "RUNNING", lambda: f"job {job}: {self.run('squeue', '-a')}")
        return job

    def cancel_all(self):
        if jobs := self.run("squeue", "-a", "-h", "-o%A").split():
            self.run("scancel", *jobs)
            wait_until(lambda: not self.run("squeue", "-a", "-h"), "the jobs to end")

    def jobs(self):
        return self.run("squeue", "-h", "-o", "%j %T").splitlines()

    def probe_jobs(self):
        """Those of the last minutes, each with the GRES that it asked for."""
        lines = self.run("squeue", "-h", "-t", "all", "-o", "%j %A %b").splitlines()
        return {line for line in lines if line.startswith("clusteraudit-")}

    def state_of(self, job):
        return self.run("squeue", "-h", "-t", "all", "-j", job, "-o", "%T").strip()

    def wait_until_idle(self):
        def states():
            return set(
                self.run("sinfo", "-h", "-N", "-o", "%t", "-n", ",".join(self.nodes), check=False).split()
            )

        wait_until(lambda: states() == {"idle"}, lambda: f"idle nodes, not {states()}")


def _exports(variables):
    """What a TaskProlog prints to set a task's environment."""
    return "printf 'export %s\\n' " + " ".join(quote(f"{name}={value}") for name, value in variables.items())
