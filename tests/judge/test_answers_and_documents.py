"""What language models really write: answers over passages, and documents in Markdown."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parasift import Judge, Pair
from parasift.judge.pipeline.align import align_claims
from parasift.judge.pipeline.prepare import prepare_many
from parasift.judge.pipeline.windows import shared_windows
from parasift.judge.standard import PLAIN
from parasift.judge.tasks import TASKS

PASSAGES = [
    "Velmora is taken once a day at a dose of 40 mg. It may cause drowsiness.",
    "Tarnexin is taken twice a day at a dose of 15 mg. It should be swallowed with food.",
    "The pharmacy on Mill Road is open from 9 am to 6 pm on weekdays.",
]
SENTENCES = [
    ("The dose of Tarnexin is 15 mg, two times a day.", 1),
    ("Velmora can make you sleepy.", 0),
]
ANSWER = " ".join(sentence for sentence, _ in SENTENCES)
POLICY = (
    "Members may borrow up to six books at a time. Loans must be returned before the last day of "
    "the month, unless they have been renewed online. Late returns are associated with longer "
    "waiting lists, so the library sends a reminder after one week. Children under twelve need a "
    "parent's signature to join. Damaged books are charged at their replacement cost."
)
REWRITE = """## Borrowing

As a member:
- you can have **six books at most** out at once;
- you have to bring them back before the month's final day, except if you renewed them on the web.

Overdue books are linked to longer queues, which is why a reminder goes out after a week. A child \
who isn't yet twelve can only join once a parent has signed. If you damage a book, you pay what it \
costs to replace."""


@pytest.fixture(scope="module")
def faithful():
    return Judge.load(task="faithful")


@pytest.fixture(scope="module")
def lexical():
    return Judge.load("lexical", task="faithful")


def marked(verdict, text, side="candidate"):
    claims = [claim for claim in verdict.claims if claim.side == side]
    return " ".join(span.of(text) for claim in claims for span in claim.marked_spans)


def test_a_verdict_is_true_only_if_it_is_accepted(lexical):
    texts = [PASSAGES[2], "Velmora is taken at a dose of 90 mg.", "I don't know."]
    verdicts = [lexical.check(PASSAGES, text) for text in texts]
    assert [each.decision for each in verdicts] == ["accept", "reject", "review"]
    assert [bool(each) for each in verdicts] == [True, False, False]
    assert [bool(each.feedback) for each in verdicts] == [False, True, True]


def test_each_claim_has_its_support_and_a_fault_has_its_words(faithful):
    answer = f"{ANSWER} It also cures migraines."
    verdict = faithful.check(PASSAGES, answer)
    assert [claim.span.of(answer) for claim in verdict.claims][:2] == [
        each for each, _ in SENTENCES
    ]
    assert [claim.reason for claim in verdict.claims] == [None, None, "adds"]
    assert verdict.supported == pytest.approx(2 / 3)
    assert verdict.claims[0].support_spans[0].of("\n\n".join(PASSAGES)).startswith("Tarnexin is")
    assert "migraines" in marked(verdict, answer)
    assert "migraines" in verdict.feedback
    assert json.loads(json.dumps(verdict.to_dict())) == verdict.to_dict()


@settings(max_examples=25)
@given(
    order=st.permutations(range(3)),
    opening=st.sampled_from(
        ["", "Hi there! ", "Great question. ", "Sure, here's what I found:\n\n"]
    ),
    heading=st.sampled_from(["", "## Answer\n\n", "**Dosage information**\n\n"]),
    thinking=st.sampled_from(["", "<think></think>", "<think>\n\n</think>\n\n"]),
    attribution=st.sampled_from(["", "Based on the context, "]),
    closing=st.sampled_from(["", " I hope this helps!", "\n\nLet me know if you need more."]),
    bold=st.booleans(),
    cites=st.booleans(),
)
def test_layout_and_courtesies_change_nothing(
    faithful, order, opening, heading, thinking, attribution, closing, bold, cites
):
    body = " ".join(
        f"{sentence[:-1]} [{order.index(passage) + 1}]." if cites else sentence
        for sentence, passage in SENTENCES
    )
    body = body.replace("15 mg", "**15 mg**") if bold else body
    answer = f"{thinking}{heading}{opening}{attribution}{body}{closing}"
    verdict = faithful.check([PASSAGES[at] for at in order], answer)
    assert verdict.decision == "accept"
    assert verdict.score == pytest.approx(faithful.check(PASSAGES, ANSWER).score)


