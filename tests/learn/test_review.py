import csv
import json
import random
import shutil
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest

from parasift import Pair
from parasift.batch.selection import SELECTION_REASONS
from parasift.errors import InputError
from parasift.files.pairs import open_pairs
from parasift.files.writing import open_writer
from parasift.learn.calibrate.random_rows import random_rows_of
from parasift.learn.review import queues as review_queues
from parasift.learn.review.exports import export_decisions, export_labels
from parasift.learn.review.judged_file import JudgedFile
from parasift.learn.review.outlook import outlook
from parasift.learn.review.queues import Goal, Review
from parasift.learn.review.store import is_label_store, open_store, random_sample

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "labels-v1"


def judged(count=40, prefix=""):
    """Row n scores n / count. The top half is accepted, and the tenth below it is for review."""

    def row(at):
        score = at / count
        decision = "accept" if score >= 0.5 else "review" if score >= 0.4 else "reject"
        verdict = {"decision": decision, "score": score, "meaning": score, "rewording": 0.5}
        verdict["reasons"] = "" if decision == "accept" else "number|uncertain"
        added = {prefix + name: value for name, value in verdict.items()}
        return {"source": f"Source {at}", "candidate": f"Rewrite {at}", **added}

    return [row(at) for at in range(count)]


def read(path):
    with open_pairs(path) as pairs:
        return [row.cells for row in pairs]


@pytest.fixture
def store(tmp_path):
    return tmp_path / "judged.labels"


@pytest.fixture
def review(tmp_path, store):
    """Each call closes the last review, and opens another as the command would."""
    with ExitStack() as stack:

        def review(rows, name="judged.csv", labels=store, prefix=None, precision=0.9, **options):
            stack.close()
            with open_writer(tmp_path / name, list(rows[0])) as write:
                for row in rows:
                    write(row)
            file = JudgedFile(stack.enter_context(open_pairs(tmp_path / name)), prefix)
            opened = stack.enter_context(open_store(labels, "create"))
            return Review(file, opened, Goal(precision, 0.95), **options)

        yield review


def answer(review, queue, *labels, again=0):
    """Gives the sources that were asked about."""
    asked = []
    for label in labels:
        row = review.progress(queue, again).next
        assert review.answer(queue, row.key, label, again)
        asked.append(row.pair.source)
    return asked


def finish(review, is_good):
    with review.store.database.writing():
        while row := review.progress("random").next:
            review.answer("random", row.key, is_good(row))


def sample_of(store):
    rows = random_sample(store)
    return [(pair.source, label) for pair, label in zip(rows.pairs, rows.labels, strict=True)]


def test_the_order_is_uniform_seeded_and_blind_to_the_verdicts(review):
    def order(rows, seed):
        return review(rows, seed=seed).store.planned()

    flipped = [row | {"decision": "reject", "score": 1 - row["score"]} for row in judged()]
    assert order(judged(), 1) == order(flipped, 1) != order(judged(), 2)
    scans = (review_queues._Scan(4, None, seed, 1) for seed in range(2400))
    orders = Counter(tuple(scan._keys_at) for scan in scans)
    assert len(orders) == 24 and all(65 < count < 135 for count in orders.values())


def test_a_skipped_row_stays_in_the_sample_as_bad_until_it_is_labelled(review, store):
    session = review(judged(), size=3)
    first, second, third = answer(session, "random", True, None, True)
    assert sample_of(store) == [(first, True), (second, False), (third, True)]
    assert session.progress("random").next is None
    assert answer(session, "random", True, again=3) == [second]
    assert sample_of(store)[1] == (second, True)
    assert session.undo("random", 4)
    assert (sample_of(store)[1], session.progress("random").skipped) == ((second, False), 1)


def test_a_row_met_as_borderline_is_still_drawn_and_asked_about_blind(review, store):
    session = review(judged())
    (met,) = answer(session, "borderline", True)
    with pytest.raises(InputError, match="no labels of the random sample"):
        random_sample(store)
    finish(session, lambda row: False)
    assert len(sample_of(store)) == 40 and (met, False) in sample_of(store)
    assert session.progress("borderline").left == 0


