"""What the sender of a message wrote, without quoted replies, signatures and a list's footer."""

import re

from extraction.html.source import parse_page

# All that follows one of these is left out. A bare "--" under a line of text may be the bar of a fraction.
_END = re.compile(
    r"""
    ^(?: --[ ] | (?<=\n\n)--
       | -{2,}+[ ]?(?:original[ ]message|next[ ]part|元のメッセージ)[ ]?-{2,}+
       | _{20,}+[ \t]*+\n.{0,99}mailing[ ]list.*
       | (?:_{20,}+[ \t]*+\n)?(?:from|差出人):.+\n(?:sent|送信日時):.+
       | sent[ ]from[ ]my[ ][\w ]{1,30}
    )[ \t]*+$
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_QUOTED = re.compile(r" {0,4}[>＞]")
_ATTRIBUTION = re.compile(
    r"(?:\b(?:wrote|writes|schrieb\b.{0,80}|écrit|escribió)|書きました|メール|@[\w.-]+>) ?[:：]\s*$"
)
_ATTRIBUTION_START = re.compile(r"On .{0,40}\d")
_OPENS, _CLOSES = re.compile(r"\\\[|\\begin\{"), re.compile(r"\\\]|\\end\{")
_QUOTES_AND_SIGNATURES = (
    "blockquote[type=cite], .gmail_quote, .gmail_signature, .gmail_signature_prefix, .moz-cite-prefix, "
    ".moz-signature, .yahoo_quoted, .protonmail_quote, #Signature, #divRplyFwdMsg, #divRplyFwdMsg ~ *"
)


def own_text(text: str) -> str:
    if end := _END.search(text):
        text = text[: end.start()]
    kept: list[str] = []
    dollars = depth = 0  # in an open display, a line may start with "greater than"
    for line in text.split("\n"):
        if _QUOTED.match(line) and dollars % 2 == 0 and depth <= 0:
            _drop_attribution(kept)
            line = ""
        if line.strip():
            dollars += line.count("$$")
            depth += len(_OPENS.findall(line)) - len(_CLOSES.findall(line))
        else:
            dollars = depth = 0
        if line.strip() or (kept and kept[-1]):
            kept.append(line.rstrip())
    return "\n".join(kept)


def _drop_attribution(lines: list[str]) -> None:
    """Take "On Monday, A. wrote:" off the end, though it be wrapped over two lines."""
    last = len(lines) - 1 - (lines[-1:] == [""])
    if last >= 0 and _ATTRIBUTION.search(lines[last][-200:]):
        is_wrapped = last > 0 and _ATTRIBUTION_START.match(lines[last - 1]) is not None
        del lines[last - is_wrapped :]


def own_html(markup: str) -> str:
    tree = parse_page(markup.encode(errors="replace"), "text/html; charset=utf-8")
    for node in tree.css(_QUOTES_AND_SIGNATURES):
        node.decompose(recursive=False)
    return tree.html or ""
