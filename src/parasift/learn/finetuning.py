"""Training the adapter that judges both directions of a pair in one pass."""

import hashlib
import json
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from parasift.judge.heads import OUTPUTS
from parasift.learn.network import AdaptedNetwork
from parasift.neural.encoder import load_tokenizer
from parasift.neural.published import HubModel
from parasift.neural.weights import Weights, read_weights

# `same` has no output of its own: it is the weaker of the two directions, as in a verdict.
TARGETS = (*OUTPUTS, "same")
_SWAPPED = {"forward": "backward", "backward": "forward"}
_CHECKPOINT_STEPS = 25


@dataclass(frozen=True)
class Example:
    """Two texts, with a probability for whichever of `TARGETS` are known."""

    first: str
    second: str
    labels: Mapping[str, float]

    def swapped(self) -> "Example":
        labels = {_SWAPPED.get(name, name): value for name, value in self.labels.items()}
        return Example(self.second, self.first, labels)


@dataclass(frozen=True)
class Schedule:
    epochs: int = 1
    rank: int = 16
    lowest_layer: int = 3
    batch: int = 16
    learning_rate: float = 7e-4
    warm_up: float = 0.06
    seed: int = 0


def finetune(
    base: HubModel,
    examples: Sequence[Example],
    schedule: Schedule,
    checkpoints: Path,
    on_step: Callable[[int, int, float], None],
) -> Weights:
    """The trained adapter. A run with the same examples and schedule resumes from `checkpoints`.

    `on_step` gets the steps done, the steps in all, and the last batch's loss.
    """
    files = base.files()
    config = json.loads(files["config.json"].read_text(encoding="utf-8"))
    torch.manual_seed(schedule.seed)
    weights = _with_new_head(read_weights(files["model.safetensors"]), config["label2id"])
    network = AdaptedNetwork(config, weights, schedule.rank, schedule.lowest_layer)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.01, fused=True)
    batches = _batches(examples, schedule, files["tokenizer.json"])

    run = hashlib.sha256(ascii((base.digest, examples, schedule)).encode()).hexdigest()
    checkpoint = checkpoints / f"{run[:16]}.safetensors"
    done = _restore(checkpoint, network, optimiser) if checkpoint.exists() else 0
    for step, (ids, labels) in enumerate(batches[done:], done + 1):
        progress = (step - 0.5) / len(batches)
        pace = min(progress / schedule.warm_up, (1 - progress) / (1 - schedule.warm_up))
        optimiser.param_groups[0]["lr"] = schedule.learning_rate * pace
        loss = _loss(network(ids), labels) / schedule.batch
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        if step % _CHECKPOINT_STEPS == 0 or step == len(batches):
            _save(checkpoint, network, optimiser)
        on_step(step, len(batches), loss.item())
    return network.adapter()


def _with_new_head(weights: Weights, labels: Mapping[str, int]) -> Weights:
    """Each output starts from what the entailment model's head knows of it."""
    starts = [
        labels["entailment" if name in (*_SWAPPED, "gist") else "contradiction"] for name in OUTPUTS
    ]
    head = {}
    for name in ("classifier.weight", "classifier.bias"):
        centred = weights[name] - weights[name].mean(0)
        head[name] = centred[starts]
    return weights | head


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The questions that are asked count in full; the directions and causes, half each."""
    logits = torch.cat([logits, logits[:, :2].amin(1, keepdim=True)], 1)
    shares = torch.tensor([1.0 if name in ("gist", "same") else 0.5 for name in TARGETS])
    return functional.binary_cross_entropy_with_logits(
        logits, labels.nan_to_num(), shares * ~labels.isnan(), reduction="sum"
    )


def _batches(
    examples: Sequence[Example], schedule: Schedule, tokenizer_file: Path
) -> list[tuple[Tensor, Tensor]]:
    """Token ids and labels, of like length in each batch. Pairs turn round in each epoch."""
    tokenizer = load_tokenizer(tokenizer_file)
    chance = random.Random(schedule.seed)
    examples = [chance.choice([each, each.swapped()]) for each in examples]
    batches = []
    for _ in range(schedule.epochs):
        examples = [each.swapped() for each in examples]
        encodings = tokenizer.encode_batch_fast([(each.first, each.second) for each in examples])
        tokens = [torch.tensor(encoding.ids) for encoding in encodings]
        order = sorted(range(len(examples)), key=lambda at: len(tokens[at]) + 3 * chance.random())
        groups = [order[at : at + schedule.batch] for at in range(0, len(order), schedule.batch)]
        for group in chance.sample(groups, len(groups)):
            ids = torch.nn.utils.rnn.pad_sequence([tokens[at] for at in group], batch_first=True)
            labels = [[examples[at].labels.get(name, np.nan) for name in TARGETS] for at in group]
            batches.append((ids, torch.tensor(labels, dtype=torch.float32)))
    return batches


def _save(path: Path, network: AdaptedNetwork, optimiser: torch.optim.Optimizer) -> None:
    tensors = {
        f"{at}.{name}": tensor.detach()
        for at, parameter in enumerate(network.parameters())
        for name, tensor in (optimiser.state[parameter] | {"value": parameter}).items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(tensors, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def _restore(path: Path, network: AdaptedNetwork, optimiser: torch.optim.Optimizer) -> int:
    tensors = load_file(path)
    for at, parameter in enumerate(network.parameters()):
        parameter.data.copy_(tensors[f"{at}.value"])
        state = {name: tensors[f"{at}.{name}"] for name in ("step", "exp_avg", "exp_avg_sq")}
        optimiser.state[parameter] = state
    return int(tensors["0.step"])
