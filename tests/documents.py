"""Documents for ranking tests, with no reader or database in the way."""

from extraction.builder import DocumentBuilder
from extraction.tex.delimiters import split_math
from search.formulas.readings import Hit, Reading


def reading(text, title=""):
    """A line is a paragraph, or a heading if it starts with #. Formulas stand between dollar signs."""
    builder = DocumentBuilder()
    for line in text.split("\n"):
        if line.startswith("#"):
            builder.start_heading(2)
        for part in split_math(line.lstrip("#")):
            if isinstance(part, str):
                builder.text(part)
            else:
                builder.formula(part.tex.strip(), display=part.display)
        builder.end_heading()
    return Reading.of(builder.build("html", title))


def hits(*texts):
    """Each text is a document on a site of its own."""
    readings = [reading(text) for text in texts]
    return [Hit(rank, each, f"http://site{rank}.test/", each.document.title) for rank, each in enumerate(readings)]
