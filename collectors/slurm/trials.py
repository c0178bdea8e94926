"""What Slurm's user commands did when they were tried."""

import re

from clusteraudit.collectors.node.capture import Capture, Output
from clusteraudit.collectors.slurm import queries
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.sheet import Subject
from clusteraudit.facts.slurm import Qos

_NOT_FOUND = 127
_DENIED = re.compile(r"permission denied|access denied|not authorized", re.IGNORECASE)
# Other refusals, such as for want of an account, say more of the request than of the cluster.
_NO_GPU_JOBS = re.compile(
    r"Invalid generic resource|Requested node configuration is not available|Invalid Trackable"
)
_ACCOUNT_NEEDED = "Give the `slurm` source the `account`, `partition` and `qos` that your GPU jobs use"
_JOBS_NEEDED = "Audit again once GPU jobs have run for an hour"


def last_line(output: Output) -> str:
    return output.text.strip().rpartition("\n")[2]


def answered(output: Output, cluster: Subject, *facts: str) -> bool:
    """Whether the command succeeded. If not, the facts under `slurm` are marked unavailable."""
    if not output.failure and output.status == 0:
        return True
    if output.failure:
        reason, detail = output.failure, f"{output.name} {output.damage}".rstrip()
    else:
        detail = f"{output.name}: {last_line(output) or f'exit status {output.status}'}"
        denied = Reason.DENIED if _DENIED.search(output.text) else Reason.FAILED
        reason = Reason.TOOL_MISSING if output.status == _NOT_FOUND else denied
    for path in facts:
        cluster.citing(output.cite).gap(f"slurm.{path}", reason, detail)
    return False


def installed_commands(output: Output) -> list[str]:
    return re.findall(r"^s[a-z]+$", output.text, re.MULTILINE)


def user_id(output: Output) -> int | None:
    found = re.search(r"^uid (\d{1,10})$", output.text, re.MULTILINE)
    return int(found[1]) if found else None


def state_trials(capture: Capture, cluster: Subject) -> None:
    for section, path in (
        (queries.SINFO, "sinfo"),
        (queries.OWN_JOBS, "squeue"),
        (queries.CONFIG, "show_config"),
    ):
        output = capture[section.name]
        if output.failure:
            answered(output, cluster, f"commands.{path}")
        else:
            cluster.citing(output.cite).state(f"slurm.commands.{path}", output.status == 0)
    readers = (
        (queries.COMMANDS, _commands),
        (queries.PING, _ping),
        (queries.SRUN_OPTIONS, _pyxis),
        (queries.MPI, _mpi_types),
        (queries.GPU_JOB, _gpu_job),
        (queries.JOB_COUNT, _job_count),
        (queries.GPU_USAGE, _gpu_usage),
        (queries.QOS, _qos),
        (queries.SCRONTAB, _scrontab),
    )
    for section, read in readers:
        read(capture[section.name], cluster.citing(capture[section.name].cite))


def _commands(output: Output, cluster: Subject) -> None:
    if answered(output, cluster, "commands.installed"):
        cluster.state("slurm.commands.installed", installed_commands(output))
        if (user := user_id(output)) is not None:
            cluster.state("slurm.commands.as_root", user == 0)


def _ping(output: Output, cluster: Subject) -> None:
    states = re.findall(r"^Slurmctld\S* at \S+ (?:is|are) (\S+)", output.text, re.MULTILINE)
    is_up = any("UP" in state for state in states)
    if is_up or (states and not output.failure):
        cluster.state("slurm.controller_up", is_up)
    elif answered(output, cluster, "controller_up"):
        cluster.gap("slurm.controller_up", Reason.UNPARSABLE, last_line(output))


def _pyxis(output: Output, cluster: Subject) -> None:
    if answered(output, cluster, "pyxis"):
        cluster.state("slurm.pyxis", bool(re.search(r"^\s*--container-image\b", output.text, re.MULTILINE)))


def _mpi_types(output: Output, cluster: Subject) -> None:
    if answered(output, cluster, "mpi_types") and "MPI" in output.text:
        names = re.findall(r"^(?:srun:)?[ \t]+([a-z]\w*)$", output.text, re.MULTILINE)
        versions = re.findall(r"\bpmix_v\d+", output.text)
        cluster.state("slurm.mpi_types", sorted({*names, *versions}))


def _gpu_job(output: Output, cluster: Subject) -> None:
    path = "commands.gpu_job_accepted"
    attempts = re.split(r"^== ", output.text, flags=re.MULTILINE)[1:]
    if output.failure or output.status == 0 or not attempts:
        if answered(output, cluster, path):
            cluster.state(f"slurm.{path}", True)
    elif unclear := [attempt for attempt in attempts if not _NO_GPU_JOBS.search(attempt)]:
        cluster.gap(f"slurm.{path}", Reason.DENIED, " ".join(unclear[-1].splitlines()[1:]), _ACCOUNT_NEEDED)
    else:
        cluster.state(f"slurm.{path}", False)


def _job_count(output: Output, cluster: Subject) -> None:
    _count(output, cluster, "accounting.jobs")


def _gpu_usage(output: Output, cluster: Subject) -> None:
    _count(output, cluster, "accounting.gpu_usage_rows")


def _count(output: Output, cluster: Subject, path: str) -> None:
    if not answered(output, cluster, path):
        return
    if count := re.search(r"^count ([1-9]\d{0,12})$", output.text, re.MULTILINE):
        cluster.state(f"slurm.{path}", int(count[1]))
    else:
        detail = f"{output.name} returned nothing, as it would on a cluster that has not been used yet"
        cluster.gap(f"slurm.{path}", Reason.AMBIGUOUS, detail, _JOBS_NEEDED)


def _qos(output: Output, cluster: Subject) -> None:
    if answered(output, cluster, "qos"):
        rows = re.findall(r"^(\d{1,10})\|(.*)$", output.text, re.MULTILINE)
        levels = [Qos(priority=int(priority), preempts=bool(others.strip())) for priority, others in rows]
        cluster.state("slurm.qos", levels or None)


def _scrontab(output: Output, cluster: Subject) -> None:
    is_empty = not output.failure and re.search(r"no crontab for|scrontab is disabled", output.text)
    if is_empty or answered(output, cluster, "scrontab_commands"):
        cluster.state("slurm.scrontab_commands", re.findall(r"^runs (\S+)$", output.text, re.MULTILINE))
