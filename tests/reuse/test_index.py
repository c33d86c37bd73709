import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from parasift.errors import InputError, StorageError
from parasift.reuse.index.updating import update_index
from parasift.reuse.reading.reader import Reader

ROOT = Path(__file__).parents[2]
LEXICAL = Reader("lexical")
ESSAYS = [
    essay
    for essay in map(json.loads, (ROOT / "training/essays.jsonl").read_text("utf-8").splitlines())
    if essay["split"] == "tune" and "passage" in essay
][-40:]


@pytest.fixture
def sources(example, tmp_path):
    return Path(shutil.copytree(example / "sources", tmp_path / "sources"))


@pytest.fixture
def library(write, tmp_path):
    """More documents than are all compared, so that the search must choose."""
    for number, essay in enumerate(ESSAYS):
        write(f"library/{number}.txt", essay["text"])
    return tmp_path / "library"


def counts(update):
    return update.read, update.unchanged, update.removed


@pytest.mark.parametrize("model", ["default", "lexical"])
def test_an_index_gives_what_its_folder_does_even_once_that_is_gone(
    detect, readers, example, sources, model
):
    update_index(sources, index := sources.parent / "index", readers[model])
    expected = detect(example / "essays", sources, model=model).matches
    shutil.rmtree(sources)
    assert len(expected) >= 3
    assert detect(example / "essays", index, model=model).matches == expected


def test_only_what_changed_is_read(detect, example, sources):
    index = sources / "kept-inside.index"
    assert counts(update_index(sources, index, LEXICAL)) == (3, 0, 0)
    (sources / "tambora.txt").touch()
    (sources / "volcanic-winter.html").rename(sources / "moved.html")
    assert counts(update_index(sources, index, LEXICAL)) == (0, 3, 0)

    before, other = (sources / "tambora.txt").stat(), " ".join(each["text"] for each in ESSAYS)
    (sources / "tambora.txt").write_bytes(other.encode("ascii", "replace")[: before.st_size])
    os.utime(sources / "tambora.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    (sources / "year-without-a-summer.md").unlink()
    (sources / "empty.txt").touch()
    update = update_index(sources, index, LEXICAL)
    assert counts(update) == (1, 1, 1)
    findings = detect(example / "essays", index)
    assert {Path(match.source).name for match in findings.matches} <= {"moved.html"}
    assert findings.skipped == update.skipped != []


@pytest.mark.parametrize("model", ["default", "lexical"])
def test_the_search_finds_sources_among_many(detect, write, library, model):
    wanted = range(len(ESSAYS))[-20::8]
    document = write("a.txt", "\n\n".join(ESSAYS[number]["passage"] for number in wanted))
    matches = detect(document, library, model=model).matches
    assert {int(Path(m.source).stem) for m in matches if m.kind == "verbatim"} == set(wanted)


def test_a_killed_run_names_what_is_missing_and_is_carried_on(detect, write, library):
    total, index = len(ESSAYS), library.parent / "index"
    dying = f"""
import os, signal
from pathlib import Path
from parasift.reuse.index.updating import update_index
from parasift.reuse.reading import reader

reader._SENTENCES_AT_ONCE = 100

def track(paths, label):
    yield from paths[: len(paths) * 3 // 4]
    os.kill(os.getpid(), signal.SIGKILL)

update_index(Path({str(library)!r}), Path({str(index)!r}), reader.Reader("lexical"), track)
"""
    assert subprocess.run([sys.executable, "-c", dying], check=False).returncode == -signal.SIGKILL
    document = write("a.txt", ESSAYS[0]["text"])
    partial = detect(document, index)
    assert 0 < partial.sources < total
    assert len(partial.skipped) == total - partial.sources
    assert counts(update_index(library, index, LEXICAL)) == (
        len(partial.skipped),
        partial.sources,
        0,
    )
    assert detect(document, index).matches == detect(document, library).matches


def test_the_first_format_opens(detect, example):
    index = ROOT / "tests" / "fixtures" / "index-v1" / "sources.index"
    stored, fresh = (
        [
            (Path(m.source).name, m.suspicious_span, m.source_span, m.kind)
            for m in detect(example / "essays" / "essay-a.txt", each, model="default").matches
        ]
        for each in (index, example / "sources")
    )
    assert stored == fresh != []


def test_the_first_format_is_brought_up_to_date(detect, readers, example, sources):
    index = Path(shutil.copy(ROOT / "tests/fixtures/index-v1/sources.index", sources.parent))
    essay = example / "essays" / "essay-a.txt"
    assert "older version" in detect(essay, index, model="default").caveat
    with closing(sqlite3.connect(index)) as connection, connection:
        connection.execute("UPDATE collection SET folder = ?", [os.fsencode(sources)])
    assert counts(update_index(sources, index, readers["default"])) == (0, 3, 0)
    findings = detect(essay, index, model="default")
    assert findings.caveat is None
    fresh = detect(essay, sources, model="default").matches
    # The stored vectors were made on another processor, so scores differ in their last digits.
    assert [replace(m, score=0) for m in findings.matches] == [replace(m, score=0) for m in fresh]


def test_a_copied_run_is_found_in_a_source_that_the_search_passes_over(detect, write, library):
    run = "and so it was that we had to be there as they were"
    write("library/last.txt", f"Quartz {run} granite.")
    document = write("a.txt", f"{ESSAYS[0]['text']} Then {run} late.")
    assert "last" in {Path(match.source).stem for match in detect(document, library).matches}


def test_a_newer_format_is_refused(detect, example, sources):
    update_index(sources, index := sources.parent / "index", LEXICAL)
    with closing(sqlite3.connect(index)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="version 99"):
        detect(example / "essays", index)


def test_an_index_with_no_embeddings_says_so_and_can_gain_them(detect, readers, example, sources):
    update_index(sources, index := sources.parent / "index", LEXICAL)
    with pytest.raises(InputError, match="--model lexical"):
        detect(example / "essays", index, model="default")
    assert counts(update_index(sources, index, readers["default"])) == (3, 0, 0)
    assert detect(example / "essays" / "essay-b.txt", index, model="default").matches


def test_nothing_is_overwritten_by_mistake(example, sources, tmp_path):
    update_index(sources, index := tmp_path / "index", LEXICAL)
    (tmp_path / "empty").mkdir()
    for folder, output, cause in (
        (example / "essays", index, "is the index of"),
        (tmp_path / "empty", index, "holds no documents"),
        (sources, sources / "tambora.txt", "is not a parasift index"),
    ):
        before = output.read_bytes()
        with pytest.raises(InputError, match=cause):
            update_index(folder, output, LEXICAL)
        assert output.read_bytes() == before
