"""Container runtimes, the NVIDIA Container Toolkit and DCGM, wherever they are installed."""

import re
from typing import NamedTuple

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.host.answers import Answer, answers, answers_about, asked, questions
from clusteraudit.collectors.node.host.vantage import Vantage, reads_in
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts import needs
from clusteraudit.facts.node.software import Copy
from clusteraudit.facts.sheet import Subject

RUNTIMES = questions(
    "runtimes",
    "Versions of container runtimes and DCGM, and the packages that hold them",
    r"""
    directories="usr/bin usr/sbin usr/local/bin usr/local/sbin bin sbin opt/bin usr/local/nvidia/toolkit
        home/kubernetes/bin home/kubernetes/bin/nvidia/toolkit var/lib/rancher/rke2/bin var/lib/k0s/bin
        var/lib/rancher/k3s/data/current/bin snap/docker/current/bin snap/microk8s/current/bin"
    IFS=:
    for directory in $USER_PATH; do
        case $directory in "$ROOT"/*) directories="$directories ${directory#"$ROOT"/}";; esac
    done
    unset IFS
    first_line() { reply=$("$@" 2>&1); status=$?; echo "$reply" | grep -m 1 '[0-9]'; return $status; }
    for tool in runc containerd dockerd nvidia-ctk nvidia-container-runtime-hook dcgmi dcgm-exporter; do
        seen=
        for directory in $directories; do
            [ -f "$directory/$tool" ] || continue
            for earlier in $seen; do [ ! "$earlier" -ef "$directory/$tool" ] || continue 2; done
            seen="$seen $directory/$tool"
            ask "$tool /$directory/$tool" first_line "$ROOT/$directory/$tool" --version
        done
    done
    packages="runc containerd containerd.io docker docker.io docker-ce moby-runc moby-containerd moby-engine
        nvidia-container-toolkit nvidia-container-toolkit-base"
    if [ -d var/lib/dpkg ]; then
        ask packages dpkg-query --admindir="$ROOT/var/lib/dpkg" -W \
            -f '${db:Status-Status}|${Package}|${Version}|${Maintainer}\n' $packages
    elif have rpm; then
        ask packages rpm --root "$ROOT/" -q \
            --qf 'installed|%{NAME}|%{EPOCHNUM}:%{VERSION}-%{RELEASE}|%{VENDOR}\n' $packages
    fi | grep -vE 'no packages found|is not installed|^not-installed'
    ask finished true
    """,
    seconds=15,
    # The probe of release 0.1.0 exits with 1 on a node that has neither dpkg nor rpm.
    endings={0: asked("(packages|finished)"), 1: asked(r"\S+ /.*")},
)
DOCKER = questions(
    "docker",
    "The running Docker daemon's version and runtimes. A stopped daemon is not woken",
    """
    ask files present run/docker.sock run/docker.pid
    ask devices grep -lsE 'nvidia.com/gpu|amd.com/gpu' etc/cdi/* run/cdi/*
    [ -e run/docker.pid ] && have docker || exit 0
    socket=unix://$ROOT/run/docker.sock
    ask info $SUDO docker -H "$socket" info \\
        --format 'server {{.ServerVersion}}{{range $name, $_ := .Runtimes}} {{$name}}{{end}}'
    exporters() { $SUDO docker -H "$socket" ps --format '{{.Image}}' | grep -o 'dcgm-exporter.*'; }
    ask exporters exporters
    """,
    endings={0: asked("files devices")},
)

_VERSION = r"(?<![\d.])(\d+\.\d+\.\d+(?:[-~](?:rc|beta|alpha)\.?\d+)?)"
# An exporter's version holds two: 4.5.3-4.8.2 is DCGM's, then its own.
_EXPORTER_VERSION = r"\d+\.\d+\.\d+-(\d+\.\d+\.\d+)"
_SYSTEM_DIRECTORY = re.compile(r"(?:/usr)?/s?bin/")
_UPSTREAM_PACKAGE = re.compile(r"^(?:containerd\.io|docker-ce)\||NVIDIA")


class _Program(NamedTuple):
    tools: tuple[str, ...]
    packages: tuple[str, ...]
    signs: tuple[str, ...]  # daemons that suggest that it is somewhere, even if it was not found


_PROGRAMS = {
    "runc": _Program(("runc",), ("runc", "moby-runc", "containerd.io"), ("containerd", "dockerd", "kubelet")),
    "containerd": _Program(
        ("containerd",), ("containerd", "moby-containerd", "containerd.io"), ("containerd",)
    ),
    "docker": _Program(("dockerd",), ("docker-ce", "docker.io", "moby-engine", "docker"), ("dockerd",)),
    "container_toolkit": _Program(
        ("nvidia-ctk", "nvidia-container-runtime-hook"),
        ("nvidia-container-toolkit", "nvidia-container-toolkit-base"),
        ("kubelet",),
    ),
}
_FACTS = [f"software.{name}" for name in (*_PROGRAMS, "dcgm", "dcgm_exporter")]


