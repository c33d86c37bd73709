import json
import re
import zipfile
from pathlib import Path

import pytest

from parasift.crowd.campaign.workers import enrol, find_worker
from parasift.crowd.exchange.corpus import corpus_rows, write_corpus
from parasift.crowd.exchange.datasheet import datasheet, write_datasheet
from parasift.crowd.exchange.importing import import_file
from parasift.crowd.exchange.webis import write_webis
from parasift.crowd.quality import judging, reviews
from parasift.crowd.stats.status import status
from parasift.crowd.work.withdrawal import erase
from parasift.errors import InputError
from parasift.files.formats import FORMATS
from parasift.files.pairs import open_pairs

BATCH = """\
HITId,Reward,AssignmentId,WorkerId,AssignmentStatus,WorkTimeInSeconds,Input.id,Input.text,\
Answer.comment,Answer.rewrite,Approve,Reject
H1,$0.50,A1,TURKER1,Submitted,40,1,The ferry leaves at noon.,nice task,At noon the ferry goes.
H2,$0.50,A2,TURKER2,Submitted,2,2,The shop is shut today.,,{}
H3,$0.50,A3,TURKER1,Approved,50,3,The road is closed now.,good one,They have now closed the road.
H4,$0.50,A4,TURKER2,Rejected,3,4,The train is late again.,,The train is very late.
"""
PROLIFIC = "Submission id,Participant id,Status,Time taken,Age,Sex,Language\n"


def imported(crowd, tmp_path, content, **options):
    (tmp_path / "file.csv").write_text(content, "utf-8")
    return "\n".join(import_file(crowd.campaign, str(tmp_path / "file.csv"), **options))


@pytest.mark.parametrize(
    ("name", "count", "source", "candidate", "seconds"),
    [
        ("mturk-one-answer.csv", 193, "Rolling in the Deep", "who are the songwriters", 15),
        ("mturk-several-answers.csv", 48, "any time my newest google drive", "", 204 / 8),
    ],
)
def test_real_batches_are_imported_once(new_crowd, data, name, count, source, candidate, seconds):
    crowd = new_crowd(texts=0)
    notes = [import_file(crowd.campaign, str(data / "exports" / name)) for _ in range(2)]
    assert notes[0][-1] == f"Rewrites added: {count}."
    assert notes[1][-2:] == ["Rewrites added: 0.", f"Already in the campaign: {count}."]
    first, *others = corpus_rows(crowd.campaign)
    assert source in first["source"]
    assert first["candidate"].startswith(candidate)
    assert (len(others), first["work_seconds"]) == (count - 1, seconds)
    assert (crowd.committed, crowd.look("ann")["stage"]) == (0, "full")


def test_prolifics_real_header_is_known(new_crowd, data):
    notes = import_file(new_crowd().campaign, str(data / "exports" / "prolific-header.csv"))
    assert "0 of 0" in notes[0]


def test_webis_comes_in_with_its_labels_and_goes_out_the_same(new_crowd, data, tmp_path):
    with zipfile.ZipFile(data / "Webis-CPC-11.zip") as archive:
        names = [
            name for name in archive.namelist() if Path(name).name.split("-")[0].endswith("77")
        ]
        archive.extractall(tmp_path / "in", names)
    crowd = new_crowd(texts=0)
    for _ in range(2):
        import_file(crowd.campaign, str(tmp_path / "in"))
    assert crowd.rows("SELECT DISTINCT decided_by, audited FROM submissions") == [("import", 0)]

    def content(path):
        with open_pairs(path) as pairs:
            return [
                (row.source.strip(), row.candidate.strip(), row.work_seconds, row.cells["label"])
                for row in pairs
            ]

    for name in ("out", "out.zip"):
        assert write_webis(tmp_path / name, corpus_rows(crowd.campaign)) == 78
        assert content(tmp_path / name) == content(tmp_path / "in")


def test_a_batchs_approval_is_pay_and_not_acceptance(new_crowd, tmp_path):
    crowd = new_crowd()
    notes = imported(crowd, tmp_path, BATCH)
    assert "Answer.rewrite as a rewrite of Input.text" in notes
    assert "comment" not in notes
    decisions = "SELECT decision, decided_by FROM submissions"
    undecided = ("waiting", None)
    assert crowd.rows(decisions) == [undecided, ("reject", "rule"), undecided, ("reject", "import")]
    imported(crowd, tmp_path, BATCH, reviewed=True)
    assert crowd.rows(decisions)[2] == ("accept", "import")


def test_a_later_export_of_a_batch_updates_it_and_an_older_one_undoes_nothing(new_crowd, tmp_path):
    crowd = new_crowd()
    imported(crowd, tmp_path, BATCH)
    reviews.answer(crowd.campaign, 1, "reject", None)
    later = BATCH.replace("Rejected", "Approved").replace("Submitted,40", "Approved,40")
    for content in (later, BATCH, later):
        assert "added: 0" in imported(crowd, tmp_path, content, reviewed=True, top_up=True)
        assert crowd.rows("SELECT id FROM submissions WHERE decision = 'accept'") == [3, 4]
    assert crowd.rows("SELECT count(*) FROM reviews") == [4]
    assert crowd.rows("SELECT cost FROM sittings") == [100] * 4


