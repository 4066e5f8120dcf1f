"""Markdown, with the mathematics and the boxes of GitHub, Obsidian, Jupyter, Pandoc, Quarto, MyST and MkDocs."""

import html
import re
import textwrap

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from extraction.archive import Opener, no_files
from extraction.boxes import box_kind
from extraction.document import BoxKind, Document
from extraction.tex.yen import with_backslashes
from extraction.text.fences import hidden, without_code
from extraction.text.markdown_dialects import from_image
from extraction.text.markdown_math import stashed
from extraction.text.pasted import without_spelled_out
from extraction.text.site_macros import define_macros, site_macros
from extraction.text.source import Math, Stash, decoded, tidied, unwrapped
from extraction.text.transcript import Transcript

_MAX_NESTING = 6  # of directives
_DEEPEST_BLOCK = 100  # a quotation is one level and a list two; the parser drops what lies deeper
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w\"#-]*[ \t]*[:=#])(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_TITLE = re.compile(r"^title[ \t]*[:=][ \t]*(.*)", re.MULTILINE | re.IGNORECASE)
_OBSIDIAN_COMMENT = re.compile(r"(?<!\S)%%(?!%).{1,5000}?(?<!%)%%(?!\S)", re.DOTALL)
_ADMONITION = re.compile(r"^(?:!!!|\?\?\?\+?) +([\w-]+)(.*)\n((?:(?: {4}.*|\t.*|[ \t]*)\n)*+)", re.MULTILINE)
_COLON_FENCE = re.compile(r"^ {0,3}:{3,}+[ \t]*(.*)$", re.MULTILINE)
_COLON_MATH = re.compile(r"^(:{3,}+) ?(?:\{math\}|math)([ \t]*\n(?:(?!:::).*\n)*+)\1", re.MULTILINE)
_CALLOUT = re.compile(r"\[!([\w-]+)[^\]\n]{0,40}\][+-]?[ \t]*")
_DIRECTIVE = re.compile(r"\{(?:prf:)?([\w-]+)\}[ \t]*(.*)")
_DIRECTIVE_OPTIONS = re.compile(r"\A(?:---\n.*?\n---\n|(?:[ \t]*:[\w-]+:[^\n]*\n)+)", re.DOTALL)
_PROSE_DIRECTIVES = frozenset({"admonition", "tip", "hint", "important", "warning", "dropdown", "margin", "sidebar"})
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|\n]{1,200}\|)?([^\[\]|\n]{1,200})\]\]")
_TEMPLATE_TAG = re.compile(r"\{\{[<%] */?[\w./-]+ *[>%]\}\}|\{%-? *(?:end)?raw *-?%\}")
_HEADING_ID = re.compile(r" \{[#.-][^{}]{0,200}\}$")
_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|<(pre|script|style)\b.*?(?:</\1>|\Z)|<(?P<end>/?)(?P<tag>[A-Za-z][\w-]*+)(?P<attributes>[^<>]*)>",
    re.DOTALL,
)
_CLASS = re.compile(r"""class=["']([^"']*)""")
_CONTAINERS = ("blockquote_open", "list_item_open")
_EMPHASES = frozenset({"b", "strong", "i", "em", "dfn"})
_BREAKS = frozenset({"p", "br", "li", "td", "th", "div", "center", "summary"})
_SHORT_KINDS: dict[str, BoxKind] = {
    "lem": "theorem",
    "cor": "theorem",
    "prp": "theorem",
    "exm": "example",
    "exr": "exercise",
}
_UNBRACKETED = r"(?:\\.|`[^`\n]{1,200}`|[^\[\]])"
_LINK_LABEL = re.compile(rf"\[(?:{_UNBRACKETED}|\[(?:{_UNBRACKETED}|\[{_UNBRACKETED}*+\])*+\])*+\]", re.DOTALL)


def _stray_bracket(state: StateInline, silent: bool) -> bool:
    """A bracket that never closes, or nests over three deep, is text. The link rule is slow to find that out."""
    start = state.pos + state.src.startswith("![", state.pos)
    if state.src[start] != "[" or _LINK_LABEL.match(state.src, start, state.posMax):
        return False
    if not silent:
        state.pending += state.src[state.pos : start + 1]
    state.pos = start + 1
    return True


