import pytest


@pytest.fixture
def write(tmp_path):
    """Writes CSV files from their lines, which are parted by spaces."""

    def run(**files):
        for name, lines in files.items():
            (tmp_path / f"{name}.csv").write_text("\n".join(lines.split()) + "\n")

    return run
