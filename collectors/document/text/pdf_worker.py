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
    pages, drawings, size = [], [], 0
    for page in reader.pages:
        drawing = _Drawing(page)
        pages.append(page.extract_text(visitor_operand_before=drawing.note))
        drawings.append((drawing.image_share, drawing.marks))
        if (size := size + len(pages[-1])) > _MAX_CHARACTERS:
            break  # the parent refuses text of this size
    if not pages:
        return {"problem": "broken"}
    return {"pages": pages, "drawings": drawings, "has_attachments": bool(reader.attachments)}


class _Drawing:
    """What a page shows besides text: the share of it that images cover, and the number of other marks."""

    def __init__(self, page: Any) -> None:
        self.image_share, self.marks = 0.0, 0
        self._area = abs(float(page.mediabox.width * page.mediabox.height)) or 1.0
        objects = page["/Resources"].get("/XObject") if "/Resources" in page else None
        self._objects = objects.get_object() if objects else {}

    def note(self, operator: bytes, operands: Any, matrix: list[float], _: Any) -> None:
        name = operands[0] if operator == b"Do" and operands else None
        is_form = name in self._objects and self._objects[name].get("/Subtype") == "/Form"
        if operator in (b"Do", b"INLINE IMAGE") and not is_form:
            # An image fills the unit square, so its area is the determinant of the matrix.
            self.image_share += abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) / self._area
        elif operator in (b"c", b"v", b"y"):  # Letters that were turned into outlines are made of curves.
            self.marks += 1
