import pytest

from parasift.files.pairs import open_pairs


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def texts():
    """The (source, candidate) pairs in a file."""

    def texts(path, **options):
        with open_pairs(path, **options) as pairs:
            return [(row.source, row.candidate) for row in pairs]

    return texts


@pytest.fixture(scope="session")
def cells():
    """The rows of a file."""

    def cells(path, **options):
        with open_pairs(path, **options) as pairs:
            return [row.cells for row in pairs]

    return cells
