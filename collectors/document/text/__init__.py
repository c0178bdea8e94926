"""From a file's bytes to pages of text, and finding a quote in them."""

from clusteraudit.collectors.document.text.pages import (
    MAX_BYTES,
    is_binary,
    join_pages,
    read_contents,
    read_pages,
    split_pages,
)
from clusteraudit.collectors.document.text.quotes import Found, find_quote

__all__ = [
    "MAX_BYTES",
    "Found",
    "find_quote",
    "is_binary",
    "join_pages",
    "read_contents",
    "read_pages",
    "split_pages",
]
