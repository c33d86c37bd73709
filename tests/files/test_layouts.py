"""Answers over passages, conversations and OpenAI batches, as their own tools write them."""

import json

import numpy as np
import pandas as pd
import pytest

from parasift import Pair
from parasift.errors import InputError
from parasift.files.formats import FORMATS
from parasift.files.pairs import open_pairs
from parasift.files.writing import open_writer

PASSAGES = ["The ferry leaves at noon.", 'It\'s $18, or "free" for dogs.\nAsk on board.']
ASKED, ANSWER, WANTED = "When does it leave?", "It departs at noon.", "At noon, every day."
PAIR = Pair(PASSAGES, ANSWER, question=ASKED)
DOCUMENTS = [{"page_content": text, "metadata": {"source": "Ferry guide"}} for text in PASSAGES]
LAYOUTS = {
    "ragas": {
        "user_input": ASKED,
        "retrieved_contexts": PASSAGES,
        "reference_contexts": [WANTED],
        "response": ANSWER,
        "reference": WANTED,
    },
    "old ragas": {
        "question": ASKED,
        "contexts": PASSAGES,
        "answer": ANSWER,
        "ground_truth": WANTED,
    },
    "deepeval": {
        "input": ASKED,
        "actual_output": ANSWER,
        "expected_output": WANTED,
        "context": [WANTED],
        "retrieval_context": PASSAGES,
    },
    "deepeval without retrieval": {
        "input": ASKED,
        "actual_output": ANSWER,
        "retrieval_context": None,
        "context": PASSAGES,
    },
    "retrieval chain": {"input": ASKED, "context": DOCUMENTS, "answer": ANSWER},
    "RetrievalQA": {"query": ASKED, "result": ANSWER, "source_documents": DOCUMENTS},
    "RetrievalQA on examples": {
        "query": ASKED,
        "answer": WANTED,
        "result": ANSWER,
        "source_documents": DOCUMENTS,
    },
    "graded": {"question": ASKED, "contexts": PASSAGES, "answer": ANSWER, "result": "pass"},
    "serialised documents": {
        "question": ASKED,
        "docs": [{"lc": 1, "type": "constructor", "kwargs": each} for each in DOCUMENTS],
        "answer": ANSWER,
    },
}


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def pairs_in(path, **options):
    with open_pairs(path, **options) as file:
        return [row.pair for row in file]


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_answers_are_paired_with_their_passages_in_any_format(layout, extension, tmp_path):
    path = tmp_path / f"answers.{extension}"
    with open_writer(path, list(LAYOUTS[layout])) as write:
        write(LAYOUTS[layout])
    with open_pairs(path) as file:
        assert [row.pair for row in file] == [PAIR]
        file.check_task("faithful")
        with pytest.raises(InputError, match="Check them with --task faithful"):
            file.check_task("paraphrase")


@pytest.mark.parametrize(
    "cell",
    [
        str(PASSAGES),
        str(np.array(PASSAGES, dtype=object)),
        str(DOCUMENTS),
        str(np.array(DOCUMENTS)),
        json.dumps([(each, 0.8) for each in DOCUMENTS]),
        "[" + ", ".join(f"(Document(page_content={each!r}), 0.8)" for each in PASSAGES) + "]",
        f"[Document(metadata={{}}, page_content={PASSAGES[0]!r}), "
        f"Document(page_content={PASSAGES[1]!r})]",
        "|".join(PASSAGES),
    ],
)
def test_a_list_of_passages_is_read_however_a_cell_spells_it(cell, tmp_path):
    row = {"input": ASKED, "actual_output": ANSWER, "retrieval_context": cell}
    pd.DataFrame([row]).to_csv(tmp_path / "a.csv")
    assert pairs_in(tmp_path / "a.csv") == [PAIR]


