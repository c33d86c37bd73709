import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import parasift
from parasift.reuse.alignment.clusters import clusters
from parasift.reuse.alignment.links import Links
from parasift.reuse.reading.nearest import as_units, in_bytes, nearest
from parasift.reuse.reading.prose import in_shared_runs

PIECES = st.sampled_from(
    [
        "The ferry left the north quay at dawn with forty sheep and a piano on board. ",
        "Fog closed in before the first buoy, so the skipper steered by the chapel bell. ",
        "Most bakers feed a starter twice a day and keep it somewhere warm",
        *[
            "References",
            "1902. ",
            '"',
            "“",
            "”",
            "\n",
            "\n\n",
            "\r\n",
            "½",
            "🙂",
            "\0",
            "the ",
            "é\u200b",
        ],
    ]
)
TEXTS = st.lists(PIECES, max_size=25).map("".join)


# With a sentence to copy, few examples pass for lack of a match.
COPIES = st.tuples(TEXTS, TEXTS).map(
    "The ferry left the north quay at dawn with forty sheep and a piano on board. ".join
)


@settings(max_examples=50)
@given(TEXTS, COPIES, TEXTS)
def test_matches_lie_in_the_texts_and_never_overlap(before, shared, ignored):
    texts = f"{before}{shared} One", f"{shared}{before[:40]} Two"
    options = {"ignore": {"task": ignored[:60]}, "threshold": 0.1, "model": "lexical"}
    reached = 0
    for match in parasift.detect({"a": texts[0]}, {"b": texts[1]}, **options).matches:
        assert reached <= match.suspicious_offset < match.suspicious_span.end <= len(texts[0])
        assert 0 <= match.source_offset < match.source_span.end <= len(texts[1])
        reached = match.suspicious_span.end


@given(*[st.lists(st.integers(0, 3), max_size=12)] * 2, st.integers(1, 4))
def test_shared_runs_are_those_of_a_plain_search(words, others, length):
    runs = [others[at : at + length] for at in range(len(others) - length + 1)]
    starts = [at for at in range(len(words)) if words[at : at + length] in runs]
    expected = [any(at <= place < at + length for at in starts) for place in range(len(words))]
    arrays = np.array(words, np.int64), np.array(others, np.int64)
    assert in_shared_runs(*arrays, length).tolist() == expected


def test_the_nearest_are_those_of_a_full_sort():
    vectors = in_bytes(np.random.default_rng(0).normal(size=(300, 384)).astype(np.float32))
    rows, cosines = nearest(vectors[:100], vectors[100:], 4)
    every = as_units(vectors[:100]) @ as_units(vectors[100:]).T
    assert (rows == np.argsort(-every)[:, :4]).all()
    assert np.allclose(cosines, -np.sort(-every)[:, :4], atol=1e-6)


def test_a_gap_in_either_document_divides_a_cluster():
    links = Links(np.array([0, 1, 2, 3, 9]), np.array([0, 2, 20, 21, 22]))
    assert sorted(each.place() for each, _ in clusters(links, 1, 1)) == [
        (0, 0, 2, 3),
        (2, 20, 4, 22),
        (9, 22, 10, 23),
    ]
