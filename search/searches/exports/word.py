"""A Word document whose formulas are equations that can be edited."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

from django.utils.translation import gettext as _

from extraction.rendering import RenderError
from search.language.folding import printable
from search.searches.exports.entries import Export
from search.searches.exports.omml import as_omml
from search.searches.sentences import Part


def as_word(export: Export) -> bytes:
    import docx  # a tenth of a second, which every command would pay

    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = printable(export.query)[:255], "Termula", ""
    document.add_heading(printable(export.query.strip()), 1)
    document.add_paragraph(export.byline)
    for caution in export.cautions:
        document.add_paragraph().add_run(printable(caution)).bold = True
    for number, entry in enumerate(export.entries(), 1):
        document.add_heading(f"{number}. {printable(entry.title)}", 2)
        if entry.sentence:
            _write(document.add_paragraph(), entry.sentence)
        if entry.tex:
            _write(document.add_paragraph(), [{"tex": entry.tex}], display=True)
        for note in entry.notes:
            _write(document.add_paragraph(), note)
        for symbol, meaning in entry.meanings:
            _write(document.add_paragraph(style="List Bullet"), [{"tex": symbol}, {"text": f": {meaning}"}])
        source = ", ".join(filter(None, (f"{_('Source')}: {entry.address}", entry.remarks)))
        document.add_paragraph(printable(source))
    document.save(file := BytesIO())
    return file.getvalue()


def _write(paragraph: Any, parts: Iterable[Part], *, display: bool = False) -> None:
    from docx.oxml import parse_xml

    for part in parts:
        if "tex" not in part:
            paragraph.add_run(printable(part["text"]))
            continue
        try:
            paragraph._p.append(parse_xml(as_omml(part["tex"], display=display)))
        except RenderError:
            paragraph.add_run(printable(part["tex"]))
