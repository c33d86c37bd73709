"""Finding spaCy's English model, which is not on PyPI."""

from pathlib import Path

FOLDER_VARIABLE = "PARASIFT_SPACY_MODEL"


def find_model() -> Path | str:
    return "en_core_web_sm"
