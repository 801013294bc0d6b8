"""EPUB and DOCX, from files that are built here."""

import json
import random
import zipfile

import docx
import pytest
from commands import LRC
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from antecede.formats import books
from antecede.formats.rows import ReadOptions, read_rows

CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
<rootfile full-path="OPS/book.opf"/></rootfiles></container>"""
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf"><manifest>
<item id="b" href="text/a%20b.xhtml" media-type="application/xhtml+xml"/>
<item id="a" href="../one.xhtml" media-type="application/xhtml+xml"/>
<item id="c" href="cover.svg" media-type="image/svg+xml"/></manifest>
<spine><itemref idref="c"/><itemref idref="a"/><itemref idref="b"/><itemref idref="a"/></spine>
</package>"""
PAGE = """<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml">
<head><title/><script src="a.js"/><style>.her {{}}</style></head><body>{}</body></html>"""
LOCK = """<encryption xmlns:e="http://www.w3.org/2001/04/xmlenc#"><e:EncryptedData><e:CipherData>
<e:CipherReference URI="{}"/></e:CipherData></e:EncryptedData></encryption>"""
TEXT = "Chapter 1\n\nZoë Hale left.\n\nShe waved."


def epub(path, first="<h1>Chapter 1</h1><p>Zoë Hale left.</p>", more=None):
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": CONTAINER,
        "OPS/book.opf": PACKAGE,
        "OPS/text/a b.xhtml": PAGE.format("<p>She waved.</p>"),
        "one.xhtml": PAGE.format(first),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts | (more or {})).items():
            archive.writestr(name, content)
    return path


def word(path, *more):
    document = docx.Document()
    document.add_heading("Chapter 1")
    document.add_paragraph("Zoë ").add_run("Hale left.").bold = True
    document.add_paragraph()
    document.add_table(1, 1).cell(0, 0).text = "She waved."
    for content in more:
        document.element.body.append(parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    document.save(path)
    return path


@pytest.fixture(params=["epub", "docx"])
def book(request, tmp_path):
    return (epub if request.param == "epub" else word)(tmp_path / f"a.{request.param}")


def read(path):
    (row,) = read_rows(path, ReadOptions())
    return row


def test_offsets_count_into_the_text_that_comes_with_them(command, book):
    row = json.loads(command("resolve", book, "--format", "jsonl", *LRC)[1])
    (link,) = row["links"]
    assert row["original"] == TEXT
    assert (link["pronoun"]["start"], link["referents"][0]["text"]) == (27, "Zoë Hale")


def test_rewrite_gives_text_and_never_a_book(command, book):
    before, other = book.read_bytes(), book.with_stem("b")
    assert command("rewrite", book, *LRC)[1] == TEXT.replace("She", "Zoë Hale")
    for flags in (("--in-place",), ("-o", book), ("-o", other)):
        assert command("rewrite", book, *flags, *LRC)[0] == 2
    assert command("rewrite", book, "--in-place", "--input-format", "text", *LRC)[0] == 1
    assert (book.read_bytes(), other.exists()) == (before, False)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>“A <i>b</i>c,\r\n   d”&nbsp;&amp; e</p><div>f</div>", "“A bc, d”\xa0& e\n\nf"),
        ("<ul><li>a</li><li>b<br/> c</li></ul><pre>d\n e</pre>", "a\n\nb\nc\n\nd\ne"),
        (
            '<p>a<a epub:type="noteref">1</a> b<span epub:type="pagebreak"/> c'
            "<sup><a>2</a></sup></p>",
            "a b c",
        ),
        ("<nav><ol><li>Ana</li></ol></nav><p>a<p>b", "a\n\nb"),
    ],
)
def test_an_epubs_text(tmp_path, body, text):
    assert read(epub(tmp_path / "a.epub", body)).text == f"{text}\n\nShe waved."


def test_a_word_document_reads_as_it_is_shown(tmp_path):
    run = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
    box = f"<w:txbxContent><w:p>{run('A box.')}</w:p></w:txbxContent>"
    changes = (
        f"<w:ins>{run('Tom')}</w:ins><w:moveFrom>{run('Bo')}</w:moveFrom>"
        "<w:del><w:r><w:tab/><w:delText>Eva</w:delText></w:r></w:del>"
        f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>Ivo</w:t></w:r>"
        f"<w:hyperlink>{run(' sat')}</w:hyperlink>"
        '<w:r><m:AlternateContent xmlns:m="urn:m">'
        f"<m:Choice>{box}</m:Choice><m:Fallback>{box}</m:Fallback></m:AlternateContent></w:r>"
        f"<w:r><w:br/></w:r><w:sdt><w:sdtContent>{run('down.')}</w:sdtContent></w:sdt>"
    )
    assert read(word(tmp_path / "a.docx", changes)).text == f"{TEXT}\n\nTom sat\ndown.\n\nA box."


def test_drm_is_refused_but_a_locked_font_is_not(tmp_path):
    def with_parts(more):
        return read(epub(tmp_path / "a.epub", more=more))

    assert with_parts({"META-INF/encryption.xml": LOCK.format("OPS/font.otf")}).text == TEXT
    assert (
        "DRM" in with_parts({"META-INF/encryption.xml": LOCK.format("OPS/text/a%20b.xhtml")}).error
    )
    assert "DRM" in with_parts({"one.xhtml": random.Random(0).randbytes(99)}).error


def test_a_password_is_refused(book):
    content = bytearray(book.read_bytes())
    content[content.rindex(b"PK\x01\x02") + 8] |= 1  # the last part's flag for encryption
    for locked in (content, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)):
        book.write_bytes(locked)
        assert "password" in read(book).error


def test_what_unpacks_to_too_much_is_refused_unread(book, monkeypatch):
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("media/a.png", bytes(3_000_000))
    monkeypatch.setattr(books, "MAX_GROWTH", 2_000_000)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    assert "The limit is 2,000,000 more" in read(book).error


def test_a_damaged_book_gives_its_text_or_a_message(book):
    content, chance = book.read_bytes(), random.Random(0)
    for at in chance.sample(range(len(content)), 20):
        book.write_bytes(content[:at])
        assert "damaged" in read(book).error
        book.write_bytes(content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :])
        assert (row := read(book)).error or row.text == TEXT


def test_another_kind_of_archive_is_refused(tmp_path):
    assert "is not DOCX" in read(epub(tmp_path / "a.docx")).error
    assert "is not EPUB" in read(word(tmp_path / "a.epub")).error
