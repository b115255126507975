import importlib

import pytest

import doe_np as doe
from doe_np.support.memory import check_memory


def test_too_much_is_refused_without_sysconf_as_on_windows(monkeypatch):
    importlib.import_module("psutil")  # whose Linux half needs sysconf to load
    monkeypatch.delattr("os.sysconf", raising=False)
    check_memory(1e6, "a little", "never mind")
    with pytest.raises(doe.InputError, match=r"a lot needs about 1,000,000 GB.*ask for less"):
        check_memory(1e15, "a lot", "ask for less")
