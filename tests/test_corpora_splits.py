"""Nothing that is measured on was learnt from."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent / "training"))
import corpora
import mixes
import sets
import written

from parasift.text.sources import source_text


def keys(rows):
    return {frozenset(map(corpora.key, (source_text(row.source), row.candidate))) for row in rows}


@pytest.fixture(scope="module")
def learnt(data):
    return list(mixes.public_rows(data))


def test_no_reported_pair_was_learnt_from(data, learnt):
    known = keys(row for row in learnt if corpora.key(row.source) != corpora.key(row.candidate))
    parted_by_us = sets.REPORT.keys() - {"MSRP", "PAWS"}  # Those keep their authors' own splits.
    leaks = {name: len(keys(sets.REPORT[name].read(data)) & known) for name in parted_by_us}
    assert not any(leaks.values()), leaks


@pytest.mark.parametrize("name", ["RAGTruth", "SciTLDR", "AggreFact", "CSMD", "SimpDA", "ParaBank"])
def test_no_reported_source_was_learnt_from(data, learnt, name):
    sources = {corpora.key(source) for source in {row.source for row in learnt}}
    assert sources.isdisjoint(corpora.key(row.source) for row in sets.REPORT[name].read(data))


def test_csmd_reports_no_other_spelling_of_a_source_in_its_development_half(tmp_path):
    sources = [(f"Shop {at} is shut.", f"shop {at} is shut .") for at in range(40)]
    rows = "".join(f"{each}\tIt is closed.\t100\n" for both in sources for each in both)
    (tmp_path / "csmd").mkdir()
    (tmp_path / "csmd" / "test.tsv").write_text(f"original\tsimplification\tlabel\n{rows}")
    unseen = [corpora.key(both[0]) for both in sources if min(map(corpora.percentile, both)) >= 50]
    assert [corpora.key(row.source) for row in corpora.csmd(tmp_path)] == unseen != []


@pytest.mark.parametrize("shape", ["document", "answer"])
def test_our_own_text_is_parted_by_source_and_each_fault_has_a_place(shape):
    parts = [written.items(shape, part) for part in ("train", "validation", "report")]
    sources = [corpora.key(source_text(item.source)) for part in parts for item in part]
    assert len(set(sources)) == len(sources) >= 500
    assert 0.17 < len(parts[2]) / len(sources) < 0.23
    assert all(
        item.row([at]).faults
        for item in parts[0]
        for at in item.faults
        if not item.row([at]).unknown
    )
