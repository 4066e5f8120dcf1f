"""Kiwix archives, written by libzim and laid out as the scrapers of wikis and of Stack Exchange lay them out."""

from urllib.parse import quote

from libzim.writer import Creator, Hint, Item, StringProvider

WIKI = "https://en.wikipedia.org/wiki/"


class _Page(Item):
    def __init__(self, path, content):
        super().__init__()
        self.path, self.content = path, content

    def get_path(self):
        return self.path

    def get_title(self):
        return self.path.replace("_", " ")

    def get_mimetype(self):
        return "text/css" if self.path.endswith(".css") else "text/html"

    def get_contentprovider(self):
        return StringProvider(self.content)

    def get_hints(self):
        return {Hint.FRONT_ARTICLE: True}


def write_archive(path, pages, redirects=(), compression="zstd", **metadata):
    """`pages` are pairs of a path and its content, and `redirects` of a name and a path."""
    with Creator(path).config_nbworkers(1).config_compression(compression) as creator:
        usual = {"Name": "wikipedia_en_physics", "Creator": "Wikipedia", "Date": "2025-01-10"}
        for name, value in (usual | metadata).items():
            creator.add_metadata(name, value)
        for page in pages:
            creator.add_item(_Page(*page))
        for name, target in redirects:
            creator.add_redirection(name.replace(" ", "_"), name, target, {Hint.FRONT_ARTICLE: True})
    return str(path)


def footer(path):
    revision = f'<a class="external text" href="{WIKI}?title={quote(path)}&amp;oldid=7">Wikipedia</a>'
    licence = '<a class="external text" href="https://creativecommons.org/licenses/by-sa/4.0/">CC BY-SA</a>'
    return f"<!--htdig_noindex--><div>From {revision}, under {licence}.</div><!--/htdig_noindex-->"


def article(title, tex=""):
    path = title.replace(" ", "_")
    math = f'<math display="block" alttext="{tex}"><semantics><mi>x</mi><annotation encoding="application/x-tex">'
    body = f"The {title.lower()} is given by {math}{tex}</annotation></semantics></math>" if tex else "It costs $5."
    return path, f"<html><head><title>{title}</title></head><body><h1>{title}</h1><p>{body}</p>{footer(path)}</body>"
