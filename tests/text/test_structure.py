import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parasift import Pair
from parasift.text.span import Span
from parasift.text.structure.outline import Outline


def lines(text, passages=()):
    return Outline.of(text, passages, role="source").text.split("\n")


@pytest.mark.parametrize(
    ("given_text", "expected"),
    [
        ("## Dose\n\nTake **5 mg**, *twice* a day.", ["Dose", "Take 5 mg, twice a day."]),
        ("1. Open it.\n2. Shut it.", ["Open it.", "Shut it."]),
        ("Q: Is it free?\nA: No.", ["Is it free?", "No."]),
        ("**Q:** Is it free?\r\n**A:** No.", ["Is it free?", "No."]),
        ("A line that was\nwrapped by an editor.", ["A line that was wrapped by an editor."]),
        (
            "Oak desk, $149\nIt has three drawers and a top of solid wood.",
            ["Oak desk, $149", "It has three drawers and a top of solid wood."],
        ),
        ("📅 14 May\n📍 The hall", ["📅 14 May", "📍 The hall"]),
        (
            "It was sent by\nAna Ruiz, who signed it on behalf of all the tenants.",
            ["It was sent by Ana Ruiz, who signed it on behalf of all the tenants."],
        ),
        ("1.\tOpen it\n2.\tShut it", ["Open it", "Shut it"]),
        (
            "Red, green, blue\nOne, two, six\nUp, in, on",
            ["Red, green, blue One, two, six Up, in, on"],
        ),
        ("| Spec | Value |\n|-|-|\n| Weight (kg) | 12 |", ["Weight (kg): 12 kg."]),
        ('{"price_cents": 4599, "temp_min": 5}', ["price cents: 4599 cents; temp min: 5."]),
        ('{"price_per_kg": 3.5, "logins_30_days": 9}', ["price per kg: 3.5; logins 30 days: 9."]),
        ("Mon | Shut\nTue | 9 to 5\nWed | 9 to 6", ["Mon | Shut Tue | 9 to 5 Wed | 9 to 6"]),
        (
            "Item,Cost\nPen,2\nInk,3\n\nItem,Size\nPen,5\nInk,7",
            [
                "Item: Pen; Cost: 2.",
                "Item: Ink; Cost: 3.",
                "Item: Pen; Size: 5.",
                "Item: Ink; Size: 7.",
            ],
        ),
        ("• One\n• Two", ["One", "Two"]),
        ("> Quoted words.\n\n---\n\nMore.", ["Quoted words.", "More."]),
        ("<think>It may be 9.</think>\n\nIt is 7.", ["It is 7."]),
        ("It may be 9.</think>It is 7.", ["It is 7."]),
        (
            "It is red [1][2], and big.[^3] It is old【4:0†source】.",
            ["It is red, and big. It is old."],
        ),
        ("Run:\n```sh\nls  -l\n  pwd\n```", ["Run:", "```ls -l pwd```"]),
        (
            "| Plan | Price |\n|---|--:|\n| **Pro** | $20 |\n| Free | |",
            ["Plan: Pro; Price: $20.", "Plan: Free."],
        ),
    ],
)
def test_layout_is_told_from_words(given_text, expected):
    assert lines(given_text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 is 24.",
        "Call __init__ on my_var_name.",
        "> 5 mg is too much.",
        "1999. That was the year.",
        "42.",
        "Use `rows[1]` or x[2].",
        "It lies in [1, 5].",
        "It runs on node: [18, 20, 22].",
        "Set retries = [3].",
        "5 * 3 is not 5 * 4.",
    ],
)
def test_what_only_looks_like_layout_stays(text):
    assert lines(text) == [text]


@pytest.mark.parametrize(
    "table",
    [
        "+-----+-----+\n| name | age |\n+-----+-----+\n| Ana | 31 |\n| Bo | 45 |\n+-----+-----+",
        " name | age\n------+-----\n Ana  |  31\n Bo   |  45\n(2 rows)",
        "name,age\nAna,31\nBo,45",
        "name;age\nAna;31\nBo;45",
        "name,age\nAna,31\n,\nBo,45",
        "name,age\nAna,31\n  \nBo,45",
        "```csv\nname,age\nAna,31\nBo,45\n```",
        "| name | age |\n| Ana | 31 |\n| Bo | 45 |",
        "name\tage\r\nAna\t31\r\nBo\t45\r\n",
    ],
)
def test_rows_are_read_with_their_header(table):
    assert lines(table) == ["name: Ana; age: 31.", "name: Bo; age: 45."]


