"""The text of an EPUB book or a Word document, with blank lines between its paragraphs."""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote

import turbohtml

from antecede.core.errors import InputError
from antecede.formats.files import is_pipe, open_bytes
from antecede.formats.markup.prose import BLOCKS

#: Pictures hardly shrink in an archive, so the second limit falls on the text and its markup.
MAX_BYTES, MAX_GROWTH = 500_000_000, 100_000_000
_OLE = b"\xd0\xcf\x11\xe0"  # how .doc begins, and a .docx with a password
_ENCRYPTED = "This is encrypted, by DRM or a password. Give a copy that is not."

_XHTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[?!h]|\xff\xfe<\0|\xfe\xff\0<", re.IGNORECASE)
_EMPTY_ELEMENT = re.compile(rb"<(?!br\b)([\w:]++)([^<>]*)/>")
_NOT_THE_TEXT = (
    r"head, script, style, svg, nav, rt, rp, del, sup:has(a), a:has(sup), .pagenum, "
    r"[epub\:type~=noteref], [epub\:type~=pagebreak], [role=doc-noteref], [role=doc-pagebreak]"
)
_PARAGRAPH_END, _LINE_END = "\u2029", "\u2028"
# Not what is deleted, moved away or hidden, nor a text box's second copy for older programs.
_SHOWN_RUNS = (
    "descendant::w:r[ancestor::w:p and not(ancestor::w:del or ancestor::w:moveFrom"
    " or w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]"
    " or ancestor::w:txbxContent/ancestor::*[local-name()='Fallback'])]"
)


def read_book(path: Path, kind: str) -> str:
    with open_bytes(path) as file:
        if is_pipe(path):
            raise InputError(f"{kind.upper()} cannot be read from a pipe. Give its file.")
        if file.peek(4).startswith(_OLE):
            raise InputError("This has a password, or is an old .doc. Save it as a plain .docx.")
        try:
            with zipfile.ZipFile(file) as archive:
                _check(archive)
                found = _epub_paragraphs(archive) if kind == "epub" else _docx_paragraphs(file)
                text = "\n\n".join(filter(None, map(str.strip, found)))
        except InputError:
            raise
        except Exception as error:  # The errors of ZIP, XML and Word have no common base.
            message = f"This is damaged, or is not {kind.upper()} ({error!s:.200}). Check the file."
            raise InputError(message) from None
    if not text:
        raise InputError("This has no text. If its pages are pictures, run OCR on them first.")
    return text


def _check(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise InputError(_ENCRYPTED)
    size = sum(part.file_size for part in parts)
    if size > min(MAX_BYTES, MAX_GROWTH + sum(part.compress_size for part in parts)):
        raise InputError(
            f"This unpacks to {size:,} bytes. The limit is {MAX_GROWTH:,} more than its own size, "
            f"and {MAX_BYTES:,} in all. Split it into several documents."
        )
    # Neither format allows other methods, and with those `zipfile` does not bound what it unpacks.
    if {part.compress_type for part in parts} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise zipfile.BadZipFile("it is not compressed with Deflate")
    if damaged := archive.testzip():  # It reads in pieces, so a false size costs nothing.
        raise zipfile.BadZipFile(f"{damaged} fails its checksum")


def _docx_paragraphs(file: BinaryIO) -> Iterator[str]:
    import docx
    from docx.oxml.ns import qn

    runs: dict[Any, list[str]] = defaultdict(list)
    for run in docx.Document(file).element.xpath(_SHOWN_RUNS):
        runs[next(run.iterancestors(qn("w:p")))].append(run.text)
    return map("".join, runs.values())


def _epub_paragraphs(archive: zipfile.ZipFile) -> Iterator[str]:
    locked = set()
    if "META-INF/encryption.xml" in archive.namelist():  # It may list only fonts.
        references = _xml(archive, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        locked = {unquote(reference.attrib["URI"]) for reference in references}
    for name in _chapters(archive):
        if name in locked:
            raise InputError(_ENCRYPTED)
        if not _XHTML.match(content := archive.read(name)):
            raise InputError(f"{name} is encrypted by DRM, or damaged. Give a copy that is not.")
        yield from _xhtml_paragraphs(content)


def _xml(archive: zipfile.ZipFile, name: str) -> Any:
    from lxml import etree

    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def _chapters(archive: zipfile.ZipFile) -> list[str]:
    """The pages of the package's spine, which gives their order, each once."""
    place = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").attrib["full-path"]
    package, folder = _xml(archive, place), posixpath.dirname(place)
    items = {item.get("id"): item.attrib for item in package.iterfind("{*}manifest/{*}item")}
    spine = [items[entry.get("idref")] for entry in package.iterfind("{*}spine/{*}itemref")]
    pages = (unquote(item["href"]) for item in spine if not item["media-type"].startswith("image"))
    return list(dict.fromkeys(posixpath.normpath(posixpath.join(folder, page)) for page in pages))


def _xhtml_paragraphs(content: bytes) -> Iterator[str]:
    """Parsed as HTML, since many books are not well-formed. To that, <a/> would stay open."""
    page = turbohtml.parse(_EMPTY_ELEMENT.sub(rb"<\1\2></\1>", content))
    for element in page.select(_NOT_THE_TEXT):
        element.extract()
    for element in page.select("br"):
        element.insert_after(turbohtml.Text(_LINE_END))
    for element in page.select("pre"):  # Verse is often set so.
        element.set_text(element.text.replace("\n", _LINE_END))
    for element in page.select(", ".join(BLOCKS - {"html"})):
        element.insert_before(turbohtml.Text(_PARAGRAPH_END))
        element.insert_after(turbohtml.Text(_PARAGRAPH_END))
    for paragraph in re.sub(r"[ \t\n]+", " ", page.text).split(_PARAGRAPH_END):
        yield "\n".join(line.strip(" ") for line in paragraph.split(_LINE_END))
