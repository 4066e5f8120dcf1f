"""Runs pandoc, which may read no file and take only so long, and writes out the tree that it gives."""

import json
import re
import shutil
import subprocess
import time
from typing import Any

from extraction import limits
from extraction.boxes import box_kind
from extraction.errors import ExtractionError, LimitError
from extraction.text.source import Math, Stash
from extraction.text.transcript import Transcript

Tree = dict[str, Any]
UNKNOWN = "\ufdd4"  # stands for what a name meant that the document does not define
_INSTALL = "Install pandoc 3.8.3 or later, from pandoc.org or with `conda install -c conda-forge pandoc`."
_UNKNOWN_READER, _OUT_OF_MEMORY = 21, 251  # its exit codes
_BRACKET = re.compile(r"(?<!\\\\\s)\\([lr])brack(?![A-Za-z])")  # after a row's end, [ would open its option
_SPACES = frozenset({"Space", "SoftBreak", "LineBreak"})
_UNREAD = frozenset({"CodeBlock", "RawBlock", "RawInline", "Image", "Cite"})


class PandocError(ExtractionError):
    """Pandoc is missing, or gave up. `report` is what it said of the document."""

    def __init__(self, message: str, report: str = "") -> None:
        super().__init__(message)
        self.report = report


def parsed(text: str, reader: str, started: float) -> Tree:
    """`started` is the monotonic time at which work on the document began."""
    if (program := shutil.which("pandoc")) is None:
        raise PandocError(f"This format is read by pandoc, which is not installed. {_INSTALL}")
    command = [program, "+RTS", "-M1G", "-RTS", "--sandbox", "--quiet", "--from", reader, "--to", "json"]
    left = limits.PANDOC_SECONDS.most - (time.monotonic() - started)
    try:
        done = subprocess.run(command, input=text.encode(errors="replace"), capture_output=True, timeout=left)
    except subprocess.TimeoutExpired:
        raise LimitError(f"Pandoc took more than {limits.PANDOC_SECONDS}, which is the limit.") from None
    if done.returncode == _UNKNOWN_READER:
        raise PandocError(f"This format is read by pandoc, and the one installed is too old. {_INSTALL}")
    if done.returncode == _OUT_OF_MEMORY:
        raise LimitError("Pandoc needed more than 1 GB, which is the limit.")
    if done.returncode:
        report = " ".join(done.stderr.decode(errors="replace").split())
        raise PandocError(f"Pandoc cannot read the file: {report[:200]}", report)
    tree: Tree = json.loads(done.stdout)
    return tree


def _words(node: Any) -> str:
    if isinstance(node, list):
        return "".join(map(_words, node))
    if not isinstance(node, dict) or "t" not in node:
        return ""
    return node["c"] if node["t"] in ("Str", "MetaString") else " " if node["t"] in _SPACES else _words(node.get("c"))


def write_tree(tree: Tree, transcript: Transcript, stash: Stash) -> str:
    """Returns the title."""
    _Writer(transcript, stash).write(tree["blocks"])
    return re.sub(f"{Stash.OPEN}[0-9]+{Stash.CLOSE}", "", _words(tree["meta"].get("title")))


class _Writer:
    def __init__(self, transcript: Transcript, stash: Stash) -> None:
        self._transcript, self._stash = transcript, stash

    def write(self, node: Any, emphasised: bool = False) -> None:
        if isinstance(node, list):
            for child in node:
                self.write(child, emphasised)
        elif isinstance(node, dict) and "t" in node and node["t"] not in _UNREAD:
            self._element(node["t"], node.get("c"), emphasised)

    def _element(self, kind: str, content: Any, emphasised: bool) -> None:
        transcript = self._transcript
        if kind in ("Str", "Code") or kind in _SPACES:
            text = content if kind == "Str" else content[1] if kind == "Code" else " "
            for part in self._stash.split(text.replace(UNKNOWN, "")):
                transcript.add(part, emphasised=emphasised)
        elif kind == "Math" and UNKNOWN in content[1]:
            transcript.text(" … ")
            transcript.warn("Left out the formulas that use a name which the file does not define.")
        elif kind == "Math":
            tex = _BRACKET.sub(lambda name: "[" if name[1] == "l" else "]", content[1])
            transcript.formula(Math(tex, content[0]["t"] == "DisplayMath"))
        elif kind == "Header":
            transcript.start_heading(min(content[0], 6))
            self.write(content[2])
            transcript.end_heading()
        elif kind == "Div":
            title = _words(content[1][:1])[:40] if content[0][1] == ["example"] else ""
            transcript.start_box(next(filter(None, map(box_kind, [title, *content[0][1]])), None))
            self.write(content[1])
            transcript.end_box()
        else:
            self.write(content, emphasised or kind in ("Emph", "Strong"))
            if kind in ("Para", "Plain"):
                transcript.end_paragraph(is_item=kind == "Plain")
