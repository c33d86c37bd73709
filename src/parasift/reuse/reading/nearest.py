"""Sentence vectors in a byte for each number, and the search for the nearest."""

import numpy as np
from numpy.typing import NDArray

from parasift.reuse.reading.prose import Floats, Ints, Vectors

_COSINES_AT_ONCE = 4_000_000


def in_bytes(vectors: NDArray[np.float32]) -> Vectors:
    """Each is scaled to fill the range, as only its direction counts."""
    scales = 127 / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9)
    return np.asarray(np.rint(vectors * scales), np.int8)


def as_units(vectors: Vectors) -> NDArray[np.float32]:
    floats = vectors.astype(np.float32)
    floats /= np.linalg.norm(floats, axis=1, keepdims=True).clip(1e-9)
    return floats


def nearest(queries: Vectors, among: Vectors, count: int, least: float = -1) -> tuple[Ints, Floats]:
    """For each query, the rows of `among` with the highest cosines, and those cosines.

    Cosines of `least` or less may be left out, and are then given as -1.
    Products of bytes sum exactly in single precision, so the result is the same on any BLAS.
    """
    ours, theirs = queries.astype(np.float32), among.astype(np.float32)
    our_norms, their_norms = (
        np.sqrt(np.einsum("ij,ij->i", each, each)).clip(1) for each in (ours, theirs)
    )
    shape = (len(ours), min(count, len(theirs)))
    rows, cosines = np.zeros(shape, np.int64), np.full(shape, -1.0)
    step = max(_COSINES_AT_ONCE // len(theirs), 64)
    for start in range(0, len(ours), step):
        products = ours[start : start + step] @ theirs.T
        products /= their_norms
        each = np.arange(start, start + len(products))
        for place in range(shape[1]):
            rows[each, place] = best = products.argmax(axis=1)
            places = np.arange(len(each)), best
            cosines[each, place] = products[places] / our_norms[each]
            products[places] = -np.inf
            if not (wanted := cosines[each, place] > least).all():
                each, products = each[wanted], products[wanted]
    return rows, cosines