@pytest.mark.parametrize(
    "text", ["[1] It leaves at noon.", "['Tis noon]", '["a", open("x")]', "| a | b |\n|---|---|"]
)
def test_a_text_that_only_looks_like_a_list_stays_a_text(text, tmp_path):
    pd.DataFrame([{"retrieval_context": text, "actual_output": ANSWER}]).to_csv(tmp_path / "a.csv")
    assert pairs_in(tmp_path / "a.csv") == [Pair(text, ANSWER)]


def test_named_columns_overrule_the_layout(save):
    path = save("a.jsonl", lines(LAYOUTS["ragas"]))
    with open_pairs(path, source="reference", question="reference_contexts.0") as file:
        file.check_task("paraphrase")
        assert [row.pair for row in file] == [Pair(WANTED, ANSWER, question=WANTED)]
    with pytest.raises(InputError, match="--candidate and --question both name response"):
        pairs_in(path, candidate="response", question="response")


def test_an_answer_with_nothing_retrieved_is_not_judged_against_its_question(save):
    path = save("a.jsonl", lines({"input": ASKED, "context": [], "output": ANSWER}))
    assert pairs_in(path) == [Pair("", ANSWER, question=ASKED)]


def test_a_reference_answer_is_no_source_unless_it_is_named(save):
    path = save("a.jsonl", lines({"user_input": ASKED, "response": ANSWER, "reference": WANTED}))
    with pytest.raises(InputError, match=r"no retrieved passages.\n.*--source reference"):
        pairs_in(path)
    assert pairs_in(path, source="reference") == [Pair(WANTED, ANSWER, question=ASKED)]
    turns = chat(("human", ASKED), ("ai", ANSWER), role="type")
    with pytest.raises(InputError, match="no retrieved passages"):
        pairs_in(save("b.jsonl", lines({"user_input": turns, "reference": WANTED})))


def test_an_answer_may_be_a_whole_message(save):
    row = {"input": ASKED, "context": DOCUMENTS, "answer": {"content": ANSWER, "type": "ai"}}
    assert pairs_in(save("a.jsonl", lines(row))) == [PAIR]


def test_the_cases_of_a_test_run_are_found_among_its_lists(save):
    case = {"input": ASKED, "actualOutput": ANSWER, "retrievalContext": PASSAGES}
    run = {"metricsScores": [{"metric": "Faithfulness"}], "testCases": [case]}
    assert pairs_in(save("run.json", json.dumps(run))) == [PAIR]


def test_a_context_beside_a_rewrite_is_no_source(save):
    path = save("a.jsonl", lines({"original": WANTED, "context": PASSAGES[0], "output": ANSWER}))
    assert pairs_in(path) == [Pair(WANTED, ANSWER)]


def test_a_source_may_differ_in_shape_from_row_to_row_and_a_question_come_late(save):
    record = {"name": "Ferry", "reviews": [{"text": "It was on time."}]}
    sources = [WANTED, PASSAGES, [{"text": text} for text in PASSAGES], record, [record], []] * 20
    rows = [{"source": source, "candidate": ANSWER} for source in sources]
    path = save("a.jsonl", lines(*rows, rows[1] | {"question": ASKED}))
    assert pairs_in(path) == [*(Pair(source, ANSWER) for source in sources), PAIR]


def test_a_record_keeps_its_numbers_as_spelled(save):
    path = save("a.jsonl", '{"source": {"price": 1.50}, "candidate": "It costs 1.50."}')
    assert pairs_in(path)[0].source == '{"price": 1.50}'


def chat(*turns, role="role", content="content"):
    return [{role: by, content: text} for by, text in turns]


