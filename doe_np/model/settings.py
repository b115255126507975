"""What a model was trained with: one read-only mapping, in which every value has been checked.

hierarchy_settings.py and text_settings.py list the settings that there are.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from doe_np.densities.divergence import Densities, Divergence
from doe_np.densities.families import FAMILIES
from doe_np.densities.family import Family
from doe_np.densities.own_family import OwnFamily
from doe_np.scoring.scorer import Scorer
from doe_np.support.checks import one_of


class Setting(NamedTuple):
    default: Any
    check: Callable[[str, Any], Any]  # check(name, value) gives a plain value, or refuses it


class Schema(NamedTuple):
    settings: dict[str, Setting]
    check_together: Callable[["Settings"], None]


class Settings(Mapping[str, Any]):
    """Read one as `settings.dim` or `settings["dim"]`, and pass them on as `**settings`."""

    __slots__ = ("_schema", "_values")

    def __init__(self, schema: Schema, /, **values: Any) -> None:
        for name in values:
            one_of("setting", name, list(schema.settings))
        self._schema = schema
        self._values = {
            name: check(name, values.get(name, default))
            for name, (default, check) in schema.settings.items()
        }
        schema.check_together(self)

    def but(self, /, **changes: Any) -> "Settings":
        """These settings with some changed."""
        return Settings(self._schema, **self._values | changes)

    def __getitem__(self, name: str) -> Any:
        value = self._values[name]
        return dict(value) if isinstance(value, dict) else value  # so that ours cannot be changed

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._values:
            raise AttributeError(f"there is no setting {name!r}")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{name}={value!r}' for name, value in self.items())})"


def family_of(settings: Settings) -> Family:
    if isinstance(settings.variances, type):
        return OwnFamily(settings.variances, settings.dim)
    rank = [] if settings.get("rank") is None else [settings.rank]
    return FAMILIES[settings.variances](settings.dim, settings.get("unit_means", False), *rank)


def named_divergence(settings: Settings) -> tuple[Any, float | None]:
    """The setting, with its alpha or log_eta.

    Text has no such setting. Whatever its energy it answers by KL, which has a direction.
    """
    named = settings.get("divergence", "kl")
    return named, settings.get("alpha" if named == "renyi" else "log_eta")


def divergence_of(settings: Settings) -> Divergence:
    named, parameter = named_divergence(settings)
    if isinstance(named, Divergence):
        return named
    return family_of(settings).divergence(named, parameter)


def scorer_of(settings: Settings, densities: Densities) -> Scorer:
    return Scorer(family_of(settings), divergence_of(settings), densities)
