"""What there is to translate, read from the sources, and what the catalogues hold. None of it needs gettext's tools."""

import ast
import re
from pathlib import Path

from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "search/locale/ja/LC_MESSAGES"
TEMPLATES = sorted(path for path in (ROOT / "templates").rglob("*") if path.suffix in (".html", ".xml"))
# The makers of sentences that a page may show, less the modules that speak only to a terminal, a log or a schema.
_SHOWN = re.compile(
    r"extraction/|search/(calculation|collections|crawls|evaluation|formulas/problems|ingest|labels|language/framing"
    r"|ranking/learned/reasons|runtime/(faults|processes|tables)|searches|sources|views)"
)
_NOT_SHOWN = re.compile(r"migrations|admin|checks/|records|builds|api/(shapes|queries)|ingest/(archives|articles|zim)")
_SPOKEN = ("title", "alt", "placeholder", "aria-label")
_NAMES = re.compile(
    r"Termula|(La)?TeX|MathML|Markdown|Word|Typst|Python|SymPy|PowerPoint|OpenDocument|Wiki[a-z]+|JSON Lines|zip"
    r"|https://\S*|「\w+」|\S+\.(html|txt|csv|png|json)|trec_eval|ir_measures|topics|qrels|runs"
)
_MARKERS = {"_", "gettext", "gettext_lazy"}


def entries(name):
    """Of a .po file: each message, in the singular, with its translation."""
    text = (FOLDER / f"{name}.po").read_text(encoding="utf-8").replace('"\n"', "")
    pairs = re.findall(r'^msgid (".+")\n(?:msgid_plural .*\n)?msgstr(?:\[0\])? (".*")$', text, re.MULTILINE)
    return {ast.literal_eval(english): ast.literal_eval(japanese) for english, japanese in pairs}


def marked():
    """The messages that are marked for Django, each with its plural or None."""
    found = {}
    for path in TEMPLATES:
        calls = re.findall(r"""(?:gettext|_)\(u?('(?:\\.|[^'\\])*'|"[^"]*")(?:, u('(?:\\.|[^'\\])*'))?""", _code(path))
        found |= {ast.literal_eval(one): ast.literal_eval(many) if many else None for one, many in calls}
    for path in sorted((ROOT / "search").rglob("*.py")):
        if "gettext" in (source := path.read_text(encoding="utf-8")):
            found = dict.fromkeys(node.value for node in _arguments(ast.parse(source), _MARKERS)) | found
    return found


def sentences():
    """Each unmarked literal that ends as a sentence does, with {0} and so on for what an f-string fills in."""
    for path in sorted([*(ROOT / "search").rglob("*.py"), *(ROOT / "extraction").rglob("*.py")]):
        name = path.relative_to(ROOT).as_posix()
        if _SHOWN.match(name) and not _NOT_SHOWN.search(name):
            for text in _literals(ast.parse(path.read_text(encoding="utf-8"))):
                if re.search(r"[a-z]{2} .*[a-z]{2}|^[A-Z][a-z]+ ", text) and re.search(r"\.(\s*\{\d\})?$", text):
                    yield name, _with_subject(text) if "/sources/" in name else text.strip()


def english_in(page):
    """Words outside code, formulas and what is marked as being in English. Names are the same in both languages."""
    for node in page.css("script, code, pre, kbd, svg, textarea, [lang=en]"):
        node.remove()
    texts = [node.attributes.get(name) or "" for node in page.css("*") for name in _SPOKEN]
    texts += page.root.text(separator="\0").split("\0")
    return [text.strip() for text in texts if re.search(r"[A-Za-z][a-z]{2}", _NAMES.sub("", text))]


def _with_subject(text):
    """A source's failure is worded to follow the source's name."""
    if not text[0].islower() or text.startswith("ddgs"):
        return text
    return "{0} " + re.sub(r"\{(\d)\}", lambda place: f"{{{int(place[1]) + 1}}}", text)


def _code(path):
    return templatize(path.read_text(encoding="utf-8"))


def _arguments(tree, functions):
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args):
        if ast.unparse(call.func).rpartition(".")[2] in functions and isinstance(call.args[0], ast.Constant):
            yield call.args[0]


def _literals(tree):
    nodes = list(ast.walk(tree))
    skipped = set(_arguments(tree, _MARKERS | {"Http404", "compile"}))
    skipped |= {node.value for node in nodes if isinstance(node, ast.Expr)}
    skipped |= {node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "description"}
    skipped |= {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in (node for node in nodes if node not in skipped):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.JoinedStr):
            places = iter(range(len(node.values)))
            yield "".join(
                part.value if isinstance(part, ast.Constant) else f"{{{next(places)}}}" for part in node.values
            )
