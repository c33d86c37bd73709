"""One system of `speed.py`, in a process that imports nothing else. JSON in, JSON out."""

import json
import re
import sys
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

Pairs = list[list[str]]
# Takes pairs, the corpus's task and a batch size.
Scorer = Callable[[Pairs, str, int], Sequence[float]]

FIRST = [["The shop is closed.", "The store is not open."]]
# Long enough to load the encoder for passages, where a run has any.
WARM_UP = [
    ["The shop is closed. It opens at nine. " * 8, "The store is shut. Come back at 9. " * 8]
]


def parasift(model: str, threads: int) -> Scorer:
    from parasift import Judge

    @lru_cache(maxsize=1)
    def judge(task: str) -> Judge:
        return Judge.load(model, task=task, threads=threads)

    def score(pairs: Pairs, task: str, _: int) -> list[float]:
        verdicts = judge(task).check_many(pairs)
        return [each.score if task == "gist" else each.meaning for each in verdicts]

    return score


def cross_encoder(repository: str, threads: int) -> Scorer:
    import torch
    from sentence_transformers import CrossEncoder

    torch.set_num_threads(threads)
    # Weights that were published in half precision are very slow on a CPU unless they are widened.
    model = CrossEncoder(repository, device="cpu").float()

    def score(pairs: Pairs, task: str, batch: int) -> list[float]:
        both = pairs if task == "faithful" else [*pairs, *(pair[::-1] for pair in pairs)]
        entailed = model.predict(both, batch_size=batch, apply_softmax=True)
        return (
            entailed[:, model.config.label2id["entailment"]].reshape(-1, len(pairs)).min(0).tolist()
        )

    return score


def peak_megabytes() -> float:
    """Not `getrusage`, whose figure starts from the parent's."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def main() -> None:
    order = json.load(sys.stdin)
    loader = {each.__name__: each for each in (parasift, cross_encoder)}[order["kind"]]
    score = loader(order["model"], order["threads"])
    score(FIRST, order["runs"][0]["task"], 1)
    first, results = time.time(), []
    for run in order["runs"]:
        score(WARM_UP if results else FIRST, run["task"], 1)
        start = time.perf_counter()
        scores = score(run["pairs"], run["task"], run["batch"])
        rate = len(scores) / (time.perf_counter() - start)
        results.append({"rate": rate, "megabytes": peak_megabytes()})
    print(json.dumps({"first": first, "runs": results}))


if __name__ == "__main__":
    main()
