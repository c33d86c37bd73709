"""Joining links that lie close together in both documents."""

from collections.abc import Iterator

import numpy as np

from parasift.reuse.alignment.links import Links
from parasift.reuse.alignment.sides import Passage


def clusters(links: Links, our_gap: int, their_gap: int) -> Iterator[Passage]:
    """Divide the links wherever more sentences than the gap have none, until nothing divides."""
    waiting = [links] if len(links.ours) else []
    while waiting:
        group = waiting.pop()
        for sentences, gap in zip(group, (our_gap, their_gap), strict=True):
            order = np.argsort(sentences, kind="stable")
            cuts = np.flatnonzero(np.diff(sentences[order]) > gap + 1) + 1
            if len(cuts):
                waiting += [group.only(part) for part in np.split(order, cuts)]
                break
        else:
            yield Passage(*(range(each.min(), each.max() + 1) for each in group))
