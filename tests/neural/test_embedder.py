import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer

from parasift.errors import ModelError
from parasift.neural.compute import Compute
from parasift.neural.embedder import Embedder
from parasift.neural.published import MINILM, NLI_XSMALL, FolderModel

TEXTS = [
    "The ferry leaves at dawn.",
    "Our bakery opens at six.",
    "",
    "Zoë paid €5 for 寿司 😀.",
    "The committee met on Tuesday, and put off its vote on the harbour until the spring. " * 12,
    "The ferry leaves at dawn.",
]


@pytest.fixture(scope="module")
def embedder():
    return Embedder.load(compute=Compute(threads=2))


def test_vectors_match_sentence_transformers(embedder):
    folder = str(MINILM.files()["config.json"].parent)
    with torch.no_grad():
        expected = SentenceTransformer(folder).encode(TEXTS, normalize_embeddings=True)
    vectors = embedder.embed(TEXTS)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert (vectors * expected).sum(1).min() > 0.99


def test_a_vector_does_not_depend_on_its_batch(embedder):
    alone = np.vstack([embedder.embed([text]) for text in TEXTS])
    np.testing.assert_array_equal(embedder.embed(TEXTS), alone)


def test_the_end_of_a_long_text_counts(embedder):
    start, end = "The ferry leaves the harbour at dawn. " * 70, "Knead the dough well. " * 90
    whole, first, last = embedder.embed([start + end, start, end])
    assert whole @ last > first @ last + 0.3


def test_no_texts_and_broken_texts_are_embedded(embedder):
    assert embedder.embed([]).shape == (0, 384)
    assert np.isfinite(embedder.embed(["half a pair \ud83d", "\0"])).all()


def test_a_folder_stands_in_for_the_hub(embedder):
    copy = Embedder.load(FolderModel(MINILM.files()["config.json"].parent))
    assert copy.digest == embedder.digest
    np.testing.assert_array_equal(copy.embed(TEXTS[:1]), embedder.embed(TEXTS[:1]))


def test_a_wrong_folder_is_a_clear_error(tmp_path):
    with pytest.raises(ModelError, match="Give a copy of sentence-transformers/all-MiniLM"):
        Embedder.load(FolderModel(tmp_path))
    with pytest.raises(ModelError, match="can't be read as a BERT sentence encoder"):
        Embedder.load(FolderModel(NLI_XSMALL.files()["config.json"].parent))
