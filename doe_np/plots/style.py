"""What the pictures share: colours, names as they are shown, and which concepts to show."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from doe_np.graph.hierarchy import Hierarchy
from doe_np.support.errors import InputError

# Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow, which is too
# pale for a line. Colour is never the only cue: everything is labelled.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
INK, FAINT, WARNING = "#30343B", "#A8ADB5", "#B2182B"
# The six of the paper's Figure 4.
PAPER_SYNSETS = (
    *("physical_entity.n.01", "object.n.01", "whole.n.02"),
    *("living_thing.n.01", "location.n.01", "city.n.01"),
)
FEW, MOST_SHOWN, LONGEST_LABEL = 8, 150, 32


def shown_part(hierarchy: Hierarchy, names: Iterable[str] | None, most: int = FEW) -> Hierarchy:
    """The hierarchy among `names`. With none, all of it if it has at most `most`, or else a few."""
    if names is None and len(hierarchy) <= most:
        return hierarchy
    if names is None and not len(hierarchy.edges):
        raise InputError(
            "name the words or concepts to draw; this model has no hierarchy to choose by"
        )
    if names is None:
        names = (
            PAPER_SYNSETS
            if set(PAPER_SYNSETS) <= set(hierarchy.names)
            else legible(hierarchy, len(PALETTE))
        )
    part = hierarchy.among(names)
    if len(part) > MOST_SHOWN:
        raise InputError(f"a picture holds up to {MOST_SHOWN} concepts; got {len(part):,}")
    return part


def legible(hierarchy: Hierarchy, most: int) -> list[str]:
    """All its names if they fit, or else its largest root and the largest branches below that."""
    if len(hierarchy) <= most:
        return list(hierarchy.names)
    paths = np.ones(len(hierarchy))  # how many lead up to each concept
    for concept in reversed(hierarchy.parents_first):
        paths[hierarchy.parents.of(concept)] += paths[concept]
    chosen: list[int] = []
    below = {int(np.argmax(paths)): 1.0}
    while below and len(chosen) < min(most, 12):
        # Each branch that is taken makes its siblings wait, so that the choice goes deep as well.
        chosen.append(concept := max(below, key=lambda concept: below[concept] * paths[concept]))
        siblings = hierarchy.edges[np.isin(hierarchy.edges[:, 1], hierarchy.parents.of(concept)), 0]
        below |= {other: below[other] / 2 for other in below.keys() & set(siblings.tolist())}
        below |= dict.fromkeys(hierarchy.edges[hierarchy.edges[:, 1] == concept, 0].tolist(), 1.0)
        below = {other: weight for other, weight in below.items() if other not in chosen}
    return [hierarchy.names[concept] for concept in chosen]


def colours(hierarchy: Hierarchy) -> list[str]:
    """A colour for each concept if there are enough, and otherwise one for each depth."""
    keys = range(len(hierarchy)) if len(hierarchy) <= len(PALETTE) else hierarchy.depths.tolist()
    return [PALETTE[key % len(PALETTE)] for key in keys]


def tint(colour: str) -> tuple[float, float, float]:
    """A pale form of the colour, for a fill."""
    red, green, blue = (1 - 0.12 * (1 - channel) for channel in to_rgb(colour))
    return red, green, blue


def labels(hierarchy: Hierarchy) -> list[str]:
    """Names as shown: "living_thing.n.01" as "living thing", unless two would then look alike."""

    def plain(name: str) -> str:
        synset = re.fullmatch(r"(\S+)\.n\.\d\d", name)
        return synset[1].replace("_", " ") if synset else name

    def fitted(text: str) -> str:
        text, half = " ".join(text.split()), LONGEST_LABEL // 2
        return text if len(text) <= LONGEST_LABEL else f"{text[: half - 2]}...{text[1 - half :]}"

    uses = Counter(map(plain, hierarchy.names))
    texts = [fitted(plain(name) if uses[plain(name)] == 1 else name) for name in hierarchy.names]
    uses = Counter(texts)
    texts = [
        text if uses[text] == 1 else f"{text} #{concept + 1}" for concept, text in enumerate(texts)
    ]
    return [text.replace("$", r"\$") for text in texts]  # a pair of them would start mathematics


def wrapped(title: str, ax: Axes, size: float) -> str:
    """A title in lines that fit over this panel. A short one may overhang a little."""
    inches = ax.bbox.width / ax.figure.dpi
    letters = max(int(inches * 72 / (0.55 * size)), 60)
    return "\n".join(textwrap.fill(line, letters) for line in title.split("\n"))


def quieten(ax: Axes) -> None:
    """Let the frame recede behind the data."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(FAINT)
    ax.tick_params(color=FAINT, labelcolor=INK, labelsize=9)