@reads_in("host", RUNTIMES, optional=[DOCKER], facts=_FACTS)
def read_runtimes(node: Subject, vantage: Vantage, output: Output, docker: Output) -> None:
    packages, daemon = answers(output)["packages"], answers(docker)
    for name, program in _PROGRAMS.items():
        found = {path: reply for tool in program.tools for path, reply in answers_about(tool, output).items()}
        copies = [_copy(path, reply, program, packages) for path, reply in found.items()]
        if name == "docker":
            copies += _stale_daemon(daemon["info"], copies)
        # The running daemon may be older than the program on disk.
        partial = name == "docker" and bool(copies and docker.failure) and not daemon["info"].ok
        _state_component(node, name, copies, vantage.daemons.intersection(program.signs), partial)
    if answers_about("dockerd", output):
        has_hook = bool(answers_about("nvidia-container-runtime-hook", output))
        _state_daemon(node.citing(docker.cite), vantage, docker, has_hook)
    _state_dcgm(node, vantage, output, daemon["exporters"])


def _state_component(
    node: Subject, name: str, copies: list[Copy], signs: frozenset[str], partial: bool = False
) -> None:
    if partial:
        node.state(f"software.{name}.installed", True)
        node.state(f"software.{name}.copies", copies, partial=True)
    elif copies or not signs:
        node.state(f"software.{name}", {"installed": bool(copies), "copies": copies})
    else:
        detail = f"{', '.join(sorted(signs))} is running, but the program is in no usual directory"
        node.gap(f"software.{name}", Reason.TOOL_MISSING, detail)


def _copy(path: str, reply: Answer, program: _Program, packages: Answer) -> Copy:
    copy = Copy(place=path, version=reply.find(_VERSION) if reply.ok else None)
    rows = [line.removeprefix("installed|") for line in packages.lines if line.startswith("installed|")]
    row = next((row for name in program.packages for row in rows if row.startswith(f"{name}|")), None)
    if not _SYSTEM_DIRECTORY.match(path):
        copy.distribution_package = False
    elif row:
        copy.distribution_package = not _UPSTREAM_PACKAGE.search(row)
        copy.package_version = row.split("|")[1]
    elif re.search(r"\dubuntu|\+ds|\+dfsg", reply.text):
        copy.distribution_package = True
    elif packages.status in range(16):  # rpm exits with the number of packages that it did not find
        copy.distribution_package = False
    return copy


def _stale_daemon(info: Answer, on_disk: list[Copy]) -> list[Copy]:
    """A daemon that was not restarted after an upgrade still has the old flaws."""
    version = info.find(rf"^server {_VERSION}")
    if not version or any(copy.version == version for copy in on_disk):
        return []
    packaged = on_disk[0].distribution_package if on_disk else None
    return [Copy(place="the running daemon", version=version, distribution_package=packaged)]


def _state_daemon(node: Subject, vantage: Vantage, output: Output, has_hook: bool) -> None:
    said = answers(output)
    runtimes = said["info"].find(r"^server \d\S*(.*)")
    if runtimes is not None:
        has_runtime = bool({"nvidia", "amd"}.intersection(runtimes.split()))
        node.state("software.docker.answers", True)
        node.state("software.docker.gpu_access", has_runtime or has_hook or bool(said["devices"].lines))
    elif output.failure:
        node.gap("software.docker", output.failure, output.problem)
    elif "permission denied" in said["info"].text.lower() and not vantage.privileged:
        node.gap("software.docker", Reason.DENIED, "the account may not use Docker's socket", needs.ROOT)
    elif said["info"].status is None and (said["files"].lines or "dockerd" in vantage.daemons):
        node.gap("software.docker", Reason.NOT_COLLECTED, "the daemon is idle, or has no usual socket")
    else:
        node.state("software.docker.answers", False)


def _state_dcgm(node: Subject, vantage: Vantage, output: Output, images: Answer) -> None:
    clients = list(answers_about("dcgmi", output).values())
    if clients or "nv-hostengine" not in vantage.daemons:
        node.state("software.dcgm.installed", bool(clients))
    else:
        node.gap("software.dcgm", Reason.TOOL_MISSING, "nv-hostengine is running, but dcgmi was not found")
    versions = [client.find(_VERSION) or "" for client in clients if client.ok]
    if versions and all(versions):
        node.state("software.dcgm.version", min(versions, key=version_order))
    places = answers_about("dcgm-exporter", output) | {image: Answer(image, 0) for image in images.lines}
    copies = [Copy(place=place, version=reply.find(_EXPORTER_VERSION)) for place, reply in places.items()]
    _state_component(node, "dcgm_exporter", copies, vantage.daemons.intersection(["dcgm-exporter"]))


def version_order(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
