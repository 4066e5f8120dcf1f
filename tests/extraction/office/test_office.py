import random

import pytest

from extraction import ExtractionError, extract


def run(text, looks=""):
    return f"<w:r><w:rPr>{looks}</w:rPr><w:t>{text}</w:t></w:r>"


def math(text):
    return f"<m:oMath><m:r><m:t>{text}</m:t></m:r></m:oMath>"


def row(*cells):
    return "<w:tr>" + "".join(f"<w:tc><w:p>{cell}</w:p></w:tc>" for cell in cells) + "</w:tr>"


def test_a_word_document_has_its_headings_notes_and_changes(docx, written):
    styles = (
        '<w:style w:styleId="a"><w:name w:val="heading 2"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
        '<w:style w:styleId="b"><w:name w:val="Mine"/><w:basedOn w:val="a"/></w:style>'
    )
    body = (
        f'<w:p><w:pPr><w:pStyle w:val="b"/></w:pPr>{run("Work")}</w:p>'
        f"<w:p>{run('Defi', '<w:b/>')}{run('nition 1.', '<w:b/>')}<w:del>{run(' Not')}{math('a')}</w:del>"
        f"<w:ins>{run(' It is ')}</w:ins>{math('W=Fs')}{run('secret', '<w:vanish/>')}"
        '<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    )
    document = extract(docx(body, styles, f'<w:footnote w:id="2"><w:p>{run("Or ")}{math("Pt")}</w:p></w:footnote>'))
    assert written(document) == "Work\nDefinition 1. It is $W = Fs$\nOr $Pt$"
    assert (document.format, document.title, document.headings[0].level) == ("docx", "Work", 2)
    assert document.box_around(document.formulas[0]).kind == "definition"


def test_a_table_or_a_tab_sets_an_equations_number(docx):
    tabbed = f"<w:p>{math('c=d')}<w:r><w:tab/></w:r>{run('Eq. 2.4')}</w:p>"
    deleted = row(math("z"), "").replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>")
    body = f"<w:tbl>{row('', math('a=b'), run('(3)'))}{row(run('Mass'), math('m'))}{deleted}</w:tbl>{tabbed}"
    found = [(each.tex, each.display, each.number) for each in extract(docx(body)).formulas]
    assert found == [("a = b", True, "3"), ("m", False, None), ("c = d", True, "2.4")]


def test_a_text_box_is_read_once(docx, written):
    box = f"<w:pict><w:txbxContent><w:p>{math('x=1')}</w:p></w:txbxContent></w:pict>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    assert written(extract(docx(f"<w:p><w:r>{both}</w:r>{run('So')}</w:p>"))) == "So\n$$x = 1$$"


def test_the_symbol_font_is_read_as_it_shows(docx):
    font = '<w:rFonts w:ascii="Symbol"/>'
    body = f'<w:p><w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>{run("w", font)}</w:p>'
    assert extract(docx(body)).text == "≤ω"


def test_an_old_equation_object_is_named_in_a_warning(docx):
    old = '<w:r><w:object><o:OLEObject ProgID="Equation.DSMT4"/></w:object></w:r>'
    document = extract(docx(f"<w:p>{run('So')}{old}{old.replace('Equation.DSMT4', 'Excel.Sheet')}</w:p>"))
    assert document.text == "So …"
    assert document.warnings[0].startswith("Left out 1 formula with no form but an Equation Editor or MathType")


def shape(content, role="", top=0):
    place = f'<p:spPr><a:xfrm><a:off x="0" y="{top}"/></a:xfrm></p:spPr>'
    holder = f'<p:nvSpPr><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr>' * bool(role)
    content = content if "<" in content else f"<a:r><a:t>{content}</a:t></a:r>"
    return f"<p:sp>{holder}{place}<p:txBody><a:p>{content}</a:p></p:txBody></p:sp>"


def test_slides_are_pages_read_from_the_top_with_their_notes(pptx, written):
    display = shape(f"<a14:m><m:oMathPara>{math('𝑝=𝑚𝑣')}</m:oMathPara></a14:m>", top=9)
    both = f"<mc:AlternateContent><mc:Choice>{display}</mc:Choice><mc:Fallback>{shape('blank')}</mc:Fallback>"
    second = both + "</mc:AlternateContent>" + shape("It is", top=5) + shape("Momentum", "title", 20)
    document = extract(pptx(shape("Mechanics") + shape("1", "sldNum"), second, shape(f"<a14:m>{math('v')}</a14:m>")))
    assert written(document) == "Mechanics\nMomentum\nIt is\n$$p = mv$$\n$v$"
    assert [each.page for each in document.formulas] == [2, 2]
    assert (document.title, document.page_count, document.is_landscape) == ("Mechanics", 2, True)


def test_words_web_page_gives_the_equation_and_not_its_picture(written):
    comment = (
        "<!--[if gte msEquation 12]><m:oMath><m:rad><m:radPr><m:degHide m:val='on'/><span lang=EN></span></m:radPr>"
        "<m:deg></m:deg><m:e><b><i><m:r>u</m:r></i></b><m:r><m:rPr><m:sty\r\n m:val='p'/></m:rPr>&lt;&#960;</m:r></m:e>"
        "</m:rad></m:oMath><![endif]--><![if !msEquation]><!--[if gte vml 1]><v:shape/><![endif]--><![if !vml]>"
        "<img width=60 height=20 src='a_files/image002.png'><![endif]><![endif]>"
    )
    document = extract(f"<html><body><p>So {comment} holds.</p>".encode())
    assert written(document) == r"So $\sqrt{\boldsymbol{u} < \pi}$ holds."


def opendocument(zipped, kind, body, typed="a over b", **more):
    fraction = f'<mfrac><mi>a</mi><mi>b</mi></mfrac><annotation encoding="StarMath 5.0">{typed}</annotation>'
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<document-content><body><{kind}>{body}</{kind}></body></document-content>",
            "Object 1/content.xml": f'<math display="block"><semantics>{fraction}</semantics></math>',
            **more,
        }
    )


