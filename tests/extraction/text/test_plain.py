from extraction.text import read_plain


def test_title_headings_and_formulas_are_found():
    document = read_plain(b"My notes\n\nEnergy\n------\nIt costs $5 or $6.\nSo $a_1 * b_2$ and\n\n  $$E=mc^2$$   (2)\n")
    assert (document.format, document.title) == ("text", "My notes")
    assert document.source(0, 99) == "My notes Energy It costs $5 or $6. So $a_1 * b_2$ and $$E=mc^2$$"
    found = document.as_json()["formulas"]
    assert [(each["heading"], each["number"]) for each in found] == [("Energy", None), ("Energy", "2")]


def test_a_sentence_is_no_title():
    assert read_plain(b"It is so.\n\nMore.").title == ""


def test_quoted_code_gives_no_formulas():
    assert [formula.tex for formula in read_plain(b"```sh\n$a$\n```\n`$b$` and $c$").formulas] == ["c"]


def test_tex_quotation_marks_are_not_code():
    assert [formula.tex for formula in read_plain(b"``One'' is $a$, ``two'' is $b$.").formulas] == ["a", "b"]
