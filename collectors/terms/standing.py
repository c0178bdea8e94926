"""Whether a quoted document can vouch for an entry: whose it is, what it is, and what its passage says."""

from collections.abc import Sequence
from functools import lru_cache

from clusteraudit.collectors.document.findings import Findings
from clusteraudit.collectors.document.kinds import read_findings
from clusteraudit.collectors.document.ownership import is_one_of, why_not_theirs
from clusteraudit.collectors.document.passage import Document, pattern
from clusteraudit.collectors.terms.entries import Entry
from clusteraudit.collectors.terms.meaning import leaves, why_not_meant

# By the name of its list: the kind of document that reads it, and what it is called.
_ATTESTATIONS = {
    "soc1": ("soc2", "a SOC 1 report"),
    "soc2": ("soc2", "a SOC 2 report"),
    "soc3": ("soc2", "a SOC 3 report"),
    "bridge_letters": ("soc2", "a bridge letter"),
    "iso27001": ("iso27001", "an ISO 27001 certificate"),
    "pentests": ("pentest", "the report of a penetration test"),
}
# The readers take these from the auditor's own words, so only a marked correction may differ.
_SETTLED = ("type", "opinion", "edition", "period_end", "expires_on")
_SLA = pattern(r"\bservice level agreement\b|(?-i:\bSLA\b)")
# Begins the one doubt that leaves an entry as good as one with no quote. Bundles store this text.
NAMELESS = "the note names no issuer: "


def why_only_a_claim(entry: Entry, document: Document, names: Sequence[str], *, is_named: bool) -> str | None:
    """is_named: the audit file gives the document as a source, and so as the provider's."""
    typed = [(path.split("."), value) for path, value in leaves(entry.path, entry.value)]
    reports = [(steps, value) for steps, value in typed if steps[0] == "attestations" and len(steps) > 2]
    reports = [(steps, value) for steps, value in reports if steps[-2] in _ATTESTATIONS]
    for steps, value in reports:
        kind, title = _ATTESTATIONS[steps[-2]]
        findings, name = _read(kind, document), steps[-1]
        if findings.subject != steps[-2]:
            return f"it is not {title}" + (f" ({findings.refusal.why})" if findings.refusal else "")
        if name in _SETTLED and not entry.corrects and str(findings.get(name) or value) != str(value):
            return f"it gives another {name}"
        if "upstream" in steps:
            if name == "holder" and not _is_held_by(findings, document, [value]):
                return f"it is not about {value}"
        elif names and not _is_held_by(findings, document, names):
            return f"it is not about {names[0]}"
    if not reports or len(reports) < len(typed):
        if why := _why_not_theirs(document, tuple(names), may_be_nameless=True):
            return why
        is_vouched_for = is_named or document.whole.first(200).has(_SLA)
        if not is_vouched_for and (why := _why_not_theirs(document, tuple(names), may_be_nameless=False)):
            return why_not_meant(entry, document) or NAMELESS + why
    return why_not_meant(entry, document)


_read = lru_cache(maxsize=3)(read_findings)
_why_not_theirs = lru_cache(maxsize=2)(why_not_theirs)


def _is_held_by(findings: Findings, document: Document, names: Sequence[str]) -> bool:
    return is_one_of(findings.get("holder") or document.flat[:1500], names)
