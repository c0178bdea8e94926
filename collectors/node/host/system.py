"""The distribution, the running kernel and the kernel's settings."""

import re

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.host.answers import Answer, answers, answers_about, asked, questions
from clusteraudit.collectors.node.host.vantage import VANTAGE, Vantage, reads_in, vantage_of
from clusteraudit.collectors.node.section import reads
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.node.host import Kernel, OperatingSystem
from clusteraudit.facts.sheet import Subject

SYSTEM = questions(
    "system",
    "The distribution, memory, the running and installed kernels, live patches and profiling settings",
    """
    ask os grep -shE '^(ID|VERSION_ID)=' etc/os-release usr/lib/os-release
    ask release uname -r
    ask build uname -v
    ask signature cat proc/version_signature
    ask images present boot/vmlinuz-* lib/modules/*/vmlinuz
    [ ! -r boot ] || ask boot-readable true
    [ ! -d sys/kernel ] || ask sysfs true
    for patch in sys/kernel/livepatch/*; do
        [ ! -d "$patch" ] || ask "live-patch ${patch##*/}" cat "$patch/enabled"
    done
    memory() {
        for place in sys/devices/system/node/node[0-9]*; do
            ! grep -qs '[0-9]' "$place/cpulist" || grep -s MemTotal "$place/meminfo"
        done | grep . || grep -s MemTotal proc/meminfo
    }
    ask memory memory
    ask huge-pages cat sys/kernel/mm/transparent_hugepage/enabled
    ask perf_event_paranoid cat proc/sys/kernel/perf_event_paranoid
    ask kptr_restrict cat proc/sys/kernel/kptr_restrict
    ask gpu-counters grep -s RmProfilingAdminOnly proc/driver/nvidia/params
    """,
    endings={0: asked("os release build signature images huge-pages gpu-counters")},
)

# 6.8.0-147-generic, 6.17.0-1031-nvidia-64k, 6.1.0-41-cloud-amd64, 6.12.57+deb13-amd64
_DEBIAN_RELEASE = re.compile(r"\d+\.\d+\.\d+(?:-\d+|\+deb\d+(?:\+\d+)?)-([a-z][a-z0-9-]*)")


@reads(
    VANTAGE,
    SYSTEM,
    facts=["host.os", "host.memory_mib", "host.kernel", "host.transparent_huge_pages", "host.profiling"],
)
def read_system(node: Subject, where: Output, output: Output) -> None:
    said, vantage = answers(output), vantage_of(where)
    node = node.citing(output.cite)
    if vantage.container is False or vantage.is_workplace:
        node.state("host.os", operating_system(said["os"]))
    node.state("host.memory_mib", _memory_mib(said["memory"], vantage))
    if said["release"].ok:
        node.state("host.kernel", _running_kernel(said))
    if said["sysfs"].ok:
        patches = answers_about("live-patch", output)
        node.state("host.kernel.live_patches", [name for name, state in patches.items() if state.number != 0])
    node.state("host.transparent_huge_pages", said["huge-pages"].find(r"\[(always|madvise|never)\]"))
    for setting in "perf_event_paranoid", "kptr_restrict":
        node.state(f"host.profiling.{setting}", said[setting].number)
    if restricted := said["gpu-counters"].find(r"RmProfilingAdminOnly: (\d+)"):
        node.state("host.profiling.gpu_counters_admin_only", restricted != "0")


@reads_in("host", SYSTEM, facts=["host.kernel.built_for", "host.kernel.newer_installed"])
def read_installed_kernels(node: Subject, _: Vantage, output: Output) -> None:
    said = answers(output)
    system = operating_system(said["os"])
    if system.id and system.version:
        node.state("host.kernel.built_for", f"{system.id}-{system.version}")
    if not (said["release"].ok and (said["boot-readable"].ok or said["images"].lines)):
        node.gap("host.kernel.newer_installed", Reason.DENIED, "/boot cannot be listed")
        return
    running = said["release"].text
    installed = {re.sub(r"^boot/vmlinuz-|^lib/modules/|/vmlinuz$", "", each) for each in said["images"].lines}
    newer = (each for each in installed if _line(each) == _line(running) and _order(each) > _order(running))
    node.state("host.kernel.newer_installed", sorted(newer, key=_order))


def _memory_mib(totals: Answer, vantage: Vantage) -> int | None:
    """By NUMA node, since /proc/meminfo counts a Grace GPU's memory too, and a container may have its own."""
    if not totals.text.startswith("Node") and vantage.container is not False:
        return None
    return sum(map(int, re.findall(r"MemTotal: +(\d{1,15}) kB", totals.text))) // 1024 or None


def operating_system(release_file: Answer) -> OperatingSystem:
    return OperatingSystem(
        id=release_file.find(r"""^ID=["']?([\w.-]+)"""),
        version=release_file.find(r"""^VERSION_ID=["']?([\w.-]+)"""),
    )


def _running_kernel(said: dict[str, Answer]) -> Kernel:
    release = said["release"].text
    kernel = Kernel(release=release, series=said["release"].find(r"^(\d+\.\d+)"))
    if named := _DEBIAN_RELEASE.fullmatch(release):
        kernel.flavour = named[1]
        # Someone's own build has no signature, or one that adds to the upload number.
        stem = re.escape(release.removesuffix(f"-{named[1]}"))
        ubuntu = said["signature"].find(rf"^Ubuntu ({stem}\.\d+(?:~[\d.]+)?)-{named[1]} ")
        kernel.package_version = ubuntu or said["build"].find(r" Debian (\d\S+) \(")
    elif re.search(r"\.(?:el|amzn)\d", release):
        kernel.flavour = "default"
        kernel.package_version = re.sub(r"\.(?:x86_64|aarch64|ppc64le)(?:\+\w+)?$", "", release)
    return kernel


def _line(release: str) -> list[str]:
    """What kernels that replace one another share: the flavour, and the words of an RPM release."""
    return re.findall(r"[a-z]+", release)


def _order(release: str) -> list[int]:
    # In 5.14.0-503.el9 the 9 is no part of the version, and must not outweigh 5.14.0-503.2.1.el9.
    return [int(number) for number in re.findall(r"\d+", re.split("[a-z]", release)[0])]
