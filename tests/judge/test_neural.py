"""What the trained adapters add to the rules."""

import pytest

from parasift import Judge
from parasift.text.pair import Pair

SOURCE = "The museum will stay closed until the workers have repaired its leaking roof."
SHUFFLED = "Fixed shut remains gallery till builders roof leaky have its."
ARTICLE = (
    "Heavy rain fell across the valley on Monday. The river Lenn burst its banks at Harwick that "
    "night. Schools in three districts stayed shut the next day, and buses were diverted. "
    "The mayor thanked volunteers for filling sandbags. Forecasters expect a dry weekend, though "
    "the ground is still soaked and more showers are due next week. Insurers have set up an office "
    "in the library, where claims can be made in person. In all, forty homes were flooded."
)


def test_broken_english_is_laid_at_the_right_door(judge):
    broken, mended = judge.check_many([(SOURCE, SHUFFLED), (SHUFFLED, SOURCE)])
    assert "garbled" in broken.reasons
    assert "garbled" not in mended.reasons
    assert broken.meaning == pytest.approx(mended.meaning)


def test_output_stuck_on_a_letter_is_garbled(judge):
    verdict = judge.check(SOURCE, f"The museum is shut till the roof is fixed{'d' * 60}.")
    assert "too long for any word" in verdict.evidence[verdict.reasons.index("garbled")].message


def test_a_spun_sentence_shows_its_swapped_words(judge):
    spun = "The riverside will accuse a tariff if your narrative is vacant."
    verdict = judge.check("The bank will charge a fee if your account is empty.", spun)
    (evidence,) = (each for each in verdict.evidence if each.reason == "word_swap")
    assert "tariff" in [spun[start:end] for start, end in evidence.candidate_spans]


@pytest.mark.parametrize(
    "pair",
    [
        ("Please set an alarm for seven in the morning.", "alarm 7am"),
        ("I do not know where he has gone.", "dunno where he went"),
        ("The mayor has resigned after a row over the budget.", "Mayor quits amid budget row"),
    ],
)
def test_terse_and_informal_english_is_not_garbled(judge, pair):
    assert not {"garbled", "word_swap"} & set(judge.check(*pair).reasons)


def test_a_summary_may_gather_its_support_and_a_fault_shows_the_nearest_passage():
    sound, invented = Judge.load(task="faithful").check_many(
        [
            (ARTICLE, "Forty homes were flooded after the river Lenn burst its banks."),
            (ARTICLE, "The mayor thanked volunteers and promised them a banquet."),
        ]
    )
    assert sound.decision == "accept"
    (evidence,) = invented.evidence
    assert "banquet" in evidence.message
    assert [ARTICLE[start:end] for start, end in evidence.source_spans] == [
        "The mayor thanked volunteers for filling sandbags."
    ]


@pytest.mark.parametrize("task", ["paraphrase", "faithful"])
def test_accurate_judges(task):
    good = "Until its leaky roof has been mended by the workers, the museum will remain shut."
    pairs = [(SOURCE, good), (SOURCE, good.replace("shut", "open"))]
    verdicts = Judge.load("accurate", task=task).check_many(pairs)
    assert [each.decision for each in verdicts] == ["accept", "reject"]


def test_default_knows_the_pairs_that_it_learnt_from(judge, data):
    line = (data / "msrp" / "msr_paraphrase_train.txt").read_text("utf-8").splitlines()[1]
    pairs = [Pair(*line.split("\t")[3:]), Pair(SOURCE, SHUFFLED)]
    assert judge.has_seen(pairs).tolist() == [True, False]
