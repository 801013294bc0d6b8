import json
import re
from html import escape
from html.parser import HTMLParser

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from antecede import InputError, UsageError
from antecede.formats.markup.reading import read_text
from antecede.service.app import Settings, create_app

TIMES = ["00:00:01,000 --> 00:00:02,000", "00:00:02,000 --> 00:00:03,000"]
SRT = f"1\r\n{TIMES[0]}\r\n{{}}\r\n\r\n2\r\n{TIMES[1]}\r\n{{}}\r\n"
VTT = (
    "WEBVTT - she said\n\nNOTE ask her\n\nher cue\n00:01.000 --> 00:02.000 line:0\n{}\n\n"
    "NOTE it is late\n\nhis cue\n00:02.000 --> 00:03.000\n{}\n"
)
TABLE = "| a | b |\n|---|---|\n| {} | {} |\n"

# In each source, «old→new» marks what changes.
REWRITES = {
    "markdown": [
        "> The old\n> boat sank. «It→The old boat» was rotten.",
        "Ana left. <!-- ask her --> «She→Ana» waved.",
        "Ana left.\n\n<!--\nask her\n\nShe knows.\n-->\n\n«She→Ana» waved.",
        "Ana left.\n\n<div title='her'>\n«She→Ana» waved.\n</div>",
        "> <p>The old\n> boat sank. «It→The old boat» was rotten.</p>",
        "Ana left.\n\n<pre>\n\nShe waved.\n</pre>\n\n<script>her = 1</script>",
        TABLE.format("Zoë", "Tom") + "\n«He→Tom» left.",
        TABLE.format("The a\\|b switch broke.", "«It→The a\\|b switch» was old."),
        "`a|b` is slow.\n\n| «It→a\\|b» never fails. | x |\n|---|---|\n",
        "The pump[^1] broke. «It→The pump» was old.",
        "The pump[^it] broke.\n\n[^it]: «It→The pump» was old.",
        "The [old](http://a.example/it) **boat** sank. «It→The old boat» was rotten.",
        "The ~~new~~ boat sank. «It→The boat» was rotten.",
        "Ana left. See [her page] and [«her→Ana's» dog][her page].\n\n[her page]: /her",
        "Ana left. ![her dog](her.png) $y_{her}$ <http://a.example/her> http://a.example/her",
        "\ufeff---\nby: her\n---\nZoë &amp; Tom left.\r«They→Zoë &amp; Tom» waved.",
        "Call `Parse` first, because «it→`Parse`» validates the input.",
        "Tom left. **«He→Tom»** is ill.",
        "Ana keeps notes in [[her notes]], and [[log|«her→Ana's» log]]. Ping @her.",
        "Ana left.\n\n## Her team\n\n«She→Ana» hired [the team](#her-team).",
        "Ana left.\n\n## «Her→Ana's» team\n\n«She→Ana» hired [the team](/team).",
        "---\nby: Ana, as she said\n...\nTom left. «He→Tom» waved.\n\n---\n\nThe end.",
        "---\n\nby: Ana, as she said\n---\nTom left. «He→Tom» waved.",
        "\n---\r\n# a note\r\n\r\n'by': Ana, as she said\r\n---\r\nTom left. «He→Tom» waved.",
        '---\r"written by": Ana, as she said\r---\rTom left. «He→Tom» waved.',
        '+++\nby = "Ana, as she said"\n+++\nTom left. «He→Tom» waved.',
        "---\n\nTom said this: «he→Tom» would go.\n\n---\n",
    ],
    "html": [
        '<p>Ana left. <img alt="This is her dog"> «She→Ana» waved.</p><script>her = "it"</script>',
        "<!DOCTYPE html><style>.her {}</style><h1>Tom</h1><p>«He→Tom» left.<!-- he did --></p>",
        "<p>The <i>old</i>\n\n  boat sank. «It→The old boat» was rotten.",
        "<p>Ren&eacute;e Smith left. «She→Ren&eacute;e Smith» waved.</p>",
        "<p>Ana&nbsp;Smith left. «She→Ana Smith» waved.</p>",
        "<p>AT&T grew. «It→AT&amp;T» hired.</p>",
        "<p>Tom left. «He&rsquo;s→Tom is» ill.</p>",
        '<p>The pump<sup><a href="#1">1</a></sup> broke. «It→The pump» was old.</p>',
        "<p>Tom Reed<sup>2</sup> is a cook. «He→Tom Reed» bakes.</p>",
        "<p>The m<sup>2</sup> price rose. «It→The m² price» was low.</p>",
        "<p>The CO<sub>2</sub> pump broke. «It→The CO₂ pump» was old.</p>",
        "<p>Call <code>parse</code> first. «It→parse» validates <code>it</code>.</p>",
        "<p>Ana left.</p><pre><b>She</b> waved.</pre><![her]> «She→Ana» sat. <img alt='her dog",
        "<p>Ana left.<!-- a -- > She --> «She→Ana» waved.<!-- b --!> «She→Ana» sat.<!-- She",
        "<p>Ana left.<script>a = '</ script> She'</script >\r\n«She→Ana» waved.",
        "<title/><script src='a'/><p>Ana left.<svg/> «She→Ana» waved.",
        "<p>Ana left.</p><noscript><img alt='her'></noscript><iframe>She</iframe> «She→Ana» sat.",
    ],
    "srt": [
        SRT.format("I saw the old", "boat. «It→The old boat» sank."),
        SRT.format("{\\an8}- <i>Ana</i> left.", '- <font color="her">«She→Ana» waved.</font>'),
    ],
    "vtt": [
        VTT.format("<v Tom>I saw the <c.her>old</c>", "<00:02.500>boat. «It→The old boat» sank."),
        VTT.format("AT&amp;T grew.", "«It→AT&amp;T» hired."),
        VTT.format("Ana left.", "«She→Ana» waved.").replace(" --> ", "\t-->\t"),
    ],
    None: [
        "Call `parse_header` first, because «it→`parse_header`» validates the input.",
        "`cache.flush()` takes a path. «Its→`cache.flush()`'s» result is cached.",
        "The judges chose <b>Irma</b> Sandoz, and «she→Irma Sandoz» gave a speech.",
        '<p><a href="/his">Tom</a> runs the orchard.</p><p>«His→Tom\'s» cider is famous.</p>',
        "Ana left.\n```\nher = 1\n\nshe = 2\n```\n«She→Ana» waved.",
    ],
}


