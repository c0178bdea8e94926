"""The roots of every fact path, and look-up along a path."""

import json
import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter
from pydantic.fields import FieldInfo

from clusteraudit.evidence.errors import InputError, suggest
from clusteraudit.facts import needs
from clusteraudit.facts.answers import Answer
from clusteraudit.facts.attestations import Attestations
from clusteraudit.facts.audit_log import AuditLog
from clusteraudit.facts.base import Facts, Marks, fact
from clusteraudit.facts.contract import Contract
from clusteraudit.facts.drills import Drills
from clusteraudit.facts.fabric import Fabric
from clusteraudit.facts.fleet import Fleet
from clusteraudit.facts.health import Health
from clusteraudit.facts.kubernetes import Kubernetes
from clusteraudit.facts.measurements import Measurements
from clusteraudit.facts.monitoring import Monitoring
from clusteraudit.facts.node import Node
from clusteraudit.facts.offering import Offering
from clusteraudit.facts.prices import Prices
from clusteraudit.facts.provider import Provider
from clusteraudit.facts.scope import Scope
from clusteraudit.facts.sla import Sla
from clusteraudit.facts.slurm import Slurm
from clusteraudit.facts.storage import Storage
from clusteraudit.facts.tenancy import Tenancy
from clusteraudit.facts.topology import Topology


class Vocabulary(Facts):
    node: Node | None = fact("The node being judged, in node criteria", need=needs.NODES)
    usual: Node | None = fact("The commonest traits among nodes with the same GPUs", need=needs.NODES)
    login: Node | None = fact("The login node", need=needs.LOGIN)
    fleet: Fleet | None = fact("The GPU nodes in summary", need=needs.NODES)
    scope: Scope | None = fact("What is being rented", need=needs.PROFILE)
    slurm: Slurm | None = fact("Slurm", need=needs.SLURM)
    kubernetes: Kubernetes | None = fact("Kubernetes", need=needs.KUBERNETES)
    topology: Topology | None = fact("The network layout", need=needs.TOPOLOGY)
    fabric: Fabric | None = fact("The GPU fabric's design and management", need=needs.FABRIC)
    health: Health | None = fact("Fault detection", need=needs.PROMETHEUS)
    monitoring: Monitoring | None = fact("Metrics, alerts and dashboards", need=needs.PROMETHEUS)
    measurements: Measurements | None = fact("Benchmarks", need=needs.BENCHMARKS)
    drills: Drills | None = fact("Timed trials and incidents", need=needs.DRILLS)
    tenancy: Tenancy | None = fact("The rented machines and networks", need=needs.CLOUD)
    offering: Offering | None = fact("What the provider sells", need=needs.CLOUD)
    storage: Storage | None = fact("Storage services", need=needs.CLOUD)
    audit_log: AuditLog | None = fact("The provider's audit log", need=needs.CLOUD)
    prices: Prices | None = fact("Prices", need=needs.PRICES)
    attestations: Attestations | None = fact("Outside audits", need=needs.ATTESTATIONS)
    sla: Sla | None = fact("Service levels", need=needs.CONTRACT)
    contract: Contract | None = fact("Contract terms", need=needs.CONTRACT)
    provider: Provider | None = fact("Practices, partnerships and plans", need=needs.TERMS)
    answers: dict[str, Answer] | None = fact("Questionnaire answers by criterion", need=needs.ANSWERS)


class Entry(NamedTuple):
    """What the models say about one fact path."""

    annotation: Any
    description: str
    need: str | None
    collects: bool
    trait: bool
    never_empty: bool = False


_TYPE_NAMES = {bool: "true | false", int: "whole number", float: "number", str: "text", date: "date"}
_STEP = re.compile(r"""\[("(?:[^"\\]|\\.)*")\]|\[(\d*)\]|([^.\[\]]+)""")


