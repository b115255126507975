"""Data sets that are not ours to ship. Each is pinned to a commit and checked by its sha256.

A file is looked for under $DOE_NP_DATA, then in the user's cache. Failing both it is downloaded
into the cache.
"""

import hashlib
import http.client
import io
import os
import sys
import urllib.request
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from doe_np.checks import InputError
from doe_np.data.files import cache_folder, make_folder, written_atomically


class Source(NamedTuple):
    """One member of a zip archive on the web."""

    path: str  # where it is kept, under a data folder
    url: str
    member: str
    sha256: str


def fetch(source: Source) -> bytes:
    """The file's bytes."""
    cached, own_folder = cache_folder() / source.path, os.environ.get("DOE_NP_DATA")
    places = [Path(own_folder).expanduser() / source.path, cached] if own_folder else [cached]
    for place in places:
        if place.is_file():
            remedy = "replace it, or remove it to have it downloaded"
            return _verified(place.read_bytes(), source, str(place), remedy)
    print(f"Downloading {source.url}", file=sys.stderr)
    try:
        with urllib.request.urlopen(source.url, timeout=30) as response:
            content = zipfile.ZipFile(io.BytesIO(response.read())).read(source.member)
    except (OSError, http.client.HTTPException, zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise InputError(
            f"cannot download {source.url} ({error}). Fetch it some other way, and put its member "
            f"{source.member} at {places[0]}"
        ) from None
    _verified(content, source, "the download", "nothing was kept")
    make_folder(cached.parent)
    with written_atomically(cached) as file:
        file.write(content)
    return content


def _verified(content: bytes, source: Source, where: str, remedy: str) -> bytes:
    if hashlib.sha256(content).hexdigest() != source.sha256:
        raise InputError(
            f"{where} is not the published {source.member}, whose sha256 is {source.sha256}; "
            f"{remedy}"
        )
    return content
