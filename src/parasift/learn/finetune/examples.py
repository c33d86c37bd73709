"""What an adapter learns from."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from parasift.text.span import Span

# sound: no word is at fault. fault: every word is. doubted: at least one in this text is.
# either: at least one is, among the words so marked in both texts.
Role = Literal["sound", "fault", "doubted", "either"]

_TWINS = {"forward": "backward", "garbled_first": "garbled_second", "spun_first": "spun_second"}
_SWAPPED = _TWINS | {second: first for first, second in _TWINS.items()}


class Region(NamedTuple):
    """Some characters of the first or second text. A later region overrules an earlier one."""

    segment: int
    span: Span
    role: Role
    kind: str | None = None


@dataclass(frozen=True)
class Example:
    """Two texts, with what is known of their words, and probabilities for the pair's outputs.

    Besides those outputs, `labels` may have `same`, for the weaker of the two directions, and
    `doubt`, for how surely a doubted region holds a fault.
    """

    first: str
    second: str
    labels: Mapping[str, float]
    regions: tuple[Region, ...] = ()

    def swapped(self) -> "Example":
        labels = {_SWAPPED.get(name, name): value for name, value in self.labels.items()}
        regions = tuple(each._replace(segment=1 - each.segment) for each in self.regions)
        return Example(self.second, self.first, labels, regions)


def in_turns(
    examples: list[Example],
    times: float,
    chance: random.Random,
    may_swap: Callable[[Example], bool],
) -> list[Example]:
    """Each `times` times. One that `may_swap` is either way round at first, and then turned."""

    def turned(example: Example) -> Example:
        return example.swapped() if may_swap(example) else example

    turn = [chance.choice([each, turned(each)]) for each in chance.sample(examples, len(examples))]
    chosen: list[Example] = []
    while len(chosen) < times * len(examples):
        chosen += turn
        turn = list(map(turned, turn))
    return chosen[: round(times * len(examples))]
