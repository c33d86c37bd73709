import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parasift.features.rewording import is_copy
from parasift.judge.pipeline.prepare import prepare
from parasift.judge.rules.form import check_form
from parasift.judge.rules.wrappers import unwrap
from parasift.judge.standard import Standard
from parasift.judge.tasks import TASKS
from parasift.text.glossary import Glossary
from parasift.text.languages.detect import detect_language, detect_languages
from parasift.text.languages.known import MULTILINGUAL
from parasift.text.pair import Pair
from parasift.text.reading import read
from parasift.text.sentences import split_sentences
from parasift.text.words import Words


def codes(one, other):
    return tuple(language.code for language in detect_languages([(one, other)])[0])


def prepared(source, candidate):
    return prepare(Pair(source, candidate), TASKS["paraphrase"], languages=MULTILINGUAL)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Wie spät ist es?", "de"),
        ("Die Stadt hat 41.000 Einwohner.", "de"),
        ("Berlin hat 12 Bezirke.", "de"),
        ("Apaga las luces", "es"),
        ("Il pleut.", "fr"),
        ("Dzień dobry", "pl"),
        ("Привет, мир", "ru"),
        ("你好", "zh"),
        ("重启 iPhone", "zh"),
        ("mera order abhi tak nahi aaya hai", "hi"),
        ("nataka kurudisha pesa", "sw"),
        ("nasaan ang order ko", "tl"),
        ("EL GOBIERNO ANUNCIA NUEVOS IMPUESTOS", "es"),
        ("Le film The Lord of the Rings est sorti en 2001 dans les salles.", "fr"),
        ("Pokud by věci poslali letecky, pak by to trvalo déle.", "cs"),
    ],
)
def test_other_languages(text, code):
    assert detect_language(text).code == code


@pytest.mark.parametrize(
    "text",
    [
        *["call mum", "alarm 7 am", "Maria met Tom in Lisbon.", "Play Despacito by Luis Fonsi"],
        *["42", "Gabriel García Márquez", "Metformin 500 mg PO BID", "Quake hits Chile"],
        *["name: La Trattoria; city: Milano; rating: 4.5", "x = np.zeros((3, 4))", "α = β + γ"],
        *["Anna Schmidt in Berlin", "Die Hard was OK"],
        "The word 你好 means hello.",
    ],
)
def test_terse_english_and_foreign_names_are_english(text):
    assert detect_language(text).is_english


@pytest.mark.parametrize(
    ("one", "other", "among"),
    [
        ("cancelar pedido", "anular compra", "es pt"),
        ("cancelar pedido", "quiero anular mi compra", "es"),
        ("注文取消", "注文をキャンセル", "ja"),
        ("удалить аккаунт", "забыл пароль", "ru"),
        ("The chef is known for her spaghetti alla carbonara.", "spaghetti carbonara", "en"),
        ("42", "cuarenta y dos años", "es"),
    ],
)
def test_weak_evidence_does_not_tell_two_texts_apart(one, other, among):
    first, second = codes(one, other)
    assert first == second and first in among.split()


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Mi hermano no trabaja los domingos.", "O meu irmão não trabalha aos domingos.", "es pt"),
        ("我忘记了密码", "パスワードを忘れた", "zh ja"),
        ("cancel order", "cancelar pedido", "en pt"),
        ("volume up", "取消訂單", "en zh"),
    ],
)
def test_a_translation_is_told_apart(one, other, expected):
    assert codes(one, other) == tuple(expected.split())
    assert codes(other, one) == tuple(expected.split())[::-1]


def test_a_language_that_the_model_does_not_know_is_named():
    text = "Il-gvern ħabbar li t-taxxi se jiżdiedu s-sena d-dieħla."
    assert "Maltese" in prepared(text, text).finding.message