@pytest.mark.parametrize(
    ("markup", "marked"), [(markup, one) for markup, some in REWRITES.items() for one in some]
)
def test_only_prose_changes(load, markup, marked):
    source, expected = (re.sub("«(.*?)→(.*?)»", side, marked) for side in (r"\1", r"\2"))
    assert load("lrc").resolve(source, markup=markup).rewrite() == expected


@pytest.mark.parametrize(
    "source",
    [
        "If a < b and c > d, or a <b and c> d, it holds.",
        "Ana saw <mask> and ran cp <source> <target>, then <ana@a.example>.",
        "`Go,' said Ana. `No,' said Tom. ``Why,'' she asked--``why?''",
        "Ana said ``it was good to meet her`` and left.",
        "It`s Ana`s, and 5 ` 6 ` 7.",
    ],
)
def test_what_only_looks_like_markup_is_plain_text(source):
    assert read_text(source).clean == source


def test_links_and_badges_that_touch_are_two_words():
    page = "<a>Home</a><a>For Tom</a><span>Admin</span> <span>T</span>he Mc<b>Bride</b> <a>cat</a>s"
    assert read_text(page, "html").clean == "Home For Tom Admin The McBride cats"


def test_an_edit_never_swallows_markup(load):
    source = "<p>Tom left. <b>H</b>e waved. <b>He</b>'s ill.</p>"
    new = load("lrc").resolve(source, markup="html").rewrite()
    assert new == "<p>Tom left. <b>H</b>e waved. <b>Tom</b> is ill.</p>"


