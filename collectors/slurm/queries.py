"""The script that asks Slurm everything in one go, live or by hand."""

from collections.abc import Sequence
from shlex import quote

from clusteraudit.collectors.node.exhibits import checked
from clusteraudit.collectors.node.probe import framed_script
from clusteraudit.collectors.node.section import Section
from clusteraudit.evidence.exhibit import Exhibit, Origin, Record
from clusteraudit.evidence.files import MIB

KIND = "slurm"

_INSTRUCTIONS = """\
# clusteraudit Slurm queries. They submit no job and change nothing.
# Run this on the login node as an ordinary user, and keep the output with the nodes' captures:
#     sh slurm.sh > slurm.txt
"""

# Many sites add Slurm to PATH only in login shells. The variables of an enclosing job, and the user's
# preferred formats, would change what the commands do and print.
ENVIRONMENT_SETUP = r"""
if ! command -v scontrol >/dev/null 2>&1; then
    profile=$(timeout 20 bash -lc env </dev/null 2>/dev/null)
    for name in PATH SLURM_CONF SLURM_CONF_SERVER; do
        value=$(printf '%s\n' "$profile" | sed -n "s/^$name=//p" | tail -n 1)
        [ -z "$value" ] || export "$name=$value"
    done
fi
for name in $(env | sed -n 's/^\(_\{0,1\}S[A-Z]*_[A-Za-z0-9_]*\)=.*/\1/p'); do
    case $name in
    SLURM_CONF* | SLURM_JWT | SLURM_SACK_* | *_ACCOUNT | *_QOS) ;;
    SLURM_* | _SLURM_* | SRUN_* | SBATCH_* | SCANCEL_*) unset "$name" ;;
    SINFO_* | SQUEUE_* | SACCT_* | SCONTROL_*) unset "$name" ;;
    esac
done
"""

