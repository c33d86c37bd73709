"""`hf:` and folders. Small models with random weights hold each runner to `transformers`."""

import json
import shutil
import sys

import numpy as np
import onnx
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from parasift import Judge, Sifter, calibrate
from parasift.cancellation import Abandoned, cancellable
from parasift.errors import MissingExtraError, ModelError
from parasift.neural.compute import Compute
from parasift.neural.general.classifier import PairClassifier
from parasift.neural.general.files import Published

ROBERTA = "cross-encoder/nli-MiniLM2-L6-H768"
TWO_LABELS = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
SOURCE = "A man is playing a guitar on the stage."
WORDS = [
    "[UNK]",
    "[PAD]",
    "[CLS]",
    "[SEP]",
    "a",
    "man",
    "is",
    "playing",
    "guitar",
    "on",
    "the",
    "stage",
    "sleeps",
]
PAIRS = [("a man is playing", "a man sleeps"), ("the guitar", "a guitar is on the stage")]


@pytest.mark.parametrize("name", [ROBERTA, TWO_LABELS])
def test_a_model_on_the_hub(name, monkeypatch):
    judge = Judge.load(f"hf:{name}", task="faithful")
    assert judge.check(SOURCE, "A man is making music.")
    assert judge.check(SOURCE, "A man is asleep in his bed.").decision == "reject"
    revision = Published.on_hub(name, None).revision
    assert f"|model:hf:{name}@{revision[:12]}|" in judge.signature

    monkeypatch.setattr("parasift.neural.general.files.download", pytest.fail)
    recipe = Sifter(f"hf:{name}", task="faithful")._recipe
    assert (recipe.model, recipe.signature) == (f"hf:{name}@{revision}", judge.signature)


def test_a_model_that_is_no_entailment_model_is_refused_before_its_weights_are_fetched():
    name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    with pytest.raises(ModelError, match=r"not an entailment model.*negative, positive"):
        Judge.load(f"hf:{name}")
    assert [path.name for path in Published.on_hub(name, None).folder.iterdir()] == ["config.json"]


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.setenv("PARASIFT_CACHE", str(tmp_path / "cache"))

    def save(kind, **more):
        folder = tmp_path / kind
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(
            kind,
            vocab_size=len(WORDS),
            hidden_size=16,
            num_hidden_layers=2,
            num_attention_heads=2,
            intermediate_size=32,
            max_position_embeddings=80,
            initializer_range=0.5,
            pad_token_id=1,
            id2label={0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"},
            **more,
        )
        network = transformers.AutoModelForSequenceClassification.from_config(config).eval()
        network.save_pretrained(folder)
        tokenizer = Tokenizer(
            models.WordLevel({word: at for at, word in enumerate(WORDS)}, "[UNK]")
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        names = ["input_ids", "attention_mask", *["token_type_ids"] * (kind != "roberta")]
        fast = transformers.PreTrainedTokenizerFast(
            tokenizer_object=tokenizer, model_input_names=names
        )
        fast.save_pretrained(folder)
        with torch.no_grad():
            expected = [network(**fast(*pair, return_tensors="pt")).logits[0] for pair in PAIRS]
        return folder, np.array(expected)

    return save


def logits_of(folder):
    model = Published.in_folder(folder)
    return model.runner, PairClassifier(model, Compute(1)).logits(PAIRS)


@pytest.mark.parametrize(
    ("kind", "runner"), [("bert", "bert"), ("roberta", "bert"), ("electra", "transformers")]
)
def test_each_runner_agrees_with_transformers(tiny, kind, runner):
    folder, expected = tiny(kind)
    assert logits_of(folder) == (runner, pytest.approx(expected, abs=1e-3))


def test_weights_in_bfloat16_and_under_their_old_names_are_read(tiny):
    folder, expected = tiny("bert")
    old = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): each.bfloat16()
        for name, each in load_file(folder / "model.safetensors").items()
    }
    save_file(old, folder / "model.safetensors")
    assert logits_of(folder) == ("bert", pytest.approx(expected, abs=0.1))


def test_a_model_that_names_no_limit_to_its_length_has_the_usual_one(tiny):
    folder, _ = tiny("bert")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"max_position_embeddings": -1}))
    assert PairClassifier(Published.in_folder(folder), Compute(1)).pieces(*PAIRS[0])


def test_work_that_nobody_waits_for_is_stopped(tiny):
    classifier = PairClassifier(Published.in_folder(tiny("bert")[0]), Compute(1))
    with cancellable(lambda: True), pytest.raises(Abandoned):
        classifier.logits(PAIRS)


def as_onnx_alone(folder):
    from parasift.neural.general.bert import build_graph
    from parasift.neural.weights import read_weights

    config = json.loads((folder / "config.json").read_text())
    (folder / "onnx").mkdir()
    graph = build_graph(config, read_weights(folder / "model.safetensors"))
    onnx.save(graph, folder / "onnx" / "model.onnx")
    (folder / "model.safetensors").unlink()


def test_a_publishers_onnx_file_is_used_and_kept_by_calibrate(tiny, tmp_path):
    folder, expected = tiny("bert")
    as_onnx_alone(folder)
    assert logits_of(folder) == ("onnx", pytest.approx(expected, abs=1e-3))
    rows = [(f"Gate {n} is shut.", f"They closed gate {n + (n < 3)}.", n >= 3) for n in range(40)]
    options = {"task": "faithful", "second_opinion": folder, "doubt": 0.5}
    promise = calibrate(rows, "lexical", precision=0.7, output=tmp_path / "judge", **options)
    shutil.rmtree(folder)
    assert Judge.load(tmp_path / "judge").signature == promise.judge.signature


def test_no_text_is_cut(tiny):
    folder, _ = tiny("bert")
    premise = " ".join(f"w{n}" for n in range(200))
    pieces = PairClassifier(Published.in_folder(folder), Compute(1)).pieces(premise, "a man sleeps")
    assert {word for piece in pieces for word in piece.split()} == set(premise.split())
    assert max(len(piece.split()) for piece in pieces) <= 80 - 6

    verdict = Judge.load(folder, task="faithful").check(
        SOURCE, f"A man {'is on the stage and ' * 15}sleeps."
    )
    assert not verdict
    assert "longer than this model can read" in verdict.feedback


def test_no_remote_code_is_run(tiny, tmp_path):
    folder, _ = tiny("bert")
    config = json.loads((folder / "config.json").read_text())
    own = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "own", "auto_map": own}))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelError, match="publisher's own code"):
        Judge.load(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.safetensors", None, "Pickled weights"),
        ("model.safetensors", "cut short", "can't be loaded"),
        ("tokenizer.json", "{", "can't be loaded"),
        ("config.json", "[1]", "not valid JSON"),
    ],
)
def test_a_damaged_folder_gets_a_clear_error(tiny, name, content, message):
    folder, _ = tiny("bert")
    (folder / name).rename(folder / "pytorch_model.bin")
    if content:
        (folder / name).write_text(content)
    with pytest.raises(ModelError, match=message):
        Judge.load(folder)


def test_the_extra_is_named_where_it_is_needed(tiny, monkeypatch):
    folder, _ = tiny("electra")
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(MissingExtraError, match=r"\[transformers\]"):
        Judge.load(folder)
