"""From an exhibit to its fact sheet."""

import os

from clusteraudit.collectors.registry import kind_named
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Exhibit, Origin, Reason, Record
from clusteraudit.facts.sheet import Cite, Sheet

FAILED_SOURCE = "failed-source"


def failed_source(label: str, provides: tuple[str, ...], reason: Reason, message: str) -> Exhibit:
    """The evidence that a source could not be read."""
    record = Record("failure", label, failure=reason, error=message)
    return Exhibit(FAILED_SOURCE, label, Origin.COLLECTED, (record,), context={"provides": list(provides)})


def extract(exhibit: Exhibit) -> Sheet:
    """Never raises: evidence that cannot be parsed gives no facts, and a notice that says so."""
    sheet = _blank_sheet(exhibit)
    try:
        if exhibit.kind == FAILED_SOURCE:
            _explain_failure(exhibit, sheet)
        elif kind := kind_named(exhibit.kind):
            kind.extract(exhibit, sheet)
        else:
            raise InputError(f"this release has no parser for '{exhibit.kind}'")
    except Exception as error:
        sheet = _blank_sheet(exhibit)
        problem = describe_parse_failure(error)
        sheet.notice(f"{exhibit.title} could not be parsed: {problem}")
        if exhibit.node:
            sheet.node.gap("", Reason.UNPARSABLE, problem)
    return sheet


def describe_parse_failure(error: Exception) -> str:
    """Odd output must cost only its own facts, so even our bug becomes an unknown unless we are debugging."""
    if isinstance(error, InputError):
        return str(error)
    if os.environ.get("CLUSTERAUDIT_DEBUG"):
        raise error
    # Only the type: the wording of a library's message may change between releases, which would break replay.
    return f"the output has a form that the parser does not expect ({type(error).__name__})"


def _blank_sheet(exhibit: Exhibit) -> Sheet:
    cites = (Cite(record=exhibit.records[0].name),) if exhibit.records else ()
    sheet = Sheet(
        exhibit.origin, exhibit.node, cites, kind=exhibit.kind, title=exhibit.title, document=exhibit.document
    )
    if exhibit.origin is Origin.COLLECTED:
        sheet.taken_on = min((record.time[:10] for record in exhibit.records if record.time), default=None)
    if exhibit.node:
        sheet.named_node(exhibit.node)
    return sheet


def _explain_failure(exhibit: Exhibit, sheet: Sheet) -> None:
    record = exhibit.record("failure")
    sheet.notice(f"Source {exhibit.title} could not be read: {record.error}")
    for path in exhibit.context["provides"]:
        sheet.cluster.gap(path, record.failure or Reason.FAILED, f"{exhibit.title}: {record.error}")
