"""The facts that one exhibit gives, each tied to the raw lines behind it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from typing import Any, NotRequired, Self, TypedDict, cast

from pydantic_core import from_json

from clusteraudit.evidence.exhibit import Origin, Reason
from clusteraudit.evidence.files import canonical_json
from clusteraudit.facts.base import Basis
from clusteraudit.facts.vocabulary import entry, plain


class Cite(TypedDict):
    """A place in the exhibit."""

    record: str
    label: NotRequired[str]  # the part of the record, where it has named parts
    lines: NotRequired[tuple[int, int]]  # first and last, counted from 1
    page: NotRequired[int]
    quote: NotRequired[str]


class Statement(TypedDict):
    path: str
    value: Any
    basis: Basis
    cites: list[Cite]
    partial: NotRequired[bool]
    corrects: NotRequired[bool]
    doubt: NotRequired[str]
    # When, where and on what a benchmark or drill ran, if its evidence says so.
    taken_on: NotRequired[str]
    hosts: NotRequired[list[str]]
    gpu_family: NotRequired[str]


class Gap(TypedDict):
    path: str
    reason: Reason
    detail: str
    cites: list[Cite]
    need: NotRequired[str]
    hides_nothing: NotRequired[bool]  # It explains a missing fact, but leaves other sources' lists whole.


class Identity(TypedDict):
    """What a capture says of the machine that made it."""

    hostname: str | None
    slurm_name: str | None
    boot_id: str | None
    gpu_ids: list[str]
    run: str  # differs from one run of the probe to the next
    uptime: str | None  # the line of /proc/uptime, which no two readings share
    digest: str
    challenge: str | None


class Page(TypedDict):
    """What a sheet says about one subject: the cluster or a node."""

    statements: list[Statement]
    gaps: list[Gap]
    aliases: NotRequired[list[str]]
    mention_only: NotRequired[bool]


def blank_page() -> Page:
    return {"statements": [], "gaps": []}


class _SharedStatement(dict[str, Any]):
    """One that stands on the sheets of many nodes, and so is written as JSON only once."""

    __slots__ = ("json",)
    json: bytes


def shared(statement: Statement) -> Statement:
    """The statement, for use on many sheets. It must never be changed."""
    if type(cast(object, statement)) is _SharedStatement:
        return statement
    copy = _SharedStatement(statement)
    copy.json = canonical_json(statement)
    return cast(Statement, copy)


@dataclass(frozen=True)
class Subject:
    """Where a parser writes. Paths are relative to `prefix`."""

    page: Page
    prefix: str = ""
    cites: tuple[Cite, ...] = ()
    taken_on: date | None = None
    hosts: tuple[str, ...] = ()
    gpu_family: str | None = None

    def taken(
        self, *, on: date | None = None, hosts: Iterable[str] = (), gpu_family: str | None = None
    ) -> "Subject":
        """Return a subject for one run, whose statements count only if it is recent and the fleet's."""
        return replace(self, taken_on=on, hosts=tuple(sorted(set(hosts))), gpu_family=gpu_family)

    def citing(self, *cites: Cite | str) -> "Subject":
        """The same subject, with these places as the evidence. A string stands for a whole record."""
        places = tuple(Cite(record=cite) if isinstance(cite, str) else cite for cite in cites)
        return Subject(self.page, self.prefix, places, self.taken_on, self.hosts, self.gpu_family)

    def state(
        self,
        path: str,
        value: Any,
        basis: Basis = Basis.OBSERVED,
        *,
        partial: bool = False,
        corrects: bool = False,
        doubt: str | None = None,
    ) -> None:
        """State a fact or a model of facts. None states nothing.

        partial: the value is a list that may have more elements than were seen.
        corrects: a reviewer's entry, which wins over others of the same basis.
        doubt: a notice of why the evidence falls short. A pack with evidence rules then takes it as a claim.
        """
        if value is None:
            return
        path = self.prefix + path
        statement = Statement(path=path, value=plain(path, value), basis=basis, cites=list(self.cites))
        if partial:
            statement["partial"] = True
        if corrects:
            statement["corrects"] = True
        if doubt:
            statement["doubt"] = doubt
        if self.taken_on:
            statement["taken_on"] = self.taken_on.isoformat()
        if self.hosts:
            statement["hosts"] = list(self.hosts)
        if self.gpu_family:
            statement["gpu_family"] = self.gpu_family
        self.page["statements"].append(statement)

    def gap(self, path: str, reason: Reason, detail: str = "", need: str | None = None) -> None:
        """Say why the facts at and below a path are unavailable, and what would settle them.

        A gap hides nothing that is stated, here or by another source, but it makes collecting lists partial.
        """
        path = (self.prefix + path).rstrip(".")
        entry(path)
        gap = Gap(path=path, reason=reason, detail=detail[:_DETAIL_LIMIT], cites=list(self.cites))
        if need:
            gap["need"] = need
        self.page["gaps"].append(gap)


