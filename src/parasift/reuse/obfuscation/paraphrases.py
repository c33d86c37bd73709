"""The real paraphrases in a table, to plant."""

from itertools import compress

from parasift.errors import InputError
from parasift.files.columns import fold, leaf_columns
from parasift.files.pairs import PairFile
from parasift.learn.labels import LABEL_NAMES, read_labelled
from parasift.reuse.obfuscation.planting import Passage

_SAMPLE_ROWS = 100


def read_paraphrases(
    file: PairFile, *, label: str | None = None, all_rows: bool = False
) -> tuple[list[Passage], str]:
    """Each accepted pair with two texts, once, and a sentence on which rows those are.

    With no labels, the `decision` that `filter` wrote counts; with neither, every row does.
    """
    file.survey()
    rows = list(file)
    sample = [row.cells for row in rows[:_SAMPLE_ROWS]]
    names = {
        fold(str(column.steps[-1]))
        for column in leaf_columns(file.columns, sample)
        if column not in (file.source_column, file.candidate_column)
    }
    pairs, which = [(row.source, row.candidate) for row in rows], "labels not used"
    if label or (not all_rows and any(map(LABEL_NAMES.fullmatch, names))):
        labelled = read_labelled(file, label=label)
        pairs = [(p.source, p.candidate) for p in compress(labelled.pairs, labelled.labels)]
        which = f"accepted by {labelled.label_column}"
    elif not all_rows and "decision" in file.columns:
        pairs = list(compress(pairs, (row.cells.get("decision") == "accept" for row in rows)))
        which = "accepted by decision"
    pairs = [pair for pair in dict.fromkeys(pairs) if all(map(_has_word, pair))]
    if not pairs:
        raise InputError(
            f"{file.name}: has no accepted row with two texts.\n"
            "Check the columns and the labels, or plant every row with --all-rows."
        )
    return pairs, (
        f"Read {file.name} (source: {file.source_column}, candidate: {file.candidate_column}): "
        f"{len(pairs):,} distinct paraphrases in {len(rows):,} rows, {which}."
    )


def _has_word(text: str) -> bool:
    return any(map(str.isalnum, text))
