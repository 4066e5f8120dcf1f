"""How many known formulas the PDF reader gets back, for each font package and typesetting program.

    python -m benchmarks.pdf_typeset FOLDER [--only REGEX] [--misses]

The PDFs are made in FOLDER and kept. That needs TeX Live, Ghostscript, Chromium, LibreOffice, PyPI's typst, and
`npm install --prefix FOLDER katex@0.16 mathjax@3`. A formula counts when its normal form is the source's.
"""

import argparse
import re
import subprocess
import tomllib
from pathlib import Path

from benchmarks.pdf_typesetting import SOURCES, samples, typeset
from extraction.pdf import read_pdf
from extraction.tex.normal import normal_form


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", metavar="REGEX")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    wanted = {(normal_form(sample.tex), sample.display) for sample in samples()}
    found_in_all = documents = 0
    for program, setups in tomllib.loads((SOURCES / "setups.toml").read_text("utf-8")).items():
        for name, option in setups.items():
            if not re.search(arguments.only, f"{program}-{name}"):
                continue
            try:
                pdf = typeset(program, name, option, folder, folder / "node_modules")
            except (subprocess.SubprocessError, OSError) as error:
                print(f"{program}-{name}: not typeset: {error}")
                continue
            formulas = read_pdf(pdf.read_bytes()).formulas
            read = {(normal_form(formula.tex or ""), formula.display): formula for formula in formulas}
            wrong = [formula for key, formula in read.items() if key not in wanted]
            found = len(wanted & read.keys())
            found_in_all, documents = found_in_all + found, documents + 1
            sure = sum(formula.is_sure for formula in wrong)
            print(f"{pdf.stem:28} right {found}/{len(wanted)}  wrong {len(wrong)}, of which {sure} sure")
            for formula in wrong if arguments.misses else ():
                print(f"    {formula.confidence:.1f} {formula.delimited}")
    print(f"{documents} documents, {found_in_all / max(documents * len(wanted), 1):.3f} right")


if __name__ == "__main__":
    main()
