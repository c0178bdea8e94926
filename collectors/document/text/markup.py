"""The text that a reader of HTML or Markdown sees. Table cells end in a bar, and rows in a line break."""

import html
import re
from html.parser import HTMLParser

from clusteraudit.evidence.errors import InputError

_HTML = re.compile(r"\s*(?:<\?xml|<!doctype html|<html\b)", re.IGNORECASE)
_HTML_FRAGMENT = re.compile(r"\s*<[a-z!][^<>]*>.*</\w+>\s*\Z", re.IGNORECASE | re.DOTALL)
_UNSEEN = {"script", "style", "template", "noscript", "svg", "nav", "del", "s", "strike", "select"}
_BLOCKS = {"title", "p", "div", "li", "dt", "dd", "table", "section", "article", "blockquote", "pre", "hr"}
_BLOCKS |= {"header", "footer", "caption", "summary", "ul", "ol", *(f"h{level}" for level in range(1, 7))}
_CELLS = {"td", "th"}
# These have no end tag, or may omit it, so the end of a hidden one cannot be found.
_UNCLOSED = {"br", "hr", "img", "input", "link", "meta", "source", "wbr", "area", "col", "embed", "option"}

_MARKDOWN = (
    (re.compile(r"<!--(?:(?!<!--).)*?-->|~~[^~\n]+~~", re.DOTALL), ""),
    (re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)"), r"\1"),
    (re.compile(r"\*{2,3}(?=[^\s*])|(?<=[^\s*])\*{2,3}|(?<!\w)__(?=\w)|(?<=[^\s_])__(?!\w)|`"), ""),
    (re.compile(r"(?<![\w*])([*_])(?=[^\s*_])([^*_\n]+)(?<=\S)\1(?!\w)"), r"\2"),
    (re.compile(r"^(#{1,6}) +(.*)$", re.MULTILINE), r"\n\2\n"),
    (re.compile(r"^[ |:]*+-{3,}[ |:-]*+\n", re.MULTILINE), ""),
    (re.compile(r"\\([^\w\s])"), r"\1"),
    (re.compile(r"<br ?/?>|</?(?:b|i|u|em|strong|sup|span)>"), " "),
)
_ENTITY = re.compile(r"&#?\w{1,8};")


def markup_text(text: str) -> str:
    if _HTML.match(text) or _HTML_FRAGMENT.match(text):
        reader = _HtmlReader()
        try:
            reader.feed(text)
            reader.close()
        except (AssertionError, ValueError):  # The parser asserts on a malformed declaration.
            raise InputError("the HTML is malformed", hint="Print it to PDF.") from None
        lines = (" ".join(line.split()) for line in "".join(reader.pieces).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))
    for pattern, replacement in _MARKDOWN:
        text = pattern.sub(replacement, text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


class _HtmlReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen_tag = ""
        self._unseen_depth = 0
        self._in_cell = False
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._unseen_depth:
            self._unseen_depth += tag == self._unseen_tag
        elif tag in _UNSEEN or (tag not in _UNCLOSED and _is_hidden(dict(attrs))):
            self._unseen_tag, self._unseen_depth = tag, 1
        else:
            self._separate(tag)
            self._in_cell |= tag in _CELLS
            self._preformatted |= tag == "pre"
            if tag == "tr":
                self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= tag == self._unseen_tag
        else:
            self._separate(tag)
            self._preformatted &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._unseen_depth:
            self.pieces.append(data if self._preformatted else re.sub(r"\s+", " ", data))

    def _separate(self, tag: str) -> None:
        if self._in_cell and tag in (*_CELLS, "tr", "table"):
            self._in_cell = False
            self.pieces.append(" | ")
        if tag in _BLOCKS or tag == "br":
            self.pieces.append(" " if self._in_cell else "\n" if tag == "br" else "\n\n")
        elif tag == "sup":  # a footnote mark is not another digit
            self.pieces.append(" ")


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or "display:none" in (attributes.get("style") or "").replace(" ", "")
