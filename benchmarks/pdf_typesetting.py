"""Typesets the formulas of pdf_fonts/formulas.txt with each program that pdf_fonts/setups.toml names."""

import html
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from math_core import LatexToMathML

SOURCES = Path(__file__).with_name("pdf_fonts")
LEAD = "The next statement is one that every reader of these notes will have met before, and so we only recall that"
TAIL = "holds under the usual assumptions."
PER_SLIDE = 2


@dataclass(frozen=True)
class Sample:
    tex: str
    typst: str
    display: bool


def samples() -> list[Sample]:
    inline, displayed = (SOURCES / "formulas.txt").read_text("utf-8").split("\n\n")
    return [
        Sample(*line.split("\t"), display=part is displayed)
        for part in (inline, displayed)
        for line in part.splitlines()
        if not line.startswith("#")
    ]


def typeset(program: str, name: str, option: str, folder: Path, node_modules: Path) -> Path:
    """Make the PDF, unless the folder has it already."""
    pdf = folder / f"{program}-{name}.pdf"
    if not pdf.exists():
        if program == "typst":
            _typst(pdf, option)
        elif program == "chromium":
            _chromium(pdf, name, option, node_modules)
        elif program == "libreoffice":
            _libreoffice(pdf)
        else:
            _latex(pdf, program, name, option)
    return pdf


def _paragraphs(write: Callable[[Sample], str]) -> list[str]:
    return [f"{LEAD} {write(sample)} {TAIL}" for sample in samples()]


def _run(folder: Path, *command: str) -> None:
    subprocess.run(command, cwd=folder, check=True, capture_output=True, stdin=subprocess.DEVNULL, timeout=600)


def _latex(pdf: Path, program: str, name: str, preamble: str) -> None:
    parts = _paragraphs(lambda sample: rf"\[ {sample.tex} \]" if sample.display else f"${sample.tex}$")
    slides = name.startswith("beamer")
    if slides:
        frames = ("\n\n".join(parts[at : at + PER_SLIDE]) for at in range(0, len(parts), PER_SLIDE))
        parts = [rf"\begin{{frame}}{{Things to recall, part {n}}}{text}\end{{frame}}" for n, text in enumerate(frames)]
    pdf.with_suffix(".tex").write_text(
        rf"\documentclass{{{'beamer' if slides else 'article'}}}\usepackage{{amsmath}}{preamble}"
        r"\ifdefined\mathbb\else\usepackage{amsfonts}\fi\begin{document}" + "\n\n".join(parts) + r"\end{document}"
    )
    _run(pdf.parent, "latex" if program == "dvips" else program, "-interaction=batchmode", pdf.stem)
    if program == "dvips":
        _run(pdf.parent, "dvips", *(["-V"] if name == "type3" else []), pdf.stem)
        _run(pdf.parent, "ps2pdf", f"{pdf.stem}.ps")


def _typst(pdf: Path, preamble: str) -> None:
    import typst

    parts = _paragraphs(lambda sample: f"$ {sample.typst} $" if sample.display else f"${sample.typst}$")
    pdf.with_suffix(".typ").write_text("\n\n".join([preamble, *parts]))
    typst.compile(pdf.with_suffix(".typ"), output=pdf)


def _mathml(sample: Sample) -> str:
    return LatexToMathML(xml_namespace=True).convert_with_local_state(sample.tex, displaystyle=sample.display)


def _chromium(pdf: Path, name: str, font: str, node_modules: Path) -> None:
    def delimited(sample: Sample) -> str:
        return (r"\[{}\]" if sample.display else r"\({}\)").format(html.escape(sample.tex))

    modules = node_modules.resolve().as_uri()
    head = {
        "mathml": f"<style>math {{ font-family: '{font}' }}</style>",
        "mathjax": f"<script src='{modules}/mathjax/es5/tex-chtml.js'></script>",
        "katex": f"<link rel=stylesheet href='{modules}/katex/dist/katex.css'>"
        f"<script src='{modules}/katex/dist/katex.js'></script>"
        f"<script src='{modules}/katex/dist/contrib/auto-render.js'></script>"
        "<script>addEventListener('DOMContentLoaded', () => renderMathInElement(document.body))</script>",
    }[name]
    page = pdf.with_suffix(".html")
    body = "".join(f"<p>{text}</p>" for text in _paragraphs(_mathml if name == "mathml" else delimited))
    page.write_text(f"<!doctype html><meta charset=utf-8>{head}{body}", "utf-8")
    options = ("--headless", "--no-sandbox", "--disable-background-networking", "--virtual-time-budget=20000")
    _run(pdf.parent, "chromium", *options, f"--user-data-dir={pdf.stem}", f"--print-to-pdf={pdf.name}", page.as_uri())


def _libreoffice(pdf: Path) -> None:
    def framed(sample: Sample) -> str:
        mathml = re.sub(r"&(?!lt|gt|amp)\w+;", lambda entity: html.unescape(entity[0]), _mathml(sample))
        mathml = re.sub(r"(<math[^>]*>)(.*)</math>", r"\1<semantics><mrow>\2</mrow></semantics></math>", mathml)
        frame = '<draw:frame draw:style-name="f" text:anchor-type="as-char">'
        frame += f"<draw:object>{mathml}</draw:object></draw:frame>"
        return f'</text:p><text:p text:style-name="centred">{frame}</text:p><text:p>' if sample.display else frame

    prefixes = {"office": "office", "text": "text", "style": "style", "draw": "drawing", "fo": "xsl-fo-compatible"}
    spaces = " ".join(f'xmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for p, name in prefixes.items())
    body = "".join(f"<text:p>{text}</text:p>" for text in _paragraphs(framed))
    pdf.with_suffix(".fodt").write_text(
        f'<?xml version="1.0"?><office:document {spaces} office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.text"><office:styles>'
        '<style:style style:name="Formula" style:family="graphic"/></office:styles><office:automatic-styles>'
        '<style:style style:name="f" style:family="graphic" style:parent-style-name="Formula"/>'
        '<style:style style:name="centred" style:family="paragraph"><style:paragraph-properties '
        'fo:text-align="center" fo:margin-top="6pt" fo:margin-bottom="6pt"/></style:style></office:automatic-styles>'
        f"<office:body><office:text>{body}</office:text></office:body></office:document>",
        "utf-8",
    )
    profile = f"-env:UserInstallation={(pdf.parent / pdf.stem).as_uri()}"
    # Only on the way in from a Word file does each formula get its natural size.
    for source, target in (("fodt", "docx"), ("docx", "pdf")):
        _run(pdf.parent, "soffice", profile, "--headless", "--convert-to", target, f"{pdf.stem}.{source}")
