from search.classification.examples import Example, text_features, with_one_spelling


def test_labels_that_are_typed_in_different_ways_are_one_class():
    labels = ["physics", "physics", "PHYSICS", "physics.", "ｐｈｙｓｉｃｓ", "café", "café", "cafe\u0301", "C", "C++"]
    examples = [Example("", text_features("words"), label) for label in labels]
    assert [example.label for example in with_one_spelling(examples)] == [*["physics"] * 5, *["café"] * 3, "C", "C++"]
