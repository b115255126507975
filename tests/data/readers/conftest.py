import pytest

from doe_np.data.readers import read_file


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file, and returns the whole Reading."""

    def reading(contents, **options):
        path = tmp_path / "hierarchy"  # with no suffix, since the contents should decide
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return read_file(path, **options)

    return reading


@pytest.fixture
def edges(read):
    """The edges of such a file, by name."""

    def named(contents, **options):
        hierarchy = read(contents, **options).hierarchy
        return {(hierarchy.names[f], hierarchy.names[g]) for f, g in hierarchy.edges}

    return named
