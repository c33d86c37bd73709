"""Train the adapters that mark words.

    python training/adapters.py CORPORA [small] [base] [large] [multilingual] [--all-data]

It needs torch and WordNet, takes a GPU if there is one, and resumes after a kill. Each recipe takes
one to four hours on one core. `--all-data` trains every layer on all of the examples instead,
which is some ten times as much, and wants a GPU. The examples of each corpus are kept in the work
folder, so delete them after a change in how windows are made. Run `combiners.py` afterwards.
"""

import argparse
import gzip
import json
import random
import re
import time
from collections.abc import Callable
from dataclasses import astuple, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from mixes import Corpora, public_rows
from safetensors.numpy import save_file

from parasift.assets import cache_root
from parasift.judge.scorers.adapters import ADAPTERS, SEEN
from parasift.judge.store.trained import pair_hashes
from parasift.learn.finetune.examples import Example, Region, in_turns
from parasift.learn.finetune.trainer import Finetuning, Schedule, new_adapter
from parasift.neural.weights import Weights, packed
from parasift.text.span import Span

# How often `--all-data` shows each example. Those for a paraphrase are read either way round.
SENTENCES = {
    "sentences": 2,
    "rewrites": 2,
    "paws": 2.5,
    "parabank": 2,
    "qqp": 1,
    "stsb": 1.5,
    "parade": 0.6,
    "demetr": 0.7,
    "iterater": 0.7,
    "wikisplit": 1,
    "made": 1,
    "form": 1,
}
PASSAGES = {"documents": 1.5, "styled_documents": 0.5, "unrelated": 1}
SUPPORT = {
    "answers": 1.5,
    "personal": 0.5,
    "reasoned": 0.5,
    "natural": 0.5,
    "styled_answers": 0.5,
    "threads": 0.5,
    "documents_one_way": 1,
    "missing_support": 1,
    "half_supported": 1,
    "ragtruth": 2.5,
    "summedits": 1,
    "news": 1,
    "summaries": 1.5,
    "fm2": 1.5,
    "begin": 0.6,
    "nli": 1,
}


class Stage(NamedTuple):
    mix: dict[str, float]
    """How often the examples of each corpus are seen. Under 1, that share of them is drawn."""
    schedule: Schedule
    share: float = 1
    """How much of the stage's change to the weights is kept. A part holds up better on new text."""


