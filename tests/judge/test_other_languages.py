"""Answers in other languages than English, and across two languages."""

import pytest

from parasift import Judge

PASSAGES = [
    "El plan Pro cuesta 29 dólares al mes e incluye 500 GB de almacenamiento.",
    "Los planes mensuales no son reembolsables, pero se pueden cancelar en cualquier momento.",
]
SOUND = "Con Pro tienes 500 GB de espacio por 29 dólares mensuales."


@pytest.fixture(scope="module")
def faithful():
    return Judge.load(task="faithful")


def test_the_wrong_words_are_marked(faithful):
    answer = f"{SOUND} También incluye un portátil de regalo."
    sound, wrong = faithful.check(PASSAGES, answer).claims
    assert (sound.reason, wrong.reason) == (None, "adds")
    assert "portátil" in " ".join(span.of(answer) for span in wrong.marked_spans)


def test_courtesies_are_no_claims_but_a_promise_in_one_is(faithful):
    verdict = faithful.check(PASSAGES, f"¡Buena pregunta! {SOUND} ¡Espero que esto te ayude!")
    assert (verdict.decision, len(verdict.claims)) == ("accept", 1)
    promise = "Espero que esto ayude, y le enviaremos un cupón gratis."
    assert not faithful.check(PASSAGES, f"{SOUND} {promise}")


def test_a_refusal_goes_to_review_unless_it_is_allowed(faithful):
    refusal = "Lo siento, el contexto no contiene esa información."
    verdict = faithful.check(PASSAGES, refusal)
    assert (verdict.decision, verdict.reasons, verdict.score) == ("review", ["refusal"], 0)
    assert Judge.load(task="faithful", allow="refusal").check(PASSAGES, refusal)


def test_support_is_found_far_into_a_source_in_another_language(faithful):
    filler = [f"Room {number} of the museum shows old maps and globes." for number in range(1, 50)]
    fact = "Dogs are not allowed inside the building."
    source = " ".join([*filler[:35], fact, *filler[35:]])
    answers = "Hunde dürfen nicht ins Gebäude.", "Hunde sind im Gebäude willkommen."
    sound, wrong = faithful.check_many((source, each) for each in answers)
    assert (bool(sound), bool(wrong)) == (True, False)
    assert [span.of(source) for span in sound.claims[0].support_spans] == [fact]