TURNS = [("system", "Be brief."), ("user", "Hi."), ("assistant", "Hello."), ("user", WANTED)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
@pytest.mark.parametrize(
    "row",
    [
        {"messages": chat(*TURNS, ("assistant", ANSWER), ("user", "Thanks."))},
        {"messages": chat(*TURNS, ("assistant", [{"type": "text", "text": ANSWER}]))},
        {"conversations": chat(("human", WANTED), ("gpt", ANSWER), role="from", content="value")},
        {"prompt": chat(*TURNS[:1], ("user", WANTED)), "completion": chat(("assistant", ANSWER))},
        {"messages": chat(*TURNS[:1], ("user", WANTED)), "response": ANSWER},
        {"messages": chat(*TURNS), "response": ANSWER},
        {"prompt": chat(*TURNS), "completion": chat(("assistant", ANSWER))},
        {
            "messages": [
                {"type": "human", "data": {"content": WANTED}},
                {"type": "constructor", "kwargs": {"type": "ai", "content": ANSWER}},
            ]
        },
    ],
)
def test_a_chat_gives_its_last_exchange(row, name, tmp_path):
    with open_writer(tmp_path / name, list(row)) as write:
        write(row)
    assert pairs_in(tmp_path / name) == [Pair(WANTED, ANSWER)]


def test_a_logged_call_gives_its_prompt_and_reply(save):
    reply = {"choices": [{"message": {"role": "assistant", "content": ANSWER}}]}
    path = save("a.jsonl", lines({"request": {"messages": chat(*TURNS)}, "response": reply}))
    assert pairs_in(path) == [Pair(WANTED, ANSWER)]


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("Paraphrase: ", WANTED, ""),
        ("Please rewrite this in plain words. Keep the names.\r\n\r\n", WANTED, ""),
        ("Write a short summary of the following article:\n", "One.\nSummarise it.", ""),
        ("Can you reword this? ", "Use the 9:30 train.", ""),
        ("", WANTED, "\n\nSummarize the text above."),
        ("", "Simplify your life: buy less of it.", ""),
        ("", "Summarize this article.", ""),
        ("", "Be brief.\nSummarise this: the shop is shut.", ""),
    ],
)
def test_the_instruction_in_a_prompt_is_no_part_of_the_source(before, text, after, save):
    messages = chat(("user", before + text + after), ("assistant", ANSWER))
    requests = save("in.jsonl", lines({"custom_id": "a", "body": {"messages": messages[:1]}}))
    found = pairs_in(requests, candidate_file=save("out.jsonl", lines(result("a", ANSWER))))
    for pair in [*found, *pairs_in(save("a.jsonl", lines({"messages": messages})))]:
        assert (pair.source.strip(), pair.source.index(text)) == (text, len(before))


@pytest.mark.parametrize(
    "row",
    [
        {"messages": chat(("system", PASSAGES[0]), ("user", ASKED), ("assistant", ANSWER))},
        {"prompt": ASKED, "response": ANSWER},
    ],
)
def test_an_answer_is_not_judged_against_its_question_alone(row, save):
    with open_pairs(save("a.jsonl", lines(row, row))) as file:
        file.check_task("paraphrase")
        with pytest.raises(InputError, match=r"holds questions.*\n.*--source"):
            file.check_task("faithful")


def test_a_system_column_that_varies_may_be_the_source(save):
    rows = [
        {"system": text, "messages": chat(("user", "Go."), ("ai", ANSWER))} for text in PASSAGES
    ]
    with pytest.raises(InputError, match="--source system"):
        pairs_in(save("a.jsonl", lines(*rows)))


def test_messages_in_a_row_are_one_turn(save):
    row = {"messages": chat(("user", WANTED), ("user", "It is free."), ("assistant", ANSWER))}
    assert pairs_in(save("a.jsonl", lines(row))) == [Pair(f"{WANTED}\n\nIt is free.", ANSWER)]


def test_a_message_is_chosen_by_its_role(save):
    rows = [
        {"messages": chat(("system", text), ("user", ASKED), ("assistant", ANSWER))}
        for text in PASSAGES
    ]
    path = save("a.jsonl", lines(*rows))
    with pytest.raises(InputError, match=r"--source messages\.system --candidate messages\.assi"):
        pairs_in(path)
    expected = [Pair(text, ANSWER, question=ASKED) for text in PASSAGES]
    assert pairs_in(path, source="system", question="messages.user") == expected
    assert pairs_in(path, source="messages.0.content", question="user") == expected


