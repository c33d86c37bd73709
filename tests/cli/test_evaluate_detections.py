import json
import shutil

import pytest

from parasift.errors import InputError
from parasift.reuse.pan import write_detections
from parasift.reuse.pan.evaluation import evaluate_folders
from parasift.reuse.results.matches import Match

FEATURE = (
    '<feature name="plagiarism" obfuscation="random" this_offset="0" this_length="100" '
    'source_reference="s.txt" source_offset="0" source_length="100"/>'
)


@pytest.fixture
def folders(tmp_path):
    """Of two cases, half of one is found. A clean pair has a false detection."""
    truth, found = tmp_path / "truth", tmp_path / "truth" / "found"
    for name, folder, features in [
        ("a", "02-<b>", FEATURE),
        ("b", "02-<b>", FEATURE),
        ("c", "01-clean", ""),
    ]:
        (truth / folder).mkdir(parents=True, exist_ok=True)
        xml = f'<document reference="{name}.txt"><feature name="about"/>{features}</document>'
        (truth / folder / f"{name}-s.xml").write_text(xml)
    for name in ("a.txt", "c.txt", "stray.txt"):
        write_detections(found, name, "s.txt", [Match(name, "s.txt", 0, 50, 0, 50, 1, "verbatim")])
    return truth, found


def test_figures_by_class_with_a_page_and_a_plot(command, folders, tmp_path):
    truth, found = folders
    page, plot = tmp_path / "r.html", tmp_path / "p.png"
    run = command(
        "evaluate", truth, "--detections", found, "--json", "--report", page, "--plot", plot
    )
    result = json.loads(run.stdout)
    assert [result[key] for key in ("precision", "recall", "granularity")] == [0.5, 0.25, 1]
    assert result["plagdet"] == pytest.approx(1 / 3)
    assert result["classes"]["<b>"]["plagdet"] == pytest.approx(0.4)
    assert (result["missing"], result["stray"]) == (["b-s.xml"], ["stray-s.xml"])
    html = page.read_text("utf-8")
    for said in (run.stderr, html):
        assert "finding nothing: 1 (b-s.xml)" in said
        assert "every figure: 1 (stray-s.xml)" in said
    assert "<td>&lt;b&gt;</td>" in html
    assert "<svg" in html
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_the_table_says_what_a_class_with_no_cases_got(command, folders):
    lines = command("evaluate", folders[0], "--detections", folders[1]).stdout.splitlines()
    assert " ".join(lines[3].split()) == "all 3 2 2 0.500 0.250 1.000 0.333"
    assert lines[-1] == "clean: 1 of 1 pairs with no reuse have a detection."


def test_a_flat_folder_is_classed_by_its_cases(folders):
    truth, found = folders
    shutil.copy(truth / "01-clean" / "c-s.xml", truth / "02-<b>")
    assert [*evaluate_folders(truth / "02-<b>", found).classes] == ["random", "no-plagiarism"]


def test_wrong_folders_are_refused(folders, tmp_path):
    truth, found = folders
    with pytest.raises(InputError, match="holds detections, not truth"):
        evaluate_folders(found, truth)
    (tmp_path / "other").mkdir()
    with pytest.raises(InputError, match="holds no XML"):
        evaluate_folders(truth / "01-clean", tmp_path / "other")
    write_detections(tmp_path / "other", "x", "y", [])
    with pytest.raises(InputError, match="no file is named like"):
        evaluate_folders(truth / "01-clean", tmp_path / "other")


def test_options_that_would_do_nothing_are_refused(command, folders):
    truth, found = folders
    run = command("evaluate", truth, "--detections", found, "--model", "lexical")
    assert (run.returncode, run.stderr.split()[0]) == (2, "--model")
    run = command("evaluate", truth / "01-clean")
    assert (run.returncode, run.stderr.split()[-1]) == (2, "--detections.")