_DETAIL_LIMIT = 600


@dataclass
class Sheet:
    origin: Origin
    about: str | None = None  # the node, when the whole exhibit is about one
    cites: tuple[Cite, ...] = ()  # the evidence for statements that name none of their own
    cluster_page: Page = field(default_factory=blank_page)
    node_pages: dict[str, Page] = field(default_factory=dict)
    other_nodes_page: Page = field(default_factory=blank_page)
    notices: list[str] = field(default_factory=list)
    taken_on: str | None = None  # the date of all its statements that have none of their own
    identity: Identity | None = None
    # Copied from the exhibit, so that judging never has to open it.
    kind: str = ""
    title: str = ""
    document: str | None = None

    @property
    def cluster(self) -> Subject:
        return Subject(self.cluster_page, "", self.cites)

    @property
    def node(self) -> Subject:
        """The node that the exhibit is about or, if it names none, the login node."""
        if self.about is None:
            return Subject(self.cluster_page, "login.", self.cites)
        return self.named_node(self.about)

    def named_node(self, name: str, aliases: Iterable[str] = (), *, mention_only: bool = False) -> Subject:
        """A node of the tenancy. Aliases (addresses, host names, instance ids) match it across sources.

        mention_only: the source may also know of machines outside the tenancy, so the name adds a node
        to the fleet only if no other source gives any.
        """
        page = self.node_pages.setdefault(name, blank_page())
        if known := {*page.get("aliases", ()), *filter(None, aliases)} - {name}:
            page["aliases"] = sorted(known)
        if mention_only:
            page["mention_only"] = True
        return Subject(page, "node.", self.cites)

    @property
    def other_nodes(self) -> Subject:
        """Every node that this sheet does not name.

        Applied only if each name on the sheet matches a node, since otherwise the names may just be spelt
        differently.
        """
        return Subject(self.other_nodes_page, "node.", self.cites)

    def notice(self, text: str) -> None:
        """Something for the reader of the report that is not a fact, such as an unclear answer."""
        self.notices.append(text)

    def to_bytes(self) -> bytes:
        """JSON. What it states of the node that it is about comes last, a statement a line."""
        fields: dict[str, Any] = {
            "origin": self.origin,
            "about": self.about,
            "cluster_page": self.cluster_page,
            "node_pages": self.node_pages,
            "other_nodes_page": self.other_nodes_page,
            "notices": self.notices,
            "taken_on": self.taken_on,
            "identity": self.identity,
            "kind": self.kind,
            "title": self.title,
            "document": self.document,
        }
        page = self.node_pages.get(self.about or "")
        if not (page and page["statements"]):
            return canonical_json(fields)
        fields["node_pages"] = {**self.node_pages, self.about: {**page, "statements": []}}
        lines = (getattr(said, "json", None) or canonical_json(said) for said in page["statements"])
        return b'%b,"statements":[\n%b\n]}' % (canonical_json(fields)[:-1], b",\n".join(lines))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        first, *lines = data.split(b"\n")
        fields = from_json(first + (lines.pop() if lines else b""))
        if "statements" in fields:
            fields["node_pages"][fields["about"]]["statements"] = list(map(_statement_on, lines))
        return cls(
            origin=fields["origin"],
            about=fields["about"],
            cluster_page=fields["cluster_page"],
            node_pages=fields["node_pages"],
            other_nodes_page=fields["other_nodes_page"],
            notices=fields["notices"],
            taken_on=fields.get("taken_on"),
            identity=fields.get("identity"),
            kind=fields["kind"],
            title=fields["title"],
            document=fields["document"],
        )


@lru_cache(maxsize=512)  # most lines recur from node to node
def _statement_on(line: bytes) -> Any:
    return from_json(line.removesuffix(b","))
