"""The examples that the adapters learn from, by corpus.

Each row goes through the judge's own steps, so that an adapter learns from the windows that it
will be asked about.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import broken
import corpora
import made_faults
import written
from corpora import Row, sample
from thesaurus import Thesaurus

from parasift.judge.pipeline.align import align_claims
from parasift.judge.pipeline.check import work_out
from parasift.judge.pipeline.prepare import PreparedPair, prepare_many
from parasift.judge.pipeline.windows import Window, own_window, shared_windows
from parasift.judge.standard import PLAIN
from parasift.judge.tasks import TASKS
from parasift.learn.finetune.examples import Example, Region
from parasift.learn.finetune.marked_examples import labelled_example, marked_example
from parasift.text.languages.english.asker import about_asker
from parasift.text.pair import in_chunks
from parasift.text.span import Span
from parasift.text.words import split_words

_DEMETR_REASONS = {
    "addition": "adds",
    "negation": "negation",
    "antonym": "contradiction",
    "ne_replaced": "name",
    "numbers_replaced": "number",
    "gender": "contradiction",
} | {f"{part}_removed": "omits" for part in ("adj_adv", "pp", "ne", "noun")}
_DEMETR_HARMLESS = (
    "sound",
    "full_lower",
    "first_lower",
    "tokenized",
    "final_punc_removed",
    "misspelled",
)
_NLI_REASONS = {"contradiction": "contradiction", "neutral": "adds"}
_ANY_LANGUAGE = replace(PLAIN, allow=frozenset(["language"]))

Labels = Callable[[Row], dict[str, float]]


def _windows(rows: list[Row], task: str) -> Iterator[tuple[Row, list[Window]]]:
    given = iter(rows)
    for chunk in in_chunks((row.pair for row in rows), 128):
        for pair in prepare_many(chunk, TASKS[task], _ANY_LANGUAGE):
            row = next(given)
            if isinstance(pair, PreparedPair):
                claims = [each for each in align_claims(pair, TASKS[task]) if not each.is_quoted]
                work_out(pair, claims if task == "faithful" else [])
                yield row, shared_windows(claims, both_ways=TASKS[task].both_ways)


def marked(
    rows: Iterable[Row],
    task: str,
    chance: random.Random,
    *,
    alone: float = 0,
    more: Labels | None = None,
) -> Iterator[Example]:
    """A bad row with no known spans counts only if it is one window.

    `alone` is the share of faulty claims that are also shown by themselves, as for a second look.
    """
    for row, windows in _windows(list(rows), task):
        labels = more(row) if more else {}
        if row.rating < 1 and not row.faults:
            made = [labelled_example(each, row.rating, row.kind) for each in windows]
            made = made if len(made) == 1 else []
        else:
            made = [marked_example(each, row.faults, row.unknown) for each in windows]
            for placed in (each for window in windows for each in window.placed) if alone else ():
                given = placed.claim.own.outline.original(placed.claim.span)
                faulty = any(
                    each.side == placed.claim.side and each.span.overlaps(given)
                    for each in row.faults
                )
                if chance.random() < (alone if faulty else alone / 7):
                    made.append(marked_example(own_window(placed.claim), row.faults, row.unknown))
        for example in made:
            if example.regions:
                yield replace(example, labels={**example.labels, **labels})


def rated(rows: Iterable[Row], labels: Labels) -> Iterator[Example]:
    """Sentence pairs that teach the pair's outputs alone."""
    for row in rows:
        yield Example(row.source, row.candidate, broken.FLUENT | labels(row))


def _graded(row: Row, low: float, high: float) -> float:
    return min(max((row.rating - low) / (high - low), 0.02), 0.98)


def _fluent(row: Row) -> dict[str, float]:
    """A side detail, a number or a name may well differ between two texts with one gist."""
    labels = broken.FLUENT | {"unrelated": float(row.kind == "unrelated")}
    if row.rating == 1:
        return labels | {"gist": 1.0}
    turned = row.kind in ("negation", "roles", "contradiction", "unrelated")
    return labels | {"gist": 0.0} if turned else labels