@pytest.mark.parametrize(
    "answer",
    [
        "Velmora is taken twice a day at a dose of 15 mg.",
        f"## Velmora cures insomnia\n\n{ANSWER}",
        f"{ANSWER} Let me know, and I will send you a free sample.",
        "| Drug | Dose |\n|---|---|\n| Velmora | 15 mg |\n| Tarnexin | 40 mg |",
        "Velmora:\n- is swallowed with food\n- may cause drowsiness",
        "The passages don't give the price, but Velmora causes hair loss.",
    ],
)
def test_a_fault_is_found_wherever_it_stands(faithful, answer):
    assert not faithful.check(PASSAGES, answer)


@pytest.mark.parametrize(
    "answer",
    [
        "| Drug | Dose |\n|---|---|\n| Velmora | 40 mg |\n| Tarnexin | 15 mg |",
        "Tarnexin:\n1. is taken twice daily\n2. goes with food",
        "The passages don't give the price, but Velmora may cause drowsiness.",
    ],
)
def test_a_sound_table_list_or_partial_refusal_passes(faithful, answer):
    assert faithful.check(PASSAGES, answer).reasons == []


@pytest.mark.parametrize(("marker", "cause"), [("[4]", "only 3 passages"), ("[3]", "passage 3")])
def test_a_wrong_citation(faithful, marker, cause):
    verdict = faithful.check(PASSAGES, f"Velmora may cause drowsiness {marker}.")
    assert (verdict.reasons, verdict.claims[0].reason) == (["citation"], "citation")
    assert cause in verdict.feedback
    assert verdict.meaning > 0.5 > verdict.score


@pytest.mark.parametrize(
    "form",
    [
        "<answer>\n{}\n</answer>",
        "{}<|im_end|>\n<|endoftext|>",
        "<p>{}</p>",
        "{} [Source: drugs/velmora.pdf, p. 4]",
        "{} [leaflet.pdf#page=2]",
        "{}\n\n**Sources:** leaflet.pdf (page 2), Staff notes.docx",
        "{}\n\n## References\n1. leaflet.pdf, p. 12\n2. faq.md",
        "{}\n\n(Word count: 9)",
        '{{"answer": "{}", "confidence": 0.92, "sources": [{{"id": 7}}]}}',
    ],
)
def test_what_an_application_puts_around_an_answer_is_no_claim(lexical, form):
    sound, wrong = (form.format(f"Velmora is taken once a day at {each} mg.") for each in (40, 90))
    verdict = lexical.check(PASSAGES, sound)
    assert (verdict.decision, len(verdict.claims)) == ("accept", 1)
    assert lexical.check(PASSAGES, wrong).reasons == ["number"]


def test_a_table_in_html_is_read_row_by_row(faithful):
    rows = "<tr><th>Plan<th>Seats", "<tr><td>Team<td>10", "<tr><td>Business<td>50"
    table = f"<table>{''.join(rows)}</table>"
    assert faithful.check(table, "The Team plan comes with 10 seats.")
    assert not faithful.check(table, "The Team plan comes with 50 seats.")


@pytest.mark.parametrize(
    ("source", "question", "right", "wrong"),
    [
        ("Give 15 mg per kg of body weight.", "What dose for 20 kg?", "300 mg", "400 mg"),
        ("Give 0.5 mL/kg.", "What dose for 12 kg?", "6 mL", "24 mL"),
        ("Give 7 g of powder for every 100 ml.", "How much for 500 ml?", "35 g", "45 g"),
    ],
)
def test_an_amount_at_a_rate_is_worked_out(faithful, source, question, right, wrong):
    assert faithful.check(source, f"Give {right}.", question=question).decision != "reject"
    assert faithful.check(source, f"Give {wrong}.", question=question).reasons == ["number"]


ACCOUNTS = "(in thousands)\n\n| | 2023 | 2022 |\n|-|-|-|\n| Revenue | 48,210 | 41,900 |"
CLIENT = "Install foolib, then call `foolib.Client().ping()`."
PING = "Run this:\n```python\nimport foolib\nconn = foolib.Client()\nconn.{}()\n```"


