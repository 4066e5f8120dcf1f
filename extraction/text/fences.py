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


def without_code(text: str) -> str:
    return _HIDDEN.sub(lambda match: match[0] if match[0][0] == "\\" else hidden(match[0]), text)
