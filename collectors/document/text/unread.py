"""A document's text, and the parts of it that could not be read as text."""

from typing import NamedTuple


class Unread(NamedTuple):
    where: str
    is_page: bool = False  # It is a whole page, and not a picture or a file beside the text.


class Contents(NamedTuple):
    pages: list[str]
    unread: list[Unread]
