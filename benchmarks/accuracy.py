"""`default` beside two peers, on the same rows, none of which it was trained or tuned on.

    python benchmarks/accuracy.py ../shared/data

The peers are embedding cosine (all-MiniLM-L6-v2, cut at 0.8) and the published entailment model
run both ways (the lower probability, cut at 0.5). `--most N` takes a seeded sample of each corpus.
"""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sentence_transformers import SentenceTransformer
from sklearn.metrics import roc_auc_score

from parasift import Judge
from parasift.neural.encoder import Encoder
from parasift.neural.published import NLI_XSMALL

sys.path.insert(0, str(Path(__file__).parent.parent / "training"))
import corpora

Pairs = list[tuple[str, str]]
Scorer = Callable[[Pairs], np.ndarray]


def qags(data: Path) -> list[corpora.Rated]:
    """A summary counts as faithful where two of its three raters said so."""
    rows = []
    for line in (data / "qags" / "mturk_xsum.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        (summary,) = row["summary_sentences"]
        votes = sum(each["response"] == "yes" for each in summary["responses"])
        rows.append(corpora.Rated(row["article"], summary["sentence"], float(votes >= 2)))
    return rows


def ours(model: str, task: str) -> Scorer:
    field = "score" if task == "gist" else "meaning"
    return lambda pairs: np.array(
        [getattr(each, field) for each in Judge.load(model, task=task).check_many(pairs)]
    )


def cosine(pairs: Pairs) -> np.ndarray:
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    first, second = (
        model.encode(list(texts), normalize_embeddings=True) for texts in zip(*pairs, strict=True)
    )
    return (first * second).sum(1)


def two_way(pairs: Pairs) -> np.ndarray:
    encoder = Encoder.load(NLI_XSMALL)
    logits = encoder.logits([*pairs, *(pair[::-1] for pair in pairs)])
    return softmax(logits, 1)[:, encoder.labels["entailment"]].reshape(2, -1).min(0)


def calibration_error(labels: np.ndarray, scores: np.ndarray) -> float:
    """The gap between score and outcome, averaged over ten equal bins by their sizes."""
    bins = np.clip(scores * 10, 0, 9).astype(int)
    return float(np.abs(np.bincount(bins, scores - labels)).sum() / len(labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--most", type=int, default=10_000, metavar="N")
    arguments = parser.parse_args()
    data = arguments.data
    tests = [
        ("MSRP test", "gist", corpora.msrp(data, "report")),
        ("PAWS test", "paraphrase", corpora.paws(data, "report")),
        ("ParaBank", "paraphrase", corpora.clear_cut(corpora.parabank(data, "report"))),
        ("CSMD", "paraphrase", corpora.clear_cut(corpora.csmd(data, "report"))),
        ("QAGS XSum", "faithful", qags(data)),
    ]
    print(f"{'corpus':10} {'pairs':>6}  {'scorer':20} accuracy   AUC    ECE")
    for corpus, task, rows in tests:
        rows = corpora.sample(rows, arguments.most)
        labels = np.array([row.rating for row in rows])
        scorers = {"default": (ours("default", task), 0.5)}
        if task != "gist":
            scorers["lexical"] = ours("lexical", task), 0.5
        scorers["cosine"] = cosine, 0.8
        if task != "faithful":  # A whole article doesn't fit the window that it was trained with.
            scorers["two-way entailment"] = two_way, 0.5
        for name, (score, cut) in scorers.items():
            scores = score([row[:2] for row in rows])
            figures = np.mean((scores >= cut) == labels), roc_auc_score(labels, scores)
            shown = "  ".join(
                f"{each:.3f}" for each in (*figures, calibration_error(labels, scores))
            )
            print(f"{corpus:10} {len(rows):6}  {name:20}    {shown}", flush=True)


if __name__ == "__main__":
    main()
