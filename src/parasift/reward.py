"""A reward for best-of-n sampling and reinforcement learning, made to be hard to game.

A verdict's `score` won't do: one fault takes it to 0, so that it tells nothing between two faulty
texts, and for `faithful` a copy of one sentence gets the best. Here,

    reward = gain * exp(-wasted words / scale) * form

Gain is how much of the source is kept in new words. A whole copy gains nothing, and dropping a
sentence that holds takes from it. Wasted words are those that fail, repeat or claim nothing.
Form falls to a tenth for each fault of form, and falls too for a text of mere keywords.
"""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from rapidfuzz.distance import LCSseq

from parasift.errors import InputError
from parasift.judge.judge import Judge
from parasift.judge.verdict import Claim, Verdict
from parasift.text.cleaning import clean
from parasift.text.languages.detect import detect_languages
from parasift.text.languages.english.grammar import FUNCTION_WORDS
from parasift.text.pair import Pair
from parasift.text.sources import Source
from parasift.text.words import Words

Completion = str | Sequence[Mapping[str, Any]]

# This many wasted words, about a sentence, divide the reward by e.
_SCALE = 15
# A sentence is wholly reworded once this share of its pairs of adjacent words is new.
_ENOUGH_NEW = 0.6
# And once this share of its content words is changed or moved. With none, it earns a small part.
_ENOUGH_CHANGED, _IF_UNCHANGED = 1 / 3, 0.2
# Each word may have this many marks and spaces. Of any more, so many count as a wasted word.
_FREE_MARKS, _WORD_LENGTH = 1.6, 5
_END_OF_THOUGHT = re.compile(r"</(?:think|thinking|reasoning)>")
# A paraphrase may be this much longer than its source for nothing.
_FREE_LENGTH = 1.25
_OF_FORM, _FORM_FACTOR = ("wrapper", "garbled", "word_swap", "placeholder"), 0.1


class Reward:
    """From 0 to 1, for the task `paraphrase` or `faithful`. An instance is a TRL reward function.

    `source` and `question` name the dataset's columns. Give a loaded judge, or a model with the
    options of `Judge.load`.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Judge = "default",
        *,
        source: str = "source",
        question: str = "question",
        **options: Any,
    ) -> None:
        if isinstance(model, Judge) and options:
            raise InputError(
                f"A judge has its settings already. Give {min(options)} to Judge.load."
            )
        self.judge = model if isinstance(model, Judge) else Judge.load(model, **options)
        if self.judge.task not in ("paraphrase", "faithful"):
            raise InputError(f"A reward is for paraphrase or faithful, not for {self.judge.task}.")
        if not self.judge.check("It rains.", "It is raining.").claims:
            raise InputError("A reward needs a model that judges claim by claim, such as default.")
        self._source, self._question = source, question
        self.__name__ = f"parasift_{self.judge.task}"  # TRL logs it under this.

    def __call__(self, completions: Sequence[Completion], **columns: Any) -> list[float]:
        """One for each completion: a text, or a chat whose last message is judged."""
        sources = columns.get(self._source)
        if sources is None or isinstance(sources, str) or len(sources) != len(completions):
            raise InputError(
                f"The reward needs a column {self._source!r} with a source for each completion "
                f"(found: {', '.join(columns) or 'none'}).\nName it, as in Reward(source='text')."
            )
        questions = columns.get(self._question)
        asked = [None] * len(completions) if questions is None else questions
        rows = zip(sources, map(_text_of, completions), asked, strict=True)
        pairs = [Pair(source, text, question=question) for source, text, question in rows]
        return [each.reward for each in self._rated(pairs)]

    def scores(
        self, source: Source, candidates: Iterable[str], *, question: str | None = None
    ) -> list[float]:
        """One for each candidate."""
        pairs = [Pair(source, _text_of(each), question=question) for each in _listed(candidates)]
        return [each.reward for each in self._rated(pairs)]

    def best(
        self, source: Source, candidates: Iterable[str], *, question: str | None = None
    ) -> str:
        """Of the accepted candidates, the one with the highest reward; if none is, of them all."""
        if not (listed := _listed(candidates)):
            raise InputError("best needs one or more candidates.")
        rated = self._rated([Pair(source, _text_of(each), question=question) for each in listed])
        return listed[rated.index(max(rated))]

    def _rated(self, pairs: list[Pair]) -> list["_Rating"]:
        both_ways = self.judge.task == "paraphrase"
        verdicts = list(self.judge.check_many(pairs))
        languages = detect_languages([(pair.source, pair.source) for pair in pairs])
        return [
            _Rating(bool(verdict), _reward(pair, verdict, language.code, both_ways=both_ways))
            for pair, verdict, (language, _) in zip(pairs, verdicts, languages, strict=True)
        ]


class _Rating(NamedTuple):
    is_accepted: bool
    reward: float


class _Sentence(NamedTuple):
    claim: Claim
    words: Words
    novelty: float


def _listed(candidates: Iterable[str]) -> list[str]:
    if isinstance(candidates, str):
        raise InputError("Give a list of candidates, not one string.")
    return list(candidates)


def _text_of(completion: Any) -> str:
    """What the model said, less its thinking. A message that only calls a tool says nothing."""
    if isinstance(completion, list | tuple):
        completion = completion[-1].get("content") if completion else None
    if isinstance(completion, list):
        completion = "".join(part.get("text") or "" for part in completion)
    if not isinstance(completion, str | None):
        raise InputError(f"A completion is {completion!r:.80}.\nGive a text or a list of messages.")
    return _END_OF_THOUGHT.split(completion or "", maxsplit=1)[-1]


def _reward(pair: Pair, verdict: Verdict, language: str, *, both_ways: bool) -> float:
    source, candidate = _words(pair.source, language), _words(pair.candidate, language)
    claimed = list(_sentences(verdict, "candidate", pair.candidate, pair.source, language))
    if not (claimed and source) or not {"copy", "unrelated"}.isdisjoint(verdict.reasons):
        return 0.0
    wasted = sum(len(each.words) * max(0, 1 - 2 * each.claim.probability) for each in claimed)
    wasted += max(0, len(candidate) - sum(len(each.words) for each in claimed))
    wasted += _filler(pair, source, candidate)
    known = set(_content(source))
    if both_ways:
        given = list(_sentences(verdict, "source", pair.source, pair.candidate, language))
        gain = _kept(given, claimed)
        wasted += max(0, _repeated(claimed) - _repeated(given))
        wasted += max(0, len(candidate) - _FREE_LENGTH * len(source) - 2) / 2
        # A short pair is judged as a whole, which can hide a further sentence on another matter.
        strays = sorted(len(each.words) for each in claimed if known.isdisjoint(each.words.stems))
        wasted += sum(strays[: max(0, len(claimed) - len(given))])
    else:
        gain = _covered(source, claimed)
        wasted += _repeated(claimed)
        # A copy earns nothing, and nor does a sentence with none of the source's words.
        wasted += sum(
            len(each.words)
            for each in claimed
            if not each.novelty or known.isdisjoint(each.words.stems)
        )
    faults = sum(reason in verdict.reasons for reason in _OF_FORM)
    form = _grammar(source, candidate) * _FORM_FACTOR**faults
    return gain * math.exp(-wasted / min(_SCALE, len(source))) * form


def _words(text: str, language: str) -> Words:
    return Words.of(clean(text).text, language)


def _content(words: Words) -> list[str]:
    return [stem for stem in words.stems if stem not in FUNCTION_WORDS]


def _pairs(words: Words) -> list[tuple[str, ...]]:
    return [*pairwise(words.keys)] or [words.keys]


def _filler(pair: Pair, source: Words, candidate: Words) -> float:
    """In words' worth, the marks and white space beyond what the source has for each word."""
    own = len(pair.candidate) - sum(map(len, candidate.written))
    usual = (len(pair.source) - sum(map(len, source.written))) / len(source)
    return max(0, own - max(usual, _FREE_MARKS) * (len(candidate) + 2)) / _WORD_LENGTH


