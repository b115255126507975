"""How does a gradient become a step? By Adam (Kingma and Ba, 2014): first as it is usually written,
then at a cost that follows the batch and not the whole table.

A batch touches one row in seventy of WordNet's. It is tempting to leave the others alone, but
textbook Adam keeps moving them on their momentum, and the paper's result depends on that. So we
leave them alone in memory, and work out where they have coasted to when they are next needed.
docs/gradients.md derives the closed form.

Read next: training.py, the loop.
"""

import numpy as np

from doe_np.compiler import ZERO, Floats, Ints, kernel, prange, prefetch

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8
RHO = BETA1 / BETA2**0.5  # without a gradient, m / sqrt(v) shrinks by this factor each step
TINY = 1e-30  # below this a moment is dropped, because arithmetic on denormal numbers is slow


def textbook_adam(
    weights: Floats, m: Floats, v: Floats, gradient: Floats, rate: float, t: int
) -> None:
    """Take step t, counting from 1, in place and on every row."""
    m[:] = BETA1 * m + (1 - BETA1) * gradient  # the recent mean of the gradient
    v[:] = BETA2 * v + (1 - BETA2) * gradient**2  # and of its square
    step_size = rate * np.sqrt(1 - BETA2**t) / (1 - BETA1**t)  # makes up for starting both at 0
    weights -= step_size * m / (np.sqrt(v) + EPSILON)


class RowAdam:
    """The same steps, touching only the rows that have a gradient. rates[t - 1] is step t's."""

    def __init__(self, weights: Floats, rates: Floats) -> None:
        # A row's weights, m and v lie side by side, so that one trip to memory fetches them all.
        self.state = np.zeros((len(weights), 3, weights.shape[1]), weights.dtype)
        self.state[:, 0] = weights
        self.stored_at = np.zeros(len(weights), np.int64)  # the step as of which a row is stored
        self.t = 0  # steps taken
        t = np.arange(1, len(rates) + 1)
        self.step_sizes = rates * np.sqrt(1 - BETA2**t) / (1 - BETA1**t)
        # to_go[t]: how far a row would coast after step t, in units of its m / sqrt(v)
        self.to_go = np.zeros(len(rates) + 1)
        for done in reversed(range(len(rates))):
            self.to_go[done] = RHO * (self.step_sizes[done] + self.to_go[done + 1])

    def read(self, rows: Ints) -> Floats:
        """The weights of these rows now, with the steps that they sat out made good."""
        weights = np.empty((len(rows), self.state.shape[2]), self.state.dtype)
        _coast(self.state, self.stored_at, self.to_go, self.t, rows, weights)
        return weights

    def step(self, rows: Ints, weights: Floats, gradient: Floats) -> None:
        """Take one step. `rows` are distinct, and `weights` is what `read` gives for them."""
        self.t += 1
        step_size = self.step_sizes[self.t - 1]
        _step(self.state, self.stored_at, step_size, self.t, rows, weights, gradient)


@kernel
def _coast(state: Floats, stored_at: Ints, to_go: Floats, t: int, rows: Ints, out: Floats) -> None:
    real = state.dtype.type  # keeps float32 arithmetic in float32
    for r in prange(len(rows)):  # row r alone writes out[r]
        row, upcoming = rows[r], rows[min(int(r) + 3, len(rows) - 1)]
        prefetch(state, upcoming)  # memory is slow, so send for a row before it is needed
        prefetch(stored_at, upcoming)
        then = stored_at[row]
        # All the way that it had to go then, less the way that it still has to go now.
        coasted = real(to_go[then] - np.exp((t - then) * np.log(RHO)) * to_go[t])
        for i in range(out.shape[1]):
            weight, m, v = state[row, 0, i], state[row, 1, i], state[row, 2, i]
            out[r, i] = weight - coasted * m / (np.sqrt(v) + real(EPSILON))


@kernel
def _step(
    state: Floats,
    stored_at: Ints,
    step_size: float,
    t: int,
    rows: Ints,
    weights: Floats,
    gradient: Floats,
) -> None:
    real = state.dtype.type
    for r in prange(len(rows)):  # the rows are distinct, so r alone writes state[rows[r]]
        row = rows[r]
        steps = t - stored_at[row]  # the moments decay once for each, this one included
        m_decay, v_decay = np.exp(steps * np.log(BETA1)), np.exp(steps * np.log(BETA2))
        m_decay, v_decay = m_decay * (m_decay > TINY), v_decay * (v_decay > TINY)
        for i in range(weights.shape[1]):
            g = gradient[r, i]
            m = real(m_decay) * state[row, 1, i] + real(1 - BETA1) * g
            v = real(v_decay) * state[row, 2, i] + real(1 - BETA2) * g * g
            state[row, 0, i] = weights[r, i] - real(step_size) * m / (np.sqrt(v) + real(EPSILON))
            state[row, 1, i] = m if abs(m) > real(TINY) else ZERO
            state[row, 2, i] = v
        stored_at[row] = t
