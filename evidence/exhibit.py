"""Raw evidence: what was asked, of whom and when, and the bytes that came back."""

import json
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Self

from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.files import canonical_json
from clusteraudit.evidence.scrub import scrub
from clusteraudit.evidence.text import decode

FORMAT = 1


class Reason(StrEnum):
    """Why there is no whole answer."""

    DENIED = "denied"
    TIMED_OUT = "timed out"
    TOOL_MISSING = "tool missing"
    UNREACHABLE = "unreachable"
    FAILED = "failed"
    CUT_OFF = "cut off"
    UNPARSABLE = "unparsable"
    AMBIGUOUS = "ambiguous"
    OUT_OF_DATE = "out of date"
    NOT_COLLECTED = "not collected"


class Origin(StrEnum):
    """Whether this run fetched the evidence itself or was handed it."""

    COLLECTED = "collected"
    SUPPLIED = "supplied"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Record:
    """One command, request or file, and its answer."""

    name: str  # how parsers find it; unique in its exhibit
    request: str  # the command line, API call or file name, for people
    body: bytes = b""
    host: str | None = None
    time: str | None = None
    status: int | None = None  # exit status or HTTP status
    failure: Reason | None = None
    error: str = ""  # standard error, or the failure in words
    binary: bool = False  # stored as it is, since scrubbing would corrupt it

    @property
    def text(self) -> str:
        return decode(self.body)


@dataclass(frozen=True)
class Exhibit:
    """Records that are parsed, stored and withheld together: a capture, a document, API replies."""

    kind: str  # names the parser
    title: str
    origin: Origin
    records: tuple[Record, ...]
    node: str | None = None  # set when the whole exhibit is about one node
    # Settings that the parser needs. They travel with the evidence so that replay needs nothing else.
    context: dict[str, Any] = field(default_factory=dict)
    # Exhibits that hold or quote the same document carry its digest, and are withheld together.
    document: str | None = None

    def record(self, name: str) -> Record:
        """The named record, or an empty one marked as not collected."""
        found = (record for record in self.records if record.name == name)
        return next(found, Record(name, name, failure=Reason.NOT_COLLECTED))

    def scrubbed(self) -> Self:
        return replace(self, title=_scrub_text(self.title), records=tuple(map(_scrub_record, self.records)))

    def to_bytes(self) -> bytes:
        """One line of JSON, then each body followed by a newline: compact, and readable in a pager."""
        records = [
            {
                "name": record.name,
                "request": record.request,
                "body": len(record.body),
                "host": record.host,
                "time": record.time,
                "status": record.status,
                "failure": record.failure,
                "error": record.error,
                "binary": record.binary,
            }
            for record in self.records
        ]
        header = canonical_json(
            {
                "format": FORMAT,
                "kind": self.kind,
                "title": self.title,
                "origin": self.origin,
                "records": records,
                "node": self.node,
                "context": self.context,
                "document": self.document,
            }
        )
        return b"\n".join([header, *(record.body for record in self.records), b""])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            end = data.index(b"\n")
            header = json.loads(data[:end])
            if header.pop("format") != FORMAT:
                raise InputError("the evidence is in a newer format", hint="Upgrade clusteraudit.")
            records = []
            for entry in header["records"]:
                start, end = end + 1, end + 1 + entry["body"]
                records.append(
                    Record(
                        name=entry["name"],
                        request=entry["request"],
                        body=data[start:end],
                        host=entry["host"],
                        time=entry["time"],
                        status=entry["status"],
                        failure=Reason(entry["failure"]) if entry["failure"] else None,
                        error=entry["error"],
                        binary=entry["binary"],
                    )
                )
            return cls(
                kind=header["kind"],
                title=header["title"],
                origin=Origin(header["origin"]),
                records=tuple(records),
                node=header["node"],
                context=header["context"],
                document=header["document"],
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"malformed evidence ({error})") from error


def _scrub_text(text: str) -> str:
    return scrub(text.encode(errors="replace")).decode(errors="replace") if text else ""


def _scrub_record(record: Record) -> Record:
    body = record.body if record.binary else scrub(record.body)
    return replace(record, body=body, request=_scrub_text(record.request), error=_scrub_text(record.error))
