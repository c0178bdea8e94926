"""Generates the one POSIX sh script that every transport runs on a node."""

from collections.abc import Sequence
from shlex import quote
from textwrap import dedent

from clusteraudit.collectors.node.section import Section, sections

FORMAT = 1
MARK = "@@clusteraudit"

IDENTITY = Section(
    "identity",
    "Which machine this is, so that it counts once. GPU ids leave the node only as hashes.",
    r"""
    { read -r boot <proc/sys/kernel/random/boot_id; } 2>/dev/null && echo "boot $boot"
    [ -z "${SLURMD_NODENAME:-}" ] || echo "slurmd $SLURMD_NODENAME"
    have sha256sum || exit 0
    {
        sed -n 's/^GPU UUID:[[:space:]]*//p' proc/driver/nvidia/gpus/*/information
        cat sys/class/drm/card*/device/unique_id
    } 2>/dev/null | grep -v -e '?' -e '^[0fx]*$' | while read -r id; do
        printf 'gpu %.16s\n' "$(printf %s "$id" | sha256sum)"
    done
    """,
)

_INSTRUCTIONS = """\
# clusteraudit node probe. It only reads: it installs nothing, writes no file and loads no GPU.
# Run it on each node and keep the output in a file named after the node:
#     sh probe.sh > "$(hostname -s).txt"
"""

_PREAMBLE = r"""
helpers='
have() { command -v "$1" >/dev/null 2>&1; }
'

# limited SECONDS COMMAND...: exits 124 or above 128 when time runs out.
limited() {
    if [ -n "$can_time_out" ]; then
        timeout -k 1 "$@"
        return
    fi
    wait_s=$1
    shift
    { "$@" <&3 3<&- & } 3<&0
    child=$!
    (
        while [ "$wait_s" -gt 0 ] && sleep 1 && kill -0 "$child"; do wait_s=$((wait_s - 1)); done
        [ "$wait_s" -gt 0 ] || kill -9 "$child"
    ) </dev/null >/dev/null 2>&1 &
    wait "$child"
}

# framed NAME SECONDS MAX_BYTES SCRIPT. A command stuck in the kernel (a hung driver, a stale mount) cannot
# be killed, so it runs detached, and only its reader is waited for.
framed() {
    ( { limited "$2" sh -c "$helpers$4" </dev/null; printf '\n%s exit %s\n' "$mark" "$?"; } 2>&1 &
    ) 2>/dev/null | limited "$(($2 + 2))" head -c "$3"
    printf '\n%s end %s %s\n' "$mark" "$1" "$?"
}
# The number of lines that are not blank follows each section, so that lost or rewrapped lines show.
section() {
    printf '%s begin %s\n' "$mark" "$1"
    said=$(framed "$@")
    printf '%s\n' "$said"
    printf '%s lines %s\n' "$mark" "$(printf '%s\n' "$said" | awk -v mark="$mark" '
        index($0, mark) != 1 { for (i = split($0, parts, "\r"); i; i--) count += (parts[i] ~ /[!-~]/) }
        END { print count + 0 }' 2>/dev/null)"
}

# One function, so that the shell has read the whole script before anything can consume standard input.
main() {
LC_ALL=C
ROOT=${CLUSTERAUDIT_ROOT:-}
USER_PATH=$PATH
PATH=$PATH:$ROOT/usr/local/sbin:$ROOT/usr/sbin:$ROOT/sbin
SUDO= SUDO_ASKED=
export LC_ALL ROOT USER_PATH PATH SUDO SUDO_ASKED
cd "$ROOT/" || exit 1
can_time_out=$(timeout -k 1 5 sh -c 'echo yes' 2>/dev/null)
"""

_USE_SUDO = """\
if [ "$(id -u)" != 0 ]; then
    limited 10 sudo -n true </dev/null >/dev/null 2>&1
    case $? in 0) SUDO='sudo -n' SUDO_ASKED=asked;; 1|127) SUDO_ASKED=asked;; esac
fi
"""

# The mark differs from run to run, so that no file on the node can hold a line that frames a section.
_HEADER = rf"""mark={MARK}-$$-$(date +%s)
printf '\n%s probe {FORMAT}\n' "$mark"
{{ read -r host <proc/sys/kernel/hostname; }} 2>/dev/null && printf '%s host %s\n' "$mark" "$host"
"""

_FOOTER = r"""printf '%s done\n' "$mark"
}
main
"""


def script(sudo: bool = False, only: Sequence[Section] | None = None, challenge: str | None = None) -> str:
    questions = [IDENTITY, *sections()] if only is None else only
    return framed_script(_INSTRUCTIONS, _USE_SUDO if sudo else "", questions, challenge)


def framed_script(
    instructions: str, setup: str, questions: Sequence[Section], challenge: str | None = None
) -> str:
    """A script that runs `setup` and then each section, and whose output `parse_capture` reads."""
    calls = [
        f"# {section.purpose}\nsection {section.name} {section.seconds} {section.max_bytes} "
        f"{quote(dedent(section.script).strip())}\n"
        for section in questions
    ]
    header = _HEADER + (f"printf '%s challenge %s\\n' \"$mark\" {quote(challenge)}\n" if challenge else "")
    footer = f"printf '%s sections {len(calls)}\\n' \"$mark\"\n{_FOOTER}"
    return "\n".join(["#!/bin/sh", instructions + _PREAMBLE + setup + header, *calls, footer])
