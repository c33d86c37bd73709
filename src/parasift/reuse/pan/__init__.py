"""The formats and measures of the PAN competitions in plagiarism detection."""

from parasift.reuse.pan.annotations import Annotation, read_annotations, write_detections
from parasift.reuse.pan.measures import Measures, measure
from parasift.reuse.pan.pairs import read_pairs

__all__ = [
    "Annotation",
    "Measures",
    "measure",
    "read_annotations",
    "read_pairs",
    "write_detections",
]