def test_only_the_next_row_takes_an_answer_and_only_the_last_is_undone(review, store):
    session = review(judged())
    first, _, third = session.store.planned()[:3]
    assert not session.answer("random", third, True)
    assert session.answer("random", first, True) and not session.answer("random", first, False)
    (second,) = answer(session, "random", False)
    assert [session.undo("random", each) for each in (1, 2, 2)] == [False, True, False]
    assert session.progress("random").next.pair.source == second
    assert len(sample_of(store)) == len(session.store.pairs()) == 1


def test_a_repeated_pair_is_asked_once_and_counts_for_each_of_its_rows(review, store):
    session = review([judged()[0]] * 5 + judged()[1:3])
    finish(session, lambda row: True)
    assert len(session.store.answers()) == 3
    assert Counter(source for source, _ in sample_of(store))["Source 0"] == 5


def test_labels_follow_their_texts_into_a_reordered_refiltered_file(review, store):
    session = review(judged(), size=10)
    answer(session, "random", True, False, True)
    before, coming = sample_of(store), session.progress("random").next.pair
    rows = [row | {"decision": "review", "score": 0.25} for row in judged()]
    random.Random(0).shuffle(rows)
    progress = review(rows, "moved.parquet").progress("random")
    assert (progress.left, progress.next.pair, progress.next.score) == (7, coming, 0.25)
    assert sample_of(store) == before


@pytest.mark.parametrize(
    "rows", [judged()[20:], [*judged(), judged()[0]], [judged()[1], *judged()[1:]]]
)
def test_a_file_with_other_pairs_is_refused_and_the_labels_are_kept(review, store, rows):
    review(rows)  # With no answers yet, the store takes any file.
    answer(review(judged()), "random", True)
    before = store.read_bytes()
    with pytest.raises(InputError, match=r"(?s)same pairs.*--labels NEW"):
        review(rows)
    with pytest.raises(InputError, match="drawn with --seed 0"):
        review(judged(), seed=5)
    assert store.read_bytes() == before


def test_the_plan_is_set_beforehand_and_never_drops_an_answer(review):
    assert review(judged(2000)).progress("random").total == 300
    assert review(judged(2000), precision=0.99).progress("random").total == 1500
    answer(review(judged(), size=5), "random", True, True, True)
    sizes = [review(judged(), size=size).progress("random").total for size in (None, 1, 99)]
    assert sizes == [5, 5, 40]


def test_the_first_size_does_not_cut_a_sample_that_was_made_larger(review):
    session = review(judged(), size=3)
    answer(session, "random", True, True, True)
    session.store.plan(8)
    answer(session, "random", True)
    again = review(judged(), size=3)
    assert again.progress("random").left == 4
    assert "Only 4 of the 8" in again.store.early_stop()


@pytest.mark.parametrize("reason", SELECTION_REASONS)
def test_no_label_brings_back_a_row_that_was_excluded_or_outranked(review, tmp_path, reason):
    rows = judged()
    rows[-1] |= {"decision": "reject", "reasons": reason}
    session = review(rows)
    asked = answer(session, "borderline", *[True] * session.progress("borderline").total)
    assert "Source 39" not in asked
    finish(session, lambda row: True)
    export_decisions(session.file, session.store, tmp_path / "final.csv", ["accept"])
    assert [row["source"] for row in read(tmp_path / "final.csv")] == [
        row["source"] for row in rows[:-1]
    ]


def test_a_pair_answered_in_both_queues_is_exported_once(review, tmp_path):
    session = review(judged())
    (met,) = answer(session, "borderline", True)
    finish(session, lambda row: False)
    export_labels(session.store, tmp_path / "labels.csv")
    assert [row["label"] for row in read(tmp_path / "labels.csv") if row["source"] == met] == ["0"]


