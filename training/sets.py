"""The sets of rows that fit the combiners, and those that measure the models."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import corpora
import written
from corpora import Part, Row, clear_cut, sample


class Set(NamedTuple):
    task: str
    read: Callable[[Path], list[Row]]
    most: int = 2000
    """A larger set is sampled, by a seed, unless more rows are asked for."""

    def rows(self, data: Path, most: int | None = None) -> list[Row]:
        """In the order of their sources, so that the judge reads each source once."""
        rows = sample(self.read(data), most or self.most)
        return sorted(rows, key=lambda row: str(row.source))


def _part(read: Callable[[Path, Part], list[Row]], part: Part) -> Callable[[Path], list[Row]]:
    return lambda data: read(data, part)


def _whole(name: str) -> Callable[[Path], list[Row]]:
    return partial(corpora.whole, name=name)


def _held(name: str, share: int = 10) -> Callable[[Path], list[Row]]:
    return partial(corpora.grouped, name=name, part="validation", validation=share)


def _twins(
    shape: str, part: Part, *, foreign: bool = False, of: str = ""
) -> Callable[[Path], list[Row]]:
    return lambda _: written.twins(shape, part, foreign=foreign, both_ways=shape != "answer", of=of)


def _gists(data: Path) -> list[Row]:
    """STS-B's 4 is "mostly equivalent", and its 3 allows an important difference."""
    rows = corpora.stsb(data, "validation")
    return [
        row._replace(rating=float(row.rating > 0.7)) for row in rows if not 0.6 < row.rating < 0.75
    ]


def _demetr(data: Path, *, translated: bool = False) -> list[Row]:
    """Its sound rows, and those with a fault that changes the meaning."""
    kinds = ("addition", "negation", "antonym", "ne_replaced", "numbers_replaced", "pp_removed")
    rows = corpora.demetr(data, "validation", translated=translated)
    return [row for row in rows if row.rating or str(row.kind).endswith(kinds)]


def _in_languages(name: str) -> Callable[[Path], list[Row]]:
    return lambda data: [row for row in corpora.whole(data, name) if row.language != "en"]


# The samples of long texts are small, so that a laptop reads them all in a few minutes.
VALIDATION = {
    "paws": Set("paraphrase", _part(corpora.paws, "validation"), 300),
    "parabank": Set("paraphrase", lambda data: clear_cut(corpora.parabank(data, "validation"))),
    "qqp": Set("paraphrase", _part(corpora.qqp, "validation"), 300),
    "stsb": Set("paraphrase", lambda data: clear_cut(corpora.stsb(data, "validation")), 200),
    "demetr": Set("paraphrase", _demetr, 200),
    "rewrites": Set("paraphrase", lambda _: written.rewrites("validation")),
    "sentences": Set("paraphrase", _twins("sentence", "validation"), 400),
    "documents": Set("paraphrase", _twins("document", "validation"), 180),
    "passages": Set("paraphrase", lambda _: written.passages("validation"), 40),
    "answers": Set("faithful", _twins("answer", "validation"), 280),
    "ragtruth": Set("faithful", _part(corpora.ragtruth, "validation"), 40),
    "summedits": Set("faithful", _part(corpora.summedits, "validation"), 30),
    "aggrefact": Set("faithful", _part(corpora.aggrefact, "validation"), 50),
    "fm2": Set("faithful", _held("fm2"), 60),
    "summaries": Set("faithful", lambda _: written.summaries("validation"), 60),
    "msrp": Set("gist", _part(corpora.msrp, "validation"), 300),
    "gists": Set("gist", _gists, 200),
}
VALIDATION_IN_OTHER_LANGUAGES = {
    "other sentences": Set("paraphrase", _twins("sentence", "validation", foreign=True), 240),
    "other documents": Set("paraphrase", _twins("document", "validation", foreign=True)),
    "other answers": Set("faithful", _twins("answer", "validation", foreign=True), 200),
    "paws-x": Set("paraphrase", _part(corpora.paws_x, "validation"), 120),
    "translations": Set("paraphrase", partial(_demetr, translated=True), 100),
    # English makes up for the few that there are.
    "stsb": VALIDATION["stsb"],
    "gists": VALIDATION["gists"],
}

# No weight was trained or fitted on these.
REPORT = {
    "WiCE": Set("faithful", _whole("wice"), 120),
    "ExpertQA": Set("faithful", _whole("expertqa"), 160),
    "SciTLDR": Set("faithful", _part(corpora.summedits, "report"), 160),
    "RAGTruth": Set("faithful", _part(corpora.ragtruth, "report"), 100),
    "QAGS": Set("faithful", corpora.qags, 80),  # It guided the design of the checks.
    "AggreFact": Set("faithful", _part(corpora.aggrefact, "report"), 80),
    "Answers": Set("faithful", _twins("answer", "report"), 120),
    "Styled answers": Set("faithful", _twins("answer", "report", of="styled"), 200),
    "Threads": Set("faithful", _twins("answer", "report", of="threads"), 200),
    "MQP": Set("paraphrase", _whole("mqp"), 500),
    "STRAP": Set("paraphrase", _whole("strap"), 600),
    "SimpDA": Set("paraphrase", _whole("simpda")),
    "CSMD": Set("paraphrase", corpora.csmd),
    "PAWS": Set("paraphrase", _part(corpora.paws, "report"), 500),
    "ParaBank": Set("paraphrase", lambda data: clear_cut(corpora.parabank(data, "report"))),
    "Sentences": Set("paraphrase", _twins("sentence", "report"), 600),
    "Documents": Set("paraphrase", _twins("document", "report"), 60),
    "Styled documents": Set("paraphrase", _twins("document", "report", of="styled"), 120),
    "MSRP": Set("gist", _part(corpora.msrp, "report"), 400),
}
REPORT_IN_OTHER_LANGUAGES = {
    "PAWS-X": Set("paraphrase", _part(corpora.paws_x, "report"), 360),
    "STS-B": Set("paraphrase", _in_languages("stsb-dev-multi"), 200),
    "Other sentences": Set("paraphrase", _twins("sentence", "report", foreign=True), 200),
    "Other answers": Set("faithful", _twins("answer", "report", foreign=True), 120),
}