RECIPES = {
    "small": [
        Stage(
            {"sentences": 1.2, "rewrites": 1, "paws": 0.9, "parabank": 0.9, "qqp": 0.1, "stsb": 0.5}
            | {"demetr": 0.12, "made": 0.7, "form": 0.8, "wikisplit": 0.2, "iterater": 0.1}
            | {"documents": 0.05, "answers": 0.07, "ragtruth": 0.05, "unrelated": 0.15},
            Schedule(16, 1e-3, batch_tokens=700, lowest_layer=3),
        ),
        Stage(
            {"sentences": 1.2, "rewrites": 1, "paws": 1.3, "parabank": 0.7, "stsb": 0.6}
            | {"demetr": 0.2, "form": 0.7, "made": 0.4, "fm2": 0.3, "documents": 0.15}
            | {"answers": 0.2, "personal": 0.4, "ragtruth": 0.18, "missing_support": 0.1}
            | {"summedits": 0.05, "unrelated": 0.2},
            Schedule(32, 1e-3, seed=1, batch_tokens=1400),
            share=0.6,
        ),
    ],
    "base": [
        Stage(
            {"documents": 0.06, "answers": 0.135, "ragtruth": 0.075, "missing_support": 0.07}
            | {"summedits": 0.04, "sentences": 0.2, "unrelated": 0.03},
            Schedule(16, 6e-4, batch_tokens=600, lowest_layer=6),
        ),
        Stage(
            {"documents": 0.07, "answers": 0.07, "ragtruth": 0.075, "missing_support": 0.025}
            | {"half_supported": 0.035, "fm2": 0.1, "news": 0.015, "summedits": 0.025}
            | {"sentences": 0.42, "paws": 0.1, "rewrites": 0.125, "parabank": 0.125}
            | {"form": 0.085, "stsb": 0.05, "unrelated": 0.04},
            Schedule(16, 5e-4, seed=1, batch_tokens=700, lowest_layer=6),
        ),
        Stage(
            {"documents": 0.24, "answers": 0.5, "ragtruth": 0.22, "missing_support": 0.12}
            | {"half_supported": 0.04, "fm2": 0.3, "news": 0.05, "summedits": 0.11}
            | {"summaries": 0.1, "begin": 0.06, "nli": 0.025, "sentences": 0.7, "paws": 0.1}
            | {"rewrites": 0.15, "parabank": 0.15, "form": 0.08, "stsb": 0.06, "unrelated": 0.06},
            Schedule(24, 6e-4, seed=2, batch_tokens=900, lowest_layer=3),
        ),
        Stage(
            {"documents": 0.04, "answers": 0.035, "personal": 0.15, "ragtruth": 0.14, "fm2": 0.05}
            | {"missing_support": 0.02, "news": 0.01, "summedits": 0.025, "summaries": 0.03}
            | {"sentences": 0.04, "rewrites": 0.02, "parabank": 0.02, "unrelated": 0.01},
            Schedule(32, 5e-4, seed=3, batch_tokens=1400, lowest_layer=3),
        ),
        Stage(
            {"documents": 0.09, "answers": 0.06, "personal": 0.55, "reasoned": 0.9, "fm2": 0.12}
            | {"ragtruth": 0.33, "missing_support": 0.06, "news": 0.015, "summedits": 0.05}
            | {"summaries": 0.08, "sentences": 0.07, "paws": 0.02, "rewrites": 0.05}
            | {"parabank": 0.05, "form": 0.05, "stsb": 0.03, "unrelated": 0.04},
            Schedule(32, 4.5e-4, seed=4, batch_tokens=1400, lowest_layer=3),
        ),
        Stage(
            {"natural": 1.1, "styled_answers": 1.2, "styled_documents": 1.3, "ragtruth": 0.55}
            | {"documents": 0.17, "answers": 0.11, "reasoned": 0.4, "personal": 0.2, "fm2": 0.35}
            | {"summedits": 0.2, "missing_support": 0.12, "news": 0.05, "summaries": 0.2}
            | {"begin": 0.12, "sentences": 0.1, "rewrites": 0.12, "parabank": 0.12, "paws": 0.03}
            | {"threads": 1, "form": 0.1, "unrelated": 0.1},
            Schedule(32, 4.5e-4, seed=5, batch_tokens=1400, lowest_layer=3),
        ),
    ],
    "large": [
        Stage(
            {"documents": 0.05, "answers": 0.13, "ragtruth": 0.06, "missing_support": 0.035}
            | {"half_supported": 0.01, "fm2": 0.04, "news": 0.01, "summedits": 0.025}
            | {"sentences": 0.27, "paws": 0.07, "rewrites": 0.07, "parabank": 0.08}
            | {"form": 0.035, "stsb": 0.035, "unrelated": 0.015},
            Schedule(16, 5e-4, batch_tokens=600, lowest_layer=14),
        ),
        Stage(
            {"documents": 0.032, "answers": 0.032, "reasoned": 0.2, "personal": 0.08, "fm2": 0.08}
            | {"natural": 0.12, "styled_answers": 0.24, "styled_documents": 0.24, "threads": 0.24}
            | {"ragtruth": 0.11, "summedits": 0.032, "missing_support": 0.024, "sentences": 0.135}
            | {"paws": 0.24, "rewrites": 0.16, "parabank": 0.24, "stsb": 0.16, "demetr": 0.04}
            | {"form": 0.08, "unrelated": 0.04},
            Schedule(24, 5e-4, seed=1, batch_tokens=1100, lowest_layer=14),
        ),
    ],
    "multilingual": [
        Stage(
            {"languages": 0.7, "paws_x": 0.19, "translations": 0.2, "sentences": 0.08}
            | {"answers": 0.02, "ragtruth": 0.015, "stsb": 0.1, "parabank": 0.05},
            Schedule(16, 7e-4, batch_tokens=700, lowest_layer=6),
        ),
        Stage(
            {"languages": 1, "paws_x": 0.17, "translations": 0.15, "sentences": 0.15}
            | {"answers": 0.12, "documents": 0.025, "ragtruth": 0.035, "missing_support": 0.06}
            | {"fm2": 0.08, "stsb": 0.1, "parabank": 0.08, "rewrites": 0.08, "unrelated": 0.03},
            Schedule(16, 7e-4, seed=1, batch_tokens=700, lowest_layer=3),
        ),
        Stage(
            {"languages": 0.8, "paws_x": 0.55, "translations": 0.5, "sentences": 0.02}
            | {"answers": 0.02, "ragtruth": 0.015, "stsb": 0.25, "parabank": 0.1},
            Schedule(32, 6e-4, seed=2, batch_tokens=1400, lowest_layer=3),
        ),
        Stage(
            {"languages": 0.9, "paws_x": 0.9, "translations": 0.8, "styled_answers": 0.3}
            | {"natural": 0.15, "ragtruth": 0.07, "documents": 0.04, "answers": 0.03, "fm2": 0.15}
            | {"sentences": 0.08, "stsb": 0.5, "parabank": 0.25, "unrelated": 0.08},
            Schedule(32, 5e-4, seed=3, batch_tokens=1400, lowest_layer=3),
        ),
    ],
}
OTHER_LANGUAGES = {"languages": 3, "paws_x": 2, "translations": 1}


