"""The text that a reader of HTML or Markdown sees. Table cells end in a bar, and rows in a line break."""

import html
import re
from dataclasses import dataclass
from html.parser import HTMLParser

from clusteraudit.collectors.document.text.unread import Unread
from clusteraudit.evidence.errors import InputError

_HTML = re.compile(r"\s*(?:<\?xml|<!doctype html|<html\b)", re.IGNORECASE)
_HTML_FRAGMENT = re.compile(r"\s*<[a-z!][^<>]*>.*</\w+>\s*\Z", re.IGNORECASE | re.DOTALL)
_UNSEEN = {"script", "style", "noscript", "svg", "nav", "del", "s", "strike", "select"}
_BLOCKS = {"title", "p", "div", "li", "dt", "dd", "table", "section", "article", "blockquote", "pre", "hr"}
_BLOCKS |= {"header", "footer", "caption", "summary", "ul", "ol", *(f"h{level}" for level in range(1, 7))}
_CELLS = {"td", "th"}
# These have no end tag, or may omit it, so the end of a hidden one cannot be found.
_UNCLOSED = {"br", "hr", "img", "input", "link", "meta", "source", "wbr", "area", "col", "embed", "option"}
_DEEPEST_HIDING = 20
_CONTROLS = ("aria-controls", "data-target", "data-bs-target", "href")
_PANEL = re.compile(r"accordion|collaps|panel|\btab|toggle|expand|region|until-found", re.IGNORECASE)
_LIMITS = re.compile(
    r"\b(?:not?|only|unless|except|exclu\w+|outside|ineligible|exempt)\b|n.t\b", re.IGNORECASE
)
_OF_TERMS = re.compile(
    r"(?<![a-z])(?:exclu|exception|scan|page\W?\d|table|schedule|annex|appendix|terms|conditions|credits)",
    re.IGNORECASE,
)
_WIDGET = re.compile(r"youtube|vimeo|captcha|tagmanager|analytics|consent|cookie|chat|maps|about:blank|\.svg")
_PAGE_HEIGHT_PIXELS = 600

_MARKDOWN_IMAGE = re.compile(r"!\[[^\[\]\n]*\]\([^()\n]{0,200}")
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


def markup_text(text: str) -> tuple[str, list[Unread]]:
    if _HTML.match(text) or _HTML_FRAGMENT.match(text):
        reader = _HtmlReader()
        try:
            reader.feed(text)
            reader.close()
        except (AssertionError, ValueError):  # The parser asserts on a malformed declaration.
            raise InputError("the HTML is malformed", hint="Print it to PDF.") from None
        lines = (" ".join(line.split()) for line in "".join(reader.pieces).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)), reader.unread
    unread = [Unread("a picture") for image in _MARKDOWN_IMAGE.findall(text) if _OF_TERMS.search(image)]
    for pattern, replacement in _MARKDOWN:
        text = pattern.sub(replacement, text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text), unread


@dataclass
class _Hidden:
    """An open element that is not shown at first."""

    tag: str
    start: int  # This is where its text begins among the pieces.
    is_panel: bool
    depth: int = 1


class _HtmlReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.unread: list[Unread] = []
        self._hidden: list[_Hidden] = []
        self._controlled: set[str] = set()
        self._unseen_tag = ""
        self._unseen_depth = 0
        self._in_cell = False
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        for name in _CONTROLS:
            self._controlled.update(attributes.get(name, "").replace("#", " ").split())
        if self._unseen_depth:
            self._unseen_depth += tag == self._unseen_tag
        elif tag in _UNSEEN:
            self._unseen_tag, self._unseen_depth = tag, 1
        else:
            self._note_hiding(tag, attributes)
            self.unread += _embedded(tag, attributes)
            self._separate(tag)
            self._in_cell |= tag in _CELLS
            self._preformatted |= tag == "pre"
            if tag == "tr":
                self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= tag == self._unseen_tag
            return
        self._separate(tag)
        self._preformatted &= tag != "pre"
        if self._hidden and (inner := self._hidden[-1]).tag == tag:
            inner.depth -= 1
            if not inner.depth:
                self._hidden.pop()
                # A script may open any element, so hidden text is dropped only if it limits nothing.
                if not inner.is_panel and not _LIMITS.search("".join(self.pieces[inner.start :])):
                    del self.pieces[inner.start :]

    def _note_hiding(self, tag: str, attributes: dict[str, str]) -> None:
        is_hidden = tag == "template" or _is_hidden(attributes)
        if is_hidden and tag not in _UNCLOSED and len(self._hidden) < _DEEPEST_HIDING:
            looks = " ".join(attributes.get(name, "") for name in ("class", "role", "hidden"))
            is_panel = bool(_PANEL.search(looks)) or attributes.get("id") in self._controlled
            self._hidden.append(_Hidden(tag, len(self.pieces), is_panel))
        elif self._hidden and self._hidden[-1].tag == tag:
            self._hidden[-1].depth += 1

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


def _is_hidden(attributes: dict[str, str]) -> bool:
    return "hidden" in attributes or "display:none" in attributes.get("style", "").replace(" ", "")


def _embedded(tag: str, attributes: dict[str, str]) -> list[Unread]:
    """Return the element if it may show terms. A web page's logos, banners and videos do not."""
    source = attributes.get("src") or attributes.get("data", "")
    if tag in ("iframe", "embed", "object") and source and not _is_hidden(attributes):
        return [] if _WIDGET.search(source) else [Unread("an embedded file")]
    if tag != "img":
        return []
    name = "" if source.startswith("data:") else source.rpartition("/")[2]
    width, height = (
        int(re.sub(r"\D.*", "", attributes.get(side, ""))[:6] or 0) for side in ("width", "height")
    )
    is_upright = height >= max(width, _PAGE_HEIGHT_PIXELS)
    return (
        [Unread("a picture")] if is_upright or _OF_TERMS.search(f"{name} {attributes.get('alt', '')}") else []
    )
