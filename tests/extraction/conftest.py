import io
import zipfile

import pytest


@pytest.fixture(scope="session")
def zipped():
    def pack(files):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return packed.getvalue()

    return pack


@pytest.fixture(scope="session")
def written():
    """A document's text with its formulas between dollar signs, and a ? after each that is not sure."""

    def write(document):
        parts = document.passage(0, len(document.text))
        return "".join(part if isinstance(part, str) else part.delimited + "?" * (not part.is_sure) for part in parts)

    return write
