import pytest

SPACES = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in ("w", "m", "mc", "o", "p", "a", "a14"))
SPACES += ' xmlns:r="urn:office/relationships"'


def relationships(**targets):
    links = (
        f'<Relationship Id="{kind}" Type="urn:x/{kind.rstrip("123")}" Target="{to}"/>' for kind, to in targets.items()
    )
    return f"<Relationships>{''.join(links)}</Relationships>"


@pytest.fixture(scope="session")
def docx(zipped):
    def pack(body, styles="", footnotes=""):
        return zipped(
            {
                "[Content_Types].xml": "<Types/>",
                "_rels/.rels": relationships(officeDocument="/word/main.xml"),
                "word/_rels/main.xml.rels": relationships(styles="styles.xml", footnotes="footnotes.xml"),
                "word/main.xml": f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
                "word/styles.xml": f"<w:styles {SPACES}>{styles}</w:styles>",
                "word/footnotes.xml": f"<w:footnotes {SPACES}>{footnotes}</w:footnotes>",
            }
        )

    return pack


@pytest.fixture(scope="session")
def pptx(zipped):
    """Two slides, stored in the opposite order. The second has notes."""

    def pack(first, second, notes):
        def slide(shapes):
            return f"<p:sld {SPACES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>"

        order = '<p:sldIdLst><p:sldId id="7" r:id="slide2"/><p:sldId id="8" r:id="slide1"/></p:sldIdLst>'
        return zipped(
            {
                "[Content_Types].xml": "<Types/>",
                "ppt/presentation.xml": f'<p:presentation {SPACES}>{order}<p:sldSz cx="9" cy="6"/></p:presentation>',
                "ppt/_rels/presentation.xml.rels": relationships(slide1="slides/1.xml", slide2="slides/2.xml"),
                "ppt/slides/2.xml": slide(first),
                "ppt/slides/1.xml": slide(second),
                "ppt/slides/_rels/1.xml.rels": relationships(notesSlide="../notes/1.xml"),
                "ppt/notes/1.xml": slide(notes),
            }
        )

    return pack
