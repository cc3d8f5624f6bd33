"""The text of a document that no event is read from, so that results in it are not passed over."""

import io
import zipfile

from batch.readers.containers.file_bytes import ZIP_SIGNATURE

MOST_TEXT = 2_000_000
_BODIES = ("word/document.xml", "content.xml")  # of docx and odt


def document_text(data: bytes) -> str:
    """The beginning of a docx, odt or any other file. A broken document has none."""
    try:
        if data.startswith(ZIP_SIGNATURE):
            return _office_text(data)
    except Exception:  # each library has its own errors
        return ""
    # Results are ASCII in any code page. An old Word file has a zero after each letter.
    return data[:MOST_TEXT].replace(b"\0", b"").decode(errors="replace")


def _office_text(data: bytes) -> str:
    from lxml import etree

    with zipfile.ZipFile(io.BytesIO(data)) as document:
        bodies = [document.open(name).read(MOST_TEXT) for name in _BODIES if name in document.namelist()]
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    paragraphs = (paragraph for body in bodies for paragraph in etree.fromstring(body, parser).iter("{*}p"))
    return "\n".join("".join(paragraph.itertext()) for paragraph in paragraphs)
