"""From a node's daemons and periodic jobs to its detectors."""

import re
from dataclasses import dataclass, field

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.health import agents, nhc
from clusteraudit.collectors.node.health.clues import Clues
from clusteraudit.collectors.node.health.jobs import JOBS, Job, NhcConfig, parse_jobs
from clusteraudit.collectors.node.health.schedules import cron_interval, timer_interval
from clusteraudit.collectors.node.host.answers import answers, without
from clusteraudit.collectors.node.host.vantage import VANTAGE, vantage_of
from clusteraudit.collectors.node.repeats import often_alike
from clusteraudit.collectors.node.section import reads
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.detectors import Detector, Signal
from clusteraudit.facts.health import ScheduledTest
from clusteraudit.facts.sheet import Subject

_FOR_SOME_HOSTS = re.compile(r"check (?!\* )")


@dataclass
class Findings:
    """What one job looks for."""

    hostname: str
    watches: list[str] | None
    detectors: list[Detector] = field(default_factory=list)
    # Read by a script that drains nothing: it may only keep a log, or may raise the alarm in some other way.
    only_read: list[Signal] = field(default_factory=list)
    whole: bool = True

    def add_job(self, job: Job) -> None:
        self.whole = not job.unread
        if job.code.drains:
            self._add(job.scheduler, _program(job) or job.name, self._signals(job.code), drains=True)
        else:
            self.only_read = self._signals(job.code)
        for config in job.nhc:
            self._add_nhc(config)

    def _add_nhc(self, config: NhcConfig) -> None:
        lines, whole = nhc.lines_for(config, self.hostname)
        self.whole &= whole
        marks = [line.check for line in lines if line.check.startswith("MARK_OFFLINE=")]
        for line in lines:
            if (code := nhc.code_of(line, config)) is not None:
                covers = [*nhc.STOCK_CHECKS.get(line.check, ()), *self._signals(code)]
                self._add("nhc", line.check, covers, drains=marks[-1:] != ["MARK_OFFLINE=0"])
            elif line.check not in marks:
                self.whole = False

    def _signals(self, code: Clues) -> list[Signal]:
        signals = code.signals
        if code.checks_dcgm_health:
            signals += agents.watched_signals(self.watches or [])
            self.whole &= self.watches is not None and not code.picks_dcgm_watches
        elif code.uses_gpu_tool and not signals and not code.workloads:
            self.whole = False
        self.whole &= not code.hands_over
        return signals

    def _add(self, agent: str, name: str, covers: list[Signal], *, drains: bool) -> None:
        found = Detector(
            agent=agent, name=name, covers=sorted(set(covers)), action="drain" if drains else "log"
        )
        if covers and found not in self.detectors:
            self.detectors.append(found)


@reads(VANTAGE, agents.AGENTS, JOBS, facts=["health"])
def read_health(node: Subject, where: Output, daemons: Output, periodic: Output) -> None:
    hostname = answers(daemons)["hostname"]
    # Without the name, which matters only to NHC's lines for some hosts, most nodes read alike.
    is_needed = hostname.ok and _FOR_SOME_HOSTS.search(periodic.text)
    _state_health(node, where, without("hostname", daemons), periodic, hostname.text if is_needed else "")


@often_alike
def _state_health(node: Subject, where: Output, daemons: Output, periodic: Output, hostname: str) -> None:
    vantage, said, jobs = vantage_of(where), answers(daemons), parse_jobs(periodic.text)
    watches = agents.watches_on(said["watches"])
    node.citing(daemons.cite).state("health.dcgm_watches", watches)

    running = said["programs"].lines
    known = {program: agents.detector_of(program, said) for program in running}
    detectors = [detector for detector in known.values() if detector]
    sees_all = vantage.container is False and "kthreadd" in vantage.daemons
    has_slurm_settings = any(job.scheduler == "slurm" for job in jobs)
    sees_all &= has_slurm_settings or not ("slurmd" in vantage.daemons or vantage.in_slurm_job)
    sees_all &= all(job.scheduler != "hidden" for job in jobs)
    whole = all(detector or agents.is_exporter(program) for program, detector in known.items())

    tests = []
    for job in jobs:
        found = Findings(hostname, watches)
        found.add_job(job)
        interval = _interval(job)
        if job.scheduler == "slurm":
            if "include" in job.settings and "healthcheckprogram" not in job.settings:
                sees_all = False
                continue
            _state_slurm_check(node.citing(periodic.cite), job, found)
            if not interval or not _program(job):
                continue
            interval = interval if _checks_busy_nodes(job) else None
        elif workloads := job.code.workloads:
            yields = job.code.yields or None
            tests.append(ScheduledTest(name=job.name, runs=workloads, interval_s=interval, yields=yields))
        whole &= found.whole and not found.only_read
        schedule = {"interval_s": interval, "started_by": job.scheduler}
        detectors += [detector.model_copy(update=schedule) for detector in found.detectors]
        if found.detectors or found.only_read or not found.whole:
            running.append(_program(job) or job.name)

    node = node.citing(periodic.cite, daemons.cite)
    node.state("health.agents", list(dict.fromkeys(running)), partial=not sees_all)
    node.state("health.detectors", detectors, partial=not (sees_all and whole))
    node.citing(periodic.cite).state("health.scheduled_tests", tests, partial=not sees_all)
    if not (sees_all and whole):
        detail = "the probe could not read all that checks this node"
        node.gap(
            "health.detectors", Reason.NOT_COLLECTED, detail, "Enter the provider's checks in a `terms` file"
        )


def _state_slurm_check(node: Subject, job: Job, found: Findings) -> None:
    node.state("health.slurm_check.program", _program(job))
    node.state("health.slurm_check.interval_s", _interval(job))
    node.state("health.slurm_check.node_states", _node_states(job))
    covers = {signal for detector in found.detectors for signal in detector.covers or ()}
    node.state("health.slurm_check.covers", sorted({*covers, *found.only_read}), partial=not found.whole)


def _program(job: Job) -> str:
    return job.settings.get("healthcheckprogram", "").replace("(null)", "")


def _node_states(job: Job) -> list[str]:
    return job.settings.get("healthchecknodestate", "ANY").upper().split(",")


def _checks_busy_nodes(job: Job) -> bool:
    states = _node_states(job)
    return "ANY" in states or "ALLOC" in states or states == ["CYCLE"]


def _interval(job: Job) -> int | None:
    if job.scheduler == "slurm":
        found = re.match(r"\d{1,9}\b", job.settings.get("healthcheckinterval", "0"))
        return int(found[0]) if found else None
    return cron_interval(job.settings["cron"]) if "cron" in job.settings else timer_interval(job.settings)