def test_english_does_not_load_the_detector():
    script = (
        "import sys; from parasift.text.languages.detect import detect_languages as detect;"
        "detect([('cancel order', 'The shop shuts at six.')]); sys.exit('py3langid' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(), st.sampled_from(["zh", "th", "de", "hi", "sw"]))
def test_any_text_has_a_language_and_words_in_their_places(text, code):
    assert detect_language(text).name
    words = Words.of(text, code)
    assert [word.span.of(text) for word in words] == list(words.written)


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("de", ["Am 3. Mai kam z. B. Dr. Weber.", "Er blieb."]),
        ("zh", ["今天下雨。", "我们不去了!"]),
        ("el", ["Τι κάνεις;", "Καλά."]),
        ("th", ["วันนี้ฝนตกหนักมากตั้งแต่เช้าจนถึงตอนเย็น", "พวกเราจึงไม่ได้ออกไปข้างนอกเลย"]),
    ],
)
def test_sentences_follow_the_language(code, sentences):
    text = " ".join(sentences)
    assert [span.of(text) for span in split_sentences(text, code)] == sentences


def test_english_lists_and_stems_do_not_touch_other_text():
    content = read("Was will die Band in Berlin?", Glossary(), language="de").whole.content
    assert len(content) == 6
    assert Words.of("dont men", "fr").stems == ("dont", "men")
    assert len(set(Words.of("pedido pedidos", "es").stems)) == 1


def test_a_glossary_works_in_the_texts_language():
    glossary = Glossary([["心肌梗死", "心梗"], ["pedido", "encargo"]])
    for text, code, term in [("他因心梗住院。", "zh", "心梗"), ("Dos encargos.", "es", "encargos")]:
        found = read(text, glossary, language=code).whole.terms
        assert [each.span.of(text) for each in found] == [term]


@pytest.mark.parametrize(
    ("source", "near", "reworded"),
    [
        (
            "因为今天下大雨,所以我们决定不去公园了。",
            "因为今天下大雨,所以我们决定不去公园啦。",
            "雨太大,游园计划取消。",
        ),
        (
            "今日は大雨なので公園には行かないことにしました。",
            "今日は大雨なので公園へは行かないことにしました。",
            "ひどい天気で散歩を中止。",
        ),
        (
            "วันนี้ฝนตกหนักเราจึงไม่ไปสวนสาธารณะ",
            "วันนี้ฝนตกหนักเราเลยไม่ไปสวนสาธารณะ",
            "ยกเลิกเที่ยวเพราะอากาศแย่",
        ),
    ],
)
def test_rewording_in_scripts_without_spaces(source, near, reworded):
    assert 0 < prepared(source, near).rewording < 0.2
    assert prepared(source, reworded).rewording > 0.5


def test_a_copied_run_is_counted_in_words_not_characters():
    pair = prepared("因为今天下大雨,我们决定不去公园。", "游园计划取消,毕竟今天下大雨。")

    def reasons(longest):
        standard = Standard.checked((), None, longest, None, ())
        return [each.reason for each in check_form(pair, TASKS["paraphrase"], standard)]

    assert (reasons(2), reasons(4)) == (["near_copy"], [])


@pytest.mark.parametrize(("one", "other"), [("दिन", "दान"), ("ข้าว", "ข่าว"), ("かき", "かぎ")])
def test_a_vowel_sign_or_a_tone_mark_makes_another_word(one, other):
    assert not is_copy(one, other)
    assert Words.of(one, "hi").keys != Words.of(other, "hi").keys


def test_optional_vowels_and_accents_do_not():
    assert is_copy("كَتَبَ", "كتب") and is_copy("cafe", "café")


def test_only_english_is_taken_for_a_wrapper():
    source, rewrite = (
        "Hay que revisar el coche cada año.",
        "el coche pasa por el taller una vez al año.",
    )
    assert unwrap(f"Revisión anual: {rewrite}", source)[1] == []
    assert unwrap(f"Here is a paraphrase: {rewrite}", source)[1]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("de", ["Sie wohnt im 3. Stock.", "Es kostet 5.", "Das ist viel."]),
        ("cs", ["Zavřeno je 15. července 2025.", "Pak ne."]),
        ("tr", ["Toplantı 3. katta yapılacak."]),
    ],
)
def test_an_ordinal_ends_no_sentence(language, sentences):
    text = " ".join(sentences)
    assert [each.of(text) for each in split_sentences(text, language)] == sentences
