"""What a user finds after logging in: commands, modules, compilers and profilers.

ssh and srun start a command without reading profile.d, so these questions go to a login shell.
"""

import re
from shlex import quote
from textwrap import dedent

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.host.answers import Answer, answers, asked, questions
from clusteraudit.collectors.node.host.vantage import Vantage, reads_in
from clusteraudit.collectors.node.section import NOTHING, Section
from clusteraudit.collectors.node.software.runtimes import version_order
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.node.software import Cuda, Mpi, Tool
from clusteraudit.facts.sheet import Subject

_MOST_MODULES = 60


def in_login_shell(name: str, purpose: str, script: str, seconds: int, parts: str) -> Section:
    inner = questions(name, purpose, f'echo\nPATH=$PATH:$USER_PATH\ncd "$ROOT/"\n{dedent(script)}').script
    # LMOD_SHORT_TIME keeps Lmod from writing a cache in the home directory.
    outer = (
        "tools_are_own || exit\nshell=sh\n! have bash || shell=bash\n"
        f"PATH=$USER_PATH LMOD_SHORT_TIME=86400 $shell -lc {quote(inner)}"
    )
    return questions(name, purpose, outer, seconds, endings={0: asked(parts), 1: NOTHING})


ENVIRONMENT = in_login_shell(
    "environment",
    "Commands, NCCL_ variables and GPU-related modules in a login shell",
    rf"""
    commands() {{
        for name in python3 pip pip3 git curl wget vim nano apt-get dnf yum zypper tdnf \
            dcgmi nvidia-bug-report.sh amd-smi rocm-smi; do
            ! command -v $name >/dev/null || echo $name
        done
    }}
    ask commands commands
    variables() {{ env | grep -E '^[NR]CCL_[A-Za-z0-9_]*=' | cut -c 1-300; }}
    ask variables variables
    file=$ROOT$NCCL_CONF_FILE
    [ ! -f "$file" ] || ask "settings $NCCL_CONF_FILE" grep -E '^[NR]CCL_' "$file"
    ask benchmark command -v all_reduce_perf
    modules() {{
        listing=$(module -t avail 2>&1) || return
        echo "$listing" | grep -v '[:/]$' | grep -iE 'cuda|rocm|mpi|mvapich|hpc-?x|[nr]ccl|nvhpc' |
            awk -F / 'seen[$1]++ < 4' | head -n {_MOST_MODULES}
    }}
    if command -v module >/dev/null; then ask modules modules; else ask modules true; fi
    """,
    seconds=20,
    parts="commands variables benchmark modules",
)
TOOLS = in_login_shell(
    "tools",
    "Versions of the CUDA compiler, profilers, MPI, Enroot and Apptainer in a login shell",
    r"""
    found() { command -v "$1" >/dev/null; }
    matching() {
        wanted=$1
        shift
        reply=$("$@" 2>&1)
        status=$?
        echo "$reply" | grep -iE "$wanted"
        return $status
    }
    usual=$ROOT/usr/local/cuda/bin/nvcc
    nvcc=$(command -v nvcc)
    [ ! -f "$usual" ] || ask usual-nvcc readlink -f "$usual"
    [ -z "$nvcc" ] || ask login-nvcc readlink -f "$nvcc"
    for other in "$usual" "$ROOT"/usr/local/cuda-*/bin/nvcc; do
        [ -n "$nvcc" ] || [ ! -f "$other" ] || nvcc=$other
    done
    if [ -n "$nvcc" ]; then
        ask nvcc matching release "$nvcc" --version
        ask architectures "$nvcc" --list-gpu-arch
        [ ! -f "$usual" ] || [ "$usual" -ef "$nvcc" ] || ask second-nvcc matching release "$usual" --version
    fi
    ask other-toolkits present opt/nvidia/hpc_sdk opt/cuda* cm/shared/apps/cuda*
    for ncu in $(command -v ncu) "$ROOT"/usr/local/cuda/bin/ncu "$ROOT"/opt/nvidia/nsight-compute/*/ncu; do
        [ ! -f "$ncu" ] || { ask ncu matching ^version "$ncu" --version; break; }
    done
    ! found perf || ask perf matching 'version|warning' perf --version
    if found mpirun; then
        ask mpi-path command -v mpirun
        ask mpirun matching 'mpi|hydra|version:' mpirun --version
        ! found ompi_info ||
            ask transports matching '^mca:(pml:ucx|mtl:ofi):version:.?component' ompi_info --parsable
    fi
    if found enroot; then
        # Otherwise Enroot creates its directories, which may be possible only inside a job.
        ask enroot env ENROOT_CACHE_PATH=/ ENROOT_DATA_PATH=/ ENROOT_RUNTIME_PATH=/ enroot version
        ask namespaces unshare -Urm true
        ask exemptions grep -lsr enroot-nsenter etc/apparmor.d
        ask namespace-limit cat proc/sys/user/max_user_namespaces
        ask apparmor-restricts cat proc/sys/kernel/apparmor_restrict_unprivileged_userns
    fi
    for name in apptainer singularity; do ! found $name || { ask apptainer $name --version; break; }; done
    ask finished true
    """,
    seconds=20,
    parts="other-toolkits finished",
)