@pytest.mark.parametrize(
    ("source", "form", "right", "wrong"),
    [
        (ACCOUNTS, "Revenue was {} in 2023.", "$48.2 million", "$48.2 billion"),
        (ACCOUNTS, "Revenue was {} in 2022.", "$41.9 million", "$48.2 million"),
        ("The margin fell by 150 bps.", "The margin fell {} percentage points.", "1.5", "15"),
        ("The plan costs $20 a month.", "The plan costs {} a year.", "$240", "$20"),
        ({"city": "Oslo", "alerts": []}, "There are {} alerts for Oslo.", "no", "two"),
        (CLIENT, PING, "ping", "reset"),
        (
            PASSAGES,
            "Velmora may cause drowsiness. {}.",
            "Please consult a doctor",
            "Take it at night",
        ),
    ],
)
def test_an_answer_may_put_things_in_its_readers_terms(faithful, source, form, right, wrong):
    assert faithful.check(source, form.format(right))
    assert not faithful.check(source, form.format(wrong))


def test_a_refusal_goes_to_review_unless_it_is_allowed(lexical):
    refusal = "I'm sorry, but the provided context doesn't say. Please contact your pharmacist."
    verdict = lexical.check(PASSAGES, refusal)
    assert (verdict.decision, verdict.reasons) == ("review", ["refusal"])
    assert Judge.load("lexical", task="faithful", allow="refusal").check(PASSAGES, refusal)


def test_a_record_is_read_as_facts(faithful):
    record = {"order_id": 5512, "status": "shipped", "giftWrap": False, "total": "$84.50"}
    pair = Pair(record, "Order 5512 has been shipped, and its total is $84.50.")
    sound, wrong = faithful.check_many([pair, (record, "Order 5512 was shipped gift-wrapped.")])
    assert (sound.decision, wrong.decision) == ("accept", "reject")
    assert "84.50" in sound.claims[0].support_spans[0].of(pair.source)


@pytest.mark.parametrize(("share", "passes"), [("25%", True), ("35%", False)])
def test_a_percentage_is_worked_out(faithful, share, passes):
    source = "Revenue was $80 million in 2021. It grew to $100 million in 2022."
    assert bool(faithful.check(source, f"Revenue rose by {share} in 2022.")) == passes


@pytest.mark.parametrize(
    ("question", "answer", "passes"),
    [
        ("Can Velmora make me drowsy?", "Yes.", True),
        ("Can Velmora make me drowsy?", "No.", False),
        ("What is the dose of Tarnexin?", "15 mg", True),
        ("What is the dose of Velmora?", "15 mg", False),
        (
            "Why was Velmora banned in Spain?",
            "Velmora was banned in Spain, and may cause drowsiness.",
            False,
        ),
    ],
)
def test_an_answer_is_read_with_its_question_which_is_no_evidence(
    faithful, question, answer, passes
):
    assert bool(faithful.check(PASSAGES, answer, question=question)) == passes


@pytest.mark.parametrize(
    ("source", "rewrite", "is_kept"),
    [
        ("Call `load(a, b)` first.", "First you call:\n```python\nload(a,b)\n```", True),
        ("The area is $\\pi r^2$.", "It has an area of \\(\\pi  r^2\\).", True),
        ("The area is $\\pi r^2$.", "It has an area of \\(\\pi r^3\\).", False),
        ("Run `sleep 5` next.", "Next you run `sleep 50`.", False),
    ],
)
def test_code_and_formulas_are_compared_as_code(source, rewrite, is_kept):
    assert ("placeholder" not in Judge.load("lexical").check(source, rewrite).reasons) == is_kept


@pytest.mark.parametrize(
    ("rewrite", "passes"),
    [
        ("Notice of two months has to be given by the tenant before leaving.", True),
        ("Notice of two months may be given by the tenant before leaving.", False),
    ],
)
def test_a_duty_is_no_choice(judge, rewrite, passes):
    source = "The tenant shall give two months' notice before moving out."
    assert bool(judge.check(source, rewrite)) == passes