def test_a_later_webis_export_adds_only_what_is_new_though_its_numbers_shift(new_crowd, tmp_path):
    crowd, other = new_crowd(), new_crowd(texts=0)
    for task in reversed(crowd.sit("ann")):
        reviews.answer(crowd.campaign, task, "accept", None)
        write_webis(tmp_path / f"{task}.zip", corpus_rows(crowd.campaign))
        assert "Rewrites added: 1." in import_file(other.campaign, str(tmp_path / f"{task}.zip"))


def test_answers_that_are_packed_as_json(new_crowd, tmp_path):
    crowd = new_crowd()
    packed = json.dumps([{"rewrite": "At noon the ferry goes.", "fluent": {"on": True}}])
    row = 'A1,T1,The ferry leaves at noon.,"' + packed.replace('"', '""') + '"'
    imported(crowd, tmp_path, f"AssignmentId,WorkerId,Input.text,Answer.taskAnswers\n{row}\n")
    assert crowd.rows("SELECT candidate FROM submissions") == ["At noon the ferry goes."]


def test_only_a_person_withholds_pay_on_mechanical_turk(new_crowd, tmp_path):
    crowd = new_crowd()
    imported(crowd, tmp_path, BATCH, top_up=True)
    lists = crowd.lists()
    assert lists["mturk-review.csv"].split()[1:] == ["H1,A1,TURKER1,x,", "H2,A2,TURKER2,x,"]
    assert [line[:15] for line in lists["mturk-bonus.csv"].splitlines()[1:]] == [
        "TURKER1,A1,0.50",
        "TURKER2,A2,0.50",
        "TURKER1,A3,0.50",
    ]
    reviews.answer(crowd.campaign, 2, "unpaid", "rejected")
    lists = crowd.lists()
    assert 'H2,A2,TURKER2,,"A person' in lists["mturk-review.csv"]
    assert "A2" not in lists["mturk-bonus.csv"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,b\n1,2\n", {}, "is not Mechanical Turk's"),
        (BATCH.replace("A4,", ","), {}, "line 5: has no AssignmentId"),
        (BATCH.replace("H4,$0.50", "H4,free"), {}, "line 5: the Reward 'free'"),
        (BATCH.replace("Rejected", "Lost"), {}, "line 5: the AssignmentStatus"),
        (BATCH, {"source": "passage"}, "no column 'passage'"),
    ],
)
def test_a_bad_file_adds_nothing(new_crowd, tmp_path, content, options, message):
    crowd = new_crowd()
    with pytest.raises(InputError, match=message):
        imported(crowd, tmp_path, content, **options)
    assert crowd.rows("SELECT * FROM workers") == []


def test_prolifics_export_frees_a_dropouts_tasks_and_fills_the_questionnaire(new_crowd, tmp_path):
    crowd = new_crowd()
    crowd.sit("pia", answers={"age": "20-29"})
    crowd.join("pam")
    rows = [
        "pia-write,pia,APPROVED,300,44,Female,English",
        "pam-write,pam,RETURNED,,CONSENT_REVOKED,CONSENT_REVOKED,CONSENT_REVOKED",
        "other,stranger,AWAITING REVIEW,5,30,Male,Polish",
    ]
    for _ in range(2):
        assert "no work here: other" in imported(crowd, tmp_path, PROLIFIC + "\n".join(rows))
    answers = list(map(json.loads, crowd.rows("SELECT answers FROM workers")))
    assert answers == [{"age": "20-29", "gender": "female", "native": "yes"}, {}]
    assert (crowd.look("pam")["stage"], crowd.join("pete")["stage"]) == ("ended", "task")
    assert crowd.lists() == {}


def test_prolifics_export_names_the_unfinished_and_accuses_no_erased_worker(new_crowd, tmp_path):
    crowd = new_crowd()
    crowd.sit("pia"), crowd.join("pam")
    erase(crowd.campaign, find_worker(crowd.campaign, "pia")["id"], even_if_unpaid=True)
    rows = "pia-write,pia,AWAITING REVIEW\npam-write,pam,AWAITING REVIEW"
    notes = imported(crowd, tmp_path, PROLIFIC + rows)
    assert notes.endswith("approve it in the end: pam-write.")
    assert "pia" not in notes


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_has_pseudonyms_and_runs_no_formula(new_crowd, tmp_path, format):
    crowd, formula = new_crowd(), '=HYPERLINK("x", "The boat came in.")'
    crowd.join("p5f0c1a")
    crowd.send("p5f0c1a", formula)
    path = tmp_path / f"corpus.{format}"
    write_corpus(path, corpus_rows(crowd.campaign))
    with open_pairs(path) as pairs:
        [row] = pairs
    assert row.candidate == formula
    assert format not in ("csv", "tsv") or "'=HYPERLINK" in path.read_text("utf-8")
    assert (row.cells["worker"], row.work_seconds) == ("W0001", 60)
    assert "p5f0c1a" not in str(row.cells)