def _grammar(source: Words, candidate: Words) -> float:
    """1 with half the source's share of function words. A judge can take keywords for prose."""
    wanted = (1 - len(_content(source)) / len(source)) / 2 * len(candidate)
    own = len(candidate) - len(_content(candidate)) + 0.5
    return own / max(own, wanted)


def _sentences(
    verdict: Verdict, side: str, text: str, other: str, language: str
) -> Iterator[_Sentence]:
    """A sentence is new as far as its phrases are, and its content words or their order too."""
    taken = set(pairwise(_words(other, language).keys))
    for claim in verdict.claims:
        if claim.side == side and (words := _words(claim.span.of(text), language)):
            pairs = _pairs(words)
            new = _eased(sum(each not in taken for each in pairs) / len(pairs) / _ENOUGH_NEW)
            support = _words(" ".join(span.of(other) for span in claim.support_spans), language)
            changed = _eased(_changed(_content(words), _content(support)) / _ENOUGH_CHANGED)
            yield _Sentence(claim, words, new * (_IF_UNCHANGED + (1 - _IF_UNCHANGED) * changed))


def _changed(one: list[str], other: list[str]) -> float:
    """0 if either list is the other with words only left out or only put in."""
    shorter = min(len(one), len(other))
    return 1 - LCSseq.similarity(one, other) / shorter if shorter else 1.0


def _eased(share: float) -> float:
    share = min(1, share)
    return share * share * (3 - 2 * share)


def _kept(given: Sequence[_Sentence], claimed: Sequence[_Sentence]) -> float:
    """The geometric mean of the shares of the source that are kept, and kept in new words.

    A sentence that was dropped isn't copied, so the candidate's nearest must be in new words too.
    """
    kept = reworded = 0.0
    for each in given:
        spans = each.claim.support_spans
        nearest = (one.novelty for one in claimed if any(map(one.claim.span.overlaps, spans)))
        kept += (share := len(each.words) * each.claim.probability)
        reworded += share * min(each.novelty, max(nearest, default=0))
    return math.sqrt(kept * reworded) / max(1, sum(len(each.words) for each in given))


def _covered(source: Words, claimed: Sequence[_Sentence]) -> float:
    """The root of the share of the source's content words that reworded, sound claims take up."""
    credit = dict.fromkeys(_content(source), 0.0)
    for each in claimed:
        for stem in credit.keys() & each.words.stems:
            credit[stem] = max(credit[stem], each.claim.probability**2 * each.novelty)
    return math.sqrt(math.fsum(credit.values()) / max(1, len(credit)))


def _repeated(sentences: Sequence[_Sentence]) -> float:
    """The words of the sentences that are mostly made of phrases that came before."""
    seen: set[tuple[str, ...]] = set()
    total = 0.0
    for each in sentences:
        pairs, before = _pairs(each.words), len(seen)
        seen.update(pairs)
        total += len(each.words) * max(0, 1 - 1.5 * (len(seen) - before) / len(pairs))
    return total
