"""The columns that a verdict adds to its row."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from parasift.errors import InputError
from parasift.files.cells import Codes
from parasift.files.pairs import PairFile, PairRow
from parasift.judge.verdict import Verdict

_TYPES = {"decision": str, "score": float, "meaning": float, "rewording": float, "reasons": Codes}


@dataclass(frozen=True)
class VerdictColumns:
    """Each name starts with `prefix`. An input column of the same name goes only if `replace`."""

    prefix: str = ""
    replace: bool = False
    evidence: bool = False

    @cached_property
    def names(self) -> list[str]:
        return [self.prefix + name for name in [*_TYPES, *["evidence"] * self.evidence]]

    def header(self, pairs: PairFile) -> list[str]:
        """The output's columns, or an error if the input has taken one of the verdict's names."""
        for column in (pairs.source_column, pairs.candidate_column):
            if self._is_ours(str(column.steps[0])):
                raise InputError(
                    f"{pairs.name}: the verdict would take the place of the texts in {column}.\n"
                    "Give the verdict's columns other names: --prefix sift_"
                )
        return [*self._kept(pairs.columns, pairs.name), *self.names]

    def types(self, pairs: PairFile) -> dict[str, Any]:
        kept = {name: kind for name, kind in pairs.types.items() if not self._is_ours(name)}
        return kept | {self.prefix + name: kind for name, kind in _TYPES.items()}

    def cells(self, row: PairRow, verdict: Verdict) -> dict[str, Any]:
        values: list[Any] = [verdict.decision, verdict.score, verdict.meaning, verdict.rewording]
        values.append(Codes(verdict.reasons))
        if self.evidence:
            values.append(verdict.to_dict()["evidence"])
        kept = {name: row.cells[name] for name in self._kept(row.cells, row.where)}
        return kept | dict(zip(self.names, values, strict=True))

    @cached_property
    def _folded(self) -> set[str]:
        return {name.strip().casefold() for name in self.names}

    def _is_ours(self, name: str) -> bool:
        """Spreadsheets and databases don't tell `Score` from `score`, so neither does this."""
        return name.strip().casefold() in self._folded

    def _kept(self, names: Iterable[str], where: str) -> list[str]:
        taken = [name.strip() for name in names if self._is_ours(name)]
        if taken and not self.replace:
            raise InputError(
                f"{where}: already has {'a column' if len(taken) == 1 else 'columns'} named "
                f"{', '.join(taken)}, which the verdict needs.\n"
                f"Keep both with --prefix sift_{self.prefix}, or drop the old with --replace."
            )
        return [name for name in names if not self._is_ours(name)]
