import pytest
from deepeval import assert_test, evaluate
from deepeval.test_case import LLMTestCase, RetrievedContextData

from parasift import Judge
from parasift.integrations.deepeval import ParasiftMetric

PASSAGES = ["Items can be returned within 30 days.", "The shop pays the postage."]
JUDGE = Judge.load("lexical", task="faithful")


def case(days):
    answer = f"You can return items within {days} days."
    return LLMTestCase(input="How long?", actual_output=answer, retrieval_context=PASSAGES)


def test_evaluate_passes_the_sound_answer_and_explains_the_other():
    results = evaluate([case(30), case(60)], [ParasiftMetric(JUDGE)]).test_results
    sound, faulty = sorted(results, key=lambda result: result.actual_output)
    assert (sound.success, faulty.success) == (True, False)
    assert sound.metrics_data[0].score > 0.5 > faulty.metrics_data[0].score
    assert '"30 days"' in faulty.metrics_data[0].reason


@pytest.mark.parametrize("run_async", [True, False])
def test_assert_test(run_async):
    assert_test(case(30), [ParasiftMetric(JUDGE)], run_async=run_async)
    with pytest.raises(AssertionError, match="60 days"):
        assert_test(case(60), [ParasiftMetric(JUDGE)], run_async=run_async)
    with pytest.raises(AssertionError):
        assert_test(case(30), [ParasiftMetric(JUDGE, threshold=1)], run_async=run_async)


def test_for_a_paraphrase_the_input_is_the_source():
    copied = LLMTestCase(input=PASSAGES[0], actual_output=PASSAGES[0])
    with pytest.raises(AssertionError, match="same words"):
        assert_test(copied, [ParasiftMetric(Judge.load("lexical"))])


def test_passages_may_come_with_the_names_of_their_sources():
    metric, named = ParasiftMetric(JUDGE), case(60)
    named.retrieval_context = [
        RetrievedContextData(context=each, source="returns within 60 days") for each in PASSAGES
    ]
    assert metric.measure(named) == metric.measure(case(60))


def test_an_answer_fails_where_nothing_was_retrieved():
    metric, empty = ParasiftMetric(JUDGE), case(30)
    empty.retrieval_context, empty.context = [], PASSAGES
    metric.measure(empty)
    assert (metric.is_successful(), metric.reason) == (False, "The source has no words.")