def test_the_datasheet_has_table_3(new_crowd):
    crowd = new_crowd(title="A <b>|</b> title")
    assert "| Tasks per worker | n/a |" in datasheet(crowd.campaign)
    tasks = crowd.sit("pia", answers={"age": "20-29", "native": "yes"}) + crowd.sit("ann")
    for task, given in zip(tasks, ["accept", "accept", "accept", "reject"], strict=True):
        reviews.answer(crowd.campaign, task, given, None)
    sheet = datasheet(crowd.campaign)
    for expected in [
        r"# Datasheet: A \<b\>\|\</b\> title",
        "| Tasks per worker | 1.50 | 0.50 | 1 | 2 |",
        "| Work time (minutes) | 1.00 | 0.00 | 1.00 | 1.00 |",
        "Rejection rate: 25%.",
        "| 20-29 | 50% | college | 0% | male | 0% | no | 0% | no | 0% |",
    ]:
        assert expected in sheet
    assert "pia" not in sheet
    assert "| by the authors | 3 | 1 |" in sheet
    assert not re.search(r"\byour?\b", sheet[sheet.index("## Tasks") :], re.IGNORECASE)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_later_datasheet_keeps_what_the_authors_wrote(new_crowd, tmp_path, ending):
    crowd, path = new_crowd(prolific_reward=3), tmp_path / "DATASHEET.md"
    assert [write_datasheet(crowd.campaign, path) for _ in range(2)] == [False, False]
    own = (
        "## Purpose, licence and contact\n\nFor *research*.\n\n### Licence\n\nCC BY 4.0, © us.\n\n"
    )
    edited = re.sub(
        r"## Purpose.*?(?=## The original)", own, path.read_text("utf-8"), flags=re.DOTALL
    )
    front, citing = "---\nlicense: cc-by-4.0\n---\n", "# Citing\n\n```sh\nls\n# All\n```\n"
    edited = f"{front}{edited}\n{citing}\n## Thanks\n\nTo the workers.\n"
    path.write_text(edited, "utf-8", newline=ending)
    reviews.answer(crowd.campaign, crowd.sit("pia")[0], "accept", None)
    for _ in range(2):
        assert write_datasheet(crowd.campaign, path)
        sheet = path.read_text("utf-8")
        assert [sheet.count(each) for each in (own, "To the workers.", "## Limits")] == [1, 1, 1]
        assert sheet.startswith(f"{front}# Datasheet") and sheet.count(citing) == 1
        assert "| Pay per task ($) | 1.50 |" in sheet


def test_erasure_leaves_no_trace_in_the_folder_and_no_import_brings_it_back(new_crowd, tmp_path):
    crowd = new_crowd(texts=40, tasks_per_sitting=20)
    with crowd.campaign.reading() as db:  # As on systems where SQLite leaves deleted bytes be.
        db.execute("PRAGMA secure_delete = OFF")
    crowd.join("pxyzzy", answers={"education": "doctorate"})
    for n in range(19):
        crowd.send("pxyzzy", f"Quokkas boarded boat {n}. " * 50)
    crowd.type("pxyzzy", crowd.look("pxyzzy")["task"]["id"], "An unsent wombat")
    crowd.sit("ann")
    imported(crowd, tmp_path, BATCH)
    judge = judging.load_judge(crowd.campaign)
    list(judging.judge_all(crowd.campaign, judge, [1, 2]))
    reviews.answer(crowd.campaign, 1, "accept", None)

    traces = [b"xyzzy", b"Quokkas", b"wombat", b"doctorate", b"TURKER1", b"At noon the ferry"]
    database = crowd.campaign.folder / "campaign.db"
    assert all(trace in database.read_bytes() for trace in traces)
    for name in ("pxyzzy", "turker1"):
        erase(crowd.campaign, find_worker(crowd.campaign, name)["id"], even_if_unpaid=True)
    assert "erased: 2" in imported(crowd, tmp_path, BATCH)
    everything = b"".join(path.read_bytes() for path in crowd.campaign.folder.iterdir())
    assert [trace for trace in traces if trace in everything] == []
    figures = status(crowd.campaign)
    assert (figures.money.spent_cents, figures.progress.submissions) == (3900, 22)
    assert (figures.progress.free, crowd.look("pxyzzy")["stage"]) == (20, "closed")


def test_an_id_that_looks_like_anothers_pseudonym_is_never_guessed(new_crowd):
    campaign = new_crowd().campaign
    first, second = (enrol(campaign, "webis", name)["id"] for name in ("W0002", "other"))
    with pytest.raises(InputError, match="several workers: ours:W0001"):
        find_worker(campaign, "W0002")
    assert [find_worker(campaign, f"ours:W000{n}")["id"] for n in (1, 2)] == [first, second]
