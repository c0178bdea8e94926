"""Chooses the partitions, accounts, QOS and reservations with which a job is admitted and cannot preempt."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from clusteraudit.collectors.hostlist import fold
from clusteraudit.collectors.slurm import preemption
from clusteraudit.collectors.slurm.limits import Limits
from clusteraudit.collectors.slurm.site import Entry, Site, nodes_of
from clusteraudit.collectors.slurm.values import listed, number
from clusteraudit.evidence.errors import InputError, suggest

_MAX_TICKETS = 4  # tried in one partition
_MAX_ARGUMENT = 100_000  # Linux takes no argument over 128 KiB

# A submit filter may move a job to another partition or QOS. So srun submits it held, and the subshell
# releases it only if it landed where it cannot preempt. If the subshell never finds it, srun gives up.
_RELEASE_IF_HARMLESS = """
name=$1 partitions=$2 levels=$3 reservations=$4; shift 4
among() { case ",$2," in ",*," | *",$1,"*) ;; *) false ;; esac; }
(
    until job=$(squeue -a -h -u "$(id -u)" -n "$name" -t PENDING -o '%A %P %q %v') && [ -n "$job" ]; do
        kill -0 $$ 2>/dev/null || exit
        sleep 0.2
    done
    set -- $job
    if among "$2" "$partitions" && among "$3" "$levels" && among "$4" "$reservations"; then
        scontrol release "$1"
    else
        echo "A submit filter moved the job to partition $2, QOS $3, reservation $4, where it could preempt."
        scancel "$1"
    fi
) </dev/null >&2 &
exec srun --hold "$@"
"""


class Wishes(NamedTuple):
    """What the audit file names."""

    partitions: Sequence[str] = ()
    account: str | None = None
    qos: str | None = None
    reservation: str | None = None


@dataclass(frozen=True)
class Ticket:
    """An account and a QOS to submit with. None leaves it to Slurm."""

    account: str | None
    qos: str | None
    limits: Limits


@dataclass(frozen=True)
class Lane:
    """Nodes that a job can reach harmlessly through one partition and reservation."""

    partition: str
    reservation: str | None
    nodes: set[str]
    tickets: list[Ticket]  # the most usual first

    def is_free(self, state: str) -> bool:
        """Whether sinfo's state is that of a node that is up and runs no job."""
        return state in ("idle", "idle-", "planned") or (bool(self.reservation) and state == "reserved")

    def options(self, ticket: Ticket, seconds: int) -> list[str]:
        minutes = min(ceil(seconds / 60), ticket.limits.minutes or seconds)
        given = {"partition": self.partition, "reservation": self.reservation, "time": minutes}
        given |= {"account": ticket.account, "qos": ticket.qos}
        return [f"--{name}={value}" for name, value in given.items() if value]


