from pathlib import Path

import pytest

from parasift.files.pairs import open_pairs
from parasift.reuse.obfuscation.paraphrases import read_paraphrases
from parasift.reuse.pan import read_annotations, read_pairs

DOCUMENTS = Path(__file__).parent.parent / "fixtures" / "documents"
HOSTS = DOCUMENTS / "sources"
TABLE = "source,candidate,{}\nThe shop shut.,It closed.,{}\nRain fell.,No.,{}\nA gap.,,{}\n"


def test_a_text_a_pipe_and_a_document_give_the_same(command, tmp_path):
    text = (DOCUMENTS / "essay.txt").read_text("utf-8")
    printed = command("obfuscate", text, "--seed", 1).stdout
    assert text != printed == command("obfuscate", "-", "--seed", 1, stdin=text).stdout
    command("obfuscate", DOCUMENTS / "essay.docx", "--seed", 1, "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8") == printed


def test_a_corpus_is_in_pans_layout_and_repeatable(command, tmp_path):
    (tmp_path / "rows.csv").write_text(TABLE.format("label", 1, 0, 1))
    options = ["--hosts", HOSTS, "--paraphrases", tmp_path / "rows.csv", "--pairs", 3]
    made = []
    for corpus in (tmp_path / "one", tmp_path / "two"):
        run = command("obfuscate", *options, "--method", "none", "-o", corpus)
        assert run.returncode == 0, run.stderr
        made.append({p.relative_to(corpus): p.read_bytes() for p in corpus.rglob("*.*")})
    assert made[0] == made[1]

    cases = {}
    for folder in corpus.glob("0*"):
        for names in read_pairs(folder / "pairs"):
            here, there = (
                made[0][Path(*at)].decode() for at in zip(("susp", "src"), names, strict=True)
            )
            truth = read_annotations(folder / f"{names[0][:-4]}-{names[1][:-4]}.xml")
            found = [
                (c.source_span.of(there).split(), c.suspicious_span.of(here).split()) for c in truth
            ]
            cases.setdefault(folder.name, []).append(found)
    assert len(read_pairs(corpus / "pairs")) == 7
    assert cases["01-no-plagiarism"] == [[], [], []]
    assert [original == copy for ((original, copy),) in cases["02-no-obfuscation"]] == [True] * 3
    assert cases["06-paraphrase-obfuscation"] == [[(["The", "shop", "shut."], ["It", "closed."])]]

    again = command("obfuscate", *options, "-o", corpus)
    assert (again.returncode, "already exists" in again.stderr) == (2, True)


@pytest.mark.parametrize(
    ("cells", "all_rows", "count"),
    [
        (("accepted", "yes", "no", "yes"), False, 1),
        (("accepted", "yes", "no", "yes"), True, 2),
        (("decision", "accept", "review", "reject"), False, 1),
        (("id", 1, 0, 1), False, 2),
    ],
)
def test_only_accepted_rows_are_planted(tmp_path, cells, all_rows, count):
    (tmp_path / "rows.csv").write_text(TABLE.format(*cells))
    with open_pairs(tmp_path / "rows.csv") as file:
        passages, _ = read_paraphrases(file, all_rows=all_rows)
    assert passages == [("The shop shut.", "It closed."), ("Rain fell.", "No.")][:count]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["essay.txt"], "no such file"),
        (["Some words", "--method", "spin"], "random, wordnet, shuffle"),
        (["Some words", "--strength", "nan"], "from 0 to 1"),
        (["--hosts", HOSTS], "-o CORPUS"),
    ],
)
def test_bad_input(command, tmp_path, arguments, cause):
    run = command("obfuscate", *arguments, cwd=tmp_path)
    assert (run.returncode, run.stdout, cause in run.stderr) == (2, "", True)
