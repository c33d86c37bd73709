import random
import re
import zipfile
from pathlib import Path

import pytest
from rapidfuzz.distance import Levenshtein

from parasift.errors import InputError, ModelError
from parasift.reuse.obfuscation.inflection import Inflector
from parasift.reuse.obfuscation.methods import Obfuscator
from parasift.reuse.obfuscation.planting import Planter, plant
from parasift.reuse.obfuscation.shuffling import load_tagger
from parasift.reuse.obfuscation.variation import Variation
from parasift.text.wordnet import PARTS, WordNet

SOURCES = Path(__file__).parent.parent / "fixtures" / "documents" / "sources"
HOSTS = [path.read_text("utf-8") for path in sorted(SOURCES.iterdir())]
TEXT = HOSTS[2]


@pytest.fixture(scope="module")
def wordnet():
    try:
        return WordNet.load()
    except ModelError:
        pytest.skip("WordNet is not installed")


@pytest.fixture
def run(request):
    def run(method, text, strength, seed=0, context=""):
        if method == "wordnet":
            heuristic = Variation(request.getfixturevalue("wordnet")).vary
            obfuscator = Obfuscator(method, strength, heuristic)
        else:
            obfuscator = Obfuscator.load(method, strength)
        return obfuscator.obfuscate(text, random.Random(seed), context)

    return run


def words(text):
    return re.findall(r"\w+", text.lower())


def runs(text):
    each = words(text)
    return {tuple(each[at : at + 8]) for at in range(len(each) - 7)}


@pytest.mark.parametrize("method", ["random", "wordnet", "shuffle"])
def test_each_method_is_seeded_and_has_a_strength(run, method):
    none, weak, strong = (run(method, TEXT, strength) for strength in (0, 0.2, 0.8))
    assert none == TEXT
    assert weak == run(method, TEXT, 0.2) != run(method, TEXT, 0.2, seed=1)
    little, much = (Levenshtein.distance(words(TEXT), words(each)) for each in (weak, strong))
    assert 0 < 2 * little < much
    assert strong.count("\n\n") == TEXT.count("\n\n")
    for odd in ("", " \n", "?", "😀 İ ß", "." * 1000):
        assert bool(run(method, odd, 1).strip()) == bool(odd.strip())


def test_random_operations_take_new_words_from_the_context(run):
    assert set(run("random", TEXT, 0.5, context="zig zag").split()) - set(TEXT.split()) == {
        "zig",
        "zag",
    }


def test_variation_uses_all_four_relations_and_keeps_names(run):
    seen = " | ".join(run("wordnet", "The girls saw Hope.", 1, seed) for seed in range(40))
    assert seen.count("Hope.") == 40
    assert re.search("young ladies|misses|young women", seen)  # synonyms
    assert "The women" in seen or "adult females" in seen  # hypernyms
    assert re.search("maids|maidens|dames|babes|lasses|dolls|chicks", seen)  # hyponyms
    assert "An unhappy" in {run("wordnet", "A happy", 1, seed) for seed in range(20)}


@pytest.mark.parametrize(
    ("lemma", "part", "form", "word"),
    [
        ("wolf", "noun", "s", "wolves"),
        ("city", "noun", "s", "cities"),
        ("brother", "noun", "s", "brothers"),
        ("child", "noun", "s", "children"),
        ("point_of_view", "noun", "s", "points of view"),
        ("give_up", "verb", "past", "gave up"),
        ("undertake", "verb", "participle", "undertaken"),
        ("behave", "verb", "past", "behaved"),
        ("work", "verb", "past", "worked"),
        ("stop", "verb", "ing", "stopping"),
        ("make", "verb", "ing", "making"),
        ("see", "verb", "ing", "seeing"),
        ("big", "adj", "er", "bigger"),
        ("famous", "adj", "est", "most famous"),
    ],
)
def test_inflection_goes_both_ways(wordnet, lemma, part, form, word):
    inflector = Inflector(wordnet)
    assert inflector.inflect(lemma, part, form) == word
    assert " " in word or (lemma, part, form) in inflector.readings(word)


