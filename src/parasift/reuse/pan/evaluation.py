"""A folder of detections measured against a folder of truth, overall and by class."""

import re
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from parasift.errors import InputError
from parasift.files.documents import find_documents
from parasift.reuse.pan.annotations import DETECTION, Annotation, read_annotations
from parasift.reuse.pan.measures import Measures, measure

MEASURES = ("Precision", "Recall", "Granularity", "Plagdet")
_EXAMPLES = 3

_Files = dict[str, list[Annotation]]


@dataclass(frozen=True)
class Scores:
    """`flagged` counts the pairs that have a detection."""

    measures: Measures
    pairs: int
    flagged: int

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self.measures), "pairs": self.pairs, "flagged": self.flagged}


@dataclass(frozen=True)
class PanEvaluation:
    """`missing` are pairs with no file of detections; `stray` are such files with no truth."""

    truth: Path
    detections: Path
    overall: Scores
    classes: dict[str, Scores]
    missing: list[str]
    stray: list[str]

    def to_dict(self) -> dict[str, Any]:
        classes = {name: scores.to_dict() for name, scores in self.classes.items()}
        files = {"missing": self.missing, "stray": self.stray}
        return {**self.overall.to_dict(), "classes": classes, **files}

    def table(self) -> list[list[str]]:
        """A heading, then a row for each class. One with no cases has nothing to measure."""
        rows = [["Class", "Pairs", "Cases", "Detections", *MEASURES]]
        for name, scores in [*self.classes.items(), ("all", self.overall)]:
            each = scores.measures
            counts = (scores.pairs, each.cases, each.detections)
            figures = (each.precision, each.recall, each.granularity, each.plagdet)
            shown = [f"{figure:.3f}" if each.cases else "–" for figure in figures]
            rows.append([name, *(f"{count:,}" for count in counts), *shown])
        return rows

    def remarks(self) -> list[str]:
        return [
            f"{name}: {scores.flagged:,} of {scores.pairs:,} pairs with no reuse have a detection."
            for name, scores in self.classes.items()
            if not scores.measures.cases
        ]

    def warnings(self) -> list[str]:
        faults = {
            "Pairs with no file of detections, counted as finding nothing": self.missing,
            "Files of detections with no truth, left out of every figure": self.stray,
        }
        return [
            f"{fault}: {len(names):,} "
            f"({', '.join(names[:_EXAMPLES])}{', …' if names[_EXAMPLES:] else ''})."
            for fault, names in faults.items()
            if names
        ]


def evaluate_folders(truth: Path, detections: Path) -> PanEvaluation:
    """Files go together by their names, at any depth in either folder."""
    cases: _Files = defaultdict(list)
    classes = defaultdict(list)
    for path in _xml_files(truth, besides=detections):
        annotations = _read(path)
        if any(each.details["name"] == DETECTION for each in annotations):
            raise InputError(
                f"{path}: holds detections, not truth.\nGive the folder of truth first, and keep "
                "detections out of it: parasift evaluate TRUTH --detections OUT"
            )
        cases[path.name] += annotations
        classes[_class_of(path.relative_to(truth), annotations)].append(path.name)
    found: _Files = defaultdict(list)
    for path in _xml_files(detections, besides=truth):
        found[path.name] += _read(path)
    if cases.keys().isdisjoint(found):
        raise InputError(
            f"{detections}: no file is named like one in {truth}, such as {min(cases)}.\n"
            "Write them with detect --pairs FILE --pan-xml OUT, on the same corpus."
        )

    def scores(names: list[str]) -> Scores:
        true = (each for name in names for each in cases[name])
        claimed = [found[name] for name in names if found.get(name)]
        measures = measure(true, (each for annotations in claimed for each in annotations))
        return Scores(measures, len(names), len(claimed))

    return PanEvaluation(
        truth,
        detections,
        overall=scores(list(cases)),
        classes={name: scores(names) for name, names in classes.items()},
        missing=sorted(cases.keys() - found.keys()),
        stray=sorted(found.keys() - cases.keys()),
    )


def _xml_files(folder: Path, besides: Path) -> list[Path]:
    """Less those in the other folder, where it lies inside this one."""
    paths = [path for path in find_documents(folder) if path.suffix.lower() == ".xml"]
    if not folder.is_dir():
        raise InputError(f"{folder}: is no folder.\nName a folder of PAN's XML files.")
    if folder.resolve() in (inner := besides.resolve()).parents:
        paths = [path for path in paths if inner not in path.resolve().parents]
    if not paths:
        raise InputError(f"{folder}: holds no XML files.\nName a folder of PAN's XML files.")
    return paths


def _read(path: Path) -> list[Annotation]:
    """Some detectors name a document by its path, or without its `.txt`."""

    def plain(name: str) -> str:
        return PurePath(name).name.removesuffix(".txt")

    return [
        replace(each, suspicious=plain(each.suspicious), source=plain(each.source))
        for each in read_annotations(path)
    ]


def _class_of(path: Path, cases: list[Annotation]) -> str:
    """A pair's folder, as in PAN's corpora, or else what its cases say of themselves."""
    if path.parent.name:
        return re.sub(r"^\d+-(?=.)", "", path.parent.name)
    kinds = {each.details.get("obfuscation") or each.details.get("type", "other") for each in cases}
    return "+".join(sorted(kinds)) or "no-plagiarism"