_BLOCKS = MarkdownIt("commonmark", {"maxNesting": _DEEPEST_BLOCK}).disable("inline")
_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": _DEEPEST_BLOCK}).enable(["table", "strikethrough"])
_MARKDOWN.inline.ruler.before("link", "stray_bracket", _stray_bracket)


def read_markdown(data: bytes, path: str = "", opener: Opener = no_files) -> Document:
    """`opener` gives the other files of the project in which the page is at `path`."""
    transcript = Transcript()
    learn_settings(site_macros(path, opener), transcript)
    title = write_markdown(tidied(decoded(data)), transcript)
    return transcript.document("markdown", title)


def learn_settings(settings: str, transcript: Transcript) -> None:
    if not define_macros(settings, transcript.macros):
        transcript.warn("The macros in the YAML settings were not read: it is not sound, or too long.")


def write_markdown(text: str, transcript: Transcript) -> str:
    """Write the text to the transcript, and return the title in its front matter, if any."""
    text = without_spelled_out(with_backslashes(text))
    front = _FRONT_MATTER.match(text)
    settings = front[2] if front else ""
    if front and front[1] == "---":
        learn_settings(settings, transcript)
    for line in settings.splitlines():
        if "\\" in line and line.lstrip(" -").startswith(("\\new", "\\renew", "\\def", "\\Declare")):
            transcript.formula(Math(line.lstrip(" -"), False))
    # Jekyll, known by its layouts, writes inline formulas between double dollar signs too.
    kramdown = re.search("^layout:", settings, re.MULTILINE) is not None
    _Writer(transcript, kramdown).write(text[front.end() :] if front else text, 0)
    title = _TITLE.search(settings)
    return title[1].strip().strip("\"'") if title else ""


def _without_blocks(text: str) -> str:
    """The text with its blocks of code hidden. Only the parser can tell indented code from the body of a list."""
    lines = text.split("\n")
    for token in _BLOCKS.parse(text):
        if token.type in ("fence", "code_block") and token.map:
            start, end = token.map
            lines[start:end] = map(hidden, lines[start:end])
    return "\n".join(lines)


def _kind(names: str) -> BoxKind | None:
    """The kind of box that any of a container's classes or ids names."""
    kinds = (box_kind(name) or _SHORT_KINDS.get(name) for name in re.findall(r"\w+", names))
    return next(filter(None, kinds), None)


def _as_colon_fence(admonition: re.Match[str]) -> str:
    title = admonition[2].strip().strip('"')
    return f"::: {title if box_kind(title) else admonition[1]}\n{title}\n\n{textwrap.dedent(admonition[3])}:::\n"


def _as_html(fence: re.Match[str]) -> str:
    """A ::: fence as the <div> that it stands for, with the title that may follow its braces."""
    names, _, title = fence[1].partition("}")
    classes = " ".join(re.findall(r"\w+", names))
    return f'\n<div class="{classes}">\n\n{title.strip(" :")}\n' if names else "\n</div>\n"