def test_a_file_that_is_overwritten_during_a_review_is_not_exported(review, tmp_path):
    session, path = review(judged()), tmp_path / "judged.csv"
    path.write_bytes(path.read_bytes().replace(b"reject", b"accept"))
    with pytest.raises(InputError, match="was overwritten"):
        export_decisions(session.file, session.store, tmp_path / "final.csv")
    assert not (tmp_path / "final.csv").exists()


def test_the_store_keeps_a_pairs_question_and_passages(store):
    pair = Pair(["It opens at 9.", "It shuts at 5."], "At 5 [2].", question="When does it shut?")
    with open_store(store, "create") as opened:
        opened.add("borderline", pair, True)
        assert list(opened.pairs().values()) == [pair]


@pytest.mark.parametrize("name", ["labels.csv", "labels.jsonl", "labels.parquet"])
def test_exported_labels_read_back_with_their_passages(review, tmp_path, name):
    session = review([judged()[-1] | {"source": ["It opens at 9.", "It shuts at 5."]}])
    asked = session.progress("random").next.pair
    answer(session, "random", True)
    export_labels(session.store, tmp_path / name)
    with open_pairs(tmp_path / name) as pairs:
        assert ([row.pair for row in pairs], len(asked.passages)) == ([asked], 2)


def test_the_borderline_is_the_review_rows_and_then_the_closest_calls(review):
    session = review(judged())
    asked = answer(session, "borderline", *[True] * session.progress("borderline").total)
    assert asked == [f"Source {at}" for at in (19, 18, 17, 16, 20, 15, 21)]


def test_only_so_many_rows_are_held_and_reopening_brings_more(review, monkeypatch):
    monkeypatch.setattr(review_queues, "MOST_ROWS", 3)
    session = review(judged(100))
    assert session.progress("random").total == 3
    answer(session, "borderline", True, True, True)
    assert session.progress("borderline").next.decision == "accept"
    assert review(judged(100)).progress("borderline").next.pair.source == "Source 46"


def test_a_prefix_is_found_or_asked_for(review):
    own = [{"decision": "theirs", "score": 7} | row for row in judged(prefix="Sift_")]
    assert review(own).file.columns["score"] == "Sift_score"
    both = [one | other for one, other in zip(judged(), judged(prefix="sift_"), strict=True)]
    assert review(both, prefix="").file.columns["score"] == "score"
    with pytest.raises(InputError, match="--prefix '' or --prefix sift_"):
        review(both)


def test_files_that_filter_did_not_write_are_explained(review):
    with pytest.raises(InputError, match="Filter it first"):
        review([{"source": "One text", "candidate": "Another text"}])
    with pytest.raises(InputError, match="line 3: 'high' in the column score"):
        review([judged()[0], judged()[1] | {"score": "high"}])


@pytest.mark.parametrize("name", ["judged.csv", "judged.jsonl", "judged.parquet", "judged.xlsx"])
def test_evidence_is_read_from_its_column_or_made_from_the_reasons(review, name):
    def evidence(rows):
        session = review(rows, name)
        return session.file.evidence(session.progress("borderline").next.row)

    item = {"reason": "name", "message": "Who?", "source_spans": [[0, 6]], "candidate_spans": []}
    (found,) = evidence([row | {"evidence": [item]} for row in judged()])
    assert (found.message, found.source_spans) == ("Who?", [(0, 6)])
    for rows in (judged(), [row | {"evidence": "[my own notes"} for row in judged()]):
        assert [each.reason for each in evidence(rows)] == ["number", "uncertain"]


def test_the_exports_hold_the_labels_and_the_overridden_decisions(review, tmp_path):
    session = review(judged(prefix="sift_"))
    answer(session, "borderline", True, None)
    good, skipped = answer(session, "random", True, None)
    export_labels(session.store, tmp_path / "labels.jsonl")
    table = [
        (row["source"], row["label"], row["queue"], row["skipped"])
        for row in map(json.loads, (tmp_path / "labels.jsonl").read_text().splitlines())
    ]
    assert table == [
        (good, 1, "random", 0),
        (skipped, 0, "random", 1),
        ("Source 19", 1, "borderline", 0),
    ]

    export_decisions(session.file, session.store, tmp_path / "final.csv")
    person = {"sift_decision": "accept", "sift_decided_by": "person"}
    assert read(tmp_path / "final.csv") == [
        row | (person if row["source"] in (good, "Source 19") else {"sift_decided_by": "judge"})
        for row in read(tmp_path / "judged.csv")
    ]
    export_decisions(session.file, session.store, tmp_path / "final.parquet", ["review"])
    left = read(tmp_path / "final.parquet")[0]
    assert (left["sift_score"], left["sift_reasons"]) == (0.4, ["number", "uncertain"])


