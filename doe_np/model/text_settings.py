"""The settings of training on text. docs/text.md says what each does."""

from dataclasses import dataclass
from functools import partial

from doe_np.model.settings import Settings, setting
from doe_np.support.checks import one_of, real_number, truth_value, whole_number
from doe_np.support.errors import InputError

VARIANCE_LIMITS = (1e-4, 1e4)  # within these, the kernel's products cannot overflow


def _check_together(settings: Settings) -> None:
    low, high = VARIANCE_LIMITS
    least, beta, most = settings.least_variance, settings.beta, settings.most_variance
    if not low <= least <= beta <= most <= high:
        raise InputError(
            f"the variances must satisfy {low:g} <= least_variance <= beta <= most_variance "
            f"<= {high:g}; got {least:g}, {beta:g}, {most:g}"
        )


def _positive_or_none(name: str, value: object) -> float | None:
    return None if value is None else real_number(name, value, above=0)


# With no hierarchy these are None.
ORDER_DEFAULTS = {"order_rate": 6.0, "order_gamma": 3.0, "order_margin": 6.0}
_COUNT, _POSITIVE = partial(whole_number, least=1), partial(real_number, above=0)


@dataclass(frozen=True, eq=False, repr=False)
class TextSettings(Settings):
    dim: int = setting(50, partial(_COUNT, most=1000))
    energy: str = setting("kl", partial(one_of, known=("kl", "elk")))
    variances: str = setting("diagonal", partial(one_of, known=("diagonal", "spherical")))
    epochs: int = setting(5, partial(_COUNT, most=100_000))
    window: int = setting(5, partial(_COUNT, most=100))
    negatives: int = setting(5, partial(_COUNT, most=100))  # false contexts for each word
    subsample: float = setting(2e-5, _POSITIVE)
    min_count: int = setting(10, _COUNT)
    most_words: int = setting(400_000, partial(whole_number, least=2))
    phrases: bool = setting(False, truth_value)
    margin: float = setting(2.0, _POSITIVE)
    learning_rate: float = setting(0.004, _POSITIVE)
    variance_rate: float = setting(4.0, _POSITIVE)
    beta: float = setting(0.1, _POSITIVE)
    least_variance: float = setting(0.02, _POSITIVE)
    most_variance: float = setting(5.0, _POSITIVE)
    longest_mean: float = setting(4.0, _POSITIVE)
    order_rate: float | None = setting(None, _positive_or_none)
    order_gamma: float | None = setting(None, _positive_or_none)
    order_margin: float | None = setting(None, _positive_or_none)

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_together(self)


TEXT_DEFAULTS = TextSettings()
