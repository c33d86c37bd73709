"""The sources worth a close look: by rare words (SQLite's FTS5) and by embeddings (exactly)."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from parasift.reuse.index.store import STRETCH_BITS, Index, stretches, vectors_of
from parasift.reuse.reading.nearest import nearest
from parasift.reuse.reading.prose import Floats, Ints, Prose, Vectors

_LEAST_CANDIDATES = 30
_SENTENCES_A_CANDIDATE = 15
_NEIGHBOURS = 10
_QUERY_WORDS = 25  # content words
# A term in more stretches than this says little, and is slow to look up.
_COMMON = 150
_LEAST_COSINE = 0.45
_WINDOW = 5  # sentences
_VECTORS_AT_ONCE = 10_000
# FTS5's own `ORDER BY rank` gives the same, but sorts every hit first.
_BEST_STRETCHES = (
    "SELECT rowid, bm25(stretches) AS score FROM stretches WHERE stretches MATCH ? "
    "ORDER BY score, rowid LIMIT ?"
)


def candidates(index: Index, prose: Prose, *, by_vectors: bool) -> list[int]:
    """The likeliest documents, more of them for a longer text; all, where there are few."""
    wanted = _LEAST_CANDIDATES + len(prose) // _SENTENCES_A_CANDIDATE
    if len(index.names) <= wanted:
        return list(index.names)
    with index.database.reading() as connection:
        votes = [_by_words(connection, prose)]
        if by_vectors and prose.vectors is not None:
            votes.append(_by_vectors(connection, prose.vectors))
    rankings = [sorted(each, key=each.__getitem__, reverse=True) for each in votes]
    in_turn = dict.fromkeys(document for row in zip_longest(*rankings) for document in row)
    return [document for document in in_turn if document in index.names][:wanted]


def _by_words(connection: sqlite3.Connection, prose: Prose) -> dict[int, float]:
    """Each document's best BM25 score against any stretch of the text."""
    queries = stretches(prose, _QUERY_WORDS)
    terms = json.dumps(sorted({term for query in queries for term in query}))
    counts = dict(
        connection.execute(
            "SELECT term, doc FROM json_each(?) CROSS JOIN vocabulary ON term = value", [terms]
        ).fetchall()
    )
    votes: defaultdict[int, float] = defaultdict(float)
    for query in queries:
        known = sorted((counts[term], term) for term in set(query) if term in counts)
        # Where every term is common, as in a text that many have copied, the rarest must do.
        rare = [term for at, (count, term) in enumerate(known) if count <= _COMMON or at < 3]
        if not rare:
            continue
        for stretch, rank in connection.execute(_BEST_STRETCHES, [" OR ".join(rare), _NEIGHBOURS]):
            document = stretch >> STRETCH_BITS
            votes[document] = max(votes[document], -rank)
    return votes


def _by_vectors(connection: sqlite3.Connection, ours: Vectors) -> dict[int, float]:
    """Each document's best sum of similarities to a few sentences in a row."""
    documents: Ints = np.empty((len(ours), 0), np.int64)
    cosines: Floats = np.empty((len(ours), 0))
    for owners, theirs in _blocks(connection):
        rows, found = nearest(ours, theirs, _NEIGHBOURS, _LEAST_COSINE)
        documents, cosines = np.hstack([documents, owners[rows]]), np.hstack([cosines, found])
        best = np.argsort(-cosines, axis=1, kind="stable")[:, :_NEIGHBOURS]
        documents = np.take_along_axis(documents, best, axis=1)
        cosines = np.take_along_axis(cosines, best, axis=1)
    gains: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for sentence, place in np.argwhere(cosines > _LEAST_COSINE).tolist():
        gain = cosines[sentence, place] - _LEAST_COSINE
        gains[int(documents[sentence, place])].setdefault(sentence, gain)
    return {
        document: max(sum(own.get(first + step, 0) for step in range(_WINDOW)) for first in own)
        for document, own in gains.items()
    }


def _blocks(connection: sqlite3.Connection) -> Iterator[tuple[Ints, Vectors]]:
    """All the vectors with their documents' ids, a block at a time, so that memory stays flat."""
    owners: list[int] = []
    parts: list[Vectors] = []
    for row in connection.execute("SELECT id, vectors, count FROM contents"):
        owners += [row["id"]] * row["count"]
        parts.append(vectors_of(row))
        if len(owners) >= _VECTORS_AT_ONCE:
            yield np.array(owners), np.concatenate(parts)
            owners, parts = [], []
    if parts:
        yield np.array(owners), np.concatenate(parts)
