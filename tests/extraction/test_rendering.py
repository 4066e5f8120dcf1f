import io
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from PIL import Image

from extraction.rendering import RenderError, can_render, image_features, to_markup, to_mathml, to_png, to_svg

SVG = "{http://www.w3.org/2000/svg}"


def size_in_em(markup):
    return tuple(float(re.search(rf' {name}="([\d.]+)em"', markup)[1]) for name in ("width", "height"))


def test_an_svg_file_is_xml_with_a_spoken_name():
    svg = ElementTree.fromstring(to_svg(r"\frac{a}{b}<1"))
    assert svg.get("aria-label") == "a over b is less than 1"
    assert [shape.tag.removeprefix(SVG) for shape in svg[0]].count("path") == 4


def test_a_png_is_black_on_white_in_any_colour_of_the_authors():
    png = to_png(r"\color{red}E=\colorbox{blue}{$m$}c^2")
    image = Image.open(io.BytesIO(png)).convert("RGBA")
    assert image.getpixel((0, 0)) == (255, 255, 255, 255)
    assert image.convert("L").getextrema() == (0, 255)
    assert all(red == green == blue for _, (red, green, blue, _) in image.getcolors())


def test_a_display_is_set_larger_than_an_inline_formula():
    tex = r"\sum_{i=1}^n \frac1i"
    assert image_features(to_png(tex)).height > image_features(to_png(tex, display=False)).height


@pytest.mark.parametrize("format", ["PNG", "GIF", "JPEG"])
def test_any_image_gives_the_papers_five_features(format):
    file = io.BytesIO()
    Image.new("RGB", (40, 10), "white").save(file, format)
    size = file.tell()
    assert image_features(file.getvalue()) == (size, 40, 10, size / 400, 4.0)


@pytest.mark.parametrize("data", [b"", b"<svg/>", b"\x89PNG\r\n\x1a\n cut off"])
def test_what_is_no_image_is_refused(data):
    with pytest.raises(RenderError, match="not a PNG, GIF or JPEG"):
        image_features(data)


def test_japanese_is_text_in_its_place_and_at_its_width():
    svg = ElementTree.fromstring(to_svg(r"\frac{\text{距離}}{時}"))
    places = {text.text: re.findall(r"-?[\d.]+", text.get("transform"))[:2] for text in svg.iter(f"{SVG}text")}
    assert float(places["離"][0]) - float(places["距"][0]) == pytest.approx(1000)
    assert float(places["距"][1]) > 0 > float(places["時"][1])
    assert image_features(to_png(r"\text{運動エネルギー}")).width == 7 * 24


@pytest.mark.parametrize("display", [True, False])
def test_markup_holds_only_shapes_and_escaped_text(display):
    markup = to_markup(r"\href{javascript:f()}{x}\text{<script>\"a\" 日}\cancel{y}\boxed{\frac12}", display=display)
    elements = list(ElementTree.fromstring(f"<p>{markup}</p>").iter())
    assert {element.tag for element in elements} <= {"p", "svg", "g", "path", "rect", "line", "text", "math", "mspace"}
    assert {name for element in elements for name in element.attrib}.isdisjoint({"id", "href", "style", "class"})
    assert {element.get("fill") for element in elements} == {None, "currentColor"}
    assert "javascript" not in markup


def test_inline_markup_ends_at_the_baseline_and_keeps_room_below():
    assert size_in_em(to_markup("x_{i_j}", display=False))[1] == size_in_em(to_markup("x", display=False))[1]
    assert "<mspace depth=" in to_markup(r"\dfrac{a}{b}", display=False)
    assert "<mspace" not in to_markup("x", display=False)


@pytest.mark.parametrize(
    "tex",
    [
        r"\varGamma(x)\in\R",
        r"\operatornamewithlimits{arg\,min}_w f",
        r"\left<a\right>\big{|}\dotsb",
        r"\sum\limits_{\substack{i<n\\j>0}}\smash{x}",
        r"\text{Schr\"odinger \textbf{and $x^2$} \textcolor{red}{more}}",
        r"\begin{eqnarray}a&=&\bm b\label{e}\end{eqnarray}",
    ],
)
def test_what_the_renderers_lack_is_made_up_for(tex):
    assert can_render(tex)
    assert ElementTree.fromstring(to_mathml(tex)).tag.endswith("math")


@pytest.mark.parametrize(
    ("styled", "plain"),
    [(r"\boldsymbol\phi", r"\phi"), (r"\textbf{x}", r"\text{x}"), (r"\mathbb{1}", "1"), (r"\varGamma", r"\Gamma")],
)
def test_a_font_that_carries_meaning_is_drawn(styled, plain):
    assert to_png(styled) != to_png(plain)


def test_a_column_rule_runs_the_height_of_its_array():
    svg = ElementTree.fromstring(to_svg(r"\begin{array}{c|c}a&\boxed{b}\\c&d\\e&f\end{array}"))
    _, top, _, height = map(float, svg.get("viewBox").split())
    rule = max(svg.iter(f"{SVG}rect"), key=lambda rect: float(rect.get("height")))
    assert (float(rule.get("y")), float(rule.get("height"))) == pytest.approx((-top - height, height), abs=1)


def test_mathml_has_the_formulas_structure():
    assert "<mfrac><mi>a</mi><mi>b</mi></mfrac>" in to_mathml(r"\frac ab")


@pytest.mark.parametrize("render", [to_svg, to_png, to_markup, to_mathml])
@pytest.mark.parametrize(
    "tex",
    [
        "",
        r"\nosuchcommand x",
        r"\frac{a}{",
        r"\newcommand{\q}[1]{\q{#1#1}}\q{x}",
        pytest.param("a" + "{" * 5000 + "x" + "}" * 5000, id="deep"),
        pytest.param(r"\sqrt" * 3000 + " x", id="deep without braces"),
        pytest.param("x" * 30_000, id="long"),
    ],
)
def test_what_cannot_be_drawn_is_an_error(render, tex):
    with pytest.raises(RenderError):
        render(tex)


def test_a_huge_drawing_is_refused_before_it_is_rasterised():
    with pytest.raises(RenderError, match="too large"):
        to_png(r"\rule{99999em}{99999em}")


def test_threads_draw_what_one_thread_draws():
    def draw(power):
        return to_png(f"x^{{{power}}}"), to_mathml(f"x^{{{power}}}")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, range(40))) == list(map(draw, range(40)))


@pytest.mark.parametrize(("opening", "closing"), [(r"\frac{1}{", "}"), ("x^{", "}"), (r"\left(", r"\right)")])
def test_structures_are_drawn_to_a_depth_of_31(opening, closing):
    assert [can_render(opening * depth + "x" + closing * depth) for depth in (31, 32)] == [True, False]
