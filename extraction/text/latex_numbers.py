"""The numbers that LaTeX would give a document's equations."""

import re
from string import ascii_lowercase, ascii_uppercase

_EVENT = re.compile(
    r"\\(?P<unit>chapter|section)(?=\s*[{\[])|\\(?P<known>documentclass)|\\(?P<unknown>input|include)\b"
    r"|\\(?P<appendix>appendix)\b|\\(?P<edge>begin|end)\{subequations\}"
    r"|\\(?:numberwithin|counterwithin)\s*\{equation\}\s*\{(?P<within>\w+)\}"
    r"|\\setcounter\s*\{(?P<counter>equation|section|chapter)\}\s*\{(?P<value>[0-9]{1,6})\}"
)
_NUMBERED = re.compile(
    r"\\begin\{(?:(equation|multline|dmath)|align|alignat|flalign|eqnarray|IEEEeqnarray|gather|xalignat"
    r"|numcases)\}"
    r"|\\begin\{empheq\}(?:\[.{0,200}?\])?\s*\{(?:(equation|multline)|align|alignat|flalign|gather)\}"
)
_STRUCTURE = re.compile(r"\\begin\b|\\end\b|\\.|[{}]")
_UNNUMBERED = re.compile(r"\\(?:nonumber|IEEEnonumber|notag|tag)\b")
_UNCOUNTED = re.compile(r"\\IEEEyes|\\begin\{(?:subnumcases|subeqnarray|dgroup)\}")
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")


class EquationNumbers:
    """Counts only where the count is known: in a whole document, and up to the first file that it takes in."""

    def __init__(self) -> None:
        self.labels: dict[str, str] = {}
        self._counters = {"chapter": 0, "section": 0, "equation": 0}
        self._is_known = self._in_appendix = self._by_section = self._has_chapters = False
        self._letter: int | None = None

    def follow(self, prose: str) -> None:
        for event in _EVENT.finditer(prose):
            if unit := event["unit"]:
                self._begin(unit)
            elif event["known"] or event["unknown"]:
                # A file taken in before the first section holds macros, not equations.
                self._is_known = bool(event["known"]) or (self._is_known and not any(self._counters.values()))
            elif event["appendix"]:
                self._in_appendix = True
                self._counters |= {"chapter": 0, "section": 0}
            elif event["edge"]:
                self._letter = 0 if event["edge"] == "begin" else None
                self._counters["equation"] += event["edge"] == "begin"
            elif event["within"]:
                self._by_section = event["within"] == "section"
            else:
                self._counters[event["counter"]] = int(event["value"])

    def _begin(self, unit: str) -> None:
        self._counters[unit] += 1
        if unit == "chapter":
            self._has_chapters = True
            self._counters["section"] = 0
        if unit == "chapter" or self._by_section:
            self._counters["equation"] = 0

    def count(self, tex: str) -> str | None:
        """Number the formula's rows, and return the first number."""
        if _UNCOUNTED.search(tex):
            self._is_known = False
        environment = _NUMBERED.match(tex)
        if not environment or not self._is_known:
            return None
        numbers = []
        for row in [tex] if environment[1] or environment[2] else _rows(tex):
            if not _UNNUMBERED.search(row):
                numbers.append(self._next())
                self.labels |= dict.fromkeys(_LABEL.findall(row), numbers[-1])
        return numbers[0] if numbers else None

    def _next(self) -> str:
        letter = ""
        if self._letter is None:
            self._counters["equation"] += 1
        else:
            letter, self._letter = ascii_lowercase[self._letter % 26], self._letter + 1
        units = ["chapter"] * self._has_chapters + ["section"] * self._by_section
        parts = [str(self._counters[unit]) for unit in (*units, "equation")]
        if self._in_appendix and units:
            parts[0] = ascii_uppercase[(self._counters[units[0]] - 1) % 26]
        return ".".join(parts) + letter


def _rows(tex: str) -> list[str]:
    rows, start, depth = [], 0, 0
    for match in _STRUCTURE.finditer(tex):
        depth += (match[0] in ("{", r"\begin")) - (match[0] in ("}", r"\end"))
        if depth == 1 and match[0] == "\\\\":
            rows.append(tex[start : match.start()])
            start = match.end()
    return [*rows, tex[start:]]
