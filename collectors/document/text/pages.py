"""Tells a document's format from its bytes, and gives its text page by page."""

from collections.abc import Sequence

from clusteraudit.collectors.document.text.docx import docx_text
from clusteraudit.collectors.document.text.markup import markup_text
from clusteraudit.collectors.document.text.pdf import RECOGNISE, pdf_pages
from clusteraudit.collectors.document.text.unread import Contents
from clusteraudit.evidence.errors import InputError
from clusteraudit.evidence.files import MIB
from clusteraudit.evidence.text import decode, strip_ansi

MAX_BYTES = 100 * MIB
MAX_CHARACTERS = 5_000_000

_PAGE_BREAK = "\f"
_ZIP_MARKS = (b"PK\3\4", b"PK\5\6")
_CONVERT = "Save it as PDF, DOCX, HTML, Markdown or text."
_OTHER_FORMATS = (
    ((b"\xd0\xcf\x11\xe0",), "an old or password-protected Office file", _CONVERT),
    ((b"{\\rtf",), "an RTF file", _CONVERT),
    ((b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8"), "a scanned image", RECOGNISE),
)


def is_binary(data: bytes) -> bool:
    """Whether it is read as a DOCX or a PDF."""
    return data.startswith(_ZIP_MARKS) or b"%PDF-" in data[:1024]


def read_pages(data: bytes) -> list[str]:
    return read_contents(data).pages


def read_contents(data: bytes) -> Contents:
    """The text of a PDF, DOCX, HTML, Markdown or text file. Raises InputError if it has none."""
    for marks, name, hint in _OTHER_FORMATS:
        if data.startswith(marks):
            raise InputError(f"this is {name}, which cannot be read", hint=hint)
    if data.startswith(_ZIP_MARKS):
        text, unread = docx_text(data)
        pages = split_pages(text)
    elif is_binary(data):
        pages, unread = pdf_pages(data)
    else:
        pages, unread = _text_pages(data)
    if sum(map(len, pages)) > MAX_CHARACTERS:
        raise InputError(f"the document has more than the limit of {MAX_CHARACTERS:,} characters")
    if not any(map(str.strip, pages)):
        raise InputError("the document has no text")
    return Contents([_tidy(page) for page in pages], list(dict.fromkeys(unread)))


def _text_pages(data: bytes) -> Contents:
    text = decode(data)
    if "\0" in text:
        raise InputError("this is not a document that can be read", hint=_CONVERT)
    text, unread = markup_text(strip_ansi(text))
    return Contents(split_pages(text), unread)


def _tidy(page: str) -> str:
    page = page.encode(errors="replace").decode().replace("\0", "")
    return "\n".join(line.rstrip() for line in page.splitlines()).strip("\n")


def join_pages(pages: Sequence[str]) -> str:
    """The pages as one text to store. `split_pages` undoes it."""
    return _PAGE_BREAK.join(pages)


def split_pages(text: str) -> list[str]:
    return text.split(_PAGE_BREAK)