@pytest.mark.parametrize(
    "table",
    ["name, age, town\nAna, 31, Lyon\nBo, 45, Oslo", "name,age,town,\nAna,31,Lyon,\nBo,45,Oslo,"],
)
def test_spaces_and_a_last_comma_change_no_row(table):
    assert lines(table) == ["name: Ana; age: 31; town: Lyon.", "name: Bo; age: 45; town: Oslo."]


@pytest.mark.parametrize(
    "text", ['```json\n{"tea": {"cost": 3}}\n```', "```\ntea:\n  cost: 3\n```"]
)
def test_a_record_in_a_fence_is_no_code(text):
    assert lines(text) == ["tea: cost: 3."]


def test_rows_are_found_between_a_title_and_a_note():
    assert lines("Sheet: Sales\n,2023,2024\nNorth,120,134\nSouth,150,141\nIn units, rounded.") == [
        "Sheet: Sales",
        "North; 2023: 120; 2024: 134.",
        "South; 2023: 150; 2024: 141.",
        "In units, rounded.",
    ]


@pytest.mark.parametrize("written", [json.dumps, repr, lambda value: json.dumps(value, indent=2)])
def test_a_record_is_read_as_facts(written):
    record = {"shop_name": 'Zoë\'s "Deli"', "takeOut": False, "wifi": None, "items": [{"n": 2}]}
    text = written(record)
    outline = Outline.of(text)
    assert outline.text.split("\n") == [
        'shop name: Zoë\'s "Deli"; take Out: no; wifi: unknown.',
        "items 1: n: 2.",
    ]
    at = outline.text.index("no;")
    assert outline.original(Span(at, at + 2)).of(text).lower() == "false"


@pytest.mark.parametrize(
    ("given_text", "expected"),
    [
        (
            "<h2>Returns</h2><p>Within&nbsp;30 days of <b>delivery</b>.<br>R&D isn&#39;t.</p>",
            ["Returns", "Within 30 days of delivery.", "R&D isn't."],
        ),
        (
            '<div><style>p {}</style><ul>\n<li>See <a href="https://a.example/?x&amp;y">us</a></ul>',
            ["See us (https://a.example/?x&y)"],
        ),
        (
            "# Plans\n\n<table><tr><th>Plan<th>Seats</tr>\n\n<tr><td><p>Pro</p><td>5</tr>"
            "<tr><td colspan=2>Sold out</tr></table>\n\nAsk **us**.",
            ["Plans", "Plan: Pro; Seats: 5.", "Sold out.", "Ask us."],
        ),
        ("<table><tr><th>Seats<td>5<tr><th>Price<td>$9</table>", ["Seats; 5.", "Price; $9."]),
        ("Write:\n```html\n<p>Hi</p>\n```", ["Write:", "```<p>Hi</p>```"]),
    ],
)
def test_a_source_in_html_is_read_as_a_browser_shows_it(given_text, expected):
    assert lines(given_text) == expected


def test_yaml_is_read_as_facts():
    text = """# Of the café
spec:
  replicas: 3
  containers:
    - name: 'web: front'  # It is public.
      limits: {memory: 512Mi}
      ports: [80, 443]
      owner:
      note: >-
        Restarts
        at night.
"""
    assert lines(text) == lines(text.replace("\n", "\r\n"))
    assert lines(text) == [
        "Of the café.",
        "spec: replicas: 3.",
        "spec containers 1: name: web: front; It is public.",
        "containers 1 limits: memory: 512Mi.",
        "containers 1 ports: 80; 443.",
        "spec containers 1: owner: unknown; note: Restarts at night.",
    ]
    outline = Outline.of(text, role="source")
    at = outline.text.index("512Mi")
    assert outline.original(Span(at, at + 5)).of(text) == "512Mi"


