"""What each version of the model file holds. A released format is frozen: never edit its lists.

They name nothing from the live settings, so adding a setting cannot stop an old file from opening.
A setting that a file lacks, and need not have, takes its default. docs/files.md has the members.
"""

from collections.abc import Collection, Mapping
from typing import Any

NEWEST = 2

# Format 1. Every later file has these settings too. "closure" may be left out if it is true.
HIERARCHY_SETTINGS = (
    *("dim", "divergence", "alpha", "log_eta", "unit_means", "variances", "beta", "loss"),
    *("gamma", "margin", "negatives", "filter_negatives", "epochs", "batch_size"),
    *("learning_rate", "decay"),
)
TEXT_SETTINGS = (
    *("dim", "energy", "variances", "epochs", "window", "negatives", "subsample", "min_count"),
    *("most_words", "phrases", "margin", "learning_rate", "variance_rate", "beta"),
    *("least_variance", "most_variance", "longest_mean"),
)
OPTIONAL_SETTINGS = ("closure",)
MEMBERS = ("names", "edges", "means", "log_variances", "threshold", "losses", "settings")
VARIANCES = ("diagonal", "spherical", "none")

# Format 2 may have further settings, pieces of one's own, any family's tables, and no threshold.
MEMBERS_OF = {1: MEMBERS, 2: ("names", "edges", "losses", "settings")}


def oldest_that_holds(
    members: Collection[str], settings: Mapping[str, Any], frozen: Collection[str]
) -> int:
    """The format to write, so that a file opens in as many versions as it can."""
    is_own = [isinstance(value, dict) and "own" in value for value in settings.values()]
    owned = {name for name, own in zip(settings, is_own, strict=True) if own}
    fits = (
        set(MEMBERS) <= set(members)
        and set(settings) <= {*frozen, *OPTIONAL_SETTINGS}
        and settings["variances"] in VARIANCES
        and owned <= {"divergence"}
    )
    return 1 if fits else 2
