"""Put known formulas through pandoc and LibreOffice, read the files back, and compare with what went in.

    python benchmarks/office_round_trip.py FORMULAS.jsonl... [--seed 7] [--sample 150] [--misses]

Each line of FORMULAS.jsonl holds {"tex": ...}. A formula that pandoc rejects is left out. Formulas are compared by
their normal form, so a difference of font counts as a miss, and so does whatever the generator itself gets wrong.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path

from extraction import extract
from extraction.document import SURE_CONFIDENCE
from extraction.tex.normal import normal_form


def pandoc(source: str, *options: str) -> str:
    return subprocess.run(
        ["pandoc", "--quiet", *options], input=source, capture_output=True, text=True, check=True
    ).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("formulas", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--sample", type=int, default=150)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    lines = (line for path in arguments.formulas for line in path.read_text("utf-8").splitlines())
    drawn = random.Random(arguments.seed).sample(sorted({json.loads(line)["tex"] for line in lines}), arguments.sample)
    sections = {f"F{number}": tex for number, tex in enumerate(drawn)}

    def source() -> str:
        return "".join(f"# {name}\n\n$${' '.join(tex.split())}$$\n\n" for name, tex in sections.items())

    converted = pandoc(source(), "--to", "html", "--mathml").split("<h1")[1:]
    sections = {name: tex for (name, tex), page in zip(sections.items(), converted, strict=True) if "<math" in page}
    with tempfile.TemporaryDirectory() as folder:
        files = {f"pandoc, {kind}": Path(folder, f"pandoc.{kind}") for kind in ("docx", "pptx", "odt", "epub")}
        for path in files.values():
            pandoc(source(), "--mathml", "--output", str(path))
        for old, new in (("docx", "odt"), ("odt", "docx"), ("pptx", "odp")):
            office = ["soffice", f"-env:UserInstallation={Path(folder, 'profile').as_uri()}", "--headless"]
            options = ["--convert-to", new, "--outdir", f"{folder}/saved", f"{folder}/pandoc.{old}"]
            subprocess.run([*office, *options], capture_output=True, check=True)
            files[f"LibreOffice, {new} from {old}"] = Path(folder, "saved", f"pandoc.{new}")
        for label, path in files.items():
            found = extract(path).as_json()["formulas"]
            read = {each["heading"]: each["tex"] or "" for each in found}
            sure = {each["heading"] for each in found if each["confidence"] >= SURE_CONFIDENCE}
            missed = [name for name, tex in sections.items() if normal_form(read.get(name, "")) != normal_form(tex)]
            exact, wrong = 1 - len(missed) / len(sections), len(sure.intersection(missed))
            print(f"{label}: {exact:.3f} of {len(sections)} exact, {wrong} missed and sure")
            for name in missed if arguments.misses else ():
                print(f"  {sections[name]}\n    {read.get(name)}")


if __name__ == "__main__":
    main()