class Placement:
    """`lanes`, best first, and for the nodes that are in none of them, `why_not`."""

    def __init__(self, site: Site, wishes: Wishes) -> None:
        self.site, self.wishes = site, wishes
        self._causes: dict[str, str] = {}
        self._of_all = preemption.of_cluster(site) or preemption.of_reservation(site, wishes.reservation)
        partitions = site.partitions or {}
        if unknown := [name for name in wishes.partitions if partitions and name not in partitions]:
            hint = suggest(unknown[0], list(partitions))
            raise InputError(f"Slurm has no partition '{unknown[0]}'", hint=hint)
        self._hazards = {name: preemption.of_partition(site, name) for name in partitions}
        open_to_all = {name for name, entry in partitions.items() if entry.get("allowgroups") == "ALL"}
        names = wishes.partitions or site.visible | open_to_all
        usable = {
            name: entry for name, entry in partitions.items() if name in names and entry.get("state") == "UP"
        }
        order = sorted(usable, key=lambda name: _rank(usable[name])) if not self._of_all else []
        self.lanes = [lane for name in order for lane in self._lanes(name, usable[name])]
        has_filter = site.config.get("JobSubmitPlugins") or site.config.get("CliFilterPlugins")
        self.must_hold = bool(has_filter) and preemption.is_possible(site)

    def why_not(self, node: str) -> str | None:
        """What keeps a job off the node in some partition, or in all."""
        return self._of_all or self._causes.get(node)

    def all_but(self, nodes: Collection[str]) -> str:
        """For --exclude. It names other partitions' nodes too, in case a submit filter moves the job."""
        return fold(set().union(*self.site.members.values()).difference(nodes))

    def among(self, nodes: Collection[str], fewest: int) -> list[str]:
        """Options that keep a job to these nodes, and give it as many as are free."""
        others = self.all_but(nodes)  # a node list would be all or nothing
        if len(nodes) == 1 or len(others) > _MAX_ARGUMENT:
            return [f"--nodes={len(nodes)}", f"--nodelist={fold(nodes)}"]
        return [f"--nodes={fewest}-{len(nodes)}", *([f"--exclude={others}"] if others else [])]

    def srun(self, job_name: str, nodes: Collection[str]) -> list[str]:
        """The start of a command that runs a job on some of these nodes."""
        if not self.must_hold:
            return ["srun", f"--job-name={job_name}"]
        site = self.site
        partitions = [name for name, hazards in self._hazards.items() if hazards.keys().isdisjoint(nodes)]
        levels = [name for name in site.qos or () if not preemption.of_qos(site, name)]
        reservations = [name for name in site.reservations or () if not preemption.of_reservation(site, name)]
        allowed = partitions, levels if preemption.is_by_qos(site) else ["*"], ["(null)", *reservations]
        checks = [",".join(names) for names in allowed]
        return ["sh", "-c", _RELEASE_IF_HARMLESS, "sh", job_name, *checks, f"--job-name={job_name}"]

    def _lanes(self, name: str, partition: Entry) -> Iterator[Lane]:
        members, hazards = self.site.members[name], self._hazards[name]
        self._causes.update(hazards)
        tickets, causes = [], []
        for ticket in self._tickets(name, partition):
            if cause := preemption.of_qos(self.site, ticket.qos):
                causes.append(cause)
            else:
                tickets.append(ticket)
        if not tickets:
            if causes:
                self._causes.update(dict.fromkeys(members, causes[0]))
            return
        nodes, tickets = members - hazards.keys(), tickets[:_MAX_TICKETS]
        if self.wishes.reservation:
            yield Lane(name, self.wishes.reservation, nodes, tickets)
            return
        for reservation, entry in (self.site.reservations or {}).items():
            if entry.get("state") != "ACTIVE" or "MAINT" in listed(entry.get("flags")):
                continue
            # One that goes by account or group is tried, since Slurm refuses a stranger at once.
            users = [user for user in listed(entry.get("users")) if not user.startswith("-")]
            if users and self.site.user not in users:
                self._causes.update(dict.fromkeys(nodes_of(entry), "it is reserved for another user"))
                continue
            reserved = nodes & nodes_of(entry)
            if cause := preemption.of_reservation(self.site, reservation):
                self._causes.update(dict.fromkeys(reserved, cause))
            elif reserved:
                yield Lane(name, reservation, reserved, tickets)
        if partition.get("reqresv") != "YES":
            yield Lane(name, None, nodes, tickets)

    def _tickets(self, name: str, partition: Entry) -> Iterator[Ticket]:
        site, wishes = self.site, self.wishes
        # An association that names the partition replaces the account's general one.
        own = sorted(site.associations, key=lambda row: bool(row["partition"]))
        associations = {row["account"]: row for row in own if row["partition"] in ("", name.lower())}
        accounts = sorted(associations, key=lambda account: account != site.default_account)
        if wishes.account:
            accounts = [wishes.account]
        else:
            # Where the partition allows none by name, it may allow a parent.
            accounts = _admitted(accounts, partition, "accounts") or accounts
        for account in accounts or [site.default_account]:
            association = associations.get(account.lower(), {})
            for qos in self._levels(association, partition):
                effective = qos or association.get("defaultqos") or "normal"
                rows = [(site.qos or {}).get(each, {}) for each in (partition.get("qos", ""), effective)]
                yield Ticket(account or None, qos, Limits.of(partition, [*rows, association]))

    def _levels(self, association: Entry, partition: Entry) -> list[str | None]:
        granted = listed(association.get("qos")) if association else list(self.site.qos or ())
        is_enforced = "qos" in listed(self.site.config.get("AccountingStorageEnforce"))
        if not is_enforced and all(preemption.of_qos(self.site, name) for name in granted):
            granted = [*granted, *(name for name in self.site.qos or () if name not in granted)]
        wished, default = (self.wishes.qos or "").lower(), association.get("defaultqos") or "normal"
        if wished and not preemption.of_qos(self.site, wished):
            return [wished]
        levels = _admitted(sorted(granted, key=lambda name: name != default), partition, "qos")
        if wished or preemption.is_by_qos(self.site):
            return [*([wished] if wished else []), *(levels or granted)]
        return [None if name == default else name for name in levels] if association and levels else [None]


def _rank(partition: Entry) -> tuple[bool, bool, int, bool]:
    """Partitions that are meant for everyone come first, and then those of the lowest priority."""
    return (
        partition.get("rootonly") == "YES",
        partition.get("hidden") == "YES",
        number(partition.get("prioritytier")) or 0,
        partition.get("default") != "YES",
    )


def _admitted(names: list[str], partition: Entry, kind: str) -> list[str]:
    """Slurm may queue a job that the partition does not admit, as if the nodes were busy."""
    allowed, denied = (listed(partition.get(rule + kind, "").lower()) for rule in ("allow", "deny"))
    return [name for name in names if (allowed in ([], ["all"]) or name in allowed) and name not in denied]
