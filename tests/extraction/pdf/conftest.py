from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def sample():
    """The bytes of a PDF in samples/, whose source is beside it."""
    return lambda name: (Path(__file__).with_name("samples") / f"{name}.pdf").read_bytes()


def _stream(entries, data):
    return b"<<%s/Length %d>>stream\n%s\nendstream" % (entries, len(data), data)


@pytest.fixture(scope="session")
def painted():
    """A PDF with a page for each content stream. /R and /I are Times, /S is Symbol, and /X0, /X1, ... are `forms`."""
    return _painted


def _painted(*contents, forms=(), filters=b"", catalog=b"", symbol_map=b""):
    fonts = {b"R": b"Times-Roman", b"I": b"Times-Italic", b"S": b"Symbol" + b"/ToUnicode 4 0 R" * bool(symbol_map)}
    first_page = 5 + len(forms)
    kids = b" ".join(b"%d 0 R" % (first_page + 2 * index) for index in range(len(contents)))
    bodies = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog,
        b"<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 400 600]/Resources 3 0 R>>" % (len(contents), kids),
        b"<</Font<<%s>>/XObject<<%s>>/ExtGState<</Clear<</CA 0/ca 0>>>>>>"
        % (
            b"".join(b"/%s<</Type/Font/Subtype/Type1/BaseFont/%s>>" % font for font in fonts.items()),
            b"".join(b"/X%d %d 0 R" % (index, 5 + index) for index in range(len(forms))),
        ),
        _stream(b"", b"1 beginbfchar %s endbfchar" % symbol_map),
        *(_stream(b"/Subtype/Form/BBox[0 0 400 600]", form) for form in forms),
    ]
    for content in contents:
        bodies += (b"<</Type/Page/Parent 2 0 R/Contents %d 0 R>>" % (len(bodies) + 2), _stream(filters, content))
    file, table = bytearray(b"%PDF-1.7\n"), bytearray(b"xref\n0 %d\n0000000000 65535 f \n" % (len(bodies) + 1))
    for number, body in enumerate(bodies, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return bytes(
        file + table + b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (len(bodies) + 1, len(file))
    )
