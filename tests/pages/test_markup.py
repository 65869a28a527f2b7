import lxml.html
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pages.parts.markup import bar, label, marked, prose, table, tag

HOSTILE = st.text("ab<>&\"'/$*_[]()`{}:=\\", min_size=1)


@given(HOSTILE)
def test_text_stays_text_in_html(text):
    html = tag("div", prose(text), marked(text, [(0, 1)]), table("", [], [[text]]), title=text)
    parsed = lxml.html.fromstring(str(html))
    assert (parsed.text_content(), parsed.get("title")) == (text * 3, text)


@given(HOSTILE)
def test_text_stays_text_in_a_label(text):
    assert lxml.html.fromstring(MarkdownIt().render(label(text))).text == text


def test_a_bar_never_rounds_up_to_the_warning_line():
    assert ">74%<" in bar("Confidence", 0.749)