def test_an_annotation_makes_no_link(load):
    result = load("lrc").resolve("Ana left. She waved.\n\n[Ana]: /ana", markup="markdown")
    page = MarkdownIt().render(result.rewrite(style="annotate"))
    assert page == "<p>Ana left. She [Ana] waved.</p>\n"


def test_code_goes_by_its_own_name(load):
    result = load("lrc").resolve(
        "Call `parse` first, because it checks the input.", markup="markdown"
    )
    assert result.links[0].referents[0].text == "`parse`"
    assert result.entities[0].names == ("`parse`",)


def test_different_code_is_not_taken_for_one_name():
    first, second, again = read_text("`a` `b` `a`").clean.split()
    assert first == again != second


def test_a_cue_is_a_line_and_a_finished_sentence_ends_a_paragraph():
    text = read_text(SRT.format("ANA: I saw\r\nthe old", "boat.\r\n- Did you?"), "srt")
    assert text.clean == "ANA: I saw the old boat.\nDid you?"
    assert list(text.line_ends) == [10, 18]


def test_wrong_markup_is_refused(load):
    with pytest.raises(UsageError, match="no markup 'rst'"):
        load("lrc").resolve("Hi.", markup="rst")
    with pytest.raises(InputError, match="not WebVTT"):
        load("lrc").resolve("WEBVTT\n\n00:01.000 to 00:02.000\nShe waved.", markup="vtt")
    with pytest.raises(InputError, match="not SubRip"):
        load("lrc").resolve("Ana left. She waved.", markup="srt")
    with pytest.raises(InputError, match="not str"):
        load("lrc").resolve(7, markup="html")


PAGE = "<p>Ana left. <script>her = 1</script>{} waved.&#32;</p><textarea>She is <b".format


def test_every_way_in_takes_the_markup(load, command, tmp_path):
    source, expected, pipeline = PAGE("She"), PAGE("Ana"), load("lrc")
    assert next(pipeline.resolve_many([source], markup="html")).rewrite() == expected
    assert pipeline.resolve(pipeline.parse(source, markup="html")).rewrite() == expected
    assert [p.span.text for p in pipeline.noun_phrases(source, markup="html")] == ["Ana"]
    (tmp_path / "in").mkdir()
    (page := tmp_path / "in" / "a.html").write_text(source)
    assert command("rewrite", page, "--resolver", "lrc")[1] == expected
    flags = ["--text", source, "--input-format", "html", "--resolver", "lrc"]
    assert command("rewrite", *flags)[1] == expected + "\n"
    flags = ["--resolver", "lrc", "--workers", 1]
    assert command("batch", tmp_path / "in", tmp_path / "out", *flags)[0] == 0
    assert json.loads((tmp_path / "out" / "a.html.jsonl").read_text())["rewritten"] == expected
    with TestClient(create_app(Settings(resolver="lrc"))) as client:
        answer = client.post("/v1/resolve?markup=html", json={"text": source})
    assert answer.json()["rewritten"] == expected


class Tags(HTMLParser):
    """Everything in a page but its prose, and apart from that, the prose."""

    def __init__(self, page):
        super().__init__()
        self.markup, self.prose, self._code = [], "", False
        self.feed(page)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.markup.append((tag, attributes))
        self._code = tag in ("script", "code")

    def handle_endtag(self, tag):
        self.markup.append(tag)
        self._code = False

    def handle_comment(self, data):
        self.markup.append(data)

    def handle_data(self, data):
        if self._code:
            self.markup.append(data)
        else:
            self.prose += data


def markup_in(source, markup):
    """As other parsers than the product's see it."""
    if markup == "markdown":
        return Tags(MarkdownIt().enable("table").render(source)).markup
    if markup == "html":
        return Tags(source).markup
    lines = source.splitlines()
    kept = [line if not line.startswith("So ") else None for line in lines]
    return kept, re.findall(r"<[^<> ][^<>]*>", source)


