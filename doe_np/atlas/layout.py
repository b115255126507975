"""From the root down: share each concept's ellipse out among its children.

A child is inside its parent, and so inside all its parent's ancestors. Siblings do not meet, and so
neither do their descendants. That is why getting each family right gets every pair right.
"""

from collections import defaultdict

import numpy as np

from doe_np.atlas.cells import clipped, share_out
from doe_np.atlas.likeness import alike_groups
from doe_np.atlas.plan import Bridge, make_plan
from doe_np.atlas.swelling import swell
from doe_np.graph.hierarchy import Hierarchy
from doe_np.support.errors import InputError
from doe_np.support.progress import progress_bar

MOST_STRETCH, PAGE_STRETCH = 2.2, 1.7  # how much longer than wide an ellipse may be
FAIRNESS = 0.8  # room grows as this power of size, or a leaf beside a giant could not be seen
GAP = 0.022  # between outlines, as a share of their size
# Beside the whole, no ellipse may be narrower than this. A float64 can then still place it to a
# thousandth of the gap around it.
NARROWEST = 1e-10
CORNERS = 48


class Layout:
    """`centres` and `axes` have an ellipse for each concept, in a page that is 2 wide.

    Past the concepts come the page, and then one for each bridge. While a bridge's family is shared
    out, that stands for all of the bridge. After that it is the overlap, which holds the shared.
    """

    def __init__(
        self, hierarchy: Hierarchy, may_tilt: bool, rng: np.random.Generator, label: str | None
    ) -> None:
        self.hierarchy, self.page, self.rng = hierarchy, len(hierarchy), rng
        homes, self.sizes, bridges = make_plan(hierarchy)
        self.bridges = dict(enumerate(bridges, self.page + 1))
        self.most_stretch = MOST_STRETCH if may_tilt else 1.0
        self.gap = GAP * min(1, 60 / (1 + hierarchy.depths.max()))  # gaps add up, level by level
        count = self.page + 1 + len(bridges)
        self.centres, self.axes = np.zeros((count, 2)), np.zeros((count, 2, 2))
        self.axes[self.page] = np.diag([1, 1 / min(self.most_stretch, PAGE_STRETCH)])
        self.fences: dict[int, tuple[float, float, float]] = {}  # where a bridge leaves off
        self.members = self._members(homes)
        waiting = [self.page]
        with progress_bar(label, count, "concept", delay=1) as bar:
            while waiting:
                waiting += self._fill(waiting.pop())
                bar.update()

    def _members(self, homes: list[int]) -> dict[int, list[int]]:
        """What each ellipse is shared out among. A bridge places its own sides."""
        members, on_bridges = defaultdict(list), set[int]()
        for number, (shared, left, right) in self.bridges.items():
            members[number] = shared
            members[homes[left[-1]]].append(number)
            self.sizes.append(self.sizes[left[-1]] + self.sizes[right[-1]])
            on_bridges.update(shared, left, right)
        for concept, home in enumerate(homes):
            if concept not in on_bridges:
                members[home].append(concept)
        return members

    def _fill(self, parent: int) -> list[int]:
        """Place all that is directly in `parent`, and return what that was."""
        (a, b), (c, d) = self.axes[parent].tolist()
        if not abs(a * d - b * c) > NARROWEST * max(abs(a), abs(b), abs(c), abs(d)):
            raise self._too_deep(parent)
        if not (members := self.members.get(parent)):
            return []
        groups = self._groups(members)
        members = [member for group in groups for member in group]
        # Work around the parent's own centre, where small things keep all their digits.
        turn = np.arange(CORNERS) * (2 * np.pi / CORNERS) + self.rng.random()
        cell = (1 - self.gap) * np.column_stack([np.cos(turn), np.sin(turn)]) @ self.axes[parent].T
        if parent in self.fences:
            cell = clipped(cell, *self.fences[parent])
        centres, axes = np.empty((len(members), 2)), np.empty((len(members), 2, 2))
        claims = np.array([self.sizes[member] for member in members]) ** FAIRNESS
        numbers = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        share_out(cell, claims, numbers, self.most_stretch, centres, axes)
        swell(cell, self.most_stretch, centres, axes)
        self.centres[members] = self.centres[parent] + centres
        self.axes[members] = (1 - self.gap) * axes
        sides = [self._build(member) for member in members if member in self.bridges]
        return members + [concept for side in sides for concept in side]

    def _groups(self, members: list[int]) -> list[list[int]]:
        """The largest first, so that the small end up together, and not as slivers between."""
        members = sorted(members, key=self.sizes.__getitem__, reverse=True)
        groups = [[member] for member in members if member in self.bridges]
        groups += alike_groups(self.hierarchy, [each for each in members if each < self.page])
        return sorted(groups, key=lambda group: -sum(self.sizes[member] for member in group))

    def _build(self, number: int) -> list[int]:
        """Lay a bridge along the long axis of its ellipse, which we measure from -1 to 1.

        Each side's ellipses nest towards the middle, and keep their far ends for their other
        children:    ( left[1]  ( left[0]  ((  overlap  ))  right[0] )  right[1] )
        """
        bridge: Bridge = self.bridges[number]
        centre, frame = self.centres[number].copy(), self.axes[number].copy()
        sides = {-1: bridge.left, 1: bridge.right}
        lengths = {each: self._length(self.members[each]) for each in bridge.left + bridge.right}
        overlap = self._length(bridge.shared) + 2 * self.gap * sum(lengths.values())
        rims = {sign: overlap * self.gap * np.arange(1, len(sides[sign]) + 1) for sign in sides}
        ends = {}  # where each concept's own room starts and ends, outwards from the middle
        for sign, side in sides.items():
            ends[sign] = [overlap / 2 + rims[-sign][-1]]
            for concept, rim in zip(side, rims[sign], strict=True):
                # With any less room than this, the gap would take it all.
                least = 2 * self.gap * (ends[sign][-1] + overlap + rim)
                ends[sign].append(ends[sign][-1] + least + lengths[concept])
        scale, middle = 2 / (ends[1][-1] + ends[-1][-1]), (ends[1][-1] - ends[-1][-1]) / 2
        stretch = np.linalg.norm(frame[:, 0]) / np.linalg.norm(frame[:, 1])

        def span(which: int, one_end: float, other_end: float) -> None:
            along = scale * abs(one_end - other_end) / 2
            # Width grows at least as the root of length, so ellipses nest as their spans do.
            across = min(np.sqrt(along), along * stretch * np.sqrt(self.most_stretch))
            self.centres[which] = centre + frame[:, 0] * scale * (
                (one_end + other_end) / 2 - middle
            )
            self.axes[which] = frame * [along, across]

        span(number, -overlap / 2, overlap / 2)
        for sign, side in sides.items():
            for level, concept in enumerate(side):
                near, (fence, far) = -overlap / 2 - rims[sign][level], ends[sign][level : level + 2]
                span(concept, sign * near, sign * far)
                inwards = -sign * frame[:, 0] / (scale * frame[:, 0] @ frame[:, 0])
                self.fences[concept] = (*inwards.tolist(), (near + far) / 2 - fence)
        return bridge.left + bridge.right

    def _length(self, members: list[int]) -> float:
        """How much of a bridge these need."""
        return sum(self.sizes[member] for member in members) ** FAIRNESS

    def _too_deep(self, place: int) -> InputError:
        concept = self.bridges[place].shared[0] if place in self.bridges else place
        depths = self.hierarchy.depths
        return InputError(
            f"this hierarchy is too deep to draw: {self.hierarchy.names[concept]!r}, at depth "
            f"{depths[concept]:,} of {depths.max():,}, would be less than {NARROWEST:g} of the "
            "whole across, which is the limit of the arithmetic. Choose a part of it"
        )
