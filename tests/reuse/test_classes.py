"""A class's documents with one another: authors, common text, groups, and the library's call."""

import csv
import json
import zipfile
from pathlib import Path

import pytest

import parasift
from parasift.errors import InputError
from parasift.files.documents import find_entries
from parasift.reuse.reading.authors import authors_of
from parasift.reuse.report.table import write_pairs
from parasift.reuse.results.pairs import groups_of, usual_overlap

LINES = (Path(__file__).parents[2] / "training" / "essays.jsonl").read_text("utf-8").splitlines()
ESSAYS = list({e["topic"]: e["text"][:700] for e in map(json.loads, LINES)}.values())
READING = "The ferry left the north quay at dawn with forty sheep, a piano and two surveyors."


def pairs(findings):
    return {(Path(m.suspicious).name, Path(m.source).name) for m in findings.matches}


def class_with(passage, holders, size=14):
    return {f"{n:02}": f"{ESSAYS[n]}\n\n{passage * (n < holders)}" for n in range(size)}


def test_an_export_is_read_as_it_is_and_a_draft_never_matches_its_final(tmp_path):
    members = {
        "Ana_1_assignsubmission_file/draft.txt": ESSAYS[0][:500],
        "Ana_1_assignsubmission_onlinetext/final.html": f"<p>{ESSAYS[0]} {READING}",
        "Bo_2_assignsubmission_file/essay.txt": f"{READING} {ESSAYS[1]}",
    }
    with zipfile.ZipFile(export := tmp_path / "export.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    assert pairs(parasift.detect(export, model="lexical")) == {("final.html", "essay.txt")}
    assert ("draft.txt", "final.html") in pairs(
        parasift.detect(export, model="lexical", every_pair=True)
    )
    against_itself = pairs(parasift.detect(export, export, model="lexical"))
    assert against_itself == {("final.html", "essay.txt"), ("essay.txt", "final.html")}


@pytest.mark.parametrize(
    ("names", "students"),
    [
        ("x/ana/draft x/ana/final x/bo/essay", 2),
        ("ana/1/essay ana/2/essay bo/1/essay", 2),
        ("mon/ana/1 mon/ana/2 mon/bo/1 tue/cy/1 tue/di/1 tue/ed/1", 5),
        ("2023/a 2023/b 2023/c 2024/a 2024/b 2024/c", 6),
        ("x/a x/b", 2),
        ("leeana_123_4567_a.docx leeana_123_4568_b.docx bo_LATE_124_4569_a.docx", 2),
        ("ana bo cy di ed late/fi late/gus again/hal", 8),
        ("ana/1 bo/1 cy/1 " + " ".join(f"late/{n}" for n in range(9)), 12),
        ("ana.docx bo.docx cy.zip/draft cy.zip/final", 3),
        ("núñezana_123_4567_a núñezana_late_123_4568_b bo--li_124_text.html", 2),
        ("hw1_2024_101_ana hw1_2024_102_bo hw2_2024_101_ana hw2_2024_102_bo", 4),
        ("1/ana_123_4001_a 1/bo_124_4002_a 2/ana_123_4003_a 2/bo_124_4004_a 2/cy_125_4005_a", 3),
        (" ".join(f"{n}/{s}_{n}_assignsubmission_file/a" for n in "12" for s in "ABC"), 3),
        ("Ana_1_assignsubmission_file/a Ana_2_assignsubmission_file/a", 2),
        (" ".join(f"{title}_{s}_attempt_2024-01-02_a" for title in "DF" for s in "abc"), 3),
        ("E_ana_li_attempt_2024-01-02_a E_bo_li_attempt_2024-01-02_a", 2),
        ("E_ana_attempt_2024-01-02_a E_ana_attempt_2024-01-03_b E_bo_attempt_2024-01-02_a", 2),
    ],
)
def test_folders_are_students_where_they_are_many_and_small(names, students):
    assert len(set(authors_of(names.split()).values())) == students


def test_google_classroom_names_a_student_before_a_title_that_many_have():
    names = ["Ana Lee", "Bo Li", "Cy de Vries", "Di Okafor"]
    titles = ["Volcano draft", "Volcano essay", "Volcano essay(1)"]
    for form, students in (("{0} - {1}.docx", 4), ("{1} - {0}.docx", 12)):
        files = [form.format(name, title) for name in names for title in titles]
        assert len(set(authors_of(files).values())) == students
    files = [f"{topic} essay - Final.docx" for topic in ("My", "Lava", "Ash", "Volcano")]
    files += [f"Volcano essay - {name}.docx" for name in names]
    assert len(set(authors_of(files).values())) == 8


def receipt(typed):
    return (
        "Name: A Student (s1)\r\nAssignment: Essay 1\r\nCurrent Grade: Needs Grading\r\n\r\n"
        f"Submission Field:\r\n{typed}\r\n\r\n"
        "Comments:\r\nThere are no student comments for this assignment.\r\n\r\n"
        "Files:\r\n\tOriginal filename: essay.txt\r\n\tFilename: Essay 1_s1_attempt_essay.txt\r\n"
    )


def test_blackboards_receipts_count_only_for_what_a_student_typed(write, tmp_path):
    nothing = "There is no student submission text data for this assignment."
    for student, typed in (("ana", nothing), ("bo", nothing), ("cy", f"<p>{READING}</p>")):
        write(f"Essay 1_{student}_attempt_2024-01-02-10-30-00.txt", receipt(typed))
    write("Essay 1_ana_attempt_2024-01-02-10-30-00_essay.txt", f"{ESSAYS[0]} {READING}")
    write("Essay 1_bo_attempt_2024-01-02-10-30-00_essay.txt", ESSAYS[1])
    findings = parasift.detect(tmp_path, model="lexical")
    [match] = findings.matches
    assert (findings.texts[match.source], findings.skipped) == (READING, [])
    assert len(findings.checked) == 3


def test_canvas_pages_match_by_neither_their_title_nor_their_own_wording(write, tmp_path):
    link = (
        '<meta http-equiv="Refresh" content="0; url=essay"><p>This submission was a url, '
        "we're taking you to the url link now."
    )
    for number, student in enumerate(("ana", "bo")):
        write(f"{student}_10{number}_text.html", f"<h1>{READING}: {student}</h1>{ESSAYS[number]}")
        write(f"{student}x_20{number}_link.html", link)
    findings = parasift.detect(tmp_path, model="lexical")
    assert findings.matches == []
    assert ["only a link" in each.reason for each in findings.skipped] == [True, True]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_are_read_without_the_flag_for_unicode(encoding, write, tmp_path):
    spelled = "Núñez".encode(encoding)
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr(f"{'N' * len(spelled)}.txt", READING)
    write("export.zip", path.read_bytes().replace(b"N" * len(spelled), spelled))
    assert [Path(entry.name).name for entry in find_entries(path)] == ["Núñez.txt"]


def test_what_many_share_is_listed_once_and_matches_nobody():
    findings = parasift.detect(class_with(READING, 6), model="lexical")
    assert findings.matches == []
    [common] = findings.common
    assert (common.text, len(common.documents)) == (READING[:-1], 6)


@pytest.mark.parametrize(("passage", "ring"), [(READING, 3), (READING, 4), (ESSAYS[-1], 6)])
def test_a_ring_does_not_hide_itself(passage, ring):
    findings = parasift.detect(class_with(passage, ring), model="lexical")
    assert len(pairs(findings)) == ring * (ring - 1) / 2
    assert groups_of(findings) == [[f"{n:02}" for n in range(ring)]]


def test_equal_documents_match_however_many_there_are():
    assert len(pairs(parasift.detect([ESSAYS[0]] * 6, model="lexical"))) == 15


def test_the_table_sets_each_pair_against_the_usual_overlap(tmp_path):
    findings = parasift.detect(class_with(ESSAYS[-1], 3), model="lexical")
    write_pairs(tmp_path / "pairs.csv", findings)
    rows = list(csv.DictReader((tmp_path / "pairs.csv").read_text("utf-8").splitlines()))
    assert [(row["kinds"], row["group"]) for row in rows] == [("verbatim", "1")] * 3
    assert usual_overlap(findings).high < 0.05
    assert all(0.4 < float(row[name]) < 0.6 for row in rows for name in ("share", "overlap"))


def test_the_table_counts_the_names_that_it_guards(tmp_path):
    findings = parasift.detect({"=1+1": READING, "b": READING}, model="lexical")
    assert [write_pairs(tmp_path / "a.csv", findings, raw_cells=raw) for raw in (0, 1)] == [1, 0]


def test_the_library_takes_texts_and_paths_and_names_what_it_skips(write):
    source, scan = write("source.txt", READING), write("scan.pdf", b"%PDF-1.7")
    findings = parasift.detect([ESSAYS[0], f"{ESSAYS[1]} {READING}"], [str(source), scan])
    assert [(m.suspicious, m.source) for m in findings.matches] == [("document 2", str(source))]
    assert [each.path for each in findings.skipped] == [str(scan)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("my essay.docx", READING), "no such file"),
        ((str(Path(__file__).with_name("class 7 essays")), READING), "no such file"),
        ((READING,), "nothing to compare"),
        (([READING, 7],), "of the type int"),
        ((READING, []), "No sources"),
        (({"a": READING}, {"a": ESSAYS[0]}), "both called"),
        ((READING, "?!"), "Nothing was compared"),
    ],
)
def test_the_library_never_calls_clean_what_it_did_not_compare(arguments, cause):
    with pytest.raises(InputError, match=cause):
        parasift.detect(*arguments, model="lexical")


