import csv
import gzip
import io
import json
import re
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "rewrites.csv"
COPY = {"source": "It is raining.", "candidate": "It is raining."}
COMMAND = [sys.executable, "-m", "parasift", "filter", "--model", "lexical"]


@pytest.fixture
def sift(command, tmp_path):
    def sift(*arguments, **options):
        return command("filter", "--model", "lexical", *arguments, cwd=tmp_path, **options)

    return sift


def rows_of(text, **dialect):
    return list(csv.DictReader(io.StringIO(text), **dialect))


def test_the_summary_and_report_agree_with_the_rows(sift, tmp_path):
    done = sift(EXAMPLE, "-o", "out.csv", "--report", "report.html")
    assert (done.returncode, done.stdout) == (0, "")
    rows = rows_of((tmp_path / "out.csv").read_text("utf-8"))
    counts = Counter(name for row in rows for name in (row["decision"], *row["reasons"].split("|")))
    for name in ("accept", "reject", "copy", "empty", "number"):
        assert re.search(rf"^  {name} +{counts[name]} ", done.stderr, re.MULTILINE)
    assert "Judged 25 pairs" in done.stderr
    html = (tmp_path / "report.html").read_text("utf-8")
    assert done.stderr.split("Signature: ")[1].strip() in html
    assert f'<b class="accept">{counts["accept"]}</b>' in html


def test_the_default_model_sorts_the_example(command):
    done = command("filter", EXAMPLE, "--keep", "accept")
    kept = {int(row["id"]) for row in rows_of(done.stdout)}
    sound = {1, 2, 4, 6, 8, 11, 13, 15, 17, 19, 21, 23}
    assert kept <= sound
    assert len(kept) >= 9


def test_judge_options_and_keep_reach_the_run(sift):
    done = sift(EXAMPLE, "--allow", "number", "--keep", "reject,review", "--output-format", "json")
    rows = json.loads(done.stdout)
    assert all(row["decision"] != "accept" and "number" not in row["reasons"] for row in rows)
    assert "007" in [row["id"] for row in rows]


def test_too_few_accepted_fails_the_build_and_still_writes(sift):
    rows = "source,candidate\nIt costs $18.,It costs $18.\nIt costs $18.,It costs $25.\n"
    met, missed, wrong = (
        sift("-", "--task", "faithful", "--fail-under", share, stdin=rows)
        for share in (0.5, 0.51, 90)
    )
    assert (met.returncode, missed.returncode, wrong.returncode) == (0, 4, 2)
    assert missed.stdout == met.stdout != ""
    assert "Accepted 1 of 2 pairs (50.0%)" in missed.stderr


def test_a_gzipped_pipe_keeps_its_format_and_counts_blank_rows(sift):
    done = sift("-", stdin=gzip.compress(f"{json.dumps(COPY)}\n\n{json.dumps(COPY)}\n".encode()))
    assert [json.loads(line)["reasons"] for line in done.stdout.splitlines()] == [["copy"]] * 2
    assert b"Skipped 1 blank row." in done.stderr


def test_a_piped_key_that_comes_late_reaches_the_header(sift):
    lines = [json.dumps(row) for row in [COPY] * 150 + [COPY | {"late": 7}]]
    done = sift("-", "--output-format", "tsv", stdin="\n".join(lines))
    assert rows_of(done.stdout, delimiter="\t")[-1]["late"] == "7"


def test_parquet_goes_through_pipes(sift):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([COPY] * 5), file)
    done = sift("-", "--output-format", "parquet", "--sample", 2, stdin=file.getvalue())
    assert pq.read_table(io.BytesIO(done.stdout))["reasons"].to_pylist() == [["copy"]] * 2
    assert b"a random 2 of 5 pairs" in done.stderr


def test_two_text_files_are_judged_line_by_line(sift, tmp_path):
    (tmp_path / "src.txt").write_text("It is raining.\nIt is snowing.\n")
    (tmp_path / "new.txt").write_text("It is raining.\n\n")
    assert [row["reasons"] for row in rows_of(sift("src.txt", "new.txt").stdout)] == [
        "copy",
        "empty",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["broken.csv"], "broken.csv, line 3"),
        (["broken.csv", "-o", "out.csv", "--report", "r.html"], "broken.csv, line 3"),
        (["rows.csv", "-o", "rows.csv"], "never overwritten"),
        (["rows.csv", "--report", "rows.csv"], "never overwritten"),
        (["rows.csv", "-o", "out.csv", "--report", "gone/r.html"], "no folder gone"),
        (["rows.csv", "-o", "out.doc"], "can't tell the format"),
        (["rows.csv", "--keep", "good"], "not a decision"),
        (["gone.csv"], "no such file"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(arguments, message, sift, tmp_path):
    files = {"rows.csv": "source,candidate\na,b\n", "broken.csv": 'source,candidate\na,b\n"c,d\n'}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    done = sift(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def start(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *arguments], **pipes, **options)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_no_output_and_no_draft(stop, tmp_path):
    with start("-", "-o", "out.jsonl", "--report", "r.html", cwd=tmp_path) as process:
        while not any(path.stat().st_size for path in tmp_path.glob(".*.resume")):
            process.stdin.write(f"{json.dumps(COPY)}\n".encode() * 50)
            process.stdin.flush()
        process.send_signal(stop)
        _, errors = process.communicate()
    assert process.returncode == 128 + stop
    assert b"Traceback" not in errors
    assert b"run the same command with --resume" in errors
    assert [path.name for path in tmp_path.iterdir()] == [".out.jsonl.resume"]


def test_a_closed_pipe_is_quiet():
    with start(str(EXAMPLE)) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
