"""The columns that a verdict adds to its row."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from parasift.errors import InputError
from parasift.files.cells import Codes
from parasift.files.columns import Column
from parasift.files.pairs import PairFile, PairRow
from parasift.judge.verdict import Evidence, Verdict

_NAMES = ("decision", "score", "meaning", "rewording", "reasons")


@dataclass(frozen=True)
class VerdictColumns:
    """Each name starts with `prefix`. An input column of the same name goes only if `replace`."""

    prefix: str = ""
    replace: bool = False
    evidence: bool = False

    @cached_property
    def names(self) -> list[str]:
        return [self.prefix + name for name in [*_NAMES, *["evidence"] * self.evidence]]

    def header(self, pairs: PairFile) -> list[str]:
        """The output's columns, or an error if the input has taken one of the verdict's names."""
        self.check_texts([pairs.source_column, pairs.candidate_column], pairs.name)
        return [*self.kept(pairs.columns, pairs.name), *self.names]

    def check_texts(self, texts: Iterable[Column], where: str) -> None:
        for column in texts:
            if self._is_ours(str(column.steps[0])):
                raise InputError(
                    f"{where}: the verdict would take the place of the texts in {column}.\n"
                    "Give the verdict's columns other names: --prefix sift_"
                )

    def types(self, pairs: PairFile) -> dict[str, Any]:
        kept = {name: kind for name, kind in pairs.types.items() if not self._is_ours(name)}
        return kept | self._arrow_types()

    def _arrow_types(self) -> dict[str, Any]:
        """Those of the added columns, which hold even where no row has a reason."""
        import pyarrow as pa

        spans = pa.list_(pa.list_(pa.int64()))
        texts = dict.fromkeys(["reason", "message"], pa.string())
        item = pa.struct(texts | dict.fromkeys(["source_spans", "candidate_spans"], spans))
        types = [pa.string(), *[pa.float64()] * 3, pa.list_(pa.string()), pa.list_(item)]
        return dict(zip(self.names, types, strict=False))

    def cells(self, row: PairRow, verdict: Verdict) -> dict[str, Any]:
        if self._free.issuperset(row.cells):
            cells = row.cells.copy()
        else:
            cells = {name: row.cells[name] for name in self.kept(row.cells, row.where)}
            self._free.clear()
            self._free.update(cells)
        cells.update(zip(self.names, self.values(verdict), strict=True))
        return cells

    def values(self, verdict: Verdict) -> list[Any]:
        """One for each of `names`."""
        reasons = Codes(verdict.reasons)
        values = [verdict.decision, verdict.score, verdict.meaning, verdict.rewording, reasons]
        return [*values, list(map(_plain, verdict.evidence))] if self.evidence else values

    @cached_property
    def _free(self) -> set[str]:
        """Names lately found to be none of ours, so that like rows aren't checked again."""
        return set()

    @cached_property
    def _folded(self) -> set[str]:
        return {name.strip().casefold() for name in self.names}

    def _is_ours(self, name: str) -> bool:
        """Spreadsheets and databases don't tell `Score` from `score`, so neither does this."""
        return name.strip().casefold() in self._folded

    def kept(self, names: Iterable[str], where: str) -> list[str]:
        """Those of the input's columns that stay."""
        taken = [name.strip() for name in names if self._is_ours(name)]
        if taken and not self.replace:
            raise InputError(
                f"{where}: already has {'a column' if len(taken) == 1 else 'columns'} named "
                f"{', '.join(taken)}, which the verdict needs.\n"
                f"Keep both with --prefix sift_{self.prefix}, or drop the old with --replace."
            )
        return [name for name in names if not self._is_ours(name)]


def _plain(item: Evidence) -> dict[str, Any]:
    """As in `Verdict.to_dict`, which takes ten times as long."""
    return {
        "reason": item.reason,
        "message": item.message,
        "source_spans": list(map(list, item.source_spans)),
        "candidate_spans": list(map(list, item.candidate_spans)),
    }
