"""What a page tells MathJax or KaTeX: its delimiters and its macros."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from extraction.html.javascript import Value, values_of
from extraction.tex.macros import Macros

_RENDERER_WORDS = ("MathJax", "katex", "KaTeX", "Katex", "KaTex", "renderMathInElement", "inlineMath")
_MACRO_CALL = re.compile(r"\bMacro\((?=[\"'])")
_STANDARD_OPENERS = frozenset({"$", "$$", r"\(", r"\["})
_MAX_DELIMITERS = 8


@dataclass(frozen=True, slots=True)
class Delimiter:
    opener: str
    closer: str
    display: bool


@dataclass(slots=True)
class Config:
    macros: Macros = field(default_factory=Macros)
    delimiters: list[Delimiter] = field(default_factory=list)
    declares_dollars: bool = False
    reads_code: bool = False
    reads_asciimath: bool = False


def read_config(tree: LexborHTMLParser) -> Config:
    config = Config()
    for node in tree.css("script"):
        attributes = node.attributes
        if (attributes.get("type") or "").startswith("math/"):
            continue
        address = attributes.get("src") or ""
        script = f"{attributes.get('onload') or ''}\n{node.text()}"
        config.reads_code |= "math-code" in address
        config.reads_asciimath |= bool(re.search(r"config=(?:\w+-)*AM[_-]|asciimath", address, re.IGNORECASE))
        if any(word in script for word in _RENDERER_WORDS):
            _read_script(script, config)
    return config


def _read_script(script: str, config: Config) -> None:
    config.reads_asciimath |= "input/asciimath" in script.lower()
    for skipped in values_of("skipTags|skipHtmlTags|ignoredTags", script):
        config.reads_code |= "code" in skipped.get("[-]", "") if isinstance(skipped, dict) else "code" not in skipped
    for delimiter in _delimiters(script):
        config.declares_dollars |= delimiter.opener == "$"
        is_new = delimiter.opener not in _STANDARD_OPENERS and not delimiter.opener.startswith(r"\begin")
        if is_new and delimiter.opener and delimiter.closer and len(config.delimiters) < _MAX_DELIMITERS:
            config.delimiters.append(delimiter)
    for macros in values_of("[Mm]acros", script):
        for name, definition in macros.items() if isinstance(macros, dict) else ():
            _define(config.macros, name, definition)
    if "Macro(" not in script:
        return
    # MathJax 2 also takes TEX.Macro("name", "body", arguments).
    for call in values_of(
        "Macro",
        re.sub(
            r"\bMacro(=\[[^\n]{0,500}?[\"'\d]) *\)(?= *(?:;|\n|$))", r"Macro\1]", _MACRO_CALL.sub("Macro=[", script)
        ),
    ):
        if isinstance(call, list) and call and isinstance(call[0], str):
            _define(config.macros, call[0], call[1:])


def _delimiters(script: str) -> list[Delimiter]:
    found = []
    for key, display in (("displayMath", True), ("inlineMath", False), ("delimiters", False)):
        for value in values_of(key, script):
            for pair in value.get("[+]", []) if isinstance(value, dict) else value:
                match pair:
                    case [str(opener), str(closer)] if key != "delimiters":
                        found.append(Delimiter(opener, closer, display))
                    case {"left": str(opener), "right": str(closer), **rest}:
                        found.append(Delimiter(opener, closer, rest.get("display") == "true"))
    return found


def _define(macros: Macros, name: str, definition: Value) -> None:
    name = name.removeprefix("\\")
    match definition:
        case str(body) | [str(body)]:
            # KaTeX counts a macro's arguments from its body.
            macros.define(name, body, max(map(int, re.findall(r"(?<![\\#])#([1-9])", body)), default=0))
        case [str(body), str(count), *rest] if re.fullmatch("[0-9]", count):
            macros.define(name, body, int(count), rest[0] if rest and isinstance(rest[0], str) else None)
