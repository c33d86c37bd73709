import pytest

from parasift.papers.burrows2013.costs import table_5, table_6


def cells(section):
    rows = section.to_dict()["rows"]
    return {(row, column): cell for row in rows for column, cell in rows[row].items()}


def test_table_5_holds_to_the_cent():
    assert not any(cell["flagged"] for cell in cells(table_5()).values())


def test_table_6_differs_only_where_the_two_slips_reach():
    gaps = {
        place: round(cell["ours"] - cell["paper"], 2)
        for place, cell in cells(table_6()).items()
        if cell["paper"] is not None
    }
    differing = {place: gap for place, gap in gaps.items() if gap}
    assert len(gaps) == 7 * 7 + 2 * 6
    assert differing == {
        ("discarded tasks", "25% 0.95"): -100,
        ("total cost", "25% 0.95"): -100,
        ("total cost", "as built"): 20,
        ("money saved", "repeat 0.95"): 20,
        ("money saved", "repeat 0.98"): 20,
        ("money saved", "25% 0.95"): 120,
        ("money saved", "25% 0.98"): 20,
        ("money saved", "50% 0.95"): 20,
        ("money saved", "50% 0.98"): 20,
    }
    assert {place for place, cell in cells(table_6()).items() if cell["flagged"]} == set(differing)


def test_replacing_the_discards_ends_the_saving_at_precision_98():
    spent = 577.20 + (886.70 + 1193.06) / 0.523 + 136.48
    cell = cells(table_6())["saved, discards replaced", "repeat 0.98"]
    assert cell["ours"] == pytest.approx(4656.26 - spent, abs=0.005)
    assert cell["ours"] < 0
