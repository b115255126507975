"""The review file: a row for each new name, with its likeliest parents, for a person to correct.

readers/reviews.py reads it back.
"""

from collections.abc import Mapping, Sequence

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.walks import path_to
from doe_np.support.spreadsheets import as_text_cell, csv_text


def review_csv(
    hierarchy: Hierarchy,
    names: Sequence[str],
    placements: Sequence[Mapping[str, float]],
    accept_above: float | None = None,
) -> str:
    """Each placement maps parents to their probabilities, the best first. It may be empty."""
    header = ["name", "parent", "probability", "path"]
    for rank in range(2, max(map(len, placements), default=0) + 1):
        header += [f"choice_{rank}", f"probability_{rank}", f"path_{rank}"]
    rows = [header]
    for name, placement in zip(names, placements, strict=True):
        row = [as_text_cell(name)]
        for parent, probability in placement.items():
            path = path_to(hierarchy.naming, hierarchy.parents, hierarchy.concept(parent))
            # Four places, since a spreadsheet with decimal commas would read 0.912 as 912.
            row += [as_text_cell(parent), f"{probability:.4f}", as_text_cell(path)]
        rows.append(row + [""] * (len(header) - len(row)))
    if accept_above is not None:
        header.insert(3, "accept")
        for row, placement in zip(rows[1:], placements, strict=True):
            row.insert(3, "yes" if max(placement.values(), default=0) > accept_above else "no")
    return csv_text(rows)