@cache
def steps(path: str) -> tuple[str | int, ...]:
    """`a.b[2]["c.d"]` as ("a", "b", 2, "c.d"). Any element, `[]`, counts as the first."""
    return tuple(
        json.loads(quoted) if quoted else name or int(index or 0)
        for quoted, index, name in _STEP.findall(path)
    )


@cache
def entry(path: str) -> Entry:
    return entry_at(steps(path))


@cache
def entry_at(place: tuple[str | int, ...]) -> Entry:
    if not place:
        return Entry(Vocabulary, "", None, collects=False, trait=False)
    parent, step = entry_at(place[:-1]), place[-1]
    container = _bare(parent.annotation)
    if get_origin(container) in (list, dict):
        return parent._replace(annotation=get_args(container)[-1], collects=False, never_empty=False)
    fields = _fields(container)
    if not isinstance(step, str) or step not in fields:
        raise InputError(f"there is no fact '{spell(place)}'", hint=suggest(str(step), fields))
    field = fields[step]
    marks = next((mark for mark in field.metadata if isinstance(mark, Marks)), Marks())
    return Entry(
        field.annotation,
        field.description or "",
        marks.need or parent.need,
        marks.collects,
        marks.trait,
        marks.never_empty,
    )


def shape_at(place: tuple[str | int, ...]) -> Literal["group", "list", "map", "value"]:
    container = _bare(entry_at(place).annotation)
    if get_origin(container) in (list, dict):
        return "list" if get_origin(container) is list else "map"
    return "group" if _fields(container) else "value"


def type_in_words(path: str) -> str:
    """For people who type facts or read about them."""
    kind = _bare(entry(path).annotation)
    if get_origin(kind) is Literal:
        return " | ".join(map(str, get_args(kind)))
    if get_origin(kind) in (list, dict):
        return f"{'list' if get_origin(kind) is list else 'map'} of {type_in_words(f'{path}[]')}"
    return _TYPE_NAMES.get(kind, "groups" if path.endswith("]") else "group")


def spell(place: tuple[str | int, ...]) -> str:
    """The inverse of `steps`."""
    parts = (
        f".{step}"
        if isinstance(step, str) and step.isidentifier()
        else f"[{json.dumps(step, ensure_ascii=False)}]"
        for step in place
    )
    return "".join(parts).removeprefix(".")


def fixed_prefix(path: str) -> tuple[str | int, ...]:
    """Return the steps before the first list index, since any element may be meant."""
    place = steps(path)
    return place[: next((at for at, step in enumerate(place) if isinstance(step, int)), len(place))]


def overlap(one: tuple[str | int, ...], other: tuple[str | int, ...]) -> bool:
    """Return whether one of the paths lies within the other."""
    return one[: len(other)] == other[: len(one)]


def plain(path: str, value: Any) -> Any:
    """Validate a value for its path, and give it as JSON data without the unavailable parts."""
    adapter = _adapter(entry(path).annotation)
    return adapter.dump_python(adapter.validate_python(value), mode="json", exclude_none=True)


def walk(path: str) -> Iterator[str]:
    """Every fact path below this one, parents first."""
    container = _bare(entry(path).annotation)
    while get_origin(container) in (list, dict):
        path, container = f"{path}[]", _bare(get_args(container)[-1])
    for name in _fields(container):
        child = f"{path}.{name}".removeprefix(".")
        yield child
        yield from walk(child)


@cache
def trait_paths() -> tuple[str, ...]:
    return tuple(path for path in walk("node") if entry(path).trait and "[" not in path)


def read(data: Any, path: str) -> Any:
    """The value at a path in plain data, or None."""
    for step in steps(path):
        try:
            data = data[step]
        except (LookupError, TypeError):
            return None
    return data


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation, config=None if _fields(annotation) else {"allow_inf_nan": False})


def _fields(annotation: Any) -> dict[str, FieldInfo]:
    is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
    return annotation.model_fields if is_model else {}


def _bare(annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType, Annotated):
        return _bare(next(arg for arg in get_args(annotation) if arg is not NoneType))
    return annotation
