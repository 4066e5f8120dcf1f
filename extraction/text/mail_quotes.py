"""What the sender of a message wrote, without quoted replies, signatures and a list's footer."""

import re

from extraction.html.source import parse_page

# All that follows one of these is left out. A bare "--" under a line of text may be the bar of a fraction.
_END = re.compile(
    r"""
    ^(?: --[ ] | (?<=\n\n)--
       | -{2,}+[ ]?next[ ]part[ ]?-{2,}+
       | _{20,}+[ \t]*+\n.{0,99}mailing[ ]list.*
       | sent[ ]from[ ]my[ ][\w ]{1,30}
    )[ \t]*+$
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
# Outlook puts this above the message that is answered, and may leave that message's lines unmarked.
_REPLY_HEADER = re.compile(
    r"""
    ^(?: -{2,}+[ ]?(?:original[ ]message|元のメッセージ)[ ]?-{2,}+[ \t]*+\n
       | (?:_{20,}+[ \t]*+\n)?(?=(?:from|差出人):.+\n(?:sent|送信日時):) )
    (?:(?:from|sent|date|to|cc|subject|差出人|送信日時|宛先|件名)[ ]?:.*+\n?)*+
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_ANSWERS_BELOW = re.compile(
    r"\A\s*+(?:[^\n$]{0,40}[,:]\s*+)?\Z|\b(?:below|in-?line|interleaved)\b|下記|以下に|インライン", re.IGNORECASE
)
_QUOTED = re.compile(r" {0,4}[>＞]")
_ATTRIBUTION = re.compile(
    r"(?:\b(?:wrote|writes|schrieb\b.{0,80}|écrit|escribió)|書きました|メール|@[\w.-]+>) ?[:：]\s*$"
)
_ATTRIBUTION_START = re.compile(r"On .{0,40}\d")
_OPENS, _CLOSES = re.compile(r"\\\[|\\begin\{"), re.compile(r"\\\]|\\end\{")
_QUOTES_AND_SIGNATURES = (
    "blockquote[type=cite], blockquote.gmail_quote, .gmail_attr, .gmail_signature, .gmail_signature_prefix, "
    ".moz-cite-prefix, .moz-signature, .yahoo_quoted, .protonmail_quote, #Signature"
)


def _without_answered(text: str) -> str:
    """Unmarked text under a reply header is the earlier message, unless the answer can only be down there too."""
    above, *rest = _REPLY_HEADER.split(text, maxsplit=2)
    if not rest:
        return text
    if end := _END.search(above):
        above = above[: end.start()]
    is_marked = _QUOTED.match(rest[0].lstrip("\n")) is not None
    return f"{above}\n\n{rest[0]}" if is_marked or _ANSWERS_BELOW.search(above) else above


def own_text(text: str) -> str:
    text = _without_answered(text)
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
    if header := tree.css_first("#divRplyFwdMsg"):
        above = (tree.body.text() if tree.body else "").partition(header.text())[0]
        for node in [header, *([] if _ANSWERS_BELOW.search(above) else tree.css("#divRplyFwdMsg ~ *"))]:
            node.decompose(recursive=False)
    return tree.html or ""
