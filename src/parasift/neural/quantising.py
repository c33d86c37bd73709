"""Dense layers in 8-bit integers, which most processors multiply three times as fast as floats.

A token is rounded by its own largest value, or by a scale that is fixed as the graph is built, so
no text depends on another. A few channels are far larger than the rest, and would take all the
precision: they are centred and shrunk, and the weights grow to match (SmoothQuant, Xiao et al.
2023).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Texts of many kinds. They only show which channels are large; no label is learnt from them.
SAMPLE = (
    ("Turn off the lights.", "Lights off, please!"),
    ("how do i reset my password", "What's the way to get a new password?"),
    ("Nobody has seen the keeper since Friday.", "The keeper was last seen on Monday."),
    ("Rain flooded the cellar.", "The recipe calls for two eggs and a cup of rye flour."),
    ("Ines sold the van to Marek in 2019.", "In 2019, Marek sold the van to Ines."),
    ("of the the river slowly bank at", ""),
    (
        "Shares of Norland Corp. fell $1.25, or 4.3 percent, to $27.80 in late trading on Tuesday.",
        "Norland stock closed Tuesday at $27.80, down 4 percent, after a weak quarterly report.",
    ),
    (
        '"We will not resign," the minister told reporters, adding that talks would go on.',
        "The minister said that the government would stay in office and keep negotiating.",
    ),
    (
        "The village lies on the east bank of the Orla, 12 km (7 mi) north of the county seat.",
        "It is a village about 12 kilometres south of the county town, on the River Orla.",
    ),
    (
        "Patients who took the drug for six weeks reported less pain than the control group.",
        "Compared with controls, those treated for a month and a half had milder symptoms.",
    ),
    (
        "She had never cared for the sea, and when at last the ship put out, she went below and "
        "would speak to no one. Her brother, who loved it, stayed on deck until dark.",
        "Unlike her brother, she disliked sailing; so she kept to her cabin as they left port.",
    ),
    (
        "A man has been arrested after a fire at a school in the city centre. Police were called "
        "at about 03:00 and closed two roads. No one was hurt, but lessons are cancelled.",
        "police have arrested a teacher over a blaze that destroyed a primary school.",
    ),
)


class Smoothing(NamedTuple):
    """A layer's input is rounded as `(input - centre) / spread`."""

    centre: Floats
    spread: Floats
    reach: Floats
    """How far from its centre each channel is expected to go."""

    @classmethod
    def of(cls, inputs: Floats, matrices: Sequence[Floats]) -> "Smoothing":
        """`inputs` has a row for each token of the sample, and each matrix one for each channel."""
        centre = inputs.mean(0)
        reach = np.maximum(np.abs(inputs - centre).max(0), 4.5 * inputs.std(0))
        pull = np.linalg.norm(np.hstack([_by_column(each)[0] for each in matrices]), axis=1)
        return cls(centre, np.sqrt(reach.clip(1e-6) / pull.clip(1e-6)), reach)

    def in_levels(self) -> tuple[Floats, Floats]:
        """The centre, and a spread by which the channel that goes furthest ends at 127."""
        furthest = np.float32(max((self.reach / self.spread).max(), 1e-6))
        return self.centre, self.spread * furthest / np.float32(127)


class Rounded(NamedTuple):
    integers: NDArray[np.int8]
    steps: Floats
    bias: Floats

    @classmethod
    def of(cls, matrix: Floats, bias: Floats, mean_input: Floats | None = None) -> "Rounded":
        """The bias makes up for what rounding does to the mean input, where that is not 0."""
        scaled, steps = _by_column(matrix)
        integers = np.rint(scaled)
        if mean_input is not None:
            bias = bias + mean_input @ (scaled - integers) * steps
        return cls(integers.astype(np.int8), steps, bias)


def _by_column(matrix: Floats) -> tuple[Floats, Floats]:
    steps = np.abs(matrix).max(0).clip(1e-12) / 127
    return matrix / steps, steps