def on_all_data(name: str) -> list[Stage]:
    mix = SENTENCES | PASSAGES | SUPPORT | (OTHER_LANGUAGES if name == "multilingual" else {})
    return [Stage(mix, Schedule(64, 5e-4))]


def load_examples(work: Path, corpus: str, make: Callable[[str], list[Example]]) -> list[Example]:
    path = work / f"{corpus}.json.gz"
    if not path.exists():
        path.write_bytes(gzip.compress(json.dumps(list(map(astuple, make(corpus)))).encode(), 3))
    return [
        Example(
            first,
            second,
            labels,
            tuple(Region(at, Span(*span), *rest) for at, span, *rest in regions),
        )
        for first, second, labels, regions in json.loads(gzip.decompress(path.read_bytes()))
    ]


def turns_of(
    corpus: str, examples: list[Example], turns: float, chance: random.Random
) -> list[Example]:
    """A window of two texts is turned round each time. One with a premise never is."""

    def may_swap(example: Example) -> bool:
        return corpus not in SUPPORT and {each.segment for each in example.regions} != {1}

    return [_casual(each, chance) for each in in_turns(examples, turns, chance, may_swap)]


def _casual(example: Example, chance: random.Random) -> Example:
    """Perhaps with a short text typed in haste. Every character stays in its place."""

    def typed(text: str) -> str:
        if len(text) < 200 and text.isascii() and chance.random() < 0.1:
            return re.sub(r"[.?!]$", "", chance.choice([text, text.lower(), text.lower()]))
        return text

    return replace(example, first=typed(example.first), second=typed(example.second))


def train(name: str, start: Weights, stage: Stage, work: Path, corpora: Corpora) -> Weights:
    chance = random.Random(stage.schedule.seed)
    examples = [
        example
        for corpus, turns in stage.mix.items()
        for example in turns_of(
            corpus, load_examples(work, corpus, corpora.examples), turns, chance
        )
    ]
    run = Finetuning(ADAPTERS[name].base, start, examples, stage.schedule, work)
    began, losses = time.monotonic(), []
    for loss in run.train():
        losses.append(loss)
        if run.done % 25 == 0:
            shown = f"loss {np.mean(losses[-25:]):.3f}, {time.monotonic() - began:.0f} s"
            print(f"{name} {run.done}/{run.steps}: {shown}", flush=True)
    return {
        key: start[key] + stage.share * (end - start[key]) for key, end in run.adapter().items()
    }


def write_seen(data: Path) -> None:
    """So that `evaluate` and `calibrate` know the public pairs that may have been learnt from."""
    hashes = pair_hashes([row.pair for row in public_rows(data)])
    save_file({"pair_hashes": np.unique(hashes)}, SEEN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(RECIPES))
    parser.add_argument("--all-data", action="store_true")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--work", type=Path, default=cache_root() / "training")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    corpora = Corpora(arguments.data, arguments.wordnet)
    for name in arguments.names or RECIPES:
        stages = on_all_data(name) if arguments.all_data else RECIPES[name]
        lowest_layer = min(stage.schedule.lowest_layer for stage in stages)
        adapter = new_adapter(ADAPTERS[name].base, rank=16, lowest_layer=lowest_layer)
        for stage in stages:
            adapter = train(name, adapter, stage, arguments.work, corpora)
        save_file(packed(adapter), ADAPTERS[name].path)
    write_seen(arguments.data)


if __name__ == "__main__":
    main()
