import csv
import json
import random
import shlex
import shutil
import signal
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest

from parasift import Judge, Pair
from parasift.cli.app import app
from parasift.errors import InputError, ModelError
from parasift.judge.calibration.probes import score_alike
from parasift.judge.registry import MODEL_NAMES, load_model
from parasift.judge.store.folders import Stored, write_folder
from parasift.learn.calibrate import shipped_curves
from parasift.learn.calibrate.shipped_curves import CURVES, ShippedCurve, estimated_threshold
from parasift.learn.review.store import RandomSample, open_store, pair_key

FIXTURES = Path(__file__).parents[1] / "fixtures"
EXAMPLE = Path(__file__).parents[2] / "examples" / "rewrites.csv"
FRENCH = ("Le chat dort sur le canapé depuis ce matin.", "Depuis ce matin, le chat dort ici.")


class Printed(NamedTuple):
    out: str
    notes: str


def rewrites(count, seed, good_share=0.7):
    """A bad rewrite changes the number, which `lexical` sees, or seldom the verb, unseen."""
    draw = random.Random(seed)
    for _ in range(count):
        things = draw.choice(["boxes", "lamps", "red chairs", "old books", "tins of green paint"])
        place = draw.choice(["school", "harbour", "town library", "new clinic"])
        number, good = draw.randrange(2, 100_000), draw.random() < good_share
        unseen = not good and draw.random() < 0.05
        source = f"The driver took {number} {things} to the {place} on Monday."
        verb, told = "lost" if unseen else "received", number + (not good and not unseen)
        yield source, f"On Monday the {place} {verb} {told} {things} by road.", int(good)


