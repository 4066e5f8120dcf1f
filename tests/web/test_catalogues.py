"""Nothing that a page can say is left untranslated."""

import gettext
import re

import pytest
from django.utils import translation
from selectolax.lexbor import LexborHTMLParser

from search.classification.shipped import KINDS, SUBJECTS
from search.runtime.translation import translated
from search.searches.results import MATCH_WORDS
from tests.web import catalogues


def test_every_marked_message_has_a_translation():
    marked, entries = catalogues.marked(), catalogues.entries("django")
    assert "Search afresh" in marked and "Formula sheet" in marked
    assert [message for message in marked if not entries.get(message)] == [], "Add these to django.po."
    assert [message for message in entries if message not in marked] == [], "Take these out of django.po."


def test_every_sentence_that_is_made_in_english_has_a_translation():
    entries = catalogues.entries("sentences")
    made = [(text, name) for name, text in catalogues.sentences()]
    made += ((text, "a table of names") for names in (KINDS, SUBJECTS, MATCH_WORDS) for text in names.values())
    assert ("The formula is not an equation.", "search/calculation/equations.py") in made
    assert [each for each in made if not entries.get(each[0])] == [], "Add these to sentences.po."


@pytest.mark.parametrize("name", ["django", "sentences"])
def test_the_compiled_catalogue_matches_its_source(name):
    with (catalogues.FOLDER / f"{name}.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    found = {key[0] if isinstance(key, tuple) else key: text for key, text in compiled.items() if key}
    assert found == catalogues.entries(name), "Run: termula compilemessages"


def test_a_translation_keeps_its_markup_and_invents_no_placeholder():
    for english, japanese in catalogues.entries("django").items():
        for part in (r"<[^>]+>", r"%(?:\(\w+\))?[sd]"):
            assert sorted(re.findall(part, english)) == sorted(re.findall(part, japanese))
        assert '"' in english or '"' not in japanese  # it may stand in an attribute
    for english, japanese in catalogues.entries("sentences").items():
        places = re.findall(r"\{(\d)\}", english)
        assert places == [str(place) for place in range(len(places))]
        assert set(re.findall(r"\{(\d)", japanese)) <= set(places)


def test_no_template_has_unmarked_english():
    marked = r"(?s)\{% block(translate| body_class).*?\{% endblock(translate)? %\}|\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}"
    bare = {path.name: re.sub(marked, " ", path.read_text(encoding="utf-8")) for path in catalogues.TEMPLATES}
    found = {name: catalogues.english_in(LexborHTMLParser(text)) for name, text in bare.items()}
    assert {name: words for name, words in found.items() if words} == {}
    assert catalogues.english_in(LexborHTMLParser('<p title="Some help">Some words</p>')) == ["Some help", "Some words"]


def test_no_script_has_english_of_its_own():
    for path in (catalogues.ROOT / "static").glob("*.js"):
        code = re.sub(r"(?m)(^| )// .*", "", path.read_text(encoding="utf-8"))
        assert re.findall(r"[\"`][A-Z][a-z]+[.:]? .*", code) == [], path.name


@pytest.mark.parametrize(
    ("english", "japanese"),
    [
        ("2 of 9 documents could not be read.", "9 件中 2 件の文書を読み込めませんでした。"),
        ("It is stated in a theorem. It is not an equation, though.",
         "定理の中で述べられています。ただし、等式ではありません。"),
        ("Removed 3 documents. The samples stay as they are.", "文書 3 件を削除しました。サンプルは変更していません。"),
        ("Removed “Dr. Who {1} %s”.", "「Dr. Who {1} %s」を削除しました。"),
        ("Removed “Physics”.", "「Physics」を削除しました。"),
        ("a.pdf: The file is empty.", "a.pdf: ファイルが空です。"),
        ("Left out page 4. A page has more than 5 characters, which is the limit.",
         "4 ページを省きました。1 ページの要素数が上限（5 文字）を超えています。"),
        ("arXiv asked for a pause, so it will not be asked for 2 minutes.",
         "arXiv から待機を求められました。2 分間は問い合わせを控えます。"),
        ("The file is empty. Something new happened.", "ファイルが空です。Something new happened."),
        ("a: " * 600, "a: " * 600),
        ("", ""),
    ],
    ids=lambda text: text[:20],
)  # fmt: skip
def test_a_finished_sentence_is_translated_with_what_was_filled_into_it(english, japanese):
    assert translated(english) == english
    with translation.override("ja"):
        assert translated(english).strip() == japanese.strip()