def _related(_row: Row) -> dict[str, float]:
    return {"unrelated": 0.0}


def _demetr(rows: list[Row], chance: random.Random) -> Iterator[Row]:
    for row in rows:
        kind = str(row.kind).rpartition(":")[2]
        if kind in _DEMETR_HARMLESS:
            yield row._replace(rating=1, kind=None)
        elif kind in _DEMETR_REASONS and chance.random() < 0.7:
            reason = _DEMETR_REASONS[kind]
            yield made_faults.located(row._replace(kind=reason), reason)


def _with_twins(rows: Iterable[Row], *, both_ways: bool = True) -> list[Row]:
    return [
        row if row.rating else made_faults.located(row, row.kind, both_ways=both_ways)
        for row in rows
    ]


def _variants(
    shape: str,
    count: int,
    chance: random.Random,
    *,
    both_ways: bool,
    foreign: bool = False,
    of: str = "",
) -> list[Row]:
    return [
        row
        for item in written.items(shape, "train", foreign=foreign, of=of)
        for row in written.variants(item, count, chance, both_ways=both_ways)
    ]


def _unnamed(rows: Iterable[Row]) -> list[Row]:
    return [row._replace(kind=None) for row in rows]


class Corpora:
    """Each method gives the examples of one corpus, for a paraphrase or for a faithful text."""

    def __init__(self, data: Path, wordnet: Path) -> None:
        self.data, self.wordnet = data, wordnet
        self.chance = random.Random(0)

    def examples(self, name: str) -> list[Example]:
        self.chance.seed(name)
        return list(getattr(self, name)())

    def _both(
        self, rows: Iterable[Row], more: Labels = _fluent, alone: float = 0
    ) -> Iterator[Example]:
        return marked(rows, "paraphrase", self.chance, alone=alone, more=more)

    def _one(self, rows: Iterable[Row], alone: float = 0) -> Iterator[Example]:
        return marked(rows, "faithful", self.chance, alone=alone)

    # Sentence pairs

    def sentences(self) -> Iterator[Example]:
        return self._both(_variants("sentence", 6, self.chance, both_ways=True))

    def rewrites(self) -> Iterator[Example]:
        return self._both(_with_twins(written.rewrites("train")))

    def paws(self) -> Iterator[Example]:
        """Half lose their spaces before punctuation, so that the lesson isn't tied to that look."""
        rows = corpora.paws(self.data, "train")
        rows = [made_faults.untokenised(row) if at % 2 else row for at, row in enumerate(rows)]
        return self._both(
            (row if row.rating else made_faults.swapped_words(row) for row in rows), _related
        )

    def parabank(self) -> Iterator[Example]:
        grammar = corpora.parabank_grammar(self.data)
        return rated(
            corpora.parabank(self.data, "train"),
            lambda row: {
                "same": _graded(row, 0.45, 0.92),
                "gist": _graded(row, 0.3, 0.85),
                "garbled_second": grammar[row.candidate],
            },
        )

    def qqp(self) -> Iterator[Example]:
        """Duplicates often differ in a detail."""
        return rated(
            corpora.qqp(self.data, "train"),
            lambda row: {"same": 0.75 if row.rating else 0.02, "gist": 0.97 if row.rating else 0.1},
        )

    def stsb(self) -> Iterator[Example]:
        return rated(
            corpora.stsb(self.data, "train"),
            lambda row: {
                "same": _graded(row, 0.72, 0.98),
                "gist": _graded(row, 0.45, 0.85),
                "unrelated": float(row.rating < 0.25),
            },
        )

    def parade(self) -> Iterator[Example]:
        rows = corpora.grouped(self.data, "parade", "train", validation=10)
        return rated(sample(rows, 5000), lambda row: {"gist": 0.85 if row.rating else 0.1})

    def demetr(self) -> Iterator[Example]:
        return self._both(_demetr(corpora.demetr(self.data, "train"), self.chance), _related)

    def iterater(self) -> Iterator[Example]:
        """Its `fluency` edits mend errors, and many of its other edits drop a detail."""
        rows = corpora.grouped(self.data, "iterater", "train", validation=10)
        odds = {"meaning-changed": 0.05, "fluency": 0.97}
        return rated(sample(rows, 2000), lambda row: {"same": odds.get(str(row.kind), 0.75)})

    def wikisplit(self) -> Iterator[Example]:
        rows = [row for row in sample(corpora.wikisplit(self.data), 6000) if _says_the_same(row)]
        return self._both(map(made_faults.untokenised, rows[:1500]))

    def made(self) -> Iterator[Example]:
        good = [row for row in written.rewrites("train") if row.rating]
        rows = [
            *made_faults.spoilt(
                self.chance.sample(good, 1200), Thesaurus(self.wordnet), self.chance
            ),
            *made_faults.joined(self.chance.sample(good, 1400), self.chance),
        ]
        return self._both(rows, _related)

    def form(self) -> Iterator[Example]:
        rows = [*written.rewrites("train"), *corpora.parabank(self.data, "train")]
        good = [row[:2] for row in rows if row.rating >= 0.9 and len(row.source) < 160]
        yield from broken.garbled(self.chance.sample(good, 2200), self.chance)
        sources = [source for source, _ in self.chance.sample(good, 1600)]
        yield from broken.spun(sources, Thesaurus(self.wordnet), self.chance)

    # Longer rewrites

    def documents(self) -> Iterator[Example]:
        rows = _variants("document", 6, self.chance, both_ways=True)
        rows += _with_twins(written.passages("train"))
        return self._both(_unnamed(rows), alone=0.35)

    def styled_documents(self) -> Iterator[Example]:
        """Rewrites into another layout or tone."""
        rows = _variants("document", 5, self.chance, both_ways=True, of="styled")
        return self._both(_unnamed(rows))

    def unrelated(self) -> Iterator[Example]:
        items = written.items("document", "train")
        for one, other in zip(items[:250], self.chance.sample(items, 250), strict=True):
            texts = one.source[:500], other.row().candidate[:500]
            regions = [
                Region(at, Span(0, len(text)), "fault", "adds") for at, text in enumerate(texts)
            ]
            labels = {"forward": 0, "backward": 0, "gist": 0, "unrelated": 1}
            yield from [Example(*texts, labels, tuple(regions))] * (one is not other)

    # Support

    def answers(self) -> Iterator[Example]:
        return self._one(_variants("answer", 6, self.chance, both_ways=False), alone=0.2)

    def personal(self) -> Iterator[Example]:
        """The answers that apply their passages to the asker's own case."""
        rows = _variants("answer", 6, self.chance, both_ways=False)
        return self._one(row for row in rows if about_asker(row.question or ""))

    def reasoned(self) -> Iterator[Example]:
        """The answers that take a small step beyond what their passages state."""
        return self._one(_variants("answer", 6, self.chance, both_ways=False, of="reasoned"))

    def natural(self) -> Iterator[Example]:
        """Claims and summaries of messy sources, whose faults are plausible additions."""
        return self._one(_variants("answer", 6, self.chance, both_ways=False, of="natural"))

    def styled_answers(self) -> Iterator[Example]:
        """As chat assistants lay them out, with tables, labels and shorthand."""
        return self._one(_variants("answer", 5, self.chance, both_ways=False, of="styled"))

    def threads(self) -> Iterator[Example]:
        """Summaries of meetings, mail and records, whose faults misplace what the source has."""
        return self._one(_variants("answer", 7, self.chance, both_ways=False, of="threads"))

    def documents_one_way(self) -> Iterator[Example]:
        return self._one(_variants("document", 2, self.chance, both_ways=False))

    def missing_support(self) -> Iterator[Example]:
        items = [*written.items("answer", "train"), *written.items("document", "train")]
        rows = (row for item in items for row in made_faults.without_support(item, self.chance))
        return self._one(rows)

    def half_supported(self) -> Iterator[Example]:
        splits = sample(corpora.wikisplit(self.data), 15_000)[7000:]
        return self._one(list(made_faults.half_supported(splits, self.chance))[:3000])

    def ragtruth(self) -> Iterator[Example]:
        return self._one(_unnamed(corpora.ragtruth(self.data, "train")), alone=0.5)

    def summedits(self) -> Iterator[Example]:
        rows = _unnamed(corpora.summedits(self.data, "train"))
        return self._one(_with_twins(rows, both_ways=False))

    def news(self) -> Iterator[Example]:
        summeval = corpora.summeval(self.data)
        wrong = [row for row in summeval if not row.rating]
        rows = [*wrong, *sample([row for row in summeval if row.rating], 2 * len(wrong))]
        rows += [*corpora.aggrefact(self.data, "train"), *corpora.frank(self.data, "train")]
        return self._one(_unnamed(sorted(rows, key=lambda row: row.source)))

    def summaries(self) -> Iterator[Example]:
        return self._one(written.summaries("train"))

    def fm2(self) -> Iterator[Example]:
        rows = corpora.grouped(self.data, "fm2", "train", validation=10)
        return self._one(row._replace(kind="contradiction") for row in rows)

    def begin(self) -> Iterator[Example]:
        rows = corpora.grouped(self.data, "begin", "train", validation=10)
        good, bad = ([row for row in rows if row.rating == label] for label in (1, 0))
        return self._one(_unnamed(map(made_faults.untokenised, good + sample(bad, len(good)))))

    def nli(self) -> Iterator[Example]:
        rows = corpora.grouped(self.data, "nli-protocols", "train", validation=5)
        good, bad = (sample([row for row in rows if row.rating == label], 9000) for label in (1, 0))
        return self._one(
            (made_faults.among_others(row, rows, self.chance) if at % 4 == 0 else row)._replace(
                kind=_NLI_REASONS.get(str(row.kind))
            )
            for at, row in enumerate(good + bad)
        )

    # Other languages

    def paws_x(self) -> Iterator[Example]:
        rows = sample(corpora.paws_x(self.data, "train"), 8000)
        return self._both(
            (row if row.rating else made_faults.swapped_words(row) for row in rows), _related
        )

    def translations(self) -> Iterator[Example]:
        rows = sample(corpora.demetr(self.data, "train", translated=True), 3000)
        return self._both(_demetr(rows, self.chance), _related)

    def languages(self) -> Iterator[Example]:
        for shape, count in (("sentence", 6), ("document", 3)):
            rows = _variants(shape, count, self.chance, both_ways=True, foreign=True)
            yield from self._both(rows)
        yield from self._one(_variants("answer", 6, self.chance, both_ways=False, foreign=True))


def _says_the_same(split: Row) -> bool:
    """The splits were mined from edits, many of which changed more."""
    one, other = (
        {word.stem for word in split_words(text) if word.is_content} for text in split[:2]
    )
    return len(one ^ other) <= 1


def public_rows(data: Path) -> Iterator[Row]:
    """Those that the adapters or their combiners may have learnt from."""
    for part in ("train", "validation"):
        readers = [corpora.paws, corpora.parabank, corpora.qqp, corpora.stsb, corpora.demetr]
        readers += [corpora.ragtruth, corpora.summedits, corpora.aggrefact, corpora.frank]
        for read in [*readers, corpora.msrp, corpora.paws_x]:
            yield from read(data, part)
    for name in ("parade", "iterater", "fm2", "begin", "nli-protocols", "wikisplit"):
        yield from corpora.whole(data, name)
    yield from corpora.summeval(data)
