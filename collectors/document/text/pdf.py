"""The text of a PDF, taken in a child process so that a hostile file cannot hang or exhaust the audit."""

from clusteraudit.collectors.document.text import pdf_worker
from clusteraudit.collectors.isolated import read_isolated
from clusteraudit.evidence.errors import InputError

MAX_PAGES = 1000
TIME_LIMIT_S = 180.0

_FEWEST_LETTERS_A_PAGE = 25
RECOGNISE = "Run text recognition (OCR) on it, or ask for the original."
_PROBLEMS = {
    "encrypted": ("the PDF is encrypted with a password", "Save a copy that opens without one."),
    "too long": ("the PDF has more than the limit of {pages:,} pages", "Supply the part that matters."),
    "broken": ("the PDF is broken or cut off", "Ask for a fresh copy."),
}


def pdf_pages(data: bytes) -> list[str]:
    reply = read_isolated(pdf_worker.__name__, data, MAX_PAGES, TIME_LIMIT_S, "the PDF")
    reply = reply or {"problem": "broken"}
    if "problem" in reply:
        message, hint = _PROBLEMS[reply["problem"]]
        raise InputError(message.format(pages=MAX_PAGES), hint=hint)
    pages: list[str] = reply["pages"]
    _require_text(pages)
    return pages


def _require_text(pages: list[str]) -> None:
    visible = "".join("".join(pages).split())
    # A scanner's stamp on every page is not a text layer.
    distinct_lines = "".join({line for page in pages for line in page.splitlines()})
    if len(distinct_lines) < _FEWEST_LETTERS_A_PAGE * min(len(pages), 4):
        raise InputError("the PDF has no text: it is probably scanned", hint=RECOGNISE)
    if sum(map(str.isalnum, visible)) < len(visible) / 3:
        raise InputError("the PDF's fonts do not say which letters they draw", hint=RECOGNISE)
