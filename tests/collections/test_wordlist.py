import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.collections.models import CollectionError
from search.collections.wordlist import read, written


@pytest.mark.parametrize(
    "text",
    [
        "ring 1.5\nprime ideal -2\n/x, y/ 3\n",
        'Word,Weight\r\n\r\nRings,1.5\r\n,\r\nprime ideal,-2\r\n"/x, y/",3\r\n',
        "ring;1,5;\nprime ideal;−2;\n/x, y/",
        "  ring\t+1.50\rprime-ideal: -2\r/x, y/\t３",
        "ring 9\nprime ideal -2\n/x, y/ 3\nrings 1.5",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text):
    assert {each.identity: each.weight for each in read(text, 3)} == {"ring": 1.5, "prime ideal": -2, "/x, y/": 3}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/a(b/", "not a regular expression"),
        ("/[ab/", "Close each bracket"),
        (r"/(a)\1/", "back-references"),
        ("/(?s)a/", "no flags"),
        ("/a/i", "between two slashes"),
        ("/a*/", "even an empty text"),
        ("/((a){99}){99}/", "more than 255 times"),
        ('{"word": "ring", "weight": 2}', "It is JSON"),
        ("群", "The index has no word"),
        ("+++ 2", "The index has no word"),
        ("fields medal 2014", "quotes"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    with pytest.raises(CollectionError, match=f"Line 2: .*{cause}"):
        read(f"ring 1\n{line}", 1)


@given(st.text("ab1 .,-/\\\"'()[]{}*?群論\n\0", max_size=20))
def test_what_is_read_is_written_so_that_it_reads_the_same(text):
    try:
        features = read(f"ring 1\n{text}", 1)
    except CollectionError:
        return
    again = read(written(features), 9)
    assert {(each.identity, each.weight) for each in again} == {
        (each.identity, each.weight) for each in features if each.weight
    }
