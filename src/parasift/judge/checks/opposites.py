"""A word replaced by its opposite."""

import re
from collections.abc import Iterator

from parasift.features.alignment import Support
from parasift.judge.checks.negation import negators
from parasift.judge.findings import Finding
from parasift.text.reading import Passage
from parasift.text.span import Span
from parasift.text.words import stem_set

_OPPOSITES = [
    (stem_set(one), stem_set(other))
    for one, other in (
        line.split("/")
        for line in (
            "rise increase grow climb raise gain soar boost / "
            "fall decrease shrink drop reduce decline cut plunge",
            "accept approve allow permit / reject refuse forbid ban prohibit",
            "enable activate / disable deactivate",
            "add / remove delete",
            "open / close shut",
            "start begin / stop end finish",
            "win victory / defeat",
            "succeed success pass / fail failure",
            "lock / unlock",
            "mute / unmute",
            "subscribe / unsubscribe",
            "upload / download",
            "import / export",
            "include / exclude",
            "deposit / withdraw",
            "hire / fire dismiss sack",
            "support / oppose",
            "improve / worsen",
            "love / hate",
            "arrive arrival / depart departure",
            "maximum highest largest biggest / minimum lowest smallest",
            "profit / loss",
            "true / false",
            "good best / bad worst",
            "safe / dangerous unsafe",
            "guilty / innocent",
            "mandatory compulsory required / optional voluntary",
            "hot warm / cold cool",
            "cheap / expensive",
            "early / late",
            "public / private",
            "north northern / south southern",
            "east eastern / west western",
            "morning / evening afternoon",
            "summer / winter",
            "next / previous",
        )
    )
]
_SWITCH = re.compile(
    r"\b(?:turn|switch|power)\w*\b(?:(?!\b(?:on|off|up|down)\b)[\w' ]){0,40}\b(on|off|up|down)\b",
    re.I,
)


def check_opposites(support: Support) -> Iterator[Finding]:
    claim, focus = support.claim, support.focus
    if len(negators(claim)) % 2 != len(negators(focus)) % 2:
        return  # "Did not open" is "stayed shut".
    for poles in _OPPOSITES:
        for stated, claimed in (poles, poles[::-1]):
            turned = stated & focus.stems and claimed & claim.stems
            if turned and not (claimed & focus.stems or stated & claim.stems):
                yield Finding("contradiction", _spans(focus, stated), _spans(claim, claimed), 3.5)
    before, after = _switches(focus), _switches(claim)
    if {*before, *after} in ({"on", "off"}, {"up", "down"}) and len(before) == len(after) == 1:
        yield Finding("contradiction", [*before.values()], [*after.values()], 7.0)


def _spans(passage: Passage, stems: frozenset[str]) -> list[Span]:
    return [item.span for item in passage.items if item.stem in stems]


def _switches(passage: Passage) -> dict[str, Span]:
    return {
        match[1].lower(): Span(*match.span(1))
        for sentence in passage.spans
        for match in _SWITCH.finditer(passage.text, *sentence)
    }
