"""Read a folder of saved pages, one subfolder a site.

  python benchmarks/html_corpus.py FOLDER [--judged TERMS.jsonl] [--twins]

renders  formulas with TeX that the renderer accepts
twins    displays that carry both TeX and MathML, whose MathML alone gives the normal form of their TeX
judged   formulas of TERMS.jsonl (lines of {"judged": [{"tex", "path"}]}) found in their page, by normal form
"""

import argparse
import json
import re
import time
from collections import Counter, defaultdict
from pathlib import Path

from extraction.document import Document
from extraction.html import read_html
from extraction.rendering import can_render
from extraction.tex.macros import Macros
from extraction.tex.normal import normal_form
from extraction.tex.standalone import standalone

SOURCES = re.compile(
    rb"<annotation.*?</annotation(?:-xml)?>| (?:alttext|data-mw|data-latex)=(?:\"[^\"]*\"|[^ >]*)", re.S
)


def forms(document: Document, *, displays_only: bool = False) -> list[str]:
    return [normal_form(each.tex) for each in document.formulas if each.tex and (each.display or not displays_only)]


def judged_formulas(path: Path) -> dict[str, set[str]]:
    by_page = defaultdict(set)
    for line in filter(str.strip, path.read_text("utf-8").split("\n")):
        for entry in json.loads(line)["judged"]:
            if entry.get("path") and entry.get("tex") and (alone := standalone(entry["tex"], Macros())):
                by_page[entry["path"].partition("/")[2]].add(normal_form(alone.tex))
    return by_page


def measure(page: Path, judged: set[str], twins: bool, show_misses: bool) -> Counter[str]:
    data = page.read_bytes()
    started = time.process_time()
    document = read_html(data)
    counts = Counter(pages=1, bytes=len(data), microseconds=round((time.process_time() - started) * 1e6))
    texs = [formula.tex for formula in document.formulas if formula.tex]
    counts.update(formulas=len(texs), renders=sum(map(can_render, texs)))
    counts.update(displays=sum(formula.display for formula in document.formulas))
    missed = judged - set(forms(document)) if judged else set()
    counts.update(judged=len(judged), found=len(judged) - len(missed))
    if twins and (bare := SOURCES.sub(b"", data)) != data:
        given, rebuilt = (Counter(forms(each, displays_only=True)) for each in (document, read_html(bare)))
        counts.update(twins=given.total(), rebuilt=(given & rebuilt).total())
        missed |= set(given - rebuilt)
    for tex in sorted(missed) if show_misses else ():
        print(f"  missed in {page.name}: {tex}")
    return counts


def report(name: str, counts: Counter[str]) -> None:
    def share(part: str, whole: str) -> str:
        return f"{counts[part] / counts[whole]:.3f} of {counts[whole]}" if counts[whole] else "-"

    print(
        f"{name:30}{counts['pages']:6}{counts['displays']:9}{share('renders', 'formulas'):>17}"
        f"{share('found', 'judged'):>15}{share('rebuilt', 'twins'):>15}"
        f"{counts['microseconds'] / 1000 / counts['pages']:9.0f}{counts['bytes'] / max(counts['microseconds'], 1):7.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--judged", type=Path)
    parser.add_argument("--twins", action="store_true")
    parser.add_argument("--sites", nargs="+", help="only these subfolders")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()

    judged = judged_formulas(arguments.judged) if arguments.judged else {}
    print(f"{'site':30}{'pages':>6}{'displays':>9}{'renders':>17}{'judged':>15}{'twins':>15}{'ms/page':>9}{'MB/s':>7}")
    total: Counter[str] = Counter()
    for site in sorted(arguments.folder.iterdir()):
        if site.is_dir() and site.name in (arguments.sites or [site.name]):
            counts: Counter[str] = Counter()
            for page in sorted(path for path in site.rglob("*") if path.is_file()):
                wanted = judged.get(page.relative_to(arguments.folder).as_posix(), set())
                counts += measure(page, wanted, arguments.twins, arguments.misses)
            report(site.name, counts)
            total += counts
    report("all", total)


if __name__ == "__main__":
    main()