def test_wordnet_is_read_from_nltks_archive_or_said_to_be_absent(tmp_path):
    with pytest.raises(InputError, match="apt install wordnet-base"):
        WordNet.load(tmp_path)
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora" / "wordnet.zip", "w") as archive:
        for part in PARTS:
            archive.writestr(f"wordnet/index.{part}", "  1 A licence\nfog n 1 0 1 1 00000001\n")
            archive.writestr(f"wordnet/data.{part}", "00000001 19 n 02 fog 0 mist 0 000 | cloud\n")
            archive.writestr(f"wordnet/{part}.exc", "")
    small = WordNet.load(tmp_path)
    assert small.words(small.senses("fog", "noun")[0], "noun") == ["fog", "mist"]


def test_shuffling_keeps_the_words_and_the_sequence_of_tags(run):
    text = "The old keeper didn't carry this heavy lamp to Paris, and the young sailor waited."
    tags = {token.lower_: token.tag_ for token in load_tagger()(text)}
    shuffled = run("shuffle", text, 1)
    assert shuffled != text
    assert sorted(words(shuffled)) == sorted(words(text))
    assert [*map(tags.get, words(shuffled))] == [*map(tags.get, words(text))]
    assert re.findall("[A-Z]", shuffled) == ["T", "P"]


def outside(text, spans):
    for span in sorted(spans, reverse=True):
        text = text[: span.start] + text[span.end :]
    return text


def test_planted_passages_have_exact_offsets_and_hosts_share_nothing():
    passages = [
        (f"Lot {n} is 😀.\r\n  It sold!Then  rain", f" Item {n} went.\tWe left {n}.")
        for n in range(12)
    ]
    passages.append((HOSTS[1].split("\n\n")[1], "Starch, not drying, makes bread hard."))
    hosts = [f"{HOSTS[1]}\n{host}" for host in HOSTS]  # All share one text, with an original in it.
    pairs = plant(passages, hosts, seed=3)
    assert pairs == plant(passages, hosts, seed=3) != plant(passages, hosts, seed=4)
    assert [each for pair in pairs for each in pair.passages] == passages
    for pair in pairs:
        for (here, there), (original, rewrite) in zip(pair.cases, pair.passages, strict=True):
            assert here.of(pair.suspicious).split() == rewrite.split()
            assert there.of(pair.source).split() == original.split()
        rest = outside(pair.suspicious, [here for here, _ in pair.cases])
        assert runs(rest).isdisjoint(runs(pair.source))


def test_layout_does_not_show_where_a_passage_is():
    passage = "It was  “odd”.\r\nNobody came. We left."
    pairs = plant([(passage, passage)] * 150, HOSTS, host_words=100)
    edges = [pair.suspicious[pair.cases[0][0].end :] for pair in pairs]
    inner = [edge for edge in edges if edge != "\n"]
    whole = "".join(pair.suspicious[:-1] + " " for pair in pairs)
    usual = whole.count(".\n\n") / len(re.findall(r"\.\s", whole))
    assert sum(edge.startswith("\n\n") for edge in inner) / len(inner) == pytest.approx(
        usual, abs=0.1
    )
    assert any("\n\n" in pair.cases[0][0].of(pair.suspicious) for pair in pairs)
    assert not re.search("  |\r|“", whole)


def test_a_generated_case_comes_from_its_source():
    planter = Planter([TEXT], random.Random(0), 1000)
    for _ in range(10):
        pair = planter.with_obfuscation(Obfuscator.load("none", 0))
        ((here, there),) = pair.cases
        assert here.of(pair.suspicious).split() == there.of(pair.source).split()
        assert runs(outside(pair.suspicious, [here])).isdisjoint(runs(pair.source))


@pytest.mark.parametrize("hosts", [[], ["Too short."], ["One. Two. Three."] * 2])
def test_poor_hosts_are_refused(hosts):
    with pytest.raises(InputError, match="host"):
        plant([("a", "b")], hosts)
