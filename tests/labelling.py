"""A page with many formulas of one term, and ways to label them."""

import json

from search.labels.imports import import_labels
from tests.small_web import html

TERM = "kinetic energy"
ASIDE = "Here the notes wander off for a while and speak of other things altogether, at some length. " * 2
BURIED = r"T = p^2 / 2m"
NOTES = html(
    r"<p>The kinetic energy of a body is \[ K = \frac{1}{2} m v^2 \] as every school teaches.</p>"
    + "".join(rf"<p>{ASIDE} Step {'abcdefghijklmn'[n]}: \[ y_{{{n}}} = a x + {n} b \]</p>" for n in range(14))
    + rf"<p>{ASIDE} With momentum it reads \({BURIED}\), and that ends the matter.</p>",
    title="Mechanics",
)


def search(client, query=TERM, **options):
    return client.get("/api/search", {"q": query, **options}).json()["results"]


def texs(results):
    return [result["tex"] for result in results]


def mark(client, result, query=TERM, **action):
    subject = {name: result.get(name, "") for name in ("key", "document", "index")}
    return client.post("/labels/mark", {"q": query, **subject, **action}, headers={"X-Requested-With": "fetch"})


def label(*rows, made_by="person"):
    """Each row is a term, TeX and a grade."""
    lines = (json.dumps(dict(zip(("term", "tex", "grade"), row, strict=True))) for row in rows)
    return import_labels("\n".join(lines).encode(), author="ada", made_by=made_by)
