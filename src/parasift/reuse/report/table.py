"""The pairs that match, as a table."""

from dataclasses import asdict, fields

from parasift.files.inputs import PathLike
from parasift.files.writing import open_writer
from parasift.reuse.results.matches import Findings
from parasift.reuse.results.pairs import MatchedPair, matched_pairs


def write_pairs(path: PathLike, findings: Findings, *, raw_cells: bool = False) -> int:
    """Gives the number of cells that were guarded against a spreadsheet."""
    columns = [field.name for field in fields(MatchedPair)]
    with open_writer(path, columns, raw_cells=raw_cells) as write:
        for pair in matched_pairs(findings):
            write(asdict(pair))
    return write.guarded
