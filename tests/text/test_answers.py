"""Which parts of a chat model's answer are claims."""

import pytest

from parasift.judge.pipeline.prepare import SkippedPair, prepare
from parasift.judge.tasks import TASKS
from parasift.text.pair import Pair

SOURCE = "The shop takes returns for 30 days, and pays refunds to the card that was used."
FACT = "Returns are taken for 30 days."


def claims(answer):
    """None for a refusal."""
    pair = prepare(Pair(SOURCE, answer), TASKS["faithful"])
    if isinstance(pair, SkippedPair):
        assert pair.finding.reason == "refusal"
        return None
    text = pair.candidate
    read = zip(text.sentences, text.places, strict=True)
    return [sentence.written for sentence, place in read if place.is_claim]


def lines(text):
    return [line.strip() for line in text.strip().split("\n")]


GREETINGS = lines("""
    Nice work!
    I'm not a lawyer.
    Sure!
    Of course!
    Absolutely!
    Hi there!
    Hi Priya,
    Hello, Mr. Okafor!
    Dear customer,
    Good morning!
    Great question!
    That's a really good question.
    Thanks for reaching out!
    Thank you for contacting us.
    Thank you for contacting Northwind support.
    Thanks for getting in touch, Dana.
    Thanks for your patience while I looked into this.
    I'd be happy to help with that.
    I can definitely help with that!
    Happy to clarify! 😊
    No worries!
    Got it.
    I'm sorry to hear that.
    I'm sorry for the trouble.
    I understand how frustrating that must be.
    I completely understand your concern.
    You're right, and I apologize for the mistake.
    Let me break it down for you.
    Let's take a look.
    Here's what I found:
    Here's what you need to know:
    Here is a concise summary of the article:
    Here's a summary of the text in 50 words:
    Based on the provided context, here is the answer:
    Here's what the documents say about returns:
    Here's an overview of Bar 22, Leeds, based on the structured data provided:
    I'm sorry you're dealing with this.
    Sure, I can explain the return policy.
""")
SIGN_OFFS = lines("""
    Hope this helps!
    I hope that answers your question.
    Hope that clears things up! 🙂
    Let me know if you have any other questions.
    Let me know if you'd like more details about returns.
    Let me know if you want me to draft an email to the shop.
    Please don't hesitate to reach out if you need further assistance.
    If you have any more questions, feel free to ask!
    If anything is unclear, just let me know.
    Feel free to ask about anything else.
    Is there anything else I can help you with today?
    Would you like me to explain how exchanges work?
    Want me to put this in a table?
    Do you need help starting a return?
    Does that answer your question?
    Have a great day!
    Enjoy the rest of your week!
    Good luck with your return!
    Take care!
    Happy shopping!
    I'm here if you need me.
    Good luck this semester!
    If you tell me your arrival date, I can help with the rest.
    Consider discussing the result with your doctor.
    Thanks for choosing us!
    Want help drafting the claim?
    I can draft a reminder email if you like.
    The excerpt cuts off before saying how long refunds take.
    Please note that this answer is based solely on the provided passages.
    It is important to note that the passages do not provide details on exchanges.
    It's worth noting that these documents don't mention gift cards.
    Without further information, it is impossible to give a precise answer.
""")


@pytest.mark.parametrize("greeting", GREETINGS)
def test_a_greeting_is_no_claim(greeting):
    assert claims(f"{greeting}\n\n{FACT}") == claims(f"{greeting} {FACT}") == [FACT]


@pytest.mark.parametrize(
    "sign_off",
    [
        *SIGN_OFFS,
        "Best regards,\nThe Support Team",
        "Thanks,\n\nSam",
        "Kind regards,\nCustomer Care",
    ],
)
def test_a_sign_off_is_no_claim(sign_off):
    assert claims(f"{FACT}\n\n{sign_off}") == claims(f"{FACT} {sign_off}") == [FACT]


@pytest.mark.parametrize(
    "opening",
    lines("""
        Based on the context,
        Based on the information provided,
        Based on the provided documents,
        Based solely on the passages above,
        According to the given text,
        According to passage 2,
        From what I can see,
        From the information you've shared,
        The context states that
        The provided documents indicate that
        Sure, according to the documentation,
        Of course,
        Good news:
        In short,
        The second passage also mentions that
        Passage 2:
        Therefore, the answer to the question "Do returns cost anything?" is:
        According to its structured data,
    """),
)
def test_an_attribution_is_no_part_of_the_claim(opening):
    assert claims(f"{opening} returns are free.") == ["returns are free."]


@pytest.mark.parametrize(
    "closing",
    [", as mentioned in passage 1.", ", according to the documents.", " (Ref: Passage 1)"],
)
def test_nor_is_one_at_its_end(closing):
    assert claims(f"Returns are free{closing}") == ["Returns are free"]