_TOOL_VERSION = r"(\d+(?:\.\d+)+)"
_MPI_NAMES = {
    "hpcx": "hpc-?x",
    "intel": "intel",
    "mvapich": "mvapich",
    "openmpi": "open ?mpi|openrte",
    "mpich": "hydra",
}
_TOOL_FACTS = [f"software.{name}" for name in ("cuda", "ncu", "perf", "mpi", "enroot", "apptainer")]


@reads_in("workplace", optional=[ENVIRONMENT], facts=["software.commands", "software.modules"])
def read_environment(node: Subject, _: Vantage, output: Output) -> None:
    said = answers(output)
    for fact in "commands", "modules":
        if said[fact].ok:
            names = [re.sub(r"\s*[(<].*", "", line) for line in said[fact].lines]
            node.state(f"software.{fact}", names, partial=len(names) >= _MOST_MODULES)
        else:
            node.gap(f"software.{fact}", output.failure or Reason.FAILED, "a login shell did not list them")


@reads_in("workplace", TOOLS, optional=[ENVIRONMENT], facts=_TOOL_FACTS)
def read_tools(node: Subject, vantage: Vantage, output: Output, environment: Output) -> None:
    said = answers(output)
    node = node.citing(output.cite)
    if not said["finished"].ok:
        for path in _TOOL_FACTS:
            node.gap(path, Reason.FAILED, "the login shell's profile ended it early")
        return
    node.state("software.cuda", _cuda(said, answers(environment)["modules"]))
    for name in "ncu", "perf", "apptainer":
        node.state(f"software.{name}", _tool(said[name]))
    node.state("software.enroot", _enroot(said, vantage))
    node.state("software.mpi", _mpi(said))


def _tool(reply: Answer) -> Tool:
    """Ubuntu's perf is a wrapper that is there even when the running kernel has no perf."""
    version = reply.find(_TOOL_VERSION) if reply.ok else None
    return Tool(installed=reply.status is not None, works=reply.ok, version=version)


def _cuda(said: dict[str, Answer], modules: Answer) -> Cuda:
    cuda = Cuda(usual_nvcc=said["usual-nvcc"].text, login_nvcc=said["login-nvcc"].text)
    compilers = [said[label] for label in ("nvcc", "second-nvcc") if said[label].status is not None]
    if not compilers:
        elsewhere = said["other-toolkits"].lines or re.search("cuda|nvhpc", modules.text, re.IGNORECASE)
        cuda.installed = None if elsewhere or not modules.ok else False
        return cuda
    cuda.installed = True
    builds = [compiler.find(r", V(\d+\.\d+\.\d+)") or "" for compiler in compilers]
    cuda.version = min(builds, key=version_order) or None
    if said["architectures"].ok:
        codes = re.findall(r"^compute_(\d+)$", said["architectures"].text, re.MULTILINE)
        cuda.architectures = [int(code) / 10 for code in codes] or None
    return cuda


def _enroot(said: dict[str, Answer], vantage: Vantage) -> Tool:
    enroot, trial = _tool(said["enroot"]), said["namespaces"]
    if not enroot.works:
        return enroot
    restricted = said["apparmor-restricts"].number == 1
    if said["namespace-limit"].number == 0:
        enroot.works = False
    elif restricted and said["exemptions"].lines:
        enroot.works = True  # AppArmor lets Enroot have a namespace, though not unshare
    elif trial.status == 127 or (vantage.is_root and restricted):
        enroot.works = None  # what root may do says nothing about users
    else:
        enroot.works = trial.ok
    return enroot


def _mpi(said: dict[str, Answer]) -> Mpi:
    if not said["mpi-path"].ok:
        return Mpi(on_path=False)
    if not said["mpirun"].ok:
        return Mpi(on_path=True)
    words = f"{said['mpi-path'].text} {said['mpirun'].text}"
    name = next((name for name, sign in _MPI_NAMES.items() if re.search(sign, words, re.IGNORECASE)), "other")
    transports = re.findall(r"mca:\w+:(ucx|ofi):", said["transports"].text) if said["transports"].ok else None
    version = said["mpirun"].find(_TOOL_VERSION)
    return Mpi.model_validate(
        {"on_path": True, "implementation": name, "version": version, "transports": transports}
    )
