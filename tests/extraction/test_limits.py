"""The limits that are not a PDF's own."""

import pytest

from extraction import ExtractionError, extract, limits


def test_a_file_that_is_too_large_is_refused(tmp_path):
    path = tmp_path / "film.pdf"
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES.most + 1)
    with pytest.raises(ExtractionError, match="The file has more than 200 MB, which is the limit"):
        extract(path)
    with pytest.raises(ExtractionError, match="more than 200 MB"):
        extract(bytes(limits.FILE_BYTES.most + 1))


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.txt"])
def test_a_text_that_is_too_long_is_refused(name):
    with pytest.raises(ExtractionError, match="The text has more than 20 MB"):
        extract(b"x" * (limits.TEXT_BYTES.most + 1), name=name)


@pytest.mark.parametrize("opening", [b"<div>", b"<TABLE border><tr><td>", b"<ul><li>"])
def test_a_page_that_is_nested_too_deeply_is_refused(opening):
    with pytest.raises(ExtractionError, match="nested more than 10,000 deep"):
        extract(opening * 10_001, name="a.html")


@pytest.mark.parametrize("block", [b"<div>a</div>", b"<p>a<li>b", rb"<script>'<div><\/div>'</script>"])
def test_blocks_side_by_side_are_not_nested(block):
    assert extract(block * 10_001 + rb"<p>So \(x\)", name="a.html").formulas[0].tex == "x"


@pytest.mark.parametrize(("opening", "most"), [(b"> ", 99), (b"- ", 49)])
def test_markdown_that_is_nested_too_deeply_is_left_out_with_a_warning(opening, most):
    within, past = (extract(b"So $y$.\n\n" + opening * depth + b"$x$", name="a.md") for depth in (most, most + 1))
    assert ([formula.tex for formula in within.formulas], within.warnings) == (["y", "x"], ())
    assert [formula.tex for formula in past.formulas] == ["y"]
    assert past.warnings == ("Left out a list or quotation that is nested too deeply.",)
