"""The fact sheets of a bundle's evidence: as sealed, or as this release's parsers give them."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from clusteraudit.collectors.extract import extract
from clusteraudit.collectors.node.section import readers
from clusteraudit.evidence.bundle import Bundle
from clusteraudit.evidence.errors import VerificationError
from clusteraudit.evidence.exhibit import Exhibit
from clusteraudit.facts.sheet import Sheet
from clusteraudit.pipeline import layout, workers
from clusteraudit.pipeline.outline import Outline, outline


@contextmanager
def well_formed(what: str) -> Iterator[None]:
    """A bundle's items match their digests, yet whoever sealed it may have put anything in them."""
    try:
        yield
    except VerificationError:
        raise
    except Exception as error:
        problem = " ".join(str(error).split())[:300]
        raise VerificationError(f"{what} is malformed, or from a newer release: {problem}") from error


def parsed_again(bundle: Bundle, exhibit: str) -> bytes:
    with well_formed(layout.evidence_item(exhibit)):
        return extract(Exhibit.from_bytes(bundle.read(layout.evidence_item(exhibit)))).to_bytes()


class Sheets:
    def __init__(self, bundle: Bundle, parse_again: bool) -> None:
        self._bundle = bundle
        self._parse_again = parse_again
        self._exhibits = [layout.exhibit_of(item) for item in bundle.names("evidence")]

    @cached_property
    def _parsed(self) -> dict[str, bytes]:
        """Compressed, so that the largest fleet fits in memory and nothing confidential touches the disk."""
        if not self._parse_again:
            return {}
        readers()  # Imported once, not in every worker.
        sheets = workers.each(lambda name: zlib.compress(parsed_again(self._bundle, name), 1), self._exhibits)
        return dict(zip(self._exhibits, sheets, strict=True))

    def read(self, exhibit: str) -> Sheet:
        if self._parse_again:
            return Sheet.from_bytes(zlib.decompress(self._parsed[exhibit]))
        return Sheet.from_bytes(self._bundle.read(layout.facts_item(exhibit)))

    @cached_property
    def outlines(self) -> list[Outline]:
        exhibits = list(self._parsed) or self._exhibits  # This parses them before the workers are forked.
        with well_formed("a fact sheet"):
            return list(workers.each(lambda exhibit: outline(exhibit, self.read(exhibit)), exhibits))
