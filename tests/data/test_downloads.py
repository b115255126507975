import gzip
import hashlib
import io
import urllib.request
import zipfile

import pytest

import doe_np as doe
from doe_np.data.downloads import Source, fetch, locate
from doe_np.data.files import cache_folder

SOURCE = Source(
    "set/a.txt", "https://data.invalid/a.zip", hashlib.sha256(b"ok").hexdigest(), "a.txt"
)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DOE_NP_DATA", str(tmp_path))
    (tmp_path / "set").mkdir()


def serve_once(monkeypatch, content):
    response = io.BytesIO()
    with zipfile.ZipFile(response, "w") as archive:
        archive.writestr("a.txt", content)
    response.seek(0)
    responses = [response]
    monkeypatch.setattr(urllib.request, "urlopen", lambda *args, **kwargs: responses.pop())


def test_the_users_folder_comes_first_and_is_checked(tmp_path):
    (tmp_path / SOURCE.path).write_bytes(b"ok")
    assert fetch(SOURCE) == b"ok"
    (tmp_path / SOURCE.path).write_bytes(b"edited")
    with pytest.raises(doe.InputError, match="is not the published"):
        fetch(SOURCE)


def test_a_download_is_cached(monkeypatch):
    serve_once(monkeypatch, b"ok")
    assert fetch(SOURCE) == fetch(SOURCE) == b"ok"


def test_a_wrong_download_is_not_kept(monkeypatch):
    serve_once(monkeypatch, b"other")
    with pytest.raises(doe.InputError, match="sha256"):
        fetch(SOURCE)
    assert not cache_folder().exists()


def test_with_no_network_it_says_what_to_put_where(tmp_path):
    with pytest.raises(doe.InputError) as failure:
        fetch(SOURCE)
    assert SOURCE.url in str(failure.value) and str(tmp_path / SOURCE.path) in str(failure.value)


def test_parts_are_joined_in_order_and_kept_gzipped(monkeypatch):
    source = Source("set/b.gz", "https://data.invalid/", SOURCE.sha256, parts=("o", "k"))
    with pytest.raises(doe.InputError, match="put o to k, joined in order and gzipped, at"):
        locate(source)
    monkeypatch.setattr(urllib.request, "urlopen", lambda url, **_: io.BytesIO(url[-1].encode()))
    path = locate(source)
    assert gzip.decompress(path.read_bytes()) == fetch(source) == b"ok"
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(doe.InputError, match="remove it"):
        locate(source)
