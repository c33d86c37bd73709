import json

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

from parasift.judge.heads import OUTPUTS
from parasift.learn.finetuning import Example, Schedule, finetune
from parasift.learn.network import AdaptedNetwork
from parasift.neural.encoder import Encoder, load_tokenizer
from parasift.neural.published import NLI_XSMALL
from parasift.neural.weights import read_weights

# Labels that the published model disagrees with, so that only training can explain a match.
EXAMPLES = [
    Example("Cats purr.", "Rain fell.", {"forward": 1, "backward": 0}),
    Example("It is big.", "It is large.", {"gist": 0}),
]
SCHEDULE = Schedule(epochs=28, rank=4, lowest_layer=10, batch=2, learning_rate=5e-3)


def train(folder, on_step=lambda *_: None):
    return finetune(NLI_XSMALL, EXAMPLES, SCHEDULE, folder, on_step)


@pytest.fixture(scope="module")
def adapter(tmp_path_factory):
    return train(tmp_path_factory.mktemp("checkpoints"))


def test_the_network_that_trains_is_the_one_that_runs():
    files = NLI_XSMALL.files()
    config = json.loads(files["config.json"].read_text())
    network = AdaptedNetwork(config, read_weights(files["model.safetensors"]), rank=4, lowest=0)
    pairs = [("A man eats.", "Someone has food."), ("The cat sat on the mat. " * 25, "No.")]
    encodings = load_tokenizer(files["tokenizer.json"]).encode_batch(pairs)
    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(each.ids) for each in encodings], True)
    with torch.no_grad():
        np.testing.assert_allclose(network(ids), Encoder.load(NLI_XSMALL).logits(pairs), atol=1e-3)


def test_it_learns_each_direction_and_runs_without_torch(adapter, tmp_path, monkeypatch):
    save_file(adapter, tmp_path / "adapter.safetensors")
    monkeypatch.setenv("PARASIFT_CACHE", str(tmp_path))
    encoder = Encoder.load(NLI_XSMALL, tmp_path / "adapter.safetensors")
    pairs = [
        (each.first, each.second) for each in (EXAMPLES[0], EXAMPLES[0].swapped(), EXAMPLES[1])
    ]
    straight, swapped, alike = encoder.logits(pairs) > 0
    assert (straight[:2].tolist(), swapped[:2].tolist()) == ([True, False], [False, True])
    assert not alike[OUTPUTS.index("gist")]


def test_a_stopped_run_resumes_to_the_same_weights(adapter, tmp_path):
    def stop(step, *_):
        if step == 26:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, stop)
    steps = []
    resumed = train(tmp_path, lambda step, *_: steps.append(step))
    assert steps == [26, 27, 28]
    for name, array in adapter.items():
        np.testing.assert_allclose(resumed[name], array, atol=1e-5)
