"""Whose each document is, as the folders and names of a course's export show.

One student's files are not compared, so a wrong guess hides a copy. In doubt a file stands alone.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePath
from statistics import median

Parts = Mapping[str, tuple[str, ...]]
Owners = dict[str, str]

# Ana Lee_123_assignsubmission_file: a folder, or a file, for each way of handing in.
_MOODLE = re.compile(r"(?P<student>.+)_(?P<id>\d+)_assign(?:submission|feedback)_")
_HYPHEN = re.compile(r"-(?![a-z])")
# leeana_LATE_123_4567_essay.docx
_CANVAS = re.compile(
    r"(?P<student>[^\W\d][\w-]*?)(?:[_-](?:LATE|late))?_(?P<id>\d{3,})_(?:\d{3,}_|text\b|link\b)"
)
# Essay 1_alee_attempt_2024-01-02-10-30-00_essay.docx
_BLACKBOARD = re.compile(r"(?P<title>.+)_(?P<student>[^_]+)_attempt_\d{4}-\d\d")
# Ana Lee - Essay 1.docx: Google Classroom's copy of a document for each student.
_CLASSROOM = re.compile(r"(?P<student>[^\d\s]+(?: [^\d\s]+){1,4}?) - (?P<title>.+)\.\w+$")
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
_GROUPED = 0.8
_LEAST_CLASS = 4
_MOST_FILES = 8  # of a student, in the median
_TIMES_THE_MEDIAN = 4


def authors_of(names: Sequence[str]) -> Owners:
    """A key for each document, which is the same for those of one student."""
    parts = {name: PurePath(name).parts for name in names}
    below = below_one_folder(names)
    named = _classroom(below) | _canvas(below) | _blackboard(below) | _moodle(parts)
    folders = _by_folder(below) or _own_archives(below)
    owners = {folders[name]: student for name, student in named.items() if name in folders}
    students = {name: owners.get(folder, folder) for name, folder in folders.items()} | named
    return {name: students.get(name, name) for name in names}


def below_one_folder(names: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The parts of each path, less the folders that all are in."""
    parts = {name: PurePath(name).parts for name in names}
    levels = zip(*(each[:-1] for each in parts.values()), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    return {name: each[shared:] for name, each in parts.items()}


def _matches(pattern: re.Pattern[str], parts: Parts) -> Iterator[tuple[str, re.Match[str]]]:
    """The documents with a part of that form in their paths, and the first such part."""
    for name, each in parts.items():
        if found := next(filter(None, map(pattern.match, each)), None):
            yield name, found


def _moodle(parts: Parts) -> Owners:
    """The number changes with the assignment, so it only tells namesakes in one export apart."""
    found = dict(_matches(_MOODLE, parts))
    ids: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    exports = {name: parts[name][: parts[name].index(each.string)] for name, each in found.items()}
    for name, each in found.items():
        ids[(each["student"], *exports[name])].add(each["id"])
    namesakes = {key[0] for key, numbers in ids.items() if len(numbers) > 1}
    owners = {
        name: "_".join(each.groups()) if each["student"] in namesakes else each["student"]
        for name, each in found.items()
    }
    groups = _groups({each["student"] for each in found.values()})
    return owners | {
        name: "/".join([*exports[name], groups[each["student"]]])
        for name, each in found.items()
        if each["student"] in groups
    }


def _groups(students: set[str]) -> dict[str, str]:
    """Moodle repeats a group's work for each member, as "Team 1-Ana Lee". Names hold hyphens."""
    starts = {name: [name[: at.start()] for at in _HYPHEN.finditer(name)] for name in students}
    longest = [own[-1] for own in starts.values() if own]
    if len(longest) < _GROUPED * len(students):
        return {}
    names = set(longest)
    return {name: start for name, own in starts.items() for start in own[::-1] if start in names}


def _canvas(parts: Parts) -> Owners:
    """In names such as hw1_2024_001_ana, the number goes with many names, or they with many."""
    found = dict(_matches(_CANVAS, parts))
    owners = {name: f"{each['student']}_{each['id']}" for name, each in found.items()}
    names, ids = ({each[field] for each in found.values()} for field in ("student", "id"))
    is_canvas = len(set(owners.values())) == len(ids) < 2 * len(names)
    return owners if is_canvas and _are_students(owners) else {}


def _blackboard(parts: Parts) -> Owners:
    """What looks like one student's own title is rather the start of a name with an underscore."""
    found = dict(_matches(_BLACKBOARD, parts))
    takers = Counter(title for title, _ in {m.group("title", "student") for m in found.values()})
    return {
        name: each["student"] if takers[each["title"]] > 1 else "_".join(each.groups())
        for name, each in found.items()
    }


def _classroom(parts: Parts) -> Owners:
    """Most files must have many names before a few titles, or it may be "My essay - Ana Lee"."""
    found = {
        name: (each["student"], _COPY_NUMBER.sub("", each["title"]))
        for name, each in _matches(_CLASSROOM, parts)
    }
    takers = Counter(title for _, title in set(found.values()))
    titles = {title for title, count in takers.items() if count >= _LEAST_CLASS}
    owners = {name: student for name, (student, title) in found.items() if title in titles}
    is_class = len(set(owners.values())) > len(titles) and 2 * len(owners) > len(parts)
    return owners if is_class else {}


def _by_folder(parts: Parts) -> Owners:
    """Folders are students at the first depth where they are many and small.

    A few large ones are classes or years, and so is one that is far larger than the rest. A few
    among many loose files are such as "late".
    """
    for depth in range(1, max(map(len, parts.values()), default=0)):
        owners = {name: "/".join(each[:depth]) for name, each in parts.items() if len(each) > depth}
        files = Counter(owners.values())
        if len(parts) - len(owners) <= len(files) and _are_students(owners):
            most = max(_MOST_FILES, _TIMES_THE_MEDIAN * median(files.values()))
            return {name: folder for name, folder in owners.items() if files[folder] <= most}
    return {}


def _own_archives(parts: Parts) -> Owners:
    """A small archive among as many loose files as it holds is what one student handed in."""
    tops = {name: each[0] for name, each in parts.items() if len(each) > 1}
    owners = {name: top for name, top in tops.items() if top.lower().endswith(".zip")}
    files = Counter(owners.values())
    most = min(_MOST_FILES, len(parts) - len(tops))
    return {name: archive for name, archive in owners.items() if files[archive] <= most}


def _are_students(owners: Owners) -> bool:
    files = Counter(owners.values()).values()
    return len(files) > 1 and median(files) <= min(len(files), _MOST_FILES)
