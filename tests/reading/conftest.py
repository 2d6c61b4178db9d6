import pytest

from xlbench import read_matrix


@pytest.fixture
def write(tmp_path):
    def write(content, name="scores.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, **options: read_matrix(write(content), **options)


@pytest.fixture
def cells():
    def cells(matrix):
        frame = matrix.to_frame()
        return dict(zip(frame.source + ">" + frame.target, frame.score, strict=True))

    return cells