FRAME = '<frame><object href="./Object%201"/><image href="./Replacement"/><desc>formula</desc></frame>'


def test_an_opendocument_text(zipped, written):
    body = (
        "<tracked-changes><deletion><p>Gone</p></deletion></tracked-changes><h outline-level='2'>Ratio</h>"
        f"<p>So<s/>{FRAME}<note><note-citation>1</note-citation><note-body><p>Noted</p></note-body></note>.</p>"
        f"<table><table-row><table-cell><p>{FRAME}</p></table-cell><table-cell><p>(4)</p></table-cell></table-row>"
        "</table><p><frame><object-ole href='./Old'/></frame></p>"
    )
    document = extract(opendocument(zipped, "text", body, Old="Equation Native".encode("utf-16-le")))
    assert written(document) == "Ratio\nSo $\\frac{a}{b}$.\nNoted\n$$\\frac{a}{b}$$\n…"
    assert (document.format, document.formulas[1].number, len(document.warnings)) == ("odt", "4", 1)


def test_a_formula_that_libreoffice_cut_short_is_not_sure(zipped):
    (formula,) = extract(opendocument(zipped, "text", f"<p>{FRAME}</p>", "a over b {)} = c")).formulas
    assert not formula.is_sure


def test_an_opendocument_presentation(zipped, written):
    title = "<frame class='title' y='9cm'><text-box><p>Ratio</p></text-box></frame>"
    document = extract(opendocument(zipped, "presentation", f"<page/><page>{FRAME}{title}</page>"))
    assert (document.format, written(document), document.formulas[0].page) == ("odp", "Ratio\n$$\\frac{a}{b}$$", 2)


def book(zipped, **more):
    items = '<item id="a" href="a%201.xhtml"/><item id="b" href="b.xhtml"/><item id="c" href="lost.xhtml"/>'
    title = "<metadata><title>Waves</title></metadata>"
    spine = '<itemref idref="b"/><itemref idref="a"/><itemref idref="c"/>'
    return zipped(
        {
            "META-INF/container.xml": '<c><rootfiles><rootfile full-path="B/book.opf"/></rootfiles></c>',
            "B/book.opf": f"<p>{title}<manifest>{items}</manifest><spine>{spine}</spine></p>",
            "B/a 1.xhtml": '<html><title/><p>Then <img class="equation" src="e.png"/></p></html>',
            "B/b.xhtml": "<html><p>First <math><msqrt><mi>k</mi></msqrt></math></p></html>",
            "B/e.png": "png",
            **more,
        }
    )


def test_a_book_is_read_in_the_order_of_its_spine(zipped):
    document = extract(book(zipped))
    assert [(each.tex, each.image_url) for each in document.formulas] == [
        (r"\sqrt{k}", None),
        (None, "data:image/png;base64,cG5n"),
    ]
    assert (document.title, document.warnings) == ("Waves", ("The chapter B/lost.xhtml is missing from the book.",))


def test_locked_files_say_so(zipped):
    with pytest.raises(ExtractionError, match="DRM"):
        extract(book(zipped, **{"META-INF/encryption.xml": '<e><CipherReference URI="B/b.xhtml"/></e>'}))
    with pytest.raises(ExtractionError, match="password"):
        extract(opendocument(zipped, "text", "", **{"META-INF/manifest.xml": "<m><f><encryption-data/></f></m>"}))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE d [<!ENTITY e SYSTEM "other.xml">]><d>&e;</d>', "declares XML entities"),
        ("<d>" * 201, "nested more than 200 deep"),
        ("<d><p></d>", "not sound XML"),
    ],
)
def test_unsafe_or_broken_xml_is_refused(zipped, content, cause):
    with pytest.raises(ExtractionError, match=cause):
        extract(opendocument(zipped, "text", "", **{"content.xml": content}))


def test_a_damaged_package_is_read_or_refused_in_plain_words(docx, zipped):
    chance, refused = random.Random(1), 0
    for whole in (docx(f"<w:p>{math('x')}</w:p>"), book(zipped), opendocument(zipped, "text", f"<p>{FRAME}</p>")):
        for _ in range(150):
            data = bytearray(whole)
            for _ in range(3):
                data[chance.randrange(4, len(data))] = chance.randrange(256)
            try:
                extract(bytes(data))
            except ExtractionError:
                refused += 1
    assert 0 < refused < 450