@pytest.mark.parametrize(
    "text",
    [
        "Ingredients:\n- Flour: 200 g\n- Sugar: 50 g",
        "---\nauthor:\n  name: Ana\n---\nThe shop is shut.",
        "Set it like this, and restart.\n\nserver:\n  port: 80\n\nThat is all.",
        "It must never run with more than 12 replicas, so use:\nspec:\n  replicas: 3",
        "---\nauthor:\n  name: Ana\n---\n- Order #5 is special",
        "a:\n  b: " + "[" * 5000,
    ],
)
def test_prose_that_is_partly_yaml_stays_prose(text):
    assert "row" not in [block.kind for block in Outline.of(text, role="source").blocks]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\n00:00:04.000 --> 00:00:06.000 align:start\n<v Ana>We ship on\n\n"
        "00:00:06.000 --> 00:00:08.000\n<v Ana>the <i>11th</i>.</v>\n\n"
        "9f2-c/3\n00:00:09.000 --> 00:00:10.000\n<v Bo>Then I'll\ntell them.\n",
        "1\n00:00:04,000 --> 00:00:06,000\nAna: We ship on\n\n"
        "2\n00:00:06,000 --> 00:00:08,000\nthe 11th.\n"
        "3\n00:00:09,000 --> 00:00:10,000\nBo: Then I'll tell them.",
    ],
)
def test_subtitles_are_read_as_what_was_said(text, end):
    assert lines(text.replace("\n", end)) == [
        "[00:00:04] Ana: We ship on the 11th.",
        "[00:00:09] Bo: Then I'll tell them.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "patient:\n  allergies: none\n  meds: []\n  file: 'C:\\new'",
            ["patient: allergies: none.", "patient meds: none.", "patient: file: C:\\new."],
        ),
        (
            "plans:\n  old:\n    price: 5\n  # Sold out\n  pro:\n    seats:\n    - 2 # or 3\n",
            ["plans old: price: 5.", "plans: Sold out.", "plans pro seats: 2; or 3."],
        ),
        ('{"sales": {"2023": {"eu": {"q1": {"sum": 5}}}}}', ["2023 eu q1: sum: 5."]),
        (
            "Hi Tom, here it is\nitem,qty\nfig,3\npear,4\n \nSadly, that is all",
            [
                "Hi Tom, here it is",
                "item: fig; qty: 3.",
                "item: pear; qty: 4.",
                "Sadly, that is all",
            ],
        ),
        (
            "0:01.0 --> 0:02.0\n<v Ann>I agree</v>\n<v Bob>I don't</v>\n\n"
            "0:03.0 --> 0:04.0\n- Why\n- Cost",
            ["[0:01] Ann: I agree", "[0:01] Bob: I don't", "[0:03] Why", "[0:03] Cost"],
        ),
    ],
)
def test_each_fact_stays_with_its_owner(text, expected):
    assert lines(text) == expected


def test_a_rewrite_keeps_its_tags():
    assert Outline.of("<p>It is <b>shut</b>.</p>").text == "<p>It is <b>shut</b>.</p>"


def test_a_list_item_knows_its_lead_in_and_heading():
    heading, lead_in, item, nested = Outline.of("# Pro\nIt lacks:\n- export\n  - to PDF").blocks
    assert (item.lead_in, item.heading, nested.lead_in) == (lead_in, heading, item)


def test_passages_keep_their_numbers_in_any_order():
    pair = Pair(["Zinc is grey.", {"page_content": "Gold is soft."}], "")
    labelled = Outline.of("passage 1:Zinc is grey.\n\npassage 2:Gold is soft.", role="source")
    for outline in (Outline.of(pair.source, pair.passages), labelled):
        assert outline.text == "Gold is soft.\nZinc is grey."
        assert [block.passage for block in outline.blocks] == [2, 1]


PIECES = [
    "# ",
    "- ",
    "1. ",
    "> ",
    "**",
    "*",
    "_",
    "`",
    "```",
    "|",
    "---",
    "\n",
    "\n\n",
    "\r\n",
    " ",
]
PIECES += ["\t", "[1]", "\\", '"', "{", "}", "[", "]", ":", ",", "\u200b", "é", "\0", "\u2028", "+"]
PIECES += ["\n<p>", "</p>", "<table><td>", "</table>\n", "<li>", "&amp;"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*PIECES, "WORD", "WORD", "WORD"]), max_size=25))
def test_no_word_is_lost_and_every_span_is_true(pieces):
    text = "".join(f" w{at}x " if each == "WORD" else each for at, each in enumerate(pieces))
    outline = Outline.of(text, role="source")
    assert not outline.blocks or len(outline.blocks) == outline.text.count("\n") + 1
    for word in (f"w{at}x" for at, each in enumerate(pieces) if each == "WORD"):
        if "```" in text or "|" in text or "{" in text:  # A language's name, a header or a key.
            continue
        start = outline.text.index(word)
        assert outline.original(Span(start, start + len(word))).of(text) == word