def table(path, rows, header=("source", "candidate", "label")):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def rows_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def call(*arguments):
    app([*map(str, arguments)], standalone_mode=False)


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments):
        capsys.readouterr()
        call(*arguments)
        return Printed(*capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    return table(tmp_path_factory.mktemp("labels") / "labelled.csv", rewrites(150, seed=0))


@pytest.fixture(scope="module")
def model(labelled):
    folder, glossary = labelled.with_name("model"), labelled.with_name("terms.txt")
    glossary.write_text("harbour, port\n")
    settings = ["--model", "lexical", "--glossary", glossary, "--protect", "Monday"]
    call("calibrate", labelled, "--precision", 0.9, "-o", folder, *settings)
    glossary.unlink()
    return folder


def test_calibrate_and_filter_state_the_promise_and_accept_by_its_threshold(
    run, labelled, tmp_path
):
    folder, out, report = tmp_path / "model", tmp_path / "out.jsonl", tmp_path / "report.html"
    printed = run("calibrate", labelled, "--precision", 0.9, "-o", folder, "--model", "lexical")
    promise = printed.out.splitlines()[0]
    assert promise.startswith("With 95% confidence, at least 90% of the accepted rows are good")
    assert "expected recall" in printed.out
    assert "as a random sample" in printed.notes
    assert "<svg" in (folder / "calibration.html").read_text("utf-8")

    fresh = table(tmp_path / "fresh.csv", rewrites(200, seed=1))
    notes = run("filter", fresh, "--model", folder, "-o", out, "--report", report).notes
    assert promise in notes
    assert promise in report.read_text("utf-8")
    assert "Warning" not in notes
    threshold = json.loads((folder / "model.json").read_text())["threshold"]
    for row in rows_of(out):
        assert (row["decision"] == "accept") == (row["score"] >= threshold) == (not row["reasons"])
    kept = [int(row["label"]) for row in rows_of(out) if row["decision"] == "accept"]
    assert sum(kept) > max(0.9 * len(kept), 100)


def test_filter_warns_of_scores_unlike_the_samples(run, model, tmp_path):
    worse = table(tmp_path / "worse.csv", rewrites(100, seed=2, good_share=0.2))
    report = tmp_path / "report.html"
    printed = run("filter", worse, "--model", model, "-o", tmp_path / "o.csv", "--report", report)
    assert "Warning: These scores look unlike" in printed.notes
    assert "look unlike" in report.read_text("utf-8")


def test_too_few_labels_say_what_they_support_and_write_nothing(labelled, tmp_path):
    with pytest.raises(InputError, match=r"can't support.*\nThey support 9\d%.*\n.*about [\d,]+ m"):
        call("calibrate", labelled, "--precision", 0.98, "-o", tmp_path / "m", "--model", "lexical")
    bad = table(tmp_path / "bad.csv", rewrites(80, seed=0, good_share=0))
    with pytest.raises(InputError, match=r"no precision at all.\nMore labels are unlikely"):
        call("calibrate", bad, "--precision", 0.9, "-o", tmp_path / "m", "--model", "lexical")
    assert list(tmp_path.iterdir()) == [bad]


def test_the_folder_keeps_its_settings_and_refuses_others(model):
    judge = Judge.load(model, protect="Monday")
    assert judge.signature == Judge.load(model).signature
    assert "|glossary:" in judge.signature
    assert "placeholder" in judge.check("We sail on Monday.", "Our boat will sail.").reasons
    with pytest.raises(InputError, match="calibrated with no --allow"):
        Judge.load(model, allow="number")
    with pytest.raises(InputError, match="calibrated for the task paraphrase"):
        Judge.load(model, task="faithful")


def test_calibrating_again_replaces_the_promise_and_keeps_the_settings(
    run, model, labelled, tmp_path
):
    folder = shutil.copytree(model, tmp_path / "model")
    arguments = ["--precision", 0.8, "--model", folder, "-o", folder, "--allow", "roles", "--json"]
    printed = json.loads(run("calibrate", labelled, *arguments).out)
    judge = Judge.load(folder)
    assert (judge.promise, judge.signature) == (printed["promise"], printed["signature"])
    assert all(part in judge.signature for part in ("allow:roles", "glossary:", "protect:"))
    assert len(list(folder.iterdir())) == 4


def test_a_threshold_never_accepts_an_unjudged_pair_and_gives_its_own_reason():
    model = load_model("lexical", None)
    standard = load_model(FIXTURES / "calibrated-v1" / "named", None).calibration.standard
    lenient = Judge(model, replace(standard, allow=frozenset(["empty"])), threshold=1e-9)
    verdicts = lenient.check_many([FRENCH, ("word " * 30_000, "Words."), ("It rains.", "")])
    assert [(each.decision, each.reasons) for each in verdicts] == [
        ("review", ["language"]),
        ("review", ["too_long"]),
        ("reject", ["empty"]),
    ]
    sound = next(rewrites(1, seed=0, good_share=1))[:2]
    verdict = Judge(model, standard, threshold=0.999).check(*sound)
    assert (verdict.decision, verdict.reasons) == ("reject", ["uncertain"])
    assert "under the threshold of 0.999" in verdict.evidence[0].message
    assert Judge(model, standard, threshold=verdict.score).check(*sound).decision == "accept"


def test_a_trained_folder_is_copied_inside_and_its_training_rows_are_left_out(run, tmp_path):
    trained = shutil.copytree(FIXTURES / "model-v1" / "linear", tmp_path / "trained")
    seen = FIXTURES / "model-v1" / "pairs.csv"
    with pytest.raises(InputError, match=r"only rows that the model .* was trained on"):
        call("calibrate", seen, "--precision", 0.5, "--model", trained)
    with seen.open(encoding="utf-8", newline="") as file:
        old = [(row["source"], row["candidate"], 1) for row in csv.DictReader(file)]
    mixed = table(tmp_path / "mixed.csv", [*old, *rewrites(40, seed=0, good_share=1)])
    expected = Judge.load(trained).check(*old[0][:2]).score
    for precision in (0.7, 0.8):  # In place: first over the trained model, then over itself.
        printed = run(
            "calibrate", mixed, "--precision", precision, "--model", trained, "-o", trained
        )
        assert "the 40 labelled rows" in printed.out
    assert len(list(trained.iterdir())) == 5
    assert Judge.load(trained.rename(tmp_path / "moved")).check(*old[0][:2]).score == expected


def test_borderline_rows_never_count(run, tmp_path):
    header = ("source", "candidate", "label", "queue")
    picked = [(*row, "borderline") for row in rewrites(100, seed=1, good_share=1)]
    fair = [(*row, "random") for row in rewrites(30, seed=0, good_share=1)]
    with pytest.raises(InputError, match="30 labels can't support"):
        mixed = table(tmp_path / "mixed.csv", picked + fair, header)
        run("calibrate", mixed, "--precision", 0.95, "--model", "lexical")
    with pytest.raises(InputError, match="only rows that came from the borderline queue"):
        run("calibrate", table(tmp_path / "picked.csv", picked, header), "--audit")


def test_a_sample_that_looks_filtered_already_gets_a_warning(run, tmp_path):
    kept = table(tmp_path / "kept.csv", rewrites(40, seed=0, good_share=1))
    notes = run("calibrate", kept, "--precision", 0.8, "--model", "lexical").notes
    assert "no sample of unfiltered data" in notes


def test_reviews_store_is_found_beside_the_filtered_file(run, tmp_path):
    rows, judged = list(rewrites(90, seed=3)), tmp_path / "judged.jsonl"
    raw = table(tmp_path / "raw.csv", [row[:2] for row in rows], ("source", "candidate"))
    run("filter", raw, "--model", "lexical", "-o", judged)
    pairs = [Pair(*row[:2]) for row in rows]
    with open_store(f"{judged}.labels", "create") as store, store.database.writing():
        store.start(RandomSample(90, "", 0, 90, [*map(pair_key, pairs)]))
        for at, (pair, row) in enumerate(zip(pairs, rows, strict=True)):
            store.add("random" if at < 80 else "borderline", pair, bool(row[2]))
    for name in (judged, f"{judged}.labels"):
        printed = run("calibrate", name, "--precision", 0.8, "--model", "lexical")
        assert "the 80 labelled rows" in printed.out
        assert "Warning: Only 80 of the 90 planned" in printed.notes
        assert printed.notes.count("Warning") == 1
    run("calibrate", judged, "--precision", 0.8, "--model", "lexical", "-o", tmp_path / "model")
    assert "Only 80 of the 90" in (tmp_path / "model" / "calibration.html").read_text("utf-8")
    other = run("calibrate", judged, "--precision", 0.5, "--model", "lexical", "--allow", "number")
    assert "filter gave these rows other scores" in other.notes
    accepted = sum(row["decision"] == "accept" for row in rows_of(judged)[:80])
    assert json.loads(run("calibrate", judged, "--audit", "--json").out)["rows"] == accepted < 80


def test_reviewed_answers_are_not_calibrated_as_paraphrases(run, tmp_path):
    pair = Pair(["It opens at 9.", "It shuts at 5."], "It shuts at 5.", question="When?")
    row = {"question": "When?", "contexts": pair.source.split("\n\n"), "answer": pair.candidate}
    (judged := tmp_path / "judged.jsonl").write_text(json.dumps(row | {"decision": "accept"}))
    with open_store(f"{judged}.labels", "create") as store:
        store.start(RandomSample(1, "", 0, 1, [pair_key(pair)]))
        store.add("random", pair, True)
    with pytest.raises(InputError, match="--task faithful"):
        run("calibrate", judged, "--precision", 0.8, "--model", "lexical")


def test_an_audit_holds_the_kept_rows_to_the_promise(run, model, labelled, tmp_path):
    fresh = list(rewrites(60, seed=4, good_share=1))
    good = table(tmp_path / "good.csv", fresh)
    audit = json.loads(run("calibrate", good, "--audit", "--model", model, "--json").out)
    assert (audit["finding"], audit["target_precision"], audit["interval"][1]) == ("met", 0.9, 1)
    half = table(tmp_path / "half.csv", [(*row[:2], at % 2) for at, row in enumerate(fresh)])
    assert "falls short of 90%" in run("calibrate", half, "--audit", "--model", model).out
    assert "Of 60 kept rows, 30 are good" in run("calibrate", half, "--audit").out
    with pytest.raises(InputError, match="was chosen on"):
        run("calibrate", labelled, "--audit", "--model", model)


def made_by_another_release(model, folder, **changes):
    """Its threshold, on today's scores, would accept nearly anything."""
    replace(load_model(model, None).calibration, threshold=1e-9, **changes).save(folder, None)
    return folder


@pytest.mark.parametrize("change", ["wrapped_digest", "probe_scores", "version"])
def test_a_folder_renews_its_threshold_when_scores_may_have_changed(run, model, tmp_path, change):
    calibration = load_model(model, None).calibration
    probe_scores = calibration.probe_scores.copy()
    probe_scores[0] += 0.02  # as int8 might, which this model has none of
    other = {"wrapped_digest": "older", "probe_scores": probe_scores, "version": "0.0.1"}
    old = made_by_another_release(model, tmp_path / "old", **{change: other[change]})
    before = {path: path.read_bytes() for path in old.iterdir()}
    assert Judge.load(old).calibration.threshold == calibration.threshold
    fresh, out = table(tmp_path / "fresh.csv", rewrites(30, seed=1)), tmp_path / "out.jsonl"
    notes = run("filter", fresh, "--model", old, "-o", out).notes
    assert "at least 90%" in notes and "was renewed" in notes
    for row in rows_of(out):
        assert (row["decision"] == "accept") == (row["score"] >= calibration.threshold)
    assert before == {path: path.read_bytes() for path in old.iterdir()}


def test_only_the_owner_may_read_the_labelled_texts_and_the_model_works_without_them(
    model, tmp_path
):
    folder = shutil.copytree(model, tmp_path / "shared")
    (holder,) = (path for path in folder.iterdir() if b"The driver took" in path.read_bytes())
    assert holder.stat().st_mode & 0o077 == 0
    holder.unlink()
    assert Judge.load(folder).promise == Judge.load(model).promise


def test_a_lapsed_folder_without_labels_stops_with_the_command_that_renews_it(
    run, model, labelled, tmp_path, monkeypatch
):
    as_version_1 = {"version": None, "labels": None, "wrapped_digest": "older"}
    old = made_by_another_release(model, tmp_path / "my judge", **as_version_1)
    with pytest.raises(ModelError, match="kept no labels") as stop:
        run("filter", EXAMPLE, "--model", old, "-o", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()
    monkeypatch.chdir(labelled.parent)
    run(*shlex.split(str(stop.value).splitlines()[-1])[1:])
    assert Judge.load(old).signature == Judge.load(model).signature


def test_labels_that_no_longer_prove_the_promise_stop_the_judge(run, model, tmp_path):
    old = made_by_another_release(model, tmp_path / "old", precision=0.995, version="0.0.1")
    with pytest.raises(ModelError, match=r"don't prove 99.5%") as stop:
        Judge.load(old)
    with pytest.raises(InputError, match=r"They support 9\d%"):
        run(*shlex.split(str(stop.value).splitlines()[-1])[1:])


def test_an_encoder_may_move_one_probe_further_but_not_all():
    then, one, every = [0.5] * 8, [0.54] + [0.5] * 7, [0.52] * 8
    holds = [
        score_alike(then, now, has_encoder=has) for has in (True, False) for now in (one, every)
    ]
    assert holds == [True, False, False, False]


@pytest.mark.parametrize(("name", "task"), [("named", "paraphrase"), ("trained", "crowd")])
def test_calibrated_folders_of_version_1_open_and_hold_or_can_be_renewed(run, tmp_path, name, task):
    folder = shutil.copytree(FIXTURES / "calibrated-v1" / name, tmp_path / name)
    old, recorded = load_model(folder, None), json.loads((folder / "model.json").read_text())
    assert (old.task.name, old.calibration.threshold) == (task, recorded["threshold"])
    if name == "trained":
        assert "at least 60%" in Judge.load(folder).promise
    labels = table(tmp_path / "labels.csv", rewrites(40, seed=0, good_share=1))
    run("calibrate", labels, "--precision", 0.6, "--model", folder, "-o", folder)
    assert Judge.load(folder).calibration.standard == old.calibration.standard


def test_a_calibrated_folder_of_version_2_opens_with_its_labels():
    judge = Judge.load(FIXTURES / "calibrated-v2")
    assert "at least 80%" in judge.promise
    assert len(judge.calibration.labelled().pairs) == 60


def test_a_folder_of_a_future_kind_asks_for_an_upgrade(tmp_path):
    write_folder(tmp_path, Stored("oracle", {"task": "gist"}, {}))
    with pytest.raises(ModelError, match=r"'oracle'.\nUpgrade"):
        Judge.load(tmp_path)


def test_filter_at_a_precision_is_only_an_estimate(run, model, tmp_path):
    out = tmp_path / "out.jsonl"
    threshold, _ = estimated_threshold(load_model("lexical", None), 0.5)
    notes = run("filter", EXAMPLE, "--model", "lexical", "--precision", 0.5, "-o", out).notes
    assert "an estimate from public corpora, and no promise" in notes
    assert f"|threshold:{threshold}" in notes
    assert all((row["decision"] == "accept") == (row["score"] >= threshold) for row in rows_of(out))
    own = ["--model", "lexical", "--precision", 0.5, "--allow", "number"]
    assert "without your own standard" in run("filter", EXAMPLE, *own).notes
    for name, message in [
        ("lexical", "at best"),
        (model, "is calibrated"),
        (FIXTURES / "model-v1" / "linear", "has none"),
    ]:
        with pytest.raises(InputError, match=rf"{message}.*\n.*parasift calibrate"):
            run("filter", EXAMPLE, "--model", name, "--precision", 0.99, "-o", out)


@pytest.mark.parametrize("path", sorted(CURVES.iterdir()), ids=lambda path: path.stem)
def test_each_shipped_curve_is_of_todays_model(path):
    name, task = path.stem.split("-")
    assert name in MODEL_NAMES
    assert ShippedCurve.load(path).is_of(load_model(name, task)), "run training/curves.py"


def test_a_curve_is_not_used_once_a_rule_has_changed(monkeypatch, tmp_path):
    lexical, curve = (
        load_model("lexical", None),
        ShippedCurve.load(CURVES / "lexical-paraphrase.json"),
    )
    stale = replace(curve, probe_scores=[*curve.probe_scores[:-1], curve.probe_scores[-1] + 0.5])
    stale.save(tmp_path / "lexical-paraphrase.json")
    monkeypatch.setattr(shipped_curves, "CURVES", tmp_path)
    with pytest.raises(InputError, match="scores otherwise"):
        estimated_threshold(lexical, 0.5)
