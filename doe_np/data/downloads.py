"""Data sets that are not ours to ship. Each is pinned to a commit and checked by its sha256.

A file is looked for under $DOE_NP_DATA, then in the user's cache. Failing both, pooch downloads
it, trying again if that fails, and it is kept in the cache.
"""

import gzip
import hashlib
import io
import os
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from doe_np.support.errors import InputError
from doe_np.support.files import cache_folder, make_folder, written_atomically
from doe_np.support.progress import progress_bar

RETRIES = 3  # for each file. pooch waits 1, 2 and 3 seconds before them


class Source(NamedTuple):
    """A file on the web, or one member of a zip archive there, or a file in several parts."""

    path: str  # where it is kept, under a data folder; gzipped, if this ends in .gz
    url: str
    sha256: str  # of the content, before any gzip
    member: str | None = None
    parts: tuple[str, ...] = ()  # each is added to the url, and the contents are joined


def fetch(source: Source) -> bytes:
    """The file's content."""
    return _found(source)[1]


def locate(source: Source) -> Path:
    """Where the file is."""
    return _found(source)[0]


def _found(source: Source) -> tuple[Path, bytes]:
    """The file and its content, once it has been checked, or downloaded."""
    cached, own_folder = cache_folder() / source.path, os.environ.get("DOE_NP_DATA")
    places = [Path(own_folder).expanduser() / source.path, cached] if own_folder else [cached]
    for place in places:
        if place.is_file():
            remedy = "replace it, or remove it to have it downloaded"
            _verify(content := _content(place), source, str(place), remedy)
            return place, content
    print(f"Downloading {source.url}", file=sys.stderr)
    try:
        content = _download(source)
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError) as error:
        what = f"its member {source.member}" if source.member else "it"
        if source.parts:
            what = f"{source.parts[0]} to {source.parts[-1]}, joined in order and gzipped,"
        raise InputError(
            f"cannot download {source.url} ({error}). Fetch it some other way, and put {what} at "
            f"{places[0]}"
        ) from None
    _verify(content, source, "the download", "nothing was kept")
    make_folder(cached.parent)
    with written_atomically(cached) as file:
        file.write(gzip.compress(content, 3) if cached.suffix == ".gz" else content)
    return cached, content


def _download(source: Source) -> bytes:
    import pooch  # which is slow to import, and seldom needed

    urls = {part: source.url + part for part in source.parts} or {"whole": source.url}
    content, logger = bytearray(), pooch.get_logger()
    logger.addFilter(quiet := lambda record: False)  # it would name a temporary file for each part
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            progress_bar("downloading" if source.parts else None, len(urls), "file") as bar,
        ):
            # Our checksums are of the content, and not of an archive or a part, so pooch has none.
            files = pooch.Pooch(folder, "", dict.fromkeys(urls), urls, retry_if_failed=RETRIES)
            for name in urls:
                content += Path(files.fetch(name)).read_bytes()
                bar.update()
    finally:
        logger.removeFilter(quiet)
    if source.member:
        return zipfile.ZipFile(io.BytesIO(content)).read(source.member)
    return bytes(content)


def _content(path: Path) -> bytes:
    try:
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {error}; remove it to have it downloaded") from None


def _verify(content: bytes, source: Source, where: str, remedy: str) -> None:
    if hashlib.sha256(content).hexdigest() != source.sha256:
        raise InputError(
            f"{where} is not the published {Path(source.path).name}, whose sha256 is "
            f"{source.sha256}; {remedy}"
        )
