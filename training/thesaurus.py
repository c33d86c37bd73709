"""WordNet 3.0, as a careless thesaurus would offer it."""

from pathlib import Path

from parasift.text.wordnet import ANTONYM, HYPERNYM, HYPONYM, PARTS, WordNet

_ENDINGS = {"noun": ("", "s"), "verb": ("", "s", "ed", "d", "ing"), "adj": ("",), "adv": ("",)}


class Thesaurus:
    def __init__(self, folder: Path) -> None:
        self._wordnet = WordNet.load(folder)

    def synonyms(self, word: str) -> list[str]:
        """Of any sense, fitting or not."""
        lemma, part, ending = self._entry(word)
        senses = self._wordnet.senses(lemma, part)
        found = {each for sense in senses for each in self._words(sense, part)} - {lemma}
        return [_inflected(each, ending) for each in sorted(found)]

    def rivals(self, word: str) -> list[str]:
        """Common words that are near in subject and other in sense: opposites, or sister nouns."""
        wordnet = self._wordnet
        lemma, part, ending = self._entry(word)
        if not wordnet.senses(lemma, part):
            return []
        first = wordnet.senses(lemma, part)[0]
        others = wordnet.linked(first, part, ANTONYM)
        if not others and part == "noun":
            parents = wordnet.linked(first, part, HYPERNYM)
            others = [sense for each in parents for sense in wordnet.linked(each, part, HYPONYM)]
        found = {self._words(sense, part)[0] for sense in others if sense != first} - {lemma}
        common = [each for each in found if wordnet.uses(each, part) > 0 and each.isalpha()]
        return sorted({_inflected(each, ending) for each in common} - {*self.synonyms(word)})

    def _entry(self, word: str) -> tuple[str, str, str]:
        entries = [
            (word.removesuffix(ending), part, ending)
            for part in PARTS
            for ending in _ENDINGS[part]
            if word.endswith(ending)
        ]
        return max(entries, key=lambda entry: self._wordnet.uses(*entry[:2]))

    def _words(self, sense: str, part: str) -> list[str]:
        return [word.lower() for word in self._wordnet.words(sense, part)]


def _inflected(lemma: str, ending: str) -> str:
    if ending in ("ed", "d", "ing"):
        verb, *rest = lemma.split("_")
        return " ".join([verb.removesuffix("e") + ("ing" if ending == "ing" else "ed"), *rest])
    return lemma.replace("_", " ") + ending
