"""`?a` in a query stands for any subexpression."""

import re

COMMAND = r"\wildcard"
_WILDCARD = re.compile(r"\\.|\?([A-Za-z])", re.DOTALL)


def as_commands(tex: str) -> str:
    """Each wildcard as one token, so that it can be a script or an argument without braces."""
    return _WILDCARD.sub(lambda match: f"{COMMAND}{match[1]} " if match[1] else match[0], tex)


def preview_tex(tex: str) -> str:
    """TeX that draws the query, with each wildcard as its letter in a box."""
    return _WILDCARD.sub(lambda match: rf"{{\boxed{{{match[1]}}}}}" if match[1] else match[0], tex)
