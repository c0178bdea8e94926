"""Runs the sources. The only stage that touches anything outside."""

import hashlib
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from functools import partial

from clusteraudit.collectors.extract import failed_source
from clusteraudit.collectors.node.capture import RECORD
from clusteraudit.collectors.source import Run, Source, SourceError
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Exhibit, Origin
from clusteraudit.evidence.files import MIB
from clusteraudit.pipeline import layout, workers
from clusteraudit.pipeline.spool import Spool

# Called with what is being done, how much of it is done, and how much there is (0 if not known).
Progress = Callable[[str, int, int], None]

_SOURCES_DIGEST = "sources.sha256"
_MOST_WAITING_BYTES = 64 * MIB


def collect(sources: Sequence[Source], run: Run, spool: Spool, progress: Progress, resume: bool) -> None:
    for source in sources:
        source.check_ready()
    count = _prepare(sources, run, spool, resume)
    for source in sources:
        run.progress = partial(progress, f"reading {source.label}")
        run.progress(0, 0)
        exhibits, store = _exhibits(source, run), _Store(spool)
        try:
            for exhibit in exhibits:
                count += 1
                store.add(layout.evidence_item(layout.exhibit_id(count)), exhibit)
                if node := _probed_node(exhibit):
                    run.captured.add(node)
        finally:
            exhibits.close()  # lets the source end its processes and jobs if we are interrupted
        store.flush()


class _Store:
    """Scrubs and saves exhibits. Supplied ones can be read again, so they wait to be done on all cores."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._waiting: list[tuple[str, Exhibit]] = []
        self._waiting_bytes = 0

    def add(self, item: str, exhibit: Exhibit) -> None:
        if exhibit.origin is Origin.COLLECTED:
            self._save(item, exhibit)
            return
        self._waiting.append((item, exhibit))
        self._waiting_bytes += sum(len(record.body) for record in exhibit.records)
        if self._waiting_bytes > _MOST_WAITING_BYTES:
            self.flush()

    def flush(self) -> None:
        list(workers.each(lambda waiting: self._save(*waiting), self._waiting))
        self._waiting, self._waiting_bytes = [], 0

    def _save(self, item: str, exhibit: Exhibit) -> None:
        self._spool.write(item, exhibit.scrubbed().to_bytes())


def _exhibits(source: Source, run: Run) -> Generator[Exhibit, None, None]:
    try:
        yield from source.collect(run)
    except SourceError as error:
        yield failed_source(source.label, source.provides, error.reason, str(error))


def _probed_node(exhibit: Exhibit) -> str | None:
    """A supplied capture does not count: it is no reason to skip looking for ourselves."""
    is_whole = exhibit.record(RECORD).failure is None
    return exhibit.node if is_whole and exhibit.origin is Origin.COLLECTED else None


def _prepare(sources: Sequence[Source], run: Run, spool: Spool, resume: bool) -> int:
    """Keep an interrupted run's finished captures, or start afresh. Gives the last exhibit number in use."""
    digest = hashlib.sha256(repr(list(sources)).encode()).hexdigest().encode()
    if not resume or _SOURCES_DIGEST not in spool:
        spool.remove()
    elif spool.read(_SOURCES_DIGEST) != digest:
        raise InputError("the interrupted run had other sources", hint="Run again without --resume.")
    spool.create()
    spool.write(_SOURCES_DIGEST, digest)
    last = 0
    aliases: Counter[str] = Counter()
    for name in spool.exhibits():
        if capture := _finished_capture(spool.read(layout.evidence_item(name))):
            run.captured.add(str(capture.node))
            aliases.update(capture.context.get("aliases", ()))
            last = layout.exhibit_number(name)
        else:
            spool.discard(layout.evidence_item(name))
    run.captured.update(alias for alias, nodes in aliases.items() if nodes == 1)
    return last


def holds_collected(spool: Spool) -> bool:
    """Whether an interrupted run left evidence that it had fetched itself, which may not be had again."""
    exhibits = (_whole_exhibit(spool.read(layout.evidence_item(name))) for name in spool.exhibits())
    return any(exhibit and exhibit.origin is Origin.COLLECTED for exhibit in exhibits)


def _finished_capture(data: bytes) -> Exhibit | None:
    exhibit = _whole_exhibit(data)
    return exhibit if exhibit and _probed_node(exhibit) else None


def _whole_exhibit(data: bytes) -> Exhibit | None:
    try:
        return Exhibit.from_bytes(data)
    except InputError:  # lost in a power cut
        return None
