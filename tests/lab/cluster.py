"""Four GPU nodes and a login node, with real sshd and Slurm. Only GPU tools and sysfs are simulated."""

import json
import zipfile
from itertools import count

import yaml

from clusteraudit.evidence.exhibit import Exhibit
from clusteraudit.simulator.node import machine_for
from clusteraudit.simulator.spec import NodeSpec
from tests.lab.slurm import Slurm
from tests.lab.slurm_releases import USER_COMMANDS, Release
from tests.lab.sshd import Sshd, add_names, on_machine
from tests.support import clusteraudit, program

ADDRESSES = {"login1": "127.0.0.10", **{f"gpu{number}": f"127.0.0.1{number}" for number in (1, 2, 3, 4)}}
_FLAWS = {"gpu2": {"old_driver"}, "gpu3": {"dead_rail"}}


def build_machine(lab, name, machine):
    machine.files["proc/sys/kernel/hostname"] = f"{name}\n"
    return machine.build(lab.directory / "machines" / name)


def _worker(name):
    """Cron starts its health check, since the lab's real controller has no HealthCheckProgram."""
    machine = machine_for(NodeSpec(name, flaws=frozenset(_FLAWS.get(name, ()))))
    machine.files["etc/slurm/slurm.conf"] = "ClusterName=lab\n"
    machine.files["etc/cron.d/nhc"] = "* * * * * root /usr/sbin/nhc\n"
    return machine


def build_login(lab, release):
    variables = build_machine(lab, "login1", machine_for(NodeSpec("login1", None, "none")))
    for name in [*USER_COMMANDS.split(), "ssh", "id"]:
        link = lab.directory / "machines/login1/usr/bin" / name
        link.unlink(missing_ok=True)
        link.symlink_to(release.program(name) if name in USER_COMMANDS.split() else program(name))
    return {**variables, "SLURM_CONF": str(lab.directory / "slurm.conf")}


class Audits:
    """Runs the real command in the lab's namespace."""

    def __init__(self, lab):
        self.lab, self._numbers = lab, count(1)

    def write(self, *sources):
        """The arguments that run an audit of these sources."""
        name = f"audit{next(self._numbers)}"
        audit = self.lab.write(f"{name}.yaml", yaml.safe_dump({"provider": "Lab", "sources": list(sources)}))
        self.output = self.lab.directory / name
        return ["run", audit, "-o", self.output, "--as-of", "2026-12-01"]

    def run(self, *sources, status=0, **options):
        """The verdicts by id."""
        self.done = clusteraudit(*self.write(*sources), prefix=self.lab.prefix, **options)
        assert self.done.returncode == status, self.done.stderr
        self.result = json.loads((self.output / "result.json").read_text())
        return {verdict["id"]: verdict for verdict in self.result["verdicts"]}

    def exhibits(self):
        with zipfile.ZipFile(self.output / "bundle.zip") as bundle:
            names = [name for name in bundle.namelist() if name.startswith("evidence/")]
            return [Exhibit.from_bytes(bundle.read(name)) for name in names]

    def failure_of(self, node):
        return " ".join(exhibit.records[0].error for exhibit in self.exhibits() if exhibit.node == node)


class Cluster:
    def __init__(self, lab, release=Release, **configuration):
        self.lab, self.audits, release = lab, Audits(lab), release(lab)
        add_names(lab, ADDRESSES)
        workers = {name: build_machine(lab, name, _worker(name)) for name in list(ADDRESSES)[1:]}
        self.login_environment = build_login(lab, release)
        machines = {"login1": self.login_environment, **workers}
        self.sshd = Sshd(
            lab, {ADDRESSES[name]: on_machine(variables) for name, variables in machines.items()}
        )
        self.sshd.let_tenant_hop()
        nodes = {name: (ADDRESSES[name], variables) for name, variables in workers.items()}
        self.slurm = Slurm(lab, nodes, release, **configuration)
        self.ssh_config = str(self.sshd.client_config())

    def ssh_source(self, **settings):
        return {"type": "ssh", "hosts": "gpu[1-4]", "ssh_config": self.ssh_config, **settings}

    def slurm_source(self, **settings):
        return {"type": "slurm", "login": "login1", "ssh_config": self.ssh_config, **settings}
