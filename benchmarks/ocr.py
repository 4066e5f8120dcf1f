"""How well pictures of formulas are transcribed, and how often the check lets a wrong transcription pass.

    python -m benchmarks.ocr FOLDER check [--fonts tuning|other] [--misses]
    python -m benchmarks.ocr FOLDER model MODEL_FOLDER [--count 15]
    python -m benchmarks.ocr FOLDER pages PDF... [--count 2]

`check` needs no model: it is given each formula's own TeX, and that TeX with one slip. `model` keeps what the model
wrote in FOLDER, so that a second run only checks again. The pictures are made there with pdfLaTeX.
`pages` scans the first pages of PDFs, and takes what the PDF reader finds in them for the truth.
"""

import argparse
import io
import json
import os
import random
import re
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter, ImageOps

from extraction import Formula, extract
from extraction.document import SURE_CONFIDENCE
from extraction.ocr.model import FormulaModel
from extraction.ocr.pictures import page_picture
from extraction.ocr.transcription import transcribe
from extraction.pdf import read_pdf
from extraction.rendering import can_render
from extraction.tex.normal import normal_form

DATA = Path(__file__).parent
FONTS = {
    "tuning": {"computer-modern": "", "times": r"\usepackage{mathptmx}"},
    "other": {
        "latin-modern": r"\usepackage{lmodern}",
        "palatino": r"\usepackage{mathpazo}",
        "utopia": r"\usepackage{fourier}",
    },
}
# Pairs that a reader of pictures confuses. Each is tried both ways.
SLIPS = [
    *map(
        tuple,
        (
            "38",
            "56",
            "17",
            "08",
            "27",
            "49",
            "1l",
            "0o",
            "2z",
            "+-",
            "<>",
            "_^",
            "ij",
            "nm",
            "uv",
            "ce",
            "hb",
            "xX",
            "tf",
            "pP",
        ),
    ),
    *(("a", r"\alpha "), ("v", r"\nu "), ("p", r"\rho "), ("w", r"\omega "), ("x", r"\chi "), ("d", r"\partial ")),
    *((r"\pm", r"\mp"), (r"\leq", "<"), (r"\geq", r"\leq"), ("=", r"\equiv "), ("=", r"\approx "), ("=", r"\neq ")),
    *((r"\hat", r"\bar"), (r"\bar", r"\tilde"), (r"\dot", r"\ddot"), (r"\int", r"\oint"), (r"\sum", r"\prod")),
    *((r"\cup", r"\cap"), (r"\cdot", "."), (r"\times", "x"), (r"\theta", r"\phi"), (r"\sigma", r"\delta")),
]
OMISSIONS = ("^", "_", "-", "'", "2", r"\mathbf", r"\mathcal", r"\mathbb", r"\hat", r"\bar", r"\sqrt")


def formulas(group: str) -> list[str]:
    if group == "other":
        return (DATA / "data/ocr-formulas.txt").read_text("utf-8").splitlines()
    displays = (DATA / "pdf_fonts/formulas.txt").read_text("utf-8").split("\n\n")[1]
    return [line.partition("\t")[0] for line in displays.splitlines()]


def pictures(folder: Path, group: str) -> Iterator[tuple[str, str, str, Image.Image]]:
    """Font, kind, TeX and picture. Type of 10 pt has 28 pixels an em in a screenshot, and is scanned at 300 dpi."""
    texs, noise = formulas(group), np.random.default_rng(0)
    for font, preamble in FONTS[group].items():
        if not (pdf := folder / f"{font}.pdf").exists():
            body = "\\newpage".join(f"\\[{tex}\\]" for tex in texs)
            head = rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}{preamble}\pagestyle{{empty}}"
            pdf.with_suffix(".tex").write_text(rf"{head}\begin{{document}}{body}\end{{document}}")
            subprocess.run(["pdflatex", "-interaction=batchmode", font], cwd=folder, capture_output=True, check=True)
        for tex, page in zip(texs, pypdfium2.PdfDocument(pdf), strict=True):
            for kind, dpi in (("screenshot", 200), ("scan", 300)):
                shown = page.render(scale=dpi / 72, crop=(100, 550, 100, 100), grayscale=True).to_pil().convert("L")
                shown = ImageOps.expand(shown.crop(ImageOps.invert(shown).getbbox()), 12, "white")
                yield font, kind, tex, scanned(shown, noise) if kind == "scan" else shown


def scanned(picture: Image.Image, noise: np.random.Generator) -> Image.Image:
    """A little askew, blurred, grey and grainy, as a JPEG."""
    askew = picture.rotate(0.4, Image.Resampling.BICUBIC, fillcolor="white")
    levels = 30 + 0.8 * np.asarray(askew.filter(ImageFilter.GaussianBlur(0.6)))
    grainy = (levels + noise.normal(0, 5, levels.shape)).clip(0, 255).astype(np.uint8)
    Image.fromarray(grainy).save(file := io.BytesIO(), "JPEG", quality=70)
    return Image.open(file)


