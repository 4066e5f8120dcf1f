"""Headings, and the boxes that a class name or a bold label opens."""

import re
from functools import lru_cache

from extraction.boxes import box_kind
from extraction.builder import DocumentBuilder
from extraction.document import BoxKind
from extraction.html import pieces
from extraction.html.pieces import Found, Piece, unmarked

_CLASS_PREFIX = re.compile(r"^(?:ltx_theorem_|ltx_|math[-_]|callout-|admonition-|box[-_]|env-|block-|is-|wp-block-)")
_CLASS_SUFFIX = re.compile(r"[-_]?(?:like|box|block|env|environment|container|wrapper)$")
_STARTS = pieces.BOLD + pieces.ITALIC + pieces.STRESS
_ENDS = pieces.BOLD_END + pieces.ITALIC_END + pieces.STRESS_END
_EMPHASISED_LABEL = re.compile(f"\\s*[{_STARTS}]+([^{_ENDS}]+)")
# A label is one word and then a number, a name in brackets or a stop; "Definition of a limit" is a title.
_LABEL = re.compile(r"\s*[\[【]?(?:[A-Za-z]+|[一-龥]{1,2})\s*(?:[A-Z]?[\d.:：(（\]】]|$)")
_PLAIN_LABEL = re.compile(
    r"\s*(?:[A-Z][a-z]+(?: \d[\d.]*)?(?: \([^()]*\))?[.:]\s|[【\[]?[一-龥]{2} ?[\d.]*[】\]：:（(])"
)


@lru_cache(maxsize=4096)
def class_box(classes: str) -> BoxKind | None:
    """Generators name the family as well as the kind: "proof definition", "ltx_theorem ltx_theorem_example"."""
    names = [_CLASS_SUFFIX.sub("", _CLASS_PREFIX.sub("", name)) for name in classes.split()]
    kinds = [kind for name in names if name.isalpha() and (kind := box_kind(name))]
    return min(kinds, key=lambda kind: {"proof": 2, "theorem": 1}.get(kind, 0), default=None)


def label_box(parts: list[Piece]) -> BoxKind | None:
    """The kind of box that a paragraph opens with words such as "Definition 2.1"."""
    text = next((part for part in parts if not isinstance(part, str) or part.strip()), None)
    if not isinstance(text, str):
        return None
    if label := _EMPHASISED_LABEL.match(text):
        words = unmarked(label[1])
        return box_kind(words) if _LABEL.match(words) else None
    return box_kind(text.lstrip()) if _PLAIN_LABEL.match(text) else None


class Boxes:
    """The open boxes. One that an element opens ends with it; one that a label opens ends with its statement."""

    def __init__(self, builder: DocumentBuilder) -> None:
        self._builder = builder
        self._kinds: list[BoxKind] = []
        self._label_depth: int | None = None
        self._fills_container = False
        self._runs_on = False

    @property
    def is_inside(self) -> bool:
        return bool(self._kinds)

    @property
    def is_in_exercise(self) -> bool:
        return self._kinds[-1:] == ["exercise"]

    def start(self, kind: BoxKind) -> None:
        self.end_labelled()
        self._kinds.append(kind)
        self._builder.start_box(kind)

    def end(self) -> None:
        self.end_labelled()
        self._kinds.pop()
        self._builder.end_box()

    def before_line(self, parts: list[Piece], depth: int, opens_frame: bool) -> None:
        """`depth` counts the containers around the line; `opens_frame` says it is the first of a framed one."""
        kind = label_box(parts)
        if not kind and self._label_depth is None:
            return
        shown = [part for part in parts if not isinstance(part, str) or unmarked(part).strip(" \n\t.,")]
        is_display = bool(shown) and isinstance(shown[0], Found) and (shown[0].display or len(shown) == 1)
        opening = unmarked(shown[0]).lstrip() if shown and isinstance(shown[0], str) else ""
        if kind and kind not in self._kinds[-1:]:
            self.end_labelled()
            self._builder.start_box(kind)
            self._label_depth, self._fills_container = depth, opens_frame
            self._runs_on = len(shown) == 1 and opening.count(" ") < 6 and len(opening) < 50
        elif self._label_depth is None:
            return
        elif self._fills_container or self._runs_on or is_display or opening[:1].islower() or depth > self._label_depth:
            self._runs_on = False
        else:
            self.end_labelled()

    def leave_container(self, depth: int) -> None:
        if self._label_depth is not None and depth < self._label_depth and not self._runs_on:
            self.end_labelled()

    def end_labelled(self) -> None:
        if self._label_depth is not None:
            self._label_depth = None
            self._builder.end_box()
