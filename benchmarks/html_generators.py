"""Put known formulas through real generators, read the pages back, and compare with what went in.

    npm install --prefix TOOLS katex@0.16.22 temml mathjax-full@3.2.2 mathjax@4
    python benchmarks/html_generators.py FORMULAS.jsonl... --tools TOOLS [--pandoc PATH]

Each line of FORMULAS.jsonl holds {"tex": ...}. Every formula is set as a display between two sentences, and one that
a generator rejects is left out for that generator. Formulas are compared by their normal form.
  exact      formulas that come back as one display with the same normal form
  precision  sure displays read that have the same normal form
  prose      pages whose text is the two sentences and nothing else
"""

import argparse
import json
import random
import re
import subprocess
from pathlib import Path

from extraction.html import read_html
from extraction.tex.normal import normal_form

GENERATE = r"""
const formulas = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.warn = () => {};
const noSource = html => html.replace(/<annotation[^]*?<\/annotation>| data-latex(-item)?="[^"]*"/g, "");
const katex = output => tex => require("katex").renderToString(tex, {displayMode: true, output, strict: false});
const mathjax3 = (folder, name) => {
  const load = path => require("mathjax-full/js/" + path);
  const adaptor = load("adaptors/liteAdaptor").liteAdaptor();
  load("handlers/html").RegisterHTMLHandler(adaptor);
  const packages = load("input/tex/AllPackages").AllPackages.filter(p => !/noerrors|noundefined|buss/.test(p));
  const InputJax = new (load("input/tex").TeX)({packages, formatError: (_, error) => { throw error; }});
  const page = load("mathjax").mathjax.document("", {InputJax, OutputJax: new (load("output/" + folder)[name])()});
  const visitor = new (load("core/MmlTree/SerializedMmlVisitor").SerializedMmlVisitor)();
  return {drawn: tex => adaptor.outerHTML(page.convert(tex)),
          mathml: tex => visitor.visitTree(page.convert(tex, {end: load("core/MathItem").STATE.CONVERT}))};
};
async function generators(major) {
  if (major !== "3") {
    const MathJax = await require("mathjax").init({
      loader: {load: ["input/tex", "output/" + major]},
      tex: {packages: {"[-]": ["noundefined"]}, formatError: (_, error) => { throw error; }}});
    const drawn = async tex => MathJax.startup.adaptor.outerHTML(await MathJax[`tex2${major}Promise`](tex));
    return {[`MathJax 4 ${major}`]: drawn, [`MathJax 4 ${major}, no TeX`]: async tex => noSource(await drawn(tex))};
  }
  const chtml = mathjax3("chtml", "CHTML");
  return {
    "KaTeX": katex("htmlAndMathml"),
    "KaTeX MathML, no TeX": tex => noSource(katex("mathml")(tex)),
    "KaTeX spans only": katex("html"),
    "Temml MathML": tex => require("temml").renderToString(tex, {displayMode: true, throwOnError: true}),
    "MathJax 3 MathML": chtml.mathml,
    "MathJax 3 chtml": chtml.drawn,
    "MathJax 3 svg": mathjax3("svg", "SVG").drawn,
  };
}
(async () => {
  const pages = {};
  for (const [name, generate] of Object.entries(await generators(process.argv[1]))) {
    pages[name] = [];
    for (const tex of formulas) try { pages[name].push(await generate(tex)); } catch { pages[name].push(null); }
  }
  process.stdout.write(JSON.stringify(pages));
})();
"""
BEFORE, AFTER = "It is defined by", "where all is known."
PANDOC_MODES = ("--mathjax", "--katex", "--webtex", "--gladtex", "--mathml")


def node_pages(formulas: list[str], tools: Path) -> dict[str, list[str | None]]:
    pages = {}
    for family in ("3", "chtml", "svg"):
        done = subprocess.run(
            ["node", "-e", GENERATE, family],
            input=json.dumps(formulas), cwd=tools, capture_output=True, encoding="utf-8", check=True,
        )  # fmt: skip
        pages |= json.loads(done.stdout)
    return pages


def pandoc_pages(formulas: list[str], pandoc: str) -> dict[str, list[str | None]]:
    source = "\n\n---\n\n".join(f"$${tex}$$" for tex in formulas)
    pages: dict[str, list[str | None]] = {}
    for mode in PANDOC_MODES:
        command = [pandoc, "--from=markdown", "--wrap=none", mode]
        parts = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=True).stdout
        if mode == "--mathml":
            bare = re.sub(r"<annotation.*?</annotation>", "", parts, flags=re.DOTALL).split("<hr />")
            pages["Pandoc --mathml, no TeX"] = [part if "<math" in part else None for part in bare]
        else:
            pages[f"Pandoc {mode}"] = [*parts.split("<hr />")]
    return pages


def score(name: str, formulas: list[str], pages: list[str | None], misses: int) -> None:
    total = exact = sure = sure_and_right = clean = 0
    for tex, page in zip(formulas, pages, strict=True):
        if page is None:
            continue
        document = read_html(f"<p>{BEFORE}</p>{page}<p>{AFTER}</p>".encode(), content_type="text/html; charset=utf-8")
        displays = [formula for formula in document.formulas if formula.display and formula.tex]
        right = [formula for formula in displays if normal_form(formula.tex or "") == normal_form(tex)]
        total += 1
        exact += len(right) == len(document.formulas) == 1
        sure += sum(formula.is_sure for formula in displays)
        sure_and_right += sum(formula.is_sure for formula in right)
        clean += document.text.replace("\ufffc", " ").replace("…", " ").split() == f"{BEFORE} {AFTER}".split()
        if not right and (misses := misses - 1) >= 0:
            print(f"  in   {tex}\n  out  {[each.tex for each in displays]} {document.warnings}")
    print(f"{name:28}{total:9}{exact / total:8.3f}{sure_and_right / max(sure, 1):11.3f}{clean / total:8.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("formulas", type=Path, nargs="+")
    parser.add_argument("--tools", type=Path, required=True, help="the folder that holds node_modules")
    parser.add_argument("--pandoc", help="the pandoc program")
    parser.add_argument("--sample", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", type=int, default=0, help="show so many misses for each generator")
    arguments = parser.parse_args()

    lines = (line for path in arguments.formulas for line in path.read_text("utf-8").split("\n") if line.strip())
    known = sorted({" ".join(json.loads(line)["tex"].split()) for line in lines})
    formulas = random.Random(arguments.seed).sample(known, min(arguments.sample, len(known)))
    pages = node_pages(formulas, arguments.tools)
    if arguments.pandoc:
        pages |= pandoc_pages(formulas, arguments.pandoc)
    print(f"{'generator':28}{'formulas':>9}{'exact':>8}{'precision':>11}{'prose':>8}")
    for name, generated in pages.items():
        score(name, formulas, generated, arguments.misses)


if __name__ == "__main__":
    main()
