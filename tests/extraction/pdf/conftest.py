from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def sample():
    """The bytes of a PDF in samples/, whose TeX source is beside it."""
    return lambda name: (Path(__file__).with_name("samples") / f"{name}.pdf").read_bytes()
