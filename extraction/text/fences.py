"""Hides code, comments and addresses from the search for formulas, leaving everything else where it was."""

import re

_HIDDEN = re.compile(
    r"""
      \\[\\`]
    | ^[ \t>]*(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+(?=[\w{ ]))  .*?  (?:^[ \t>]*(?P=fence)|\Z)
    | (?<!`)(?P<ticks>`{1,9}+)(?!`) (?:[^\n]|\n(?![ \t]*\n)){1,1000}? (?<!`)(?P=ticks)(?!`)
    | <!--  .*?  (?:-->|\Z)
    | <(?P<tag>pre|code|script|style)(?:\s[^<>]{0,300})?>  .*?  (?:</(?P=tag)>|\Z)
    | \bhttps?://[!#-'*-;=?-\[\]_a-z~]+
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_VISIBLE = re.compile(r"[^\n]")


def hidden(text: str) -> str:
    return _VISIBLE.sub("\0", text)


def without_code(text: str, *, tex_quotes: bool = False) -> str:
    """With `tex_quotes`, a backtick that an apostrophe answers is a quotation mark, as in ``this''."""

    def replacement(match: re.Match[str]) -> str:
        is_prose = match[0][0] == "\\" or (tex_quotes and match["ticks"] and "'" in match[0])
        return match[0] if is_prose else hidden(match[0])

    return _HIDDEN.sub(replacement, text)