def test_the_outlook_says_what_to_do_next(review, tmp_path):
    def finished(rows, size, is_good, **options):
        labels = tmp_path / f"{len(list(tmp_path.iterdir()))}.labels"
        session = review(rows, labels=labels, size=size, **options)
        finish(session, is_good)
        return outlook(session)

    def agree(row):
        return row.decision == "accept"

    enough = finished(judged(300), 120, agree)
    assert "--precision 0.9 " in enough.command and enough.more == 0
    short = finished(judged(300), 30, agree)
    assert short.more > 0 and "--precision 0.9 " not in (short.command or "")
    hopeless = finished(judged(300), 100, lambda row: False)
    assert (hopeless.command, hopeless.more) == (None, 0)
    audit = finished(judged(300)[150:], 20, agree)
    assert audit.command.endswith("--audit") and "20 of the 20" in audit.sentences[0]


def test_a_store_of_version_1_still_opens_and_carries_on(tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "copy")
    store = folder / "judged.csv.labels"
    assert is_label_store(store) and not is_label_store(folder / "judged.csv")
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        expected = [row for row in csv.DictReader(file) if row["queue"] == "random"]
    assert sample_of(store) == [(row["source"], row["label"] == "1") for row in expected]
    with open_pairs(folder / "judged.csv") as pairs, open_store(store, "write") as opened:
        export_labels(opened, tmp_path / "labels.csv")
        assert read(tmp_path / "labels.csv") == read(folder / "labels.csv")
        progress = Review(JudgedFile(pairs), opened, Goal(0.95, 0.95)).progress("random")
    assert (progress.total, progress.skipped, progress.left) == (6, 1, 2)


def test_rows_that_differ_only_in_their_question_have_a_label_each(review, tmp_path):
    rows = [judged()[-1] | {"question": each} for each in ("Is it open?", "Is it free?")]
    session = review(rows)
    finish(session, lambda row: "open" in row.pair.question)
    export_decisions(session.file, session.store, tmp_path / "final.csv")
    assert [row["decision"] for row in read(tmp_path / "final.csv")] == ["accept", "reject"]


def test_labels_of_version_1_match_a_file_whose_questions_it_did_not_read(review, tmp_path):
    store = shutil.copy(VERSION_1 / "judged.csv.labels", tmp_path / "asked.csv.labels")
    rows = [row | {"question": f"Why {row['id']}?"} for row in read(VERSION_1 / "judged.csv")]
    session = review(rows, "asked.csv", store)
    assert session.progress("random").left == 2
    assert export_decisions(session.file, session.store, tmp_path / "final.csv")["labelled"] >= 4
    finish(session, lambda row: True)
    assert review(rows, "asked.csv", store).progress("random").left == 0


def test_an_export_that_would_apply_no_label_is_refused(review, tmp_path):
    session = review([row | {"topic": "Why?"} for row in judged()])
    answer(session, "random", True)
    with (
        open_pairs(tmp_path / "judged.csv", question="topic") as pairs,
        pytest.raises(InputError, match="none of the pairs that are labelled"),
    ):
        export_decisions(JudgedFile(pairs), session.store, tmp_path / "final.csv")
    assert not (tmp_path / "final.csv").exists()


def test_answers_to_different_questions_are_no_repeats(review):
    rows = [judged()[-1] | {"question": f"Is it {at}?", "label": at % 2} for at in range(4)]
    assert random_rows_of(review(rows).file.pairs, None).warnings == ()