TOOLS = [("user", ASKED), ("ai", None), *(("tool", text) for text in PASSAGES), ("ai", ANSWER)]
RESULTS = [{"type": "tool_result", "content": text} for text in PASSAGES]
RETRIEVED = {"role": "assistant", "content": ANSWER, "retrieval_context": PASSAGES}


@pytest.mark.parametrize(
    "row",
    [
        {"messages": chat(*TOOLS)},
        {"user_input": chat(*TOOLS, role="type"), "reference": WANTED},
        {"messages": chat(*TOOLS[:2], ("user", RESULTS), TOOLS[-1])},
        {"turns": [*chat(TOOLS[0]), RETRIEVED]},
    ],
    ids=["OpenAI", "Ragas", "Anthropic", "DeepEval"],
)
def test_what_tools_said_are_the_passages(row, save):
    assert pairs_in(save("a.jsonl", lines(row))) == [PAIR]


def request(key):
    body = {"messages": chat(*TURNS[:3], ("user", f"Text {key}."))}
    return {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}


def result(key, *texts, status=200, **body):
    body |= {"choices": [{"message": {"content": text}} for text in texts]} if texts else {}
    return {"custom_id": key, "response": {"status_code": status, "body": body}, "error": None}


def test_a_batch_is_joined_by_id_and_its_failures_are_named(save):
    said = [{"type": "reasoning"}, *chat(("assistant", [{"type": "output_text", "text": "F."}]))]
    results = [
        result("b", "B one.", "B two."),
        result("c", status=429, error={"message": "Rate limit reached."}),
        {"custom_id": "d", "response": None, "error": {"code": "batch_expired"}},
        result("a", status=500),
        result("a", "A."),
        result("f", output=said),
        result("g", choices=[{"message": {"content": None}, "finish_reason": "content_filter"}]),
        result("h", output=said[:1], incomplete_details={"reason": "max_output_tokens"}),
        result("i", choices=[{"text": "I."}, {"text": "I am cu", "finish_reason": "length"}]),
    ]
    files = save("in.jsonl", lines(*map(request, "abcdefghi"))), save("out.jsonl", lines(*results))
    for one, other in (files, files[::-1]):
        with open_pairs(one, candidate_file=other) as file:
            assert [(row.source, row.failure or row.candidate) for row in file] == [
                ("Text a.", "A."),
                ("Text b.", "B one."),
                ("Text b.", "B two."),
                ("Text c.", "Rate limit reached."),
                ("Text d.", "batch_expired"),
                ("Text e.", "It has no result. The batch's error file may say why."),
                ("Text f.", "F."),
                ("Text g.", "It ended with no text (finish_reason: content_filter)."),
                ("Text h.", "It ended with no text (finish_reason: max_output_tokens)."),
                ("Text i.", "I."),
                ("Text i.", "Its text was cut off (finish_reason: length)."),
            ]


@pytest.mark.parametrize(
    ("requests", "results", "message"),
    [("a", "ab", "no request in"), ("aa", "a", "second request"), ("a", "aa", "second result")],
)
def test_a_batch_whose_ids_do_not_pair_up_is_refused(requests, results, message, save):
    one = save("in.jsonl", lines(*map(request, requests)))
    other = save("out.jsonl", lines(*(result(key, "A text.") for key in results)))
    with pytest.raises(InputError, match=message):
        pairs_in(one, candidate_file=other)


@pytest.mark.parametrize("row", [request("a"), result("a", "A text.")])
def test_half_a_batch_asks_for_the_other(row, save):
    with pytest.raises(InputError, match="Give both files"):
        pairs_in(save("half.jsonl", lines(row, row)))
