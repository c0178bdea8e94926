"""Keeps the wording of confidential documents out of reports, which cite only the document and the page.

The bundle keeps the quotes. They are taken out when a result is shown, so this holds for older bundles too.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from clusteraudit.collectors.document.confidential import CONFIDENTIAL_KINDS, holds_confidential
from clusteraudit.engine.result import Citation, Dossier, Excerpt, Missing, Result, Verdict
from clusteraudit.evidence.exhibit import Exhibit
from clusteraudit.facts.sheet import Sheet
from clusteraudit.pipeline import layout
from clusteraudit.pipeline.outline import Outline

NOT_SHOWN = "(confidential wording)"

_OTHER_DOCUMENT_KINDS = ("soc3", "iso27001", "sla", "msa", "terms")
_CONFIDENTIAL_FACTS = re.compile(r"attestations\.(?:upstream\.)?(?:soc[12]|bridge_letters|pentests)\b")
# These fields of an attestation hold the document's own words.
_WORDED_FIELDS = ("scope", "system")
# A shorter value is a name, which other sentences may hold by right.
_SHORTEST_SENTENCE = 30
_QUOTED_PAGE = re.compile(r'(?: \(|"; )(p\. \d+) "')


class Confidential:
    def __init__(self, outlines: Sequence[Outline], read: Callable[[str], bytes | None]) -> None:
        found = [each for each in outlines if _is_confidential(each, read)]
        documents = {each.sheet.document for each in found} - {None}
        found += [each for each in outlines if each.sheet.document in documents]
        self._exhibits = {each.exhibit for each in found}
        self._titles = tuple({f"{each.sheet.title}: " for each in found})
        self._wordings = {wording for each in found for wording in _wordings(each.sheet)}

    def dossier(self, dossier: Dossier) -> Dossier:
        facts = {root: self.value(root, value) for root, value in dossier.facts.items()}
        excerpt = self.excerpts(dossier.excerpt)
        return replace(dossier, result=self.result(dossier.result), facts=facts, excerpt=excerpt)

    def result(self, result: Result) -> Result:
        if not self._exhibits:
            return result
        conflicts = [
            conflict.model_copy(
                update={
                    "kept": conflict.kept and self._text(conflict.kept),
                    "values": {item: self._text(value) for item, value in conflict.values.items()},
                }
            )
            for conflict in result.conflicts
        ]
        verdicts = list(map(self._verdict, result.verdicts))
        return result.model_copy(update={"verdicts": verdicts, "conflicts": conflicts})

    def excerpts(self, read: Callable[[Citation], Excerpt | None]) -> Callable[[Citation], Excerpt | None]:
        def excerpt(citation: Citation) -> Excerpt | None:
            found = read(citation)
            is_hidden = citation.item in self._exhibits
            return replace(found, text="", confidential=True) if found and is_hidden else found

        return excerpt

    def missing(self, gap: Missing) -> Missing:
        """A document's reader ends the detail with the passages that left it in doubt."""
        first = _QUOTED_PAGE.search(gap.detail) if gap.detail.startswith(self._titles) else None
        if not first:
            return gap
        pages = ", ".join(dict.fromkeys(_QUOTED_PAGE.findall(gap.detail)))
        return gap.model_copy(update={"detail": f"{gap.detail[: first.start()]} ({pages})"})

    def value(self, path: str, value: Any) -> Any:
        if not path.startswith("attestations"):
            return value
        if isinstance(value, dict):
            return {key: self.value(path, item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(path, item) for item in value]
        return NOT_SHOWN if isinstance(value, str) and value in self._wordings else value

    def _verdict(self, verdict: Verdict) -> Verdict:
        missing, reason = list(map(self.missing, verdict.missing)), verdict.reason
        for before, after in zip(verdict.missing, missing, strict=True):
            reason = reason.replace(before.detail, after.detail)
        evidence: list[Citation] = []
        for citation in verdict.evidence:
            if citation.item in self._exhibits:
                citation = citation.model_copy(update={"quote": None})
            if citation not in evidence:
                evidence.append(citation)
        texts = {"reason": reason, "expected": verdict.expected, "seen": verdict.seen}
        changes = {name: self._text(text) for name, text in texts.items()}
        return verdict.model_copy(update={**changes, "missing": missing, "evidence": evidence})

    def _text(self, text: str) -> str:
        """A policy's message or a conflict may show a worded field, whole or cut short."""
        for wording in sorted(self._wordings, key=len, reverse=True):
            opening, start = wording[:_SHORTEST_SENTENCE], 0
            while len(opening) == _SHORTEST_SENTENCE and (start := text.find(opening, start)) >= 0:
                pairs = zip(text[start:], wording, strict=False)
                end = start + len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
                text = text[:start] + NOT_SHOWN + text[end:]
                start += len(NOT_SHOWN)
        return text


def _is_confidential(each: Outline, read: Callable[[str], bytes | None]) -> bool:
    sheet = each.sheet
    if sheet.kind not in _OTHER_DOCUMENT_KINDS:
        return sheet.kind in CONFIDENTIAL_KINDS
    if sheet.kind == "terms" and not sheet.document:
        return False
    if any(
        said["value"] and _CONFIDENTIAL_FACTS.match(said["path"]) for said in sheet.cluster_page["statements"]
    ):
        return True
    data = read(layout.evidence_item(each.exhibit))
    return data is None or holds_confidential(Exhibit.from_bytes(data))


def _wordings(sheet: Sheet) -> Iterator[str]:
    for said in sheet.cluster_page["statements"]:
        if _CONFIDENTIAL_FACTS.match(said["path"]):
            yield from filter(None, (report.get(name) for report in said["value"] for name in _WORDED_FIELDS))
