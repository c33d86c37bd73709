import re
import runpy
import shlex
from pathlib import Path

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