COMMANDS = Section(
    "slurm-user-commands",
    "The user's id, and which Slurm commands are on PATH",
    """
    echo "uid $(id -u)"
    for name in sacct sacctmgr salloc sbatch scancel scontrol scrontab sinfo squeue sreport srun; do
        if have $name; then echo $name; fi
    done
    """,
)
PING = Section("scontrol-ping", "Whether a controller is up", "scontrol ping", 30)
CONFIG = Section("scontrol-config", "The controller's settings", "scontrol show config", 30, MIB)
NODES = Section("scontrol-nodes", "Nodes, their GPUs and their state", "scontrol show nodes", 120, 96 * MIB)
PARTITIONS = Section("scontrol-partitions", "Partitions", "scontrol show partitions", 30, 8 * MIB)
TOPOLOGY = Section("scontrol-topology", "Switches or blocks", "scontrol show topology", 30, 8 * MIB)
TOPOLOGIES = Section(
    "scontrol-topoconf", "Named topologies, from 25.05", "scontrol show topoconf", 30, 8 * MIB
)
SINFO = Section("sinfo", "Whether sinfo answers", "sinfo -h -o %R", 30)
OWN_JOBS = Section(
    "squeue", "The user's own running jobs", """squeue -h -u "$(id -u)" -t RUNNING -o '%A %N'""", 30, MIB
)
SRUN_OPTIONS = Section(
    "srun-options",
    "Whether srun has Pyxis's options",
    """
    help=$(srun --help) || exit
    printf '%s\\n' "$help" | grep -e ^Usage -e --container-image
    """,
)
MPI = Section("srun-mpi", "MPI plugins", "srun --mpi=list")
GPU_JOB = Section(
    "sbatch-test",
    "Whether a job with one GPU, or a node's worth, would be accepted; none is submitted",
    """
    attempt() { echo "== $*"; sbatch --test-only --time=1 --wrap=true $JOB_OPTIONS "$@" && exit; }
    listed=$(sinfo -h -o '%R %G') || exit
    attempt --gres=gpu:1
    for choice in $(printf '%s\\n' "$listed" | awk '$2 ~ /(^|,)gpu:/ && !seen[$1]++ && ++count <= 8 {
        sub(/.*gpu:/, "", $2); sub(/[(,].*/, "", $2); sub(/.*:/, "", $2); print $1 "," $2 }'); do
        attempt --partition="${choice%,*}" --gres=gpu:1
        attempt --partition="${choice%,*}" --gres="gpu:${choice#*,}"
    done
    exit 1
    """,
    60,
)
JOB_COUNT = Section(
    "sacct",
    "How many jobs of the last week accounting returns; only the count is kept",
    """
    jobs=$(sacct -a -X -n -P -S now-7days -o JobIDRaw) || exit
    printf '%s\\n' "$jobs" | awk '/^[0-9]/ { count++ } END { print "count", count + 0 }'
    """,
    60,
)
GPU_USAGE = Section(
    "sreport",
    "How many accounts and users have GPU use on record; only the count is kept",
    """
    used=$(sreport -n -P -t seconds -T gres/gpu cluster AccountUtilizationByUser \\
        start=now-30days end=now format=Used) || exit
    printf '%s\\n' "$used" | awk '/^[1-9][0-9]*$/ { count++ } END { print "count", count + 0 }'
    """,
    60,
)
QOS = Section("sacctmgr-qos", "QOS levels", "sacctmgr -n -P show qos format=Priority,Preempt", 30, MIB)
SCRONTAB = Section(
    "scrontab",
    "The programs in the user's scrontab, without their arguments",
    """
    table=$(scrontab -l) || { echo "$table"; exit 1; }
    printf '%s\\n' "$table" | awk '/^@/ { print "runs", $2 } /^[0-9*]/ { print "runs", $6 }'
    """,
    30,
)
WORKER_SSH = Section(
    "worker-ssh",
    "Whether ssh reaches a worker where the user has no job, and one where they have; known keys only",
    """
    have ssh || exit 127
    { read -r here <proc/sys/kernel/hostname; } 2>/dev/null
    jobs=$(squeue -h -u "$(id -u)" -t RUNNING -o %N) || exit
    listed=$(sinfo -h -N -r -t idle,mixed,allocated -o '%N %o %n %T %G') || exit
    held=$(for list in $jobs; do scontrol show hostnames "$list"; done)
    printf '%s\\n' "$held" "$listed" | awk -v here="${here%%.*}" '
        NF == 1 { held[$1] = 1 }
        NF < 5 || $4 !~ /^(idle|mixed|allocated)[-+]?$/ || $1 == here || $3 == here || seen[$1]++ { next }
        { rank = ($5 ~ /(^|,)gpu/ ? 1 : 2); kind = ($1 in held ? "job" : "free") }
        ++count[rank, kind] <= 2 { line[rank] = line[rank] kind " " $1 " " $2 "\\n" }
        END { printf "%s", (1 in line) ? line[1] : line[2] }' |
    while read -r kind name address; do
        [ "$address" != "$name" ] || address=
        for target in $name $address; do
            said=$(ssh -n -oBatchMode=yes -oStrictHostKeyChecking=yes -oUpdateHostKeys=no \\
                -oControlPath=none -oConnectTimeout=8 -- "$target" true 2>&1)
            status=$?
            echo "$kind $name $status $(printf '%s\\n' "$said" | tail -n 3 | tr '\\r\\n' '  ')"
            case $said in *"Could not resolve"* | *"key verification failed"*) ;; *) break ;; esac
        done
    done
    """,
    60,
)

QUERIES = (
    *(COMMANDS, PING, CONFIG, NODES, PARTITIONS, TOPOLOGY, TOPOLOGIES, SINFO, OWN_JOBS),
    *(SRUN_OPTIONS, MPI, GPU_JOB, JOB_COUNT, GPU_USAGE, QOS, SCRONTAB, WORKER_SSH),
)


def query_script(job_options: Sequence[str] = (), challenge: str | None = None) -> str:
    """The options, such as an account, go to `sbatch --test-only`, and must hold no white space."""
    setup = f"{ENVIRONMENT_SETUP}export JOB_OPTIONS={quote(' '.join(job_options))}\n"
    return framed_script(_INSTRUCTIONS, setup, QUERIES, challenge)


def is_slurm_capture(text: str) -> bool:
    return f" begin {COMMANDS.name}\n" in text


def slurm_exhibit(answers: Record, *more: Record, origin: Origin = Origin.COLLECTED) -> Exhibit:
    return Exhibit(KIND, "Slurm queries", origin, (checked(answers)[0], *more))
