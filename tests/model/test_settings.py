"""The settings are dataclasses, and `doe.train` takes each as a typed keyword."""

from doe_np.model.hierarchy_settings import DEFAULTS, Keywords


def test_every_setting_is_a_typed_keyword():
    assert list(Keywords.__annotations__) == list(DEFAULTS)
