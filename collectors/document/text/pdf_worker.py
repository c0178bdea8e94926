"""Reads a PDF's pages. It runs in a child process."""

import io
from typing import Any

_MAX_CHARACTERS = 10_000_000


def read(data: bytes, max_pages: int) -> dict[str, Any]:
    from pypdf import PdfReader

    try:
        reader = PdfReader(io.BytesIO(data))
        # An owner's password only restricts copying: the file opens with an empty one.
        if reader.is_encrypted and not reader.decrypt(""):
            return {"problem": "encrypted"}
    except NotImplementedError:  # certificate or rights-management encryption
        return {"problem": "encrypted"}
    if len(reader.pages) > max_pages:
        return {"problem": "too long"}
    pages, size = [], 0
    for page in reader.pages:
        pages.append(page.extract_text())
        if (size := size + len(pages[-1])) > _MAX_CHARACTERS:
            break  # the parent refuses text of this size
    return {"pages": pages} if pages else {"problem": "broken"}