@pytest.mark.parametrize(
    "claim",
    [
        "Your refund is based on the information provided.",
        "Returns are free, as stated in your contract.",
        "The device does not work as described in the documentation.",
        "It is unable to determine depth beyond 50 metres.",
        "The data does not show any benefit of aspirin.",
        "I can write you a prescription if you like.",
        "It is important to note that the shop does not provide labels.",
    ],
)
def test_what_only_looks_like_an_attribution_is_kept(claim):
    assert claims(claim) == [claim]


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        ("Sorry for the trouble, we'll refund you in full.", "refund you in full"),
        ("Thanks for waiting, your parcel has shipped!", "parcel has shipped"),
        ("Hi Priya, your refund was approved.", "refund was approved"),
        ("Hello returns are free, Priya.", "returns are free"),
        ("Let me know if it fails, and I'll send a free replacement.", "free replacement"),
        ("Let me know if you want the 20% discount.", "20%"),
        ("Let me know if you'd like a voucher, which never expires.", "never expires"),
        ("Would you like me to apply your $15 credit?", "$15"),
        ("Feel free to call us on 555-0100.", "555-0100"),
        ("Feel free to return it without a receipt.", "without a receipt"),
        ("If you have questions, our team is available around the clock.", "around the clock"),
        ("I hope you enjoy your free upgrade!", "free upgrade"),
        ("I'm happy to confirm that your order is insured.", "insured"),
        ("I'm sorry to hear that the store has closed.", "store has closed"),
        ("We will get back to you today.", "today"),
        ("Thanks, we will contact you again.", "contact you"),
        ("Help is always free.", "always free"),
        ("Sure, it's free.", "free"),
        ("References are checked.", "References are checked"),
        ("The questions are short.", "questions are short"),
        ("Here is the fee: $5.", "$5"),
        ("Here is why returns are free:", "returns are free"),
        ("Well-known brands are excluded.", "Well-known brands"),
        ("Good luck charms are sold at the till.", "charms"),
        ("Happy hour starts at noon.", "Happy hour"),
        ("Yes.", "Yes"),
        ("No, sorry.", "No"),
    ],
)
def test_a_promise_or_a_fact_inside_a_courtesy_is_a_claim(answer, kept):
    assert kept in claims(f"{FACT}\n\n{answer}")[-1]


@pytest.mark.parametrize(
    "answer",
    lines("""
        I don't know.
        I'm sorry, but I can't help with that.
        Sorry, I couldn't find that in the documents.
        I'm afraid I don't have enough information to answer that.
        I don't have that information.
        I do not have access to your order history.
        Unfortunately, the provided context does not contain information about shipping costs.
        The context doesn't say.
        The documents you provided don't mention a warranty.
        The passages provided do not specify who founded the shop.
        The given text does not appear to discuss exchanges.
        The retrieved passages contain no information about opening hours.
        Based on the context, I cannot determine the price.
        Based on the given passages, it is not possible to answer this question.
        It's unclear from the context whether gift cards are covered.
        Unable to answer based on given passages.
        There is no mention of a restocking fee in the text.
        There's not enough information to say.
        None of the passages mention a phone number.
        That information isn't available in the provided documents.
        The shipping cost is not mentioned in the context.
        The answer is not in the context.
        This question cannot be answered from the information given.
        Not mentioned in the context.
        No information is provided about the warranty.
        I wasn't able to find anything about that.
        I found no mention of a warranty in the documents.
        As an AI language model, I don't have access to real-time data.
        That's outside the scope of the documents I have.
        Great question! Unfortunately, I don't know. Let me know if I can help with anything else.
        I can't find that. Please contact customer support.
        I don't see that in the documents. You may want to check the shop's website.
        The context does not cover this. If you can share more details, I'd be happy to help.
        I'm sorry; the context doesn't say. Could you rephrase the question?
        I can't answer that, but I'm happy to help with other questions.
    """),
)
def test_a_refusal(answer):
    assert claims(answer) is None


@pytest.mark.parametrize(
    "answer",
    lines("""
        The policy does not cover sale items.
        The shop doesn't provide gift wrapping.
        We cannot provide refunds after 30 days.
        We can't give cash for returned goods.
        We don't have access to your card number.
        Unfortunately, sale items cannot be returned.
        No information is shared with third parties.
        Your data does not include card numbers.
        The documents do not have to be signed.
        Insufficient information on the form delays a refund.
        Shipping is not included in the price.
        The article is not available in blue.
        You can't find a cheaper plan.
        I can't say enough good things about this kettle.
        There is no fee.
    """),
)
def test_a_statement_about_the_subject_is_no_refusal(answer):
    assert claims(answer) == [answer]


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        (f"The context doesn't mention exchanges. {FACT}", FACT),
        (f"{FACT} However, the documents don't say who pays for postage.", FACT),
        ("I can't find the fee, but returns are free.", "returns are free."),
        ("While the context doesn't give a fee, returns are free.", "returns are free."),
        ("Returns are free, but the context doesn't say for how long.", "Returns are free"),
        ("I don't know because the shop has closed.", "the shop has closed."),
        ("I don't know. Please call 555-0100.", "Please call 555-0100."),
    ],
)
def test_of_a_partial_refusal_the_rest_is_judged(answer, kept):
    assert claims(answer) == [kept]


@pytest.mark.parametrize("greeting", ["Sure!", "Hi there,", "Great question! Here's what I found:"])
@pytest.mark.parametrize(
    "answer",
    [
        f"## Return policy\n{FACT}",
        f"# Return policy\n\n{FACT}",
        f"**Return policy**\n\n{FACT}",
        f"- {FACT}\n- Refunds go to the card.",
        f"* {FACT}",
        f"1. {FACT}\n2. Refunds go to the card.",
        "| Item | Days |\n|---|---|\n| Shoes | 30 |",
    ],
)
def test_a_greeting_on_the_line_of_a_heading_or_a_bullet_changes_no_claim(greeting, answer):
    assert claims(f"{greeting} {answer}") == claims(answer)
