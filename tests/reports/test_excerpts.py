from hypothesis import given
from hypothesis import strategies as st

from parasift.reports.excerpts import Piece, excerpt
from parasift.text.span import Span


def test_a_short_text_is_whole_with_its_spans_marked():
    assert excerpt("😀 is not so", [Span(5, 8)]) == [
        Piece("plain", "😀 is "),
        Piece("marked", "not"),
        Piece("plain", " so"),
    ]


def test_a_long_text_shows_whole_words_around_a_late_span():
    text = "filler " * 5000 + "never " + "padding " * 5000
    start = text.index("never")
    pieces = excerpt(text, [Span(start, start + 5)])
    assert [piece.kind for piece in pieces] == ["gap", "plain", "marked", "plain", "gap"]
    assert pieces[2].text == "never"
    assert {*pieces[1].text.split(), *pieces[3].text.split()} == {"filler", "padding"}


@given(st.text("ab é😀\n", max_size=300), st.data())
def test_an_excerpt_is_bounded_and_in_the_texts_order(text, data):
    ends = st.integers(0, len(text))
    spans = [Span(*sorted(pair)) for pair in data.draw(st.lists(st.tuples(ends, ends)))]
    pieces = excerpt(text, spans, limit=60)
    assert sum(len(piece.text) for piece in pieces) <= 60
    at = 0
    for piece in pieces:
        at = text.index(piece.text, at) + len(piece.text)
