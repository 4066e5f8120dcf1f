"""CommonMark, with formulas between dollar signs."""

import re
from collections.abc import Iterator

from search.language.folding import printable
from search.searches.exports.entries import Entry, Export
from search.searches.exports.harmless import harmless_tex
from search.searches.sentences import Part

_MARKUP = re.compile(r"[\\`*_\[\]<>&$#|~{}!^]|(?<=^)[-+=:]|(?<=\d)[.)](?= |$)")
# A reader that knows no mathematics takes these for a tag, a link or code. A space changes nothing for TeX.
_MARKUP_IN_TEX = re.compile(r"<(?! )|\](?=\()|`(?=`)")


def as_markdown(export: Export) -> str:
    blocks = [f"# {_text(export.query.strip())}", export.byline]
    blocks += (f"> **{_text(caution)}**" for caution in export.cautions)
    for number, entry in enumerate(export.entries(), 1):
        blocks += (f"## {number}. {_text(entry.title)}", *_blocks(entry))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _blocks(entry: Entry) -> Iterator[str]:
    yield _prose(entry.sentence)
    yield _formula(entry.tex, "$$") if entry.tex else ""
    yield from map(_prose, entry.notes)
    yield "\n".join(f"- {_formula(symbol, '$')}: {_text(meaning)}" for symbol, meaning in entry.meanings)
    yield ", ".join(filter(None, (f"Source: <{entry.address}>", _text(entry.remarks))))


def _prose(parts: list[Part]) -> str:
    return "".join(_formula(part["tex"], "$") if "tex" in part else _text(part["text"]) for part in parts).strip()


def _formula(tex: str, dollars: str) -> str:
    if (harmless := harmless_tex(tex)) is None:
        return _text(tex)
    return dollars + _MARKUP_IN_TEX.sub(r"\g<0> ", harmless) + dollars


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
