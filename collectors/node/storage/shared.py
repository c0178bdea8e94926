"""Network file systems: which are mounted, whether they answer, and what they allow."""

import re

from clusteraudit.collectors.node.capture import Output
from clusteraudit.collectors.node.host.answers import Answer, answers, asked, questions
from clusteraudit.collectors.node.host.vantage import Vantage, reads_in
from clusteraudit.collectors.node.repeats import often_alike
from clusteraudit.collectors.node.storage.table import SHARED_TYPES, Entry, entries_in, unescape, visible
from clusteraudit.evidence.exhibit import Reason
from clusteraudit.facts.node.mounts import Home, Mount, SharedMount
from clusteraudit.facts.sheet import Subject

_MOST_CHECKED = 24
# Size, used, free and share, before the mount point.
_DF_FIGURES = re.compile(r" (\d+) +\d+ +\d+ +(?:\d+%|-) (?= */)")

# A stale mount blocks whoever touches it. Each is therefore touched by a job of its own, which reports in
# whole lines, and only the reader of those lines is waited for. The jobs use no redirection but `exec`,
# since a shell keeps a copy of what it redirects, which would hold the section's output open.
MOUNTS = questions(
    "mounts",
    "Mounts, the home directory, and whether each network file system answers within 5 s",
    rf"""
    table() {{
        awk '$2 !~ "^/(proc|sys|dev|run|snap|boot|efi|var/snap)(/|$)" &&
            $2 !~ "^/var/lib/(docker|containers|containerd|kubelet/pods)/"' proc/mounts
    }}
    within() {{ if have timeout; then timeout "$@"; else shift; "$@"; fi; }}
    attribute() {{
        if have getfattr; then within 6 getfattr -n "$1" "$2"
        else within 6 python3 -IS -c 'import os, sys; os.getxattr(*sys.argv[1:])' "$2" "$1"; fi
    }}
    examine() {{
        place=$ROOT$(printf %b "$(printf %s "$1" | sed 's/\\/\\0/g')")
        reply=$(within 6 df -Pk "$place/." 2>&1)
        printf 'size %s %s %s\n' "$1" "$?" "$(echo "$reply" | tail -n 1)"
        printf 'owners %s %s\n' "$1" "$(within 6 ls -lna "$place/" |
            awk '/^[-d]/ && $3 > 0 && $3 < 4294967294 && $3 != 65534 && !seen[$3]++ {{ n++ }}
                END {{ if (NR) print n + 0 }}')"
        name=system.posix_acl_access
        [ "$2" != nfs4 ] || name=system.nfs4_acl
        reply=$(attribute $name "$place/." 2>&1)
        printf 'acl %s %s %s\n' "$1" "$?" "$(echo "$reply" | tail -n 1 | cut -c 1-200)"
    }}
    examine_home() {{
        user=$(id -un)
        home=$(getent passwd "$user" | cut -d : -f 6)
        [ "$user" != root ] || home=/home
        cd -P "$ROOT${{home:-$HOME}}" || return
        printf 'home - %s\n' "${{PWD#"$ROOT"}}"
        printf 'home-size - 0 %s\n' "$(within 6 df -Pk "$PWD" | tail -n 1)"
        [ "$user" != root ] || return
        ! have lfs || echo lustre-quota - $(within 6 lfs quota -q -u "$user" "$PWD")
        ! have quota || within 6 quota -w | sed 's/^/quota - /'
    }}
    examine_all() {{
        (
            exec 2>/dev/null
            examine_home &
            table | awk '$3 ~ /{SHARED_TYPES}/ || ($3 == "autofs" && $4 ~ /,direct/) {{ type[$2] = $3 }}
                END {{ for (path in type) print path, type[path] }}' | sort | head -n {_MOST_CHECKED} |
                while read -r path type; do printf 'asked %s\n' "$path"; examine "$path" "$type" & done
        ) | within 5 cat
    }}
    replies=$(examine_all | sort)
    ask replies printf %s "$replies"
    ask table table
    ask fstab awk '$1 !~ /^#/ && $3 ~ /{SHARED_TYPES}/ && $4 !~ /(^|,)noauto(,|$)/ {{
        print $1, $2, $3, "defaults 0 0" }}' etc/fstab
    """,
    seconds=12,
    max_bytes=24_576,
    endings={0: asked("replies table fstab")},
)

_Replies = dict[tuple[str, str], str]  # by question and mount point


@reads_in("either", MOUNTS, facts=["storage.shared", "storage.shared_mounts", "storage.home"])
def read_mounts(node: Subject, vantage: Vantage, output: Output) -> None:
    _state_mounts(node, vantage, without_use(output))


