"""Merges what several sources say about one subject."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from clusteraudit.engine.result import Conflict
from clusteraudit.engine.template import in_words
from clusteraudit.evidence.exhibit import Origin, Reason
from clusteraudit.facts.base import WEAKNESS
from clusteraudit.facts.known import Excuse, Known, Place, Testimony
from clusteraudit.facts.partial import PartialList
from clusteraudit.facts.sheet import Gap, Page
from clusteraudit.facts.vocabulary import entry_at, spell, steps

# The exhibit's id (none for the audit file), its origin, and what it says.
SourcedPage = tuple[str | None, Origin, Page]

_LONGEST_VALUE = 200
_SUPPLIED = Origin.SUPPLIED.value
# Two logs of one node may cover different times, so a clean one does not contradict the other.
_LOGS = (steps("node.gpu.errors"), steps("node.gpu.switch_errors"))
_GPUS = steps("node.gpu.devices")
_SIGNS_OF_FAULTS = {
    "uncorrectable_errors",
    "deferred_errors",
    "sram_threshold_exceeded",
    "row_remap_pending",
    "row_remap_failed",
    "repair_pending",
    "unrepairable_memory",
    "throttle_reasons",
}


def weakness(said: Testimony) -> tuple[int, bool, bool, bool]:
    statement, _, origin = said
    return (
        WEAKNESS[statement["basis"]],
        "corrects" not in statement,
        origin == _SUPPLIED,
        "partial" in statement,
    )


def _authority(said: Testimony) -> tuple[int, bool, bool]:
    """The lower, the stronger. Whether a list is whole only breaks ties."""
    return weakness(said)[:3]


def _can_both_hold(place: Place, first: Testimony, kept: Any, second: Testimony, other: Any) -> bool:
    """Whether two different values are no disagreement."""
    is_reading = place[0] in ("node", "login") and not entry_at(place).trait
    if "partial" in second.statement:
        if "partial" in first.statement:
            return True
        return bool(kept) or not other if is_reading else all(element in kept for element in other)
    # Two probes never read the same temperature, but some errors against none is a disagreement.
    return is_reading and first.statement["basis"] == second.statement["basis"] and bool(kept) == bool(other)


def _are_same_gpus(first: list[dict[str, Any]], second: list[dict[str, Any]]) -> bool:
    def is_same(one: dict[str, Any], other: dict[str, Any]) -> bool:
        return next(
            (one[key] == other[key] for key in ("pci", "index") if key in one and key in other), False
        )

    return len(first) == len(second) and all(map(is_same, first, second))


@dataclass
class Merge:
    known: Known = field(default_factory=Known)
    conflicts: list[Conflict] = field(default_factory=list)
    _disputed: set[Place] = field(default_factory=set)
    _partial: set[Place] = field(default_factory=set)
    _copies: dict[int, dict[Any, Any]] = field(default_factory=dict)  # by identity
    _groups: dict[Place, dict[Any, Any]] = field(default_factory=dict)

    def add(self, said: Testimony) -> None:
        """Statements must come strongest first."""
        statement = said.statement
        place = steps(statement["path"])
        holder = self._groups.get(place[:-1]) or self._group_at(place[:-1])
        if place[-1] in holder or self._disputed or "partial" in statement:
            self._place(holder, place, statement["value"], said)
        else:  # as nearly always
            holder[place[-1]] = statement["value"]
            self.known.testimony[place] = said

    def _group_at(self, place: Place) -> dict[Any, Any]:
        if (group := self._groups.get(place)) is None:
            group = self._descend(self._group_at(place[:-1]), place[-1]) if place else self.known.data
            self._groups[place] = group
        return group

    def _descend(self, holder: dict[Any, Any], key: str | int) -> dict[Any, Any]:
        """Copies each group on first entering it: a statement's value may be shared between nodes."""
        inner: dict[Any, Any] = holder.get(key, {})
        if id(inner) not in self._copies:
            inner = holder[key] = dict(inner)
            self._copies[id(inner)] = inner
        return inner

    def _place(self, holder: dict[Any, Any], place: Place, value: Any, said: Testimony) -> None:
        key = place[-1]
        if place in self._disputed:
            return
        if isinstance(value, dict) and (key in holder or self._disputed):
            inner = self._descend(holder, key)
            for name, item in value.items():
                self._place(inner, (*place, name), item, said)
        elif key not in holder:
            holder[key] = value
            self.known.testimony[place] = said
            self._note_partial(place, said)
        elif entry_at(place).collects:
            self._extend(holder, place, value, said)
        elif holder[key] != value:
            is_peer = place in (*_LOGS, _GPUS) and _authority(self._first(place)) == _authority(said)
            if is_peer and place in _LOGS:
                self._extend(holder, place, value, said)
            elif is_peer and _are_same_gpus(holder[key], value):
                self._join_gpus(holder, value, said)
            else:
                self._disagree(holder, place, value, said)

    def _join_gpus(self, holder: dict[Any, Any], more: list[dict[str, Any]], said: Testimony) -> None:
        """One saved output may list the GPUs, and another give their errors."""
        gpus = holder[_GPUS[-1]] = [dict(gpu) for gpu in holder[_GPUS[-1]]]
        for position, (gpu, other) in enumerate(zip(gpus, more, strict=True)):
            unsupported = dict.fromkeys([*gpu.get("unsupported", ()), *other.get("unsupported", ())])
            for name, reading in other.items():
                if name not in gpu or (name in _SIGNS_OF_FAULTS and reading and not gpu[name]):
                    gpu[name] = reading
                    self.known.testimony[(*_GPUS, position, name)] = said
            gpu["unsupported"] = [name for name in unsupported if name not in gpu]

    def _extend(self, holder: dict[Any, Any], place: Place, more: list[Any], said: Testimony) -> None:
        if "corrects" in self._first(place).statement and "corrects" not in said.statement:
            if any(element not in holder[place[-1]] for element in more):
                self._record_conflict(place, holder[place[-1]], more, said)
            return
        elements = holder[place[-1]] = list(holder[place[-1]])
        for element in more:
            if element not in elements:
                self.known.testimony[(*place, len(elements))] = said
                elements.append(element)
        self._note_partial(place, said)

    def _note_partial(self, place: Place, said: Testimony) -> None:
        if "partial" in said.statement:
            self._partial.add(place)

    def _first(self, place: Place) -> Testimony:
        return self.known.behind(spell(place))[0]

    def _disagree(self, holder: dict[Any, Any], place: Place, value: Any, said: Testimony) -> None:
        first = self._first(place)
        if _can_both_hold(place, first, holder[place[-1]], said, value):
            return
        conflict = self._record_conflict(place, holder[place[-1]], value, said)
        if _authority(first) == _authority(said):
            conflict.kept = None
            del holder[place[-1]]
            self._disputed.add(place)
            detail = f"the sources disagree: {', or '.join(conflict.values.values())}"
            gap = Gap(
                path=spell(place), reason=Reason.AMBIGUOUS, detail=detail, cites=said.statement["cites"]
            )
            self.known.excuses.insert(0, Excuse(gap, said.exhibit))

    def _record_conflict(self, place: Place, held: Any, value: Any, said: Testimony) -> Conflict:
        kept, other = (in_words(item)[:_LONGEST_VALUE] for item in (held, value))
        values = {self._first(place).exhibit or "profile": kept, said.exhibit or "profile": other}
        self.conflicts.append(conflict := Conflict(fact=spell(place), kept=kept, values=values))
        return conflict

    def mark_partial_lists(self) -> None:
        for excuse in self.known.excuses:
            if "hides_nothing" not in excuse.gap:
                place = steps(excuse.gap["path"])
                self._partial.update(_collecting_lists(_at(self.known.data, place), place))
        for place in self._partial:
            if isinstance(elements := _at(self.known.data, place), list):
                self._group_at(place[:-1])[place[-1]] = PartialList(elements, spell(place))


def merge_pages(pages: Iterable[SourcedPage], derived: Iterable[Testimony] = ()) -> Merge:
    merge = Merge()
    testimony = list(derived)
    for exhibit, origin, page in pages:
        testimony += [Testimony(statement, exhibit, origin) for statement in page["statements"]]
        merge.known.excuses += [Excuse(gap, exhibit) for gap in page["gaps"]]
    for said in sorted(testimony, key=weakness):
        merge.add(said)
    merge.mark_partial_lists()
    return merge


def _at(data: Any, place: Place) -> Any:
    for step in place:
        data = data.get(step) if isinstance(data, dict) else None
    return data


def _collecting_lists(data: Any, place: Place) -> Iterable[Place]:
    if isinstance(data, dict):
        for name, item in data.items():
            yield from _collecting_lists(item, (*place, name))
    elif isinstance(data, list) and entry_at(place).collects:
        yield place
