import random

import pytest

from parasift.text.quantities.arithmetic import derive
from parasift.text.quantities.elapsed import derive_moment
from parasift.text.quantities.finder import find_quantities
from parasift.text.quantities.working import wrong_results


def operation(source, claimed):
    derivation = derive(find_quantities(claimed)[0], find_quantities(source))
    return derivation and derivation.operation


@pytest.mark.parametrize(
    ("source", "right", "wrong", "expected"),
    [
        ("from $80 million to $100 million", "25%", "35%", "percentage change"),
        ("from $80 million to $100 million", "$20 million", "€20 million", "difference"),
        ("12 men and 19 women", "31", "32", "sum"),
        ("2 kg of flour, 500 g of sugar", "2.5 kg", "502 kg", "sum"),
        ("4 boxes at $12", "$48", "48 kg", "product"),
        ("$20 an hour for 3 hours", "$60", "$23", "product"),
        ("$499, less 15%", "$424.15", "$434.15", "percentage"),
        ("30 of the 120 pupils", "a quarter of", "a third of", "percentage"),
        ("17 of the 51 pupils", "33.3%", "33.9%", "percentage"),
        ("from 40 to 120 staff", "tripled", "doubled", "ratio"),
        ("from 4% to 6.5%", "2.5 percentage points", "3 percentage points", "difference"),
        ("born in 1950, died in 2010", "60 years", "60 days", "difference"),
        ("opens at 9 am, shuts at 5 pm", "8 hours", "4 hours", "difference"),
        ("10 kg, 14 kg and 21 kg", "45 kg", "46 kg", "sum"),
        ("12.4783%", "12.5%", "12.4%", "rounding"),
    ],
)
def test_a_number_that_follows_and_one_that_does_not(source, right, wrong, expected):
    assert operation(source, right) == expected
    assert operation(source, wrong) is None


@pytest.mark.parametrize("operands", [2, 4, 8, 500])
@pytest.mark.parametrize("unit", ["", "%"])
def test_few_numbers_follow_by_chance(operands, unit):
    chance = random.Random(0)
    sources = [", ".join(str(chance.randint(2, 99)) for _ in range(operands)) for _ in range(100)]
    assert sum(bool(operation(each, f"{chance.randint(2, 99)}{unit}")) for each in sources) <= 10


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("Dated 10 April 2025, and due within 30 days", "10 May 2025", "11 March 2025"),
        ("Cancel two weeks before 3 March 2024", "February 18", "February 17"),
        ("It starts at 15:00 and lasts 90 minutes", "4:30 pm", "4:30 am"),
    ],
)
def test_a_date_or_a_time_follows_from_another_and_a_while(source, right, wrong):
    known = find_quantities(source)
    assert derive_moment(find_quantities(right)[0], known, earlier="before" in source)
    assert not derive_moment(find_quantities(wrong)[0], known, earlier="before" in source)


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("It is 2 × $12 + $7 = $33.", ["$33"]),
        ("It is $33 (2 × $12 + $7).", ["$33"]),
        ("It is 2 × $12 + $7 = $31.", []),
        ("It is ($1 + $2) × 3 + $4 = $13.", []),
        ("It is 2 × $12 + $7 = $24 + $7.", []),
        ("It is $55 ($50 - $60).", []),
        ("It is $100 + 20% = $120.", []),
        ("It is 2 × 30 minutes = 1 hour.", []),
        ("It is $20 / $80 = 25%.", []),
    ],
)
def test_only_working_that_is_plainly_wrong_is_found(text, wrong):
    assert [each.span.of(text) for each in wrong_results(text, find_quantities(text))] == wrong
