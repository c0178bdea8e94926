"""ROCm, and NCCL or RCCL with its settings, plugins and benchmarks."""

import re

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.host.answers import Answer, answers, answers_about, asked, questions
from clusteraudit.collectors.node.host.vantage import Vantage, reads_in
from clusteraudit.collectors.node.software.login_shell import ENVIRONMENT
from clusteraudit.collectors.node.software.runtimes import version_order
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.node.software import NcclSetting, Rocm
from clusteraudit.facts.sheet import Subject

LIBRARIES = questions(
    "libraries",
    "ROCm, NCCL and RCCL, their NCCL_ settings, profiler plugins and nccl-tests",
    r"""
    ask rocm cat opt/rocm/.info/version
    ask rocm-directories present opt/rocm*
    ask rccl grep -shE '^#define NCCL_(MAJOR|MINOR|PATCH) ' opt/rocm/include/rccl/rccl.h
    for file in etc/nccl.conf etc/rccl.conf etc/environment etc/enroot/environ.d/*.env; do
        [ ! -e "$file" ] || ask "settings /$file" grep -E '^[[:space:]]*(export )?[NR]CCL_' "$file"
    done
    libraries() {
        for directory in usr/lib/*-linux-gnu usr/lib64 usr/lib usr/local/lib usr/local/cuda/lib64 \
            usr/local/cuda/lib opt/*/lib opt/*/build/lib; do
            present "$directory"/libnccl.so.*.*.* "$directory"/lib[nr]ccl-profiler*.so
        done
    }
    ask libraries libraries
    benchmarks() {
        for directory in usr/bin usr/local/bin usr/local/*ccl*/build usr/local/*ccl* opt/rocm/bin \
            opt/*ccl* opt/*ccl*/build opt/*ccl*/bin opt/*/*ccl*/build usr/local/cuda/efa/test-cuda-*; do
            [ ! -x "$directory/all_reduce_perf" ] || echo "/$directory/all_reduce_perf"
        done
    }
    ask benchmarks benchmarks
    scripts() {
        for directory in opt/*ccl* opt/*ccl*/* opt/*/*ccl* opt/examples opt/*/examples opt/slurm-test \
            usr/local/share/*ccl* etc/skel etc/skel/*; do
            present "$directory"/*.sbatch "$directory"/*.slurm "$directory"/*.sh "$directory"/*.yaml
        done | sort -u | head -n 200 | while read -r file; do
            grep -qs all_reduce_perf "$file" && grep -qE 'SBATCH|srun|mpirun|^kind:' "$file" || continue
            echo "script /$file"
            grep -lsiE '(expect|reference|should).*[0-9] *GB/s' "$file" "${file%/*}"/README* |
                sed 's|^|numbers /|'
        done | head -n 20
    }
    ask scripts scripts
    """,
    endings={0: asked("rocm rocm-directories rccl libraries benchmarks scripts")},
)

_SETTING = re.compile(r"(?:export )?([NR]CCL_\w+)\s*=\s*(.*)")


@reads_in("workplace", LIBRARIES, optional=[ENVIRONMENT], facts=["software.rocm", "software.nccl"])
def read_collectives(node: Subject, _: Vantage, output: Output, environment: Output) -> None:
    said, shell = answers(output), answers(environment)
    release = said["rocm"].find(r"^(\d+(?:\.\d+)+)")
    node.state("software.rocm", Rocm(installed=bool(said["rocm-directories"].lines), version=release))
    node.state("software.nccl.installed", _version(said) is not None)
    node.state("software.nccl.version", _version(said))
    # Later ones win, as they do for NCCL.
    origins = {**answers_about("settings", output), **answers_about("settings", environment)}
    origins["environment"] = shell["variables"]
    settings = _settings(origins)
    unread = [origin for origin, reply in origins.items() if reply.status not in (0, 1)]
    node.state("software.nccl.settings", list(settings.values()), partial=bool(unread))
    if unread:
        node.gap("software.nccl.settings", Reason.FAILED, f"{', '.join(unread)} could not be read")
    plugins = [f"/{path}" for path in said["libraries"].lines if "-profiler" in path]
    chosen = settings.get("NCCL_PROFILER_PLUGIN", NcclSetting()).value
    if chosen:
        plugins = [] if chosen.lower() == "none" else [chosen, *plugins]
    no_shell = not shell["variables"].ok
    node.state("software.nccl.profiler_plugins", list(dict.fromkeys(plugins)), partial=no_shell)
    on_path = shell["benchmark"].lines if shell["benchmark"].ok else []
    binaries = list(dict.fromkeys([*on_path, *said["benchmarks"].lines]))
    node.state("software.nccl.test_binaries", binaries, partial=no_shell)
    for fact, word in ("test_scripts", "script"), ("reference_files", "numbers"):
        paths = re.findall(rf"^{word} (.+)", said["scripts"].text, re.MULTILINE)
        node.state(f"software.nccl.{fact}", sorted(set(paths)))


def _version(said: dict[str, Answer]) -> str | None:
    if len(parts := re.findall(r"NCCL_\w+ +(\d+)", said["rccl"].text)) == 3:
        return ".".join(parts)
    versions: list[str] = re.findall(r"libnccl\.so\.(\d+\.\d+\.\d+)$", said["libraries"].text, re.MULTILINE)
    return max(versions, key=version_order, default=None)


def _settings(origins: dict[str, Answer]) -> dict[str, NcclSetting]:
    return {
        found[1]: NcclSetting(name=found[1], value=found[2].strip("\"'"), origin=origin)
        for origin, reply in origins.items()
        for found in filter(None, map(_SETTING.fullmatch, reply.lines))
    }
