"""One run of the detector: documents against an index, listed pairs, or a class with itself."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from parasift import __version__
from parasift.errors import InputError
from parasift.files.documents import DocumentEntry
from parasift.reuse.alignment.runs import shared_runs
from parasift.reuse.alignment.weights import digest_of, shipped_weights
from parasift.reuse.index.store import Index
from parasift.reuse.index.updating import Track, silently
from parasift.reuse.languages import OtherLanguages
from parasift.reuse.ledger import Ledger
from parasift.reuse.matching.copied import with_copies
from parasift.reuse.matching.matcher import Matcher
from parasift.reuse.reading.reader import Reader
from parasift.reuse.reading.text import Text, language_of
from parasift.reuse.results.matches import Findings, Match
from parasift.reuse.sources import Sources

THRESHOLD = 0.5

_LEXICAL_CAVEAT = "The lexical model goes by shared words, so it misses most thorough rewording."
_OLD_INDEX = "This index is of an older version. Run `parasift index` again for quicker searches."


class Detection:
    """Call `search` or `align` once; or, where it is `mutual`, `compare`."""

    def __init__(
        self,
        index: Index,
        reader: Reader,
        ignore: Sequence[Text] = (),
        threshold: float = THRESHOLD,
        track: Track = silently,
        *,
        mutual: bool,
        by_author: bool = True,
    ) -> None:
        if reader.space and reader.space != index.space:
            raise InputError(
                f"{index.database.name}: was made without this model's embeddings.\n"
                "Add --model lexical, or run `parasift index` again with --model default."
            )
        self._index, self._reader, self._ignore, self._track = index, reader, ignore, track
        self._sources = sources = Sources(index, reader, ignore, mutual=mutual, by_author=by_author)
        self._languages = OtherLanguages(index, reader, mutual=mutual)
        self._matcher = Matcher(reader.name, threshold, mutual, True, sources.text, sources.kin)
        self._ledger = Ledger(index.names)

    def search(self, entries: Sequence[DocumentEntry]) -> Findings:
        """Each document against the sources, other than itself."""
        self._ledger.skip(self._index.problems)
        for ours in self._suspicious(entries):
            for document, matches in self._matches(ours).items():
                self._ledger.keep(ours, self._sources.text(document), matches)
        return self._findings()

    def align(self, pairs: Mapping[DocumentEntry, Sequence[str]]) -> Findings:
        """Each document against the sources that are named for it, and no others."""
        self._matcher = replace(self._matcher, screened=False)
        documents = {name: document for document, name in self._index.names.items()}
        for name in {name for names in pairs.values() for name in names}:
            if name in self._index.problems or name not in documents:
                lost = "It is not among the sources. Check the name."
                self._ledger.skip({name: self._index.problems.get(name, lost)})
        wanted = {entry.name: names for entry, names in pairs.items()}
        listed = []
        for ours in self._suspicious(list(pairs)):
            names = [name for name in wanted[ours.name] if name in documents]
            listed += [(ours.name, name) for name in names]
            for document, matches in self._matches(ours, [documents[n] for n in names]).items():
                self._ledger.keep(ours, self._sources.text(document), matches)
        return replace(self._findings(), listed=listed)

    def compare(self) -> Findings:
        """The index's documents with one another. A pair's first is the one whose name is."""
        self._ledger.skip(self._index.problems)
        place = {document: at for at, document in enumerate(self._index.names)}
        found: defaultdict[tuple[int, int], list[Match]] = defaultdict(list)
        for document in self._track(list(place), "Comparing"):
            self._ledger.check(ours := self._sources.text(document))
            for other, matches in self._matches(ours, document=document).items():
                if place[document] < place[other]:
                    found[document, other] += matches
                else:
                    found[other, document] += map(Match.swapped, matches)
        for (first, second), matches in found.items():
            texts = self._sources.text(first), self._sources.text(second)
            self._ledger.keep(*texts, _once_each(matches))
        return replace(self._findings(), authors=self._sources.authors)

    def _suspicious(self, entries: Sequence[DocumentEntry]) -> Iterator[Text]:
        for batch in self._reader.read(self._track(entries, "Checking")):
            for read in batch:
                if read.problem:
                    self._ledger.skip({read.name: read.problem})
                if read.prose:
                    language = language_of(read.prose.text)
                    text = Text.of(read.name, read.prose, language, self._ignore, read.quotes)
                    self._ledger.check(text)
                    yield text

    def _matches(
        self, whole: Text, listed: list[int] | None = None, document: int | None = None
    ) -> dict[int, list[Match]]:
        """By the other document. `document` is this one's id, if it is in the index."""
        sources, mutual = self._sources, self._matcher.mutual
        sharing = sources.sharing(whole.letters, alone=listed is not None)
        ours = whole.without(sharing.common.tokens)
        if listed is None:
            likely = sources.peers(ours) if ours.prose else []
            own = sources.own(ours, [*likely, *sharing.documents, *filter(None, [document])])
            likely, copying = (
                [n for n in ids if n not in own] for ids in (likely, sharing.documents)
            )
        else:
            likely, copying, own = listed, [n for n in listed if n in sharing.documents], set()
        runs = {each: shared_runs(ours.letters, sources.letters(each)) for each in copying}
        self._ledger.note_common(ours, sharing)
        self._ledger.note_usual(whole, [sources.text(each) for each in likely])
        peers = list(dict.fromkeys([*likely, *(each for each in runs if runs[each])]))
        found = self._scored(ours, peers, own, document, only=listed is not None)
        for other in filter(runs.__getitem__, runs):
            matches, theirs = found.get(other, []), sources.text(other)
            found[other] = with_copies(
                matches, runs[other], ours, theirs, sharing.common, mutual=mutual
            )
        return {other: matches for other, matches in found.items() if matches}

    def _scored(
        self, ours: Text, peers: list[int], own: set[int], document: int | None, *, only: bool
    ) -> dict[int, list[Match]]:
        if not ours.prose:
            return {}
        abroad = self._languages.peers(ours, peers, only=only)
        abroad = {each: vectors for each, vectors in abroad.items() if each not in own}
        languages = self._index.languages
        at_home = [n for n in peers if languages[n] == ours.language and n not in abroad]
        found: dict[int, list[Match]] = {}
        # A listed pair stands by itself, so that its matches don't depend on what else is listed.
        for together in [[each] for each in at_home] if only else [at_home]:
            found |= self._matcher.by_wording(ours, together) if ours.letters.is_spaced else {}
        if abroad:
            found |= self._matcher.by_meaning(ours, self._languages.of(ours, document), abroad)
        return found

    def _findings(self) -> Findings:
        settings = {
            "parasift": __version__,
            "model": f"{self._reader.model}@{digest_of(shipped_weights(self._reader.name))}",
            "threshold": self._matcher.threshold,
        }
        caveats = [
            *([] if self._reader.space else [_LEXICAL_CAVEAT]),
            *([_OLD_INDEX] if self._index.undetailed else []),
        ]
        self._ledger.skip(self._languages.notes)
        return self._ledger.findings(
            "|".join(f"{name}:{value}" for name, value in settings.items()),
            " ".join(caveats) or None,
            mutual=self._matcher.mutual,
        )


def _once_each(matches: list[Match]) -> list[Match]:
    """Of those that were found from both sides. Either document may quote the other."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda each: (not each.apart, -each.suspicious_length)):
        if not any(match.overlaps(other) for other in kept):
            kept.append(match)
    return sorted(kept, key=lambda each: each.suspicious_offset)