def test_a_document_may_be_laid_out_anew(judge):
    verdict = judge.check(POLICY, REWRITE)
    assert verdict.reasons == []
    assert {claim.side for claim in verdict.claims} == {"source", "candidate"}
    assert judge.check(REWRITE, POLICY).meaning == pytest.approx(verdict.meaning, abs=0.001)


@pytest.mark.parametrize(
    ("right", "wrong", "side", "word"),
    [
        ("back before", "back after", "candidate", "after"),
        ("are linked to", "cause", "candidate", "cause"),
        (", except if you renewed them on the web", "", "source", "renewed"),
    ],
)
def test_one_subtle_fault_in_a_document_is_marked(judge, right, wrong, side, word):
    rewrite = REWRITE.replace(right, wrong)
    verdict = judge.check(POLICY, rewrite)
    assert not verdict
    text = rewrite if side == "candidate" else POLICY
    spans = [span for each in verdict.evidence for span in getattr(each, f"{side}_spans")]
    assert word in " ".join(span.of(text) for span in spans)


SHOP = [
    "Unused items may be returned within 30 days of delivery for a full refund.",
    "Standard shipping costs $7 per order. Notebooks are $12 each.",
    "The Basic plan includes 50 GB of storage and email support. The warranty lasts two years.",
]


@pytest.mark.parametrize(
    ("question", "form", "right", "wrong"),
    [
        (
            "I got my jacket 12 days ago and haven't worn it. Can I send it back?",
            "Your jacket arrived {} ago and is unused, so you can return it for a full refund.",
            "12 days",
            "21 days",
        ),
        (
            "Can I return an unused lamp I received 12 days ago?",
            "You received it 12 days ago, and unused items can be returned within {}.",
            "30 days",
            "12 days",
        ),
        (
            "How much are two notebooks with shipping?",
            "Two notebooks with shipping cost {}.",
            "$31 (2 × $12 + $7)",
            "$33 (2 × $12 + $7)",
        ),
        (
            "How much are two notebooks with shipping?",
            "Two notebooks with shipping cost {}.",
            "2 × $12 + $7 = $31",
            "2 × $15 + $7 = $37",
        ),
    ],
)
def test_an_answer_may_apply_its_source_to_the_askers_case(faithful, question, form, right, wrong):
    assert faithful.check(SHOP, form.format(right), question=question)
    assert not faithful.check(SHOP, form.format(wrong), question=question)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("My Basic plan includes phone support. How?", "Your Basic plan includes phone support."),
        ("I have a five-year warranty. How do I claim?", "You have a five-year warranty."),
        ("I heard that gift wrap is free. Is it?", "Gift wrap is free."),
        ("Since I can pay in cash, where do I go?", "You can pay in cash."),
        ("How do I use my free gift wrap?", "You have free gift wrap."),
    ],
)
def test_a_false_premise_in_the_first_person_is_no_evidence(faithful, question, answer):
    assert not faithful.check(SHOP, answer, question=question)


@pytest.mark.parametrize(
    ("source", "question", "answer"),
    [
        (SHOP, "I bought it 45 days ago. Is that too late?", "Items may be returned for 45 days."),
        ("Give 15 mg per kg. She weighs 20 kg.", None, "Give 15 mg × 20 kg = 300 g."),
        (SHOP, "And three?", "Notebooks are 3 × $12 = 36%."),
        ("The sale starts on 10 April and lasts 7 days.", None, "The sale starts on 17 April."),
        ("Rent is $900. The deposit is $500.", None, "Both are $1,400. The deposit is $2,300."),
    ],
)
def test_a_number_that_only_happens_to_fit_is_a_fault(faithful, lexical, source, question, answer):
    for judge in (faithful, lexical):
        assert not judge.check(source, answer, question=question)


@pytest.mark.parametrize(
    ("days", "answer", "passes"),
    [
        (12, "Since you got it 12 days ago, you can return it for a full refund.", True),
        (45, "Since you got it 45 days ago, you can return it for a full refund.", False),
        (45, "You can return it for a full refund.", False),
        (45, "You can return unused items within 30 days of delivery.", True),
    ],
)
def test_the_askers_case_is_held_to_the_sources_limit(faithful, days, answer, passes):
    question = f"I got my lamp {days} days ago and haven't used it. Can I return it?"
    assert bool(faithful.check(SHOP, answer, question=question)) == passes


