"""States the entries of a terms file, checking each quote again so that a replay does too."""

from clusteraudit.collectors.document.passage import Document
from clusteraudit.collectors.document.records import TEXT_RECORD
from clusteraudit.collectors.document.text import split_pages
from clusteraudit.collectors.kind import Kind
from clusteraudit.collectors.terms.bearing import locate
from clusteraudit.collectors.terms.entries import ROOTS, Entry
from clusteraudit.collectors.terms.standing import NAMELESS, why_only_a_claim
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.exhibit import Exhibit, Reason
from clusteraudit.facts.base import Basis
from clusteraudit.facts.sheet import Cite, Sheet
from clusteraudit.facts.vocabulary import steps

ENTRIES_RECORD = "entries"
# Keys of the context: for each entry, why its document does not vouch for it; and a notice of whose that is.
DOUBTS_KEY, NOTICE_KEY = "doubts", "notice"


def extract_terms(exhibit: Exhibit, sheet: Sheet) -> None:
    pages = split_pages(exhibit.record(TEXT_RECORD).text)
    document = Document(pages)
    doubts = exhibit.context.get(DOUBTS_KEY)
    if notice := exhibit.context.get(NOTICE_KEY):
        sheet.notice(notice)
    for number, line in enumerate(exhibit.record(ENTRIES_RECORD).text.split("\n"), 1):
        entry = Entry.model_validate_json(line)
        if steps(entry.path)[0] not in ROOTS:
            raise InputError(f"a terms file cannot state {entry.path}")
        typed = Cite(record=ENTRIES_RECORD, label=f"line {entry.line}", lines=(number, number))
        try:
            quotes = locate(entry, pages) if entry.quote else []
        except InputError as error:  # as when the scrubber took a secret out of the passage
            sheet.cluster.citing(typed).gap(entry.path, Reason.AMBIGUOUS, error.message)
            continue
        cites = [Cite(record=TEXT_RECORD, page=found.page, quote=found.text) for found in quotes]
        basis = Basis.DOCUMENTED if quotes else Basis.ATTESTED
        subject = sheet.cluster.citing(*cites or [typed])
        why = doubts[number - 1] if doubts else None
        if quotes and not doubts:  # Release 0.1.0 recorded none, so the stored text has to serve.
            why = why_only_a_claim(entry, document, [], is_named=False)
        doubt = why and f"{entry.path} (line {entry.line} of {exhibit.title}) is only a claim: {why}."
        if doubt and why and why.startswith(NAMELESS):
            sheet.notice(doubt)
            basis, doubt = Basis.ATTESTED, None
        subject.state(
            entry.path, entry.value, basis, partial=entry.partial, corrects=entry.corrects, doubt=doubt
        )


TERMS = Kind("terms", "Facts typed from contracts, quotes and documentation", extract_terms)
KINDS = [TERMS]