@often_alike
def _state_mounts(node: Subject, vantage: Vantage, output: Output) -> None:
    said = answers(output)
    entries = entries_in(said["table"].text) if said["table"].ok else []
    if not entries:
        for fact in "shared", "shared_mounts", "home":
            node.gap(f"storage.{fact}", Reason.FAILED, "/proc/mounts could not be read")
        return
    replies, mounted = _replies(said["replies"]), visible(entries)
    automounts = [entry for entry in entries if entry.fstype == "autofs"]
    shared = [entry for entry in mounted if entry.is_shared]
    mounts = [_examined(entry, replies, automounts, vantage) for entry in shared]
    mounts += _missing(entries_in(said["fstab"].text), mounted, replies)
    on_demand = tuple(f"{entry.path}/" for entry in automounts if "indirect" in entry.options)
    node.state("storage.shared", mounts)
    node.state("storage.more_on_demand", bool(on_demand) or "kubelet" in vantage.daemons)
    lasting = (entry for entry in shared if is_lasting(entry) and not entry.path.startswith(on_demand))
    node.state(
        "storage.shared_mounts",
        [Mount(path=e.path, export=e.export, fstype=e.fstype) for e in sorted(lasting, key=lambda e: e.path)],
    )
    if home := _home(mounted, replies, said["replies"], vantage):
        node.state("storage.home", home)
    else:
        detail = "the home directory did not answer, or the account is root, whose home is always local"
        node.gap("storage.home", Reason.FAILED, detail, "Probe the nodes as an ordinary user")


def is_lasting(entry: Entry) -> bool:
    return not entry.path.startswith("/var/lib/kubelet/")


def described(entry: Entry) -> SharedMount:
    """What the table alone says."""
    server = re.match(r"\[([0-9a-fA-F:]+)\]|//([^/]+)/|([^:/]+):", entry.source or "")
    return SharedMount(
        path=entry.path,
        source=entry.source,
        export=entry.export,
        fstype=entry.fstype,
        server=next(filter(None, server.groups())) if server else None,
        read_only="ro" in entry.options if entry.options else None,
        acls=False if "noacl" in entry.options else None,
    )


def size_gb(df_row: str) -> float | None:
    found = _DF_FIGURES.search(df_row)
    return _gb(int(found[1])) if found else None


def without_use(output: Output) -> Output:
    """The output with df's used and free space as 0. They are not read, and no two probes see the same."""
    return output._replace(text=_DF_FIGURES.sub(r" \1 0 0 - ", output.text))


def _gb(kibibytes: int) -> float:
    return round(kibibytes * 1024 / 1e9, 1)


def _replies(answer: Answer) -> _Replies:
    rows = ([*line.split(" ", 2), "", ""] for line in answer.lines)
    return {(row[0], unescape(row[1])): row[2] for row in rows}


def _answered(path: str, replies: _Replies) -> bool | None:
    reply = replies.get(("size", path), "")
    if ("asked", path) not in replies or "Permission denied" in reply or reply.startswith(("126", "127")):
        return None
    return reply.startswith("0 ")


def _examined(entry: Entry, replies: _Replies, automounts: list[Entry], vantage: Vantage) -> SharedMount:
    mount = described(entry)
    mount.answers = _answered(entry.path, replies)
    mount.size_gb = size_gb(replies.get(("size", entry.path), ""))
    owners = replies.get(("owners", entry.path), "")
    mount.owners = int(owners) if owners.isdecimal() else None
    # getfacl would not do: where there are no ACLs, it makes one up from the mode bits.
    acl = replies.get(("acl", entry.path), "")
    if mount.acls is None and re.search(r"^0\b|No such attribute|No data available", acl):
        mount.acls = True
    elif "Operation not supported" in acl and entry.fstype in ("nfs", "nfs4", "lustre", "wekafs", "ceph"):
        mount.acls = False  # other types may keep ACLs of their own kind
    keepers = [each for each in automounts if f"{entry.path}/".startswith(f"{each.path}/")]
    if keepers:
        mount.mounted_by = "systemd-automount" if keepers[-1].source == "systemd-1" else "autofs"
    elif not is_lasting(entry):
        mount.mounted_by = "csi"
    elif vantage.container is False:  # in a container, the host's automounter is out of sight
        mount.mounted_by = "static"
    return mount


def _missing(fstab: list[Entry], mounted: list[Entry], replies: _Replies) -> list[SharedMount]:
    """File systems that should be mounted and are not."""
    types = {entry.path: entry.fstype for entry in mounted}
    absent = [entry for entry in fstab if entry.path.rstrip("/") not in types]
    absent += [e for e in mounted if e.fstype == "autofs" and _answered(e.path, replies) is False]
    return [SharedMount(path=e.path, export=e.export, fstype=e.fstype, answers=False) for e in absent]


def _home(mounted: list[Entry], replies: _Replies, answer: Answer, vantage: Vantage) -> Home | None:
    directory = replies.get(("home", "-"), "")
    holders = [entry for entry in mounted if f"{directory}/".startswith(f"{entry.path.rstrip('/')}/")]
    if not directory or not holders:
        return None
    holder = max(holders, key=lambda entry: len(entry.path))
    if vantage.is_root and not holder.is_shared:
        return None
    home = Home(path=holder.path, source=holder.source, fstype=holder.fstype, shared=holder.is_shared)
    home.export = holder.export
    # Both tools print the file system, then the use, the soft limit and the hard limit in KiB.
    report = rf"^(?:lustre-quota - /.*?|quota - +{re.escape(holder.source or '')}) +\d+\*? +(\d+) +(\d+) "
    quota = re.search(report, answer.text, re.MULTILINE)
    limits = [_gb(int(limit)) for limit in quota.groups() if int(limit)] if quota else []
    size = size_gb(replies.get(("home-size", "-"), ""))
    if size and (quota or holder.fstype != "lustre"):
        home.limit_gb = min([size, *limits])
    return home