@pytest.mark.parametrize(
    "invented",
    [
        "Pregnant women should not drive or use heavy machinery in the first week.",
        "A cheaper generic version is made by the Harlow Foundation for export.",
    ],
)
def test_an_invented_sentence_is_marked_whole_and_not_by_a_word_that_it_holds(faithful, invented):
    answer = f"{ANSWER} {invented}"
    verdict = faithful.check(PASSAGES, answer)
    assert verdict.reasons == ["adds"]
    assert len(marked(verdict, answer)) > len(invented) / 2


@pytest.mark.parametrize(("body", "holds"), [("❌", True), ("✅", False)])
def test_a_tick_in_a_table_is_read_as_yes_or_no(faithful, body, holds):
    source = "The lid of the kettle is dishwasher safe. Its body is not."
    answer = f"| Part | Dishwasher safe |\n|---|---|\n| Lid | ✅ |\n| Body | {body} |"
    assert bool(faithful.check(source, answer)) == holds


@pytest.mark.parametrize(("amount", "holds"), [("$45.99", True), ("$4,599", False)])
def test_a_field_has_the_unit_that_its_name_gives(faithful, amount, holds):
    record = {"object": "refund", "amount_cents": 4599, "status": "pending"}
    assert bool(faithful.check(record, f"Your refund of {amount} is still pending.")) == holds


def test_rows_that_differ_only_in_their_code_are_no_loop():
    source = "`HOST` is `local` by default, `PORT` is `80`, `MODE` is `dev` and `LOG` is `off`."
    rows = ["`HOST` | `local`", "`PORT` | `80`", "`MODE` | `dev`", "`LOG` | `off`"]
    table = "Variable | Default\n-|-\n" + "\n".join(rows)
    assert "garbled" not in Judge.load("lexical").check(source, table).reasons


def test_an_answer_may_mention_a_user_whom_the_source_names(lexical):
    source = "The review by okoro is pending."
    assert "placeholder" not in lexical.check(source, "@okoro's review is pending.").reasons
    assert "placeholder" in lexical.check(source, "@brandt's review is pending.").reasons


def test_an_answer_may_name_the_section_that_supports_it(faithful):
    lease = (
        "12. Termination. The tenant may end this lease by paying one month's rent.\n"
        "13. Deposit. The landlord shall return the deposit within 21 days.\n"
        "14. Entry. The landlord shall give 24 hours' notice before entering."
    )
    answer = "Under Section {}, the landlord must give 24 hours' notice before entering."
    right, wrong = (faithful.check(lease, answer.format(each)) for each in (14, 12))
    assert right
    assert right.score > wrong.score + 0.05


@pytest.mark.parametrize("label", ["{}: ", "[10:02] {}: ", "{} 10:02\n\n"])
def test_a_sentence_of_a_long_dialogue_is_read_with_its_speaker(label):
    chatter = [
        (name, f"The {thing} looked fine to me {when}. Nobody has complained about the {thing}.")
        for when in ("yesterday", "last week", "this morning")
        for thing in ("banner", "basket", "footer", "gallery", "menu")
        for name in ("Tom", "Ana")
    ]
    turn = "Right. " + "Well, let me think about all that. " * 12 + "Refund letters are my job."
    turns = [*chatter[:15], ("Lena", turn), *chatter[16:]]
    source = "\n\n".join(label.format(name) + said for name, said in turns)
    task = TASKS["faithful"]
    (pair,) = prepare_many([Pair(source, "Tom sends the refund letters.")], task, PLAIN)
    (window,) = shared_windows(align_claims(pair, task), both_ways=False)
    assert not window.is_complete
    before = window.first.text.partition("Refund letters are my job")[0]
    assert re.findall("Tom|Ana|Lena", before)[-1] == "Lena"


def test_the_nearest_passage_is_that_of_the_marked_words(faithful):
    source = "The crossing takes 50 minutes. Dogs travel free on the upper deck."
    verdict = faithful.check(
        source, "The crossing takes 50 minutes, and dogs travel in the captain's cabin."
    )
    assert "Dogs travel free" in verdict.feedback
