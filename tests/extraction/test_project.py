import gzip
import io
import tarfile

import pytest

from extraction import ExtractionError, bundle, extract, limits
from extraction.limits import Limit

MAIN = r"""\documentclass{notes}
\usepackage[bold]{amsmath,styles/signs}
\input defs
\begin{document}
\include{parts/one}
\iffalse\input{draft}\fi
\newcommand\chap[1]{\subfile{parts/#1}}\chap{two}
\begin{equation}\half\end{equation}
\end{document}
"""
FILES = {
    "main.tex": MAIN,
    "notes.cls": r"\LoadClass{book}\def\section{\@startsection{s}}\newtheorem{df}{Definition}\def\half{1/2} Junk $j$",
    "styles/signs.sty": r"""\newif\if@bold \DeclareOption{bold}{\@boldtrue}\DeclareOption{no}{\def\half{0}}
        \ProcessOptions\relax \if@bold\def\my@v#1{\mathbf{#1}}\else\def\my@v#1{\vec{#1}}\fi \newcommand\vv{\my@v}""",
    "defs.tex": "\\def\\be{\\begin{equation}}\\def\\ee{\\end{equation}}\n\\endinput\n$lost$",
    "parts/one.tex": r"\section{One}\begin{df}\be\vv{F}\ee\end{df}\input{parts/inner.tex}",
    "parts/inner.tex": r"So $\vv{a}$.",
    "parts/two.tex": "\\documentclass[../main]{subfiles}\n\\begin{document}\nAnd $\\vv{b}$.\n\\end{document}",
    "draft.tex": "$d$",
}
TEXT = "One\nDefinition. $$\\mathbf{F}$$\nSo $\\mathbf{a}$.\nAnd $\\mathbf{b}$.\n$$1/2$$"


def saved(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder


def tarred(files, link=None):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo("./" + name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
        if link:
            member = tarfile.TarInfo("link.tex")
            member.type, member.linkname = tarfile.SYMTYPE, link
            archive.addfile(member)
    return packed.getvalue()


def opener(files):
    return lambda name: files[name].encode() if name in files else None


def test_a_folder_a_zip_and_an_arxiv_source_read_alike(tmp_path, zipped, written):
    folder = extract(saved(tmp_path, FILES) / "main.tex")
    assert (written(folder), folder.warnings) == (TEXT, ())
    assert [each.number for each in folder.formulas if each.display] == ["1", "2"]
    nested = {f"paper/{name}": content for name, content in FILES.items()} | {"__MACOSX/._main.tex": MAIN}
    for data in (zipped(nested), tarred(FILES)):
        document = extract(data)
        assert (document.format, written(document)) == ("latex", TEXT)
        assert document.warnings[0].endswith("draft.tex.")


def test_a_lone_gzipped_source(written):
    assert (
        written(extract(gzip.compress(rb"\documentclass{article}\begin{document}So $x$.\end{document}"))) == "So $x$."
    )


def test_a_bundle_is_enough_to_read_again_and_always_the_same(written):
    made = bundle("main.tex", MAIN.encode(), opener(FILES))
    assert set(FILES) - set(made.taken) == {"main.tex", "draft.tex"}
    assert made == bundle("main.tex", MAIN.encode(), opener(dict(reversed(FILES.items()))))
    assert written(extract(made.data, name="main.tex")) == TEXT
    assert bundle("draft.tex", b"$d$", opener(FILES)).data == b"$d$"


def test_a_subfile_takes_the_preamble_of_its_main_file(written):
    made = bundle("parts/two.tex", FILES["parts/two.tex"].encode(), opener(FILES))
    assert written(extract(made.data)) == r"And $\mathbf{b}$."


def test_import_seeks_from_the_folder_that_it_names(zipped, written):
    files = {
        "m.tex": r"\documentclass{book}\import{a/}{b}",
        "a/b.tex": r"\input{c}",
        "a/c.tex": "So $x$",
        "c.tex": "$y$",
    }
    assert written(extract(zipped(files))) == "So $x$"


@pytest.mark.parametrize("name", ["../outside", "a/../../outside", "{outside}", "link", "linked/outside", ".hidden"])
def test_nothing_outside_the_folder_is_read(tmp_path, name, written):
    outside = saved(tmp_path, {"outside.tex": "$s$"}) / "outside.tex"
    main = r"\input{" + name.format(outside=outside.as_posix()) + "} So $x$."
    folder = saved(tmp_path / "project", {"main.tex": main, ".hidden.tex": "$s$", "a/b.tex": ""})
    (folder / "link.tex").symlink_to(outside)
    (folder / "linked").symlink_to(tmp_path)
    for document in (
        extract(folder / "main.tex"),
        extract(tarred({"main.tex": main, "../outside.tex": "$s$"}, str(outside))),
    ):
        assert written(document) == "So $x$."
        assert "which was not read" in document.warnings[0]


def test_what_a_missing_file_may_define_is_not_sure(written):
    source = rb"\documentclass{article}\input{defs}\begin{document}So $\Mean{x}$, $\order{G}$, $x$.\end{document}"
    assert [formula.is_sure for formula in extract(source).formulas] == [False, False, True]


def test_files_that_take_in_each_other_end(zipped, written):
    document = extract(zipped({"a.tex": r"\documentclass{book}So $a$ \input{b}", "b.tex": r"$b$ \input{a}"}))
    assert written(document) == "So $a$ $b$"


def test_files_that_multiply_are_refused(zipped):
    files = {f"f{level}.tex": rf"\input{{f{level + 1}}}" * 9 for level in range(9)} | {"f9.tex": ""}
    with pytest.raises(ExtractionError, match="more than 5,000 files"):
        extract(zipped(files | {"main.tex": r"\documentclass{book}\input{f0}"}))


@pytest.mark.parametrize("limit", ["ARCHIVE_BYTES", "ARCHIVE_FILES"])
def test_an_archive_past_a_limit_is_refused(zipped, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, Limit(3, "It has", "things"))
    for data in (zipped(FILES), tarred(FILES)):
        with pytest.raises(ExtractionError, match="more than 3 things"):
            extract(data)


def test_an_archive_of_anything_else_says_what_to_do(zipped):
    for data in (zipped({"inner.zip": zipped(FILES)}), gzip.compress(b"a,b\n1,2")):
        with pytest.raises(ExtractionError, match="Unpack it"):
            extract(data)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("myst.yml", "project:\n  math:\n    '\\pair':\n      macro: '(#1, #2)'"),
        ("_config.yml", 'sphinx:\n config:\n  mathjax3_config:\n   tex:\n    macros:\n     pair: ["\\\\,(#1, #2)", 2]'),
    ],
)
def test_a_page_takes_the_macros_of_its_site(name, settings, written):
    settings += "\n# \\"
    made = bundle("part/page.md", rb"So $\pair{a}{b}$.", opener({name: settings, "part/_config.yml": "title: A"}))
    document = extract(made.data)
    assert (made.taken, document.format, written(document)) == ((name,), "markdown", "So $(a, b)$.")
