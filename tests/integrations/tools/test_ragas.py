import math

from ragas import EvaluationDataset, SingleTurnSample, evaluate

from parasift import Judge
from parasift.integrations.ragas import ParasiftSupport

PASSAGES = ["Items can be returned within 30 days.", "The shop pays the postage."]


def test_evaluate_gives_the_share_of_claims_that_hold():
    rows = [
        {
            "user_input": "How do returns work?",
            "retrieved_contexts": PASSAGES,
            "response": f"You can return items within {days} days. The shop pays the postage.",
        }
        for days in (30, 60)
    ]
    metric = ParasiftSupport(judge=Judge.load("lexical", task="faithful"))
    result = evaluate(EvaluationDataset.from_list(rows), [metric], raise_exceptions=True)
    assert result["parasift_support"] == [1, 0.5]


def test_another_task_reads_the_reference():
    sample = SingleTurnSample(reference=PASSAGES[0], response="Returns are taken for 60 days.")
    assert ParasiftSupport(judge=Judge.load("lexical")).single_turn_score(sample) == 0


def test_a_response_that_could_not_be_judged_has_no_value():
    metric = ParasiftSupport(judge=Judge.load("lexical", task="faithful"))
    refusal = SingleTurnSample(retrieved_contexts=PASSAGES, response="I don't know.")
    assert math.isnan(metric.single_turn_score(refusal))
    ungrounded = SingleTurnSample(retrieved_contexts=[], response=PASSAGES[0])
    assert metric.single_turn_score(ungrounded) == 0