class _Writer:
    def __init__(self, transcript: Transcript, kramdown: bool) -> None:
        self._transcript = transcript
        self._kramdown = kramdown
        self._stash = Stash()
        self._emphases = 0

    def write(self, text: str, nesting: int) -> None:
        text = _COLON_MATH.sub(r"```{math}\2```", _ADMONITION.sub(_as_colon_fence, text + "\n"))
        blocks = _without_blocks(text)
        visible = without_code(blocks)
        for comment in list(_OBSIDIAN_COMMENT.finditer(visible))[::-1]:
            start, end = comment.span()
            text, visible, blocks = (each[:start] + each[end:] for each in (text, visible, blocks))
        text = stashed(text, visible, self._stash, blocks=blocks, kramdown=self._kramdown)
        tokens = _MARKDOWN.parse(_WIKI_LINK.sub(r"\1", _COLON_FENCE.sub(_as_html, _TEMPLATE_TAG.sub("", text))))
        if any(token.level >= _DEEPEST_BLOCK - 1 and token.type in _CONTAINERS for token in tokens):
            self._transcript.warn("Left out a list or quotation that is nested too deeply.")
        for index, token in enumerate(tokens):
            self._block(token, tokens[index + 1 : index + 3], nesting)

    def _block(self, token: Token, following: list[Token], nesting: int) -> None:
        transcript = self._transcript
        match token.type:
            case "inline":
                self._inline(token.children or [])
            case "heading_open":
                transcript.start_heading(int(token.tag[1]))
                if words := following[0].children:
                    words[-1].content = _HEADING_ID.sub("", words[-1].content)
            case "heading_close":
                transcript.end_heading()
            case "paragraph_close" | "td_close" | "th_close":
                transcript.end_paragraph(is_item=token.hidden or token.tag != "p")
            case "blockquote_open":
                self._quote(following[-1].children)
            case "blockquote_close":
                transcript.end_box()
            case "fence":
                self._fence(token.info.strip(), token.content, nesting)
            case "html_block":
                self._html(token.content)
                transcript.end_paragraph()

    def _quote(self, words: list[Token] | None) -> None:
        """A quotation is a box if it opens with a callout's [!kind] or with a label in bold."""
        kind = None
        words = [word for word in words or () if word.content or word.type != "text"]
        if words and (callout := _CALLOUT.match(words[0].content)):
            words[0].content = words[0].content[callout.end() :]
            kind = box_kind(words[0].content) or _kind(callout[1])
        elif len(words) > 1 and words[0].type == "strong_open":
            kind = box_kind(words[1].content)
        self._transcript.start_box(kind)

    def _fence(self, info: str, content: str, nesting: int) -> None:
        directive = _DIRECTIVE.match(info)
        name, title = directive.groups() if directive else (info.lower(), "")
        if directive:
            content = _DIRECTIVE_OPTIONS.sub("", content)
        if name in ("math", "katex"):
            self._transcript.formula(Math(f"{title} {content}".strip().strip("$"), True))
            self._transcript.end_paragraph()
        elif directive and (name in _PROSE_DIRECTIVES or box_kind(name)) and nesting < _MAX_NESTING:
            self._transcript.start_box(box_kind(title) or box_kind(name))
            self.write(f"{title}\n\n{content}", nesting + 1)
            self._transcript.end_box()

    def _inline(self, tokens: list[Token]) -> None:
        run = ""
        for token in tokens:
            if token.type in ("text", "code_inline", "softbreak", "hardbreak"):
                run += token.content or ("\n" if token.type.endswith("break") else "")
                continue
            self._text(run)
            run = ""
            if token.tag in _EMPHASES:
                self._emphases += token.nesting
            elif token.type == "image" and (math := from_image({"src": str(token.attrGet("src"))})):
                self._transcript.formula(math)
            elif token.type == "html_inline":
                self._html(token.content)
        self._text(run)
        self._emphases = 0

    def _text(self, text: str) -> None:
        for part in self._stash.split(unwrapped(text)):
            self._transcript.add(part, emphasised=self._emphases > 0)

    def _html(self, markup: str) -> None:
        position = 0
        for match in _HTML.finditer(markup):
            self._text(html.unescape(markup[position : match.start()]))
            position = match.end()
            if match["tag"]:
                self._tag(match["tag"].lower(), match["attributes"], closes=bool(match["end"]))
        self._text(html.unescape(markup[position:]))

    def _tag(self, tag: str, attributes: str, *, closes: bool) -> None:
        transcript = self._transcript
        if tag in _BREAKS:
            transcript.end_paragraph(is_item=tag in ("li", "td", "th"))
        if tag in _EMPHASES:
            self._emphases = max(self._emphases + (-1 if closes else 1), 0)
        elif tag == "div" and closes:
            transcript.end_box()
        elif tag == "div":
            transcript.start_box(_kind(" ".join(_CLASS.findall(attributes))))
        elif re.fullmatch("h[1-6]", tag) and closes:
            transcript.end_heading()
        elif re.fullmatch("h[1-6]", tag):
            transcript.start_heading(int(tag[1]))
