import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from parasift.judge.scorers.adapters import ADAPTERS
from parasift.neural.compute import Compute
from parasift.neural.encoder import Encoder
from parasift.neural.graph import overflow_probe
from parasift.neural.published import NLI_XSMALL
from parasift.neural.runtime import start_session

PAIRS = [
    ("A man is eating.", "Someone has food."),
    ("x", "y"),
    ("Zoë paid €5 for 寿司 😀.", "She bought nothing."),
    # Past 128 tokens distances share a position, and past 512 they are clamped.
    ("The cat sat on the mat all day. " * 70, "A dog barked."),
]


@pytest.fixture(scope="module")
def encoder():
    return Encoder.load(NLI_XSMALL)


@pytest.fixture(scope="module")
def quick():
    return Encoder.load(NLI_XSMALL, int8=True)


@pytest.fixture
def reference():
    return AutoModelForSequenceClassification.from_pretrained(
        NLI_XSMALL.files()["config.json"].parent
    )


def reference_logits(model, pairs):
    tokenizer = AutoTokenizer.from_pretrained(NLI_XSMALL.repository, revision=NLI_XSMALL.revision)
    with torch.no_grad():
        return np.vstack([model(**tokenizer(*pair, return_tensors="pt")).logits for pair in pairs])


def test_outputs_match_transformers(encoder, reference):
    np.testing.assert_allclose(encoder.logits(PAIRS), reference_logits(reference, PAIRS), atol=1e-3)


def test_int8_stays_near_fp32(encoder, quick):
    assert 0 < np.abs(quick.logits(PAIRS) - encoder.logits(PAIRS)).max() < 0.3


@pytest.mark.parametrize("int8", [False, True])
def test_batch_order_and_threads_change_no_bit(int8):
    one, three = (Encoder.load(NLI_XSMALL, None, Compute(n), int8=int8) for n in (1, 3))
    things = ("door", "gate", "window", "garden gate", "back door", "lid of the old box")
    pairs = [
        (f"Shut the {first}.", f"Close the {second}.") for first in things for second in things[:3]
    ]
    alone = np.vstack([one.logits([pair]) for pair in pairs])
    np.testing.assert_array_equal(one.logits(pairs), alone)
    np.testing.assert_array_equal(three.logits(pairs[::-1])[::-1], alone)


def test_the_products_for_processors_without_vnni_are_exact():
    session = start_session(overflow_probe().SerializeToString(), unsigned=True)
    outputs = session.run(None, {"vectors": np.ones((8, 1, 64), np.float32)})[0]
    np.testing.assert_allclose(outputs, 1, rtol=1e-5)


def test_no_pairs_give_no_rows(encoder):
    assert encoder.logits([]).shape == (0, 3)


def test_an_adapter_and_its_head_are_merged(reference, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    layer = "deberta.encoder.layer.3.attention.self.key_proj"
    shapes = {
        f"{layer}.lora_down": (4, 384),
        f"{layer}.lora_up": (384, 4),
        "classifier.weight": (5, 384),
        "classifier.bias": (5,),
    }
    adapter = {name: random.normal(0, 0.1, shape).astype("f4") for name, shape in shapes.items()}
    down, up, weight, bias = map(torch.from_numpy, adapter.values())
    reference.get_submodule(layer).weight.data += up @ down
    reference.classifier.weight.data, reference.classifier.bias.data = weight, bias

    monkeypatch.setenv("PARASIFT_CACHE", str(tmp_path))
    adapted = Encoder.load(NLI_XSMALL, adapter)
    expected = reference_logits(reference, PAIRS[:3])
    np.testing.assert_allclose(adapted.logits(PAIRS[:3]), expected, atol=1e-3)


def test_fixed_steps_keep_a_marker_near_fp32():
    texts = [*PAIRS[:3], ("| Q1 | 12,304 | 4.5% |", "def f(x): return x[0] ** 2")]
    exact, rounded = (
        Encoder.load(NLI_XSMALL, ADAPTERS["small"].weights(), int8=int8).token_logits(texts)
        for int8 in (False, True)
    )
    errors = np.vstack(
        [one.logits - other.logits for one, other in zip(exact, rounded, strict=True)]
    )
    assert 0 < np.abs(errors).mean() < 0.15


def test_two_encoders_of_one_graph_hold_it_once(quick):
    other = Encoder.load(NLI_XSMALL, None, Compute(1), int8=True)
    assert other._runtime._session is quick._runtime._session
