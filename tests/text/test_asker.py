import pytest

from parasift.text.languages.english.asker import about_asker


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("If I order 3 notebooks, how much is it?", ["You order 3 notebooks."]),
        ("i'm 17 and my dad is away, can i join", ["You're 17 and your dad is away."]),
        ("My dog weighs 20.5 kg, so what's the dose?", ["Your dog weighs 20.5 kg."]),
        ("We live in the US; do we pay tax?", ["You live in the US."]),
        ("Yesterday I lost my card. What now?", ["You lost your card."]),
        ("What should we do if our flight is late?", ["Your flight is late."]),
        ("I was told that it is free. Is it?", []),
        ("Can I return a lamp I bought in May?", ["You bought in May."]),
        ("Does that mean I pay nothing at all?", []),
        ("So we pay nothing at all, right?", []),
        ("I have free shipping according to the salesman.", []),
        ("Since I have 90 days to return it, can I wait?", []),
        ("İ bought it in May, can I return it?", []),
        ("Why can't I log in any more?", []),
        ("Tell me how I get the $500 bonus", []),
        ("When did World War I end in Europe?", []),
        ("Is type I diabetes curable by diet?", []),
    ],
)
def test_only_what_askers_state_of_themselves_is_taken(question, told):
    assert about_asker(question) == told