def slips(tex: str) -> list[str]:
    tokens = re.findall(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|.", tex)
    changes = [*SLIPS, *((new, old) for old, new in SLIPS), *((old, " ") for old in OMISSIONS)]
    wrong = {
        "".join([*tokens[:at], new + " ", *tokens[at + 1 :]])
        for at, token in enumerate(tokens)
        for old, new in changes
        if old.strip() == token
    }
    return sorted(each for each in wrong if can_render(each) and normal_form(each) != normal_form(tex))


def measure_check(folder: Path, group: str, count: int, show_misses: bool) -> None:
    chance, tally = random.Random(0), Counter[tuple[str, str]]()
    for font, kind, tex, picture in pictures(folder, group):
        tally[kind, "pictures"] += 1
        if transcribe(picture, lambda _, tex=tex: tex).confidence < SURE_CONFIDENCE:
            print(f"unsure: {font} {kind} {tex}\n" * show_misses, end="")
            continue  # a slip would fail for the same cause, and flatter the figure
        tally[kind, "sure"] += 1
        for wrong in chance.sample(every := slips(tex), min(count, len(every))):
            tally[kind, "slips"] += 1
            if transcribe(picture, lambda _, wrong=wrong: wrong).confidence >= SURE_CONFIDENCE:
                tally[kind, "passed"] += 1
                print(f"PASSED: {font} {kind} {wrong}   for   {tex}")
    for kind in ("screenshot", "scan"):
        print(
            f"{kind}: right TeX is sure for {tally[kind, 'sure']} of {tally[kind, 'pictures']}; "
            f"{tally[kind, 'passed']} of {tally[kind, 'slips']} slips pass"
        )


def measure_model(folder: Path, model: FormulaModel, count: int) -> None:
    kept = folder / "transcriptions.json"
    written = json.loads(kept.read_text()) if kept.exists() else {}
    every, tally = list(pictures(folder, "other")), Counter[tuple[bool, bool]]()
    for index, tex in enumerate(formulas("other")[:count]):
        own = [each for each in every if each[2] == tex]
        font, kind, _, picture = own[index % len(own)]

        def remembered(picture: Image.Image, tex: str = tex) -> str:
            if tex not in written:
                start = time.process_time()
                written[tex] = model(picture), time.process_time() - start
                kept.write_text(json.dumps(written))
            return str(written[tex][0])

        read, confidence = transcribe(picture, remembered)
        is_exact, is_sure = normal_form(read or "") == normal_form(tex), confidence >= SURE_CONFIDENCE
        tally[is_exact, is_sure] += 1
        print(
            f"{'exact' if is_exact else 'WRONG'} {'sure  ' if is_sure else 'unsure'} {font} {kind}: {read}", flush=True
        )
    first, *later = (seconds for _, seconds in written.values())
    print(
        f"exact {tally[True, True] + tally[True, False]} of {tally.total()}; "
        f"sure {tally[True, True] + tally[False, True]}, of which wrong {tally[False, True]}; "
        f"CPU seconds a formula: median {statistics.median(later):.1f}, the first with loading {first:.1f}"
    )


def measure_pages(folder: Path, pdfs: list[Path], count: int) -> None:
    tally = Counter[str]()
    for pdf in pdfs:
        truth = read_pdf(pdf.read_bytes(), pages=range(1, count + 1))
        pages = range(1, min(count, truth.page_count or 0) + 1)
        scans = [scanned(page_picture(pdf.read_bytes(), page)[0], np.random.default_rng(0)) for page in pages]
        scans[0].save(scan := folder / f"scan-{pdf.name}", save_all=True, append_images=scans[1:], resolution=300)
        start = sum(os.times()[:4])
        read = extract(scan)
        tally.update(pages=len(pages), seconds=round(sum(os.times()[:4]) - start))
        displays = [each for each in truth.formulas if each.display]
        found = sum(any(is_same_place(each, crop) for crop in read.formulas) for each in displays)
        wanted, seen = (Counter(re.findall(r"[a-z]{4,}|[\u3040-\u9fff]", each.text.lower())) for each in (truth, read))
        own = {"displays": len(displays), "found": found, "crops": len(read.formulas)}
        tally.update(own := own | {"words": wanted.total(), "words read": (wanted & seen).total()})
        print(pdf.name, own)
    print(dict(tally))


def is_same_place(one: Formula, other: Formula) -> bool:
    """Within 5 points on every side."""
    return one.page == other.page and bool(np.abs(np.subtract(one.bbox, other.bbox)).max() < 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("what", choices=("check", "model", "pages"))
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--fonts", choices=FONTS, default="other")
    parser.add_argument("--count", type=int, default=15, help="formulas for the model, slips a picture, or pages a PDF")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    if arguments.what == "check":
        measure_check(arguments.folder, arguments.fonts, arguments.count, arguments.misses)
    elif arguments.what == "pages":
        measure_pages(arguments.folder, arguments.paths, arguments.count)
    else:
        measure_model(arguments.folder, FormulaModel(arguments.paths[0]), arguments.count)


if __name__ == "__main__":
    main()
