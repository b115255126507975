"""Any divergence, turned round: D(g || f) in place of D(f || g).

The paper trains on reversed KL to show that direction matters. It asks the parent to fit inside
the child.
"""

from doe_np.densities.divergence import Batch, Divergence, Terms
from doe_np.densities.kl import KL
from doe_np.support.arrays import Floats


def reverse(divergence: Divergence, name: str) -> Divergence:
    """D(g || f) in place of D(f || g): the same kernels, with each pair turned round."""

    def turned(batch: Batch) -> Batch:
        return batch._replace(pairs=batch.pairs[:, ::-1].copy())

    def terms(*blocks: Floats) -> Terms:
        half = len(blocks) // 2  # f's, and then g's
        return divergence.terms(*blocks[half:], *blocks[:half])

    def forward(batch: Batch, out: Floats) -> None:
        divergence.forward(turned(batch), out)

    def backward(batch: Batch, upstream: Floats, *slots: Floats) -> None:
        for ours, theirs in zip(slots, divergence.gradients(turned(batch), upstream), strict=True):
            ours[:, ::-1] = theirs

    return Divergence(name, terms, forward, backward)


REVERSE_KL = reverse(KL, "reverse-kl")