NOUNS = ["Ana", "Tom Hale", "the old boat", "AT&T", "Zoë", "the a|b switch", "the 5* hotel"]
NOUNS += ["the <b> tag", "the x < y test", "the [old] pump", "the a\\ key", "the ` key", "R&amp"]
CLAUSES = ["{} left.", "We saw {}.", "{} met {}.", "She waved.", "It's old.", "He'd seen it."]
CLAUSES += ["They took her boat.", "Its lid broke.", "IT SANK.", "Tom thanked them."]
sentence = st.builds(str.format, st.sampled_from(CLAUSES), *[st.sampled_from(NOUNS)] * 2)
prose = st.lists(sentence, min_size=1, max_size=3).map(" ".join)
FRAMES = {
    "markdown": [
        *("# {}", "> {}\n> {}", "- {}\n  - {}", "1. **{}** {}", TABLE, "[{}](/her 'it') {}"),
        *("{} <!-- ask her --> {}", "```\n{}\n```", "<div title='her'>\n{html}\n</div>"),
    ],
    "html": [
        *("<p>{} <img alt='her dog'> {}</p>", "<table><tr><td>{}<td><b>{}</b></table>"),
        *("<script>it = '{}'</script>", "<!-- {} -->", "<a href='/it'>{}</a><br>{}"),
    ],
    "srt": [f"7\n{TIMES[0]}\nSo {{}}\nSo <i>{{}}</i>"],
    "vtt": ["her\n00:01.000 --> 00:02.000\nSo <v Ana>{}\nSo <b>{}</b>", "NOTE {}"],
}
SPELL = {
    "markdown": lambda words: re.sub(r"[\\`*\[\]<|&]", r"\\\g<0>", words),
    "html": escape,
    "srt": lambda words: words.replace("<b>", "b"),
    "vtt": lambda words: escape(words, quote=False),
}


@pytest.mark.parametrize("markup", FRAMES)
@settings(max_examples=40)
@given(data=st.data())
def test_markup_is_unchanged_for_any_prose_inside_it(load, markup, data):
    blocks = data.draw(
        st.lists(st.tuples(st.sampled_from(FRAMES[markup]), prose, prose), min_size=1, max_size=4)
    )
    spell = SPELL[markup]
    source = "WEBVTT\n\n" * (markup == "vtt") + "\n\n".join(
        frame.format(spell(a), spell(b), html=escape(a)) for frame, a, b in blocks
    )
    new = load("lrc").resolve(source, markup=markup).rewrite()
    assert markup_in(new, markup) == markup_in(source, markup)


@pytest.mark.parametrize("block", ["{}", "> {}", TABLE.format("x", "{}"), "<div>\n{}\n</div>"])
@given(st.text("ab1 #&;<>|*_`[]\\!.-", min_size=1).map(lambda s: " ".join(f"{s}z".split())))
def test_a_copy_reads_as_its_original_in_any_block(block, words):
    spelled = re.sub(r"[^\w ]|_", r"\\\g<0>", words)
    text = read_text(f"{spelled}\n\n{block.format('y')}", "markdown")
    page = MarkdownIt().enable("table").render
    copied = Tags(page(block.format(text.wording(0, len(words)))))
    assert copied.markup == Tags(page(block.format("y"))).markup
    assert " ".join(copied.prose.split()).endswith(words)


PIECES = [*"<>&;`*_[]()|\\$~\n\r\t -#!:é😀\ud800\x00", "\n\n", "a", "it", "> ", "<b>", "</b>"]
PIECES += ["<p>", "<code>", "</code>", "<sup>", "1", "<!--", "-->", "&amp;", "```", "[^1]", "<!["]
PIECES += ["\n|-|\n", "<script>", "&nbsp;", "http://a", "\ufeff", "</sup>", "\n    ", "\n- "]


@pytest.mark.parametrize("markup", [*FRAMES, None])
@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_source_maps_to_its_clean_copy_in_order(markup, source):
    text = read_text(f"{TIMES[0]}\n" * (markup in ("srt", "vtt")) + source, markup)
    spans = [text.span(i, i + 1) for i in range(len(text.clean))]
    assert [span.start for span in spans] == sorted(span.start for span in spans)
    assert all(span.text == "t" for span, c in zip(spans, text.clean, strict=True) if c == "t"), (
        text.clean
    )
