import pytest

from extraction.html import read_html


@pytest.fixture
def read():
    return lambda markup: read_html(markup.encode(), content_type="text/html; charset=utf-8")


@pytest.fixture
def source(read):
    """A page's text, a line for each paragraph, with its formulas between dollar signs."""

    def written(markup):
        document = read(markup)
        parts = document.passage(0, len(document.text))
        return "".join(part if isinstance(part, str) else part.delimited or f"<{part.image_url}>" for part in parts)

    return written
