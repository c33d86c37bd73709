import csv
import re
import runpy
import shlex
import shutil
from pathlib import Path

import httpx2
import pytest

from parasift.judge.reasons import REASONS

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text("utf-8")


def test_the_command_reference_is_current():
    reference = runpy.run_path(ROOT / "docs" / "make_reference.py")["reference"]()
    assert (ROOT / "docs" / "commands.md").read_text("utf-8") == reference, "run `make docs`"


def test_the_readme_shows_what_check_really_prints(parasift_cli):
    command, shown = re.search(r"```console\n\$ (.*?[^\\])\n(.*?)```", README, re.DOTALL).groups()
    run = parasift_cli(*shlex.split(command.replace("\\\n", ""))[1:])
    assert run.stdout.split() == shown.split()


def label_the_sample(link, good):
    with httpx2.Client(base_url=link, trust_env=False, timeout=60) as client:
        state = client.get("queues/random").json()
        while row := state["row"]:
            shown = "".join(text for part in row["candidate"] for _, text in part["pieces"])
            answer = {"key": row["key"], "label": good[shown]}
            state = client.post("queues/random/answer", json=answer).json()


def test_the_walk_to_a_promised_precision_works(parasift_cli, tmp_path, monkeypatch):
    screenshots = runpy.run_path(ROOT / "docs" / "make_screenshots.py")
    page, good = (ROOT / "docs" / "calibrate.md").read_text("utf-8"), screenshots["answers"]()
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    printed = []
    for command in re.findall(r"^parasift (.*)", page, re.M):
        if command.startswith("review") and "--export" not in command:
            with screenshots["serving"](*shlex.split(command)) as link:
                label_the_sample(link, good)
        else:
            run = parasift_cli(*shlex.split(command))
            assert run.returncode == 0, run.stderr
            printed.append(run.stdout + run.stderr)

    promise = " ".join(re.search(r"```text\n(.*?)```", page, re.DOTALL)[1].split())
    assert sum(promise in each for each in printed) == 2  # by calibrate, and again by filter
    assert any("the precision of all the kept rows is between" in each for each in printed)
    with Path("kept.csv").open(encoding="utf-8") as file:
        kept = [good[row["candidate"]] for row in csv.DictReader(file)]
    assert sum(kept) > sum(good.values()) / 2


@pytest.mark.parametrize(
    ("page", "claim", "limit"),
    [
        ("README.md", "times as fast", r"\d+ to \d+ times"),
        ("README.md", "The 2014 winner", r"0\.901"),
        ("README.md", "plagdet", "share sources"),
        ("README.md", "parasift contacts", "Hugging Face.*conda-forge"),
        ("docs/models.md", "QAGS guided", "development set"),
    ],
)
def test_a_claim_stands_in_one_paragraph_with_its_limit(page, claim, limit):
    paragraphs = (" ".join(each.split()) for each in (ROOT / page).read_text("utf-8").split("\n\n"))
    assert any(claim in each and re.search(limit, each) for each in paragraphs)


def test_every_script_that_the_docs_name_exists():
    pages = [README, *(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))]
    scripts = set(re.findall(r"\b(?:benchmarks|training)/\w+\.py", "\n".join(pages)))
    assert scripts and [each for each in scripts if not (ROOT / each).exists()] == []


def test_every_reason_is_documented():
    page = (ROOT / "docs" / "verdicts.md").read_text("utf-8")
    assert re.findall(r"^\| `(\w+)` \|", page.partition("## Reasons")[2], re.M)[: len(REASONS)] == [
        *REASONS
    ]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