def test_a_short_answer_among_texts_is_no_path():
    findings = parasift.detect([READING, "N/A", ".", READING], model="lexical")
    assert pairs(findings) == {("document 1", "document 4")}
    assert [each.path for each in findings.skipped] == ["document 3"]


def test_a_link_that_points_to_itself_is_skipped(write, tmp_path):
    write("a.txt", READING), write("b.txt", READING)
    (tmp_path / "loop.txt").symlink_to("loop.txt")
    findings = parasift.detect(tmp_path, ignore=write("task.txt", "Write."), model="lexical")
    assert pairs(findings) == {("a.txt", "b.txt")}
    assert [Path(each.path).name for each in findings.skipped] == ["loop.txt"]


@pytest.mark.parametrize(
    ("students", "authors"),
    [
        (["Team 1-Ana Lee", "Team 1-Anne-Marie Roy", "Team 2-Bo Li", "Team 2-Cy Oh"], 2),
        (["Lab-1-Ana Lee", "Lab-1-Bo Li", "Lab-2-Cy Oh", "Lab-3-Di Wu"], 3),
        (["CS-1-Ana Lee", "CS-2-Bo Li", "EE-1-Cy Wu", "EE-1-王伟"], 3),
        (["2023/Team 1-Ana Lee", "2023/Team 1-Bo Li", "2024/Team 1-Cy Oh"], 2),
        (["Anne-Marie Roy", "Anne-Sophie Roy", "Bo Li"], 3),
        (["Min-jun Kim", "Min-seo Lee", "Ji-ho Park"], 3),
    ],
)
def test_the_members_of_a_moodle_group_are_one_author(students, authors):
    names = [f"{name}_{at}_assignsubmission_file/a.txt" for at, name in enumerate(students)]
    assert len(set(authors_of(names).values())) == authors
