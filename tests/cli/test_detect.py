import json
import shutil
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "reuse"
FIELDS = [
    *("suspicious", "source", "suspicious_offset", "suspicious_length"),
    *("source_offset", "source_length", "score", "kind", "apart"),
]


def test_an_index_is_searched_with_its_own_model(command, tmp_path):
    index, report = tmp_path / "sources.index", tmp_path / "report.html"
    made = command("index", EXAMPLE / "sources", "-o", index, "--model", "lexical")
    assert "3 read" in made.stderr
    run = command("detect", EXAMPLE / "essays", "--sources", index, "--json", "--report", report)
    result = json.loads(run.stdout)
    assert list(result) == ["matches", "skipped", "signature", "common"]
    assert list(first := result["matches"][0]) == FIELDS
    assert Path(first["source"]).samefile(EXAMPLE / "sources" / "tambora.txt")
    assert "model:lexical" in result["signature"]
    assert "misses most thorough rewording" in run.stderr
    assert "series of" in report.read_text("utf-8")


def test_an_unreadable_document_never_passes_as_clean(command, tmp_path):
    (scan := tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7 and no more")
    options = ["--sources", EXAMPLE / "sources", "--model", "lexical"]
    alone = command("detect", scan, *options)
    assert alone.returncode == 2
    assert "no match" not in alone.stdout
    shutil.copy(EXAMPLE / "essays" / "essay-d.txt", tmp_path)
    run = command("detect", tmp_path, *options)
    assert (run.returncode, run.stdout) == (0, f"{tmp_path / 'essay-d.txt'}: no match\n")
    assert f"{scan}: It is damaged" in run.stderr


def test_a_report_never_replaces_a_document(command, tmp_path):
    sources = Path(shutil.copytree(EXAMPLE / "sources", tmp_path / "sources"))
    page = sources / "volcanic-winter.html"
    run = command("detect", EXAMPLE / "essays", "--sources", sources, "--report", page)
    assert (run.returncode, "never overwritten" in run.stderr) == (2, True)


def test_a_planted_corpus_is_detected_and_scored(command, tmp_path):
    corpus, found = tmp_path / "corpus", tmp_path / "found"
    plan = ["--method", "none", "--method", "random", "--pairs", 4]
    command("obfuscate", "--hosts", EXAMPLE / "sources", *plan, "-o", corpus)
    with (corpus / "pairs").open("a") as pairs:
        pairs.write("suspicious-document00001.txt lost.txt\n")
    inputs = [corpus / "susp", "--sources", corpus / "src", "--pairs", corpus / "pairs"]
    run = command("detect", *inputs, "--pan-xml", found, "--model", "lexical")
    assert "lost.txt: It is not among the sources" in run.stderr
    scores = json.loads(command("evaluate", corpus, "--detections", found, "--json").stdout)
    assert scores["missing"] == scores["stray"] == []
    assert scores["plagdet"] > 0.8


def test_with_no_readable_source_no_document_is_said_to_have_no_match(command, tmp_path):
    (scan := tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7 and no more")
    run = command("detect", EXAMPLE / "essays", "--sources", scan, "--model", "lexical")
    assert (run.returncode, run.stdout) == (2, "")
    assert "scan.pdf" in run.stderr
    assert "Nothing was compared" in run.stderr
