from search.formulas.meanings.symbols import UsedSymbols
from search.language.concepts import Concept, Formula, Symbol
from search.searches.meanings import with_meanings

SYMBOLS = (Symbol("F", "net force", "合力", "N"), Symbol("m", "mass", "質量", "kg"), Symbol("a", "acceleration"))
NEWTON = Concept("newton", ("Newton's second law",), (Formula(("F = m a",)),), symbols=SYMBOLS)


def result(tex, document=1, sure=True, **meanings):
    listed = [{"symbol": symbol, "meaning": meaning} for symbol, meaning in meanings.items()]
    return {"tex": tex, "sure": sure, "document": document, "meanings": listed}


def shown(*arguments):
    meanings = with_meanings(*arguments)["meanings"]
    return [(each["symbol"], each["meaning"], each.get("unit"), each.get("source")) for each in meanings]


def test_the_sources_own_meaning_stays_and_the_handbook_fills_the_rest():
    assert shown(result("F=ma", m="inertial mass"), NEWTON) == [
        ("F", "net force", "N", "handbook"),
        ("m", "inertial mass", None, None),
        ("a", "acceleration", None, "handbook"),
    ]


def test_another_formula_in_the_concepts_notation_gets_meanings_but_no_units():
    assert shown(result("a = F/m"), NEWTON)[1] == ("F", "net force", None, "handbook")


def test_nothing_is_carried_to_other_notation_a_contradicting_source_or_a_guess():
    assert shown(result("y = m x + b"), NEWTON) == []
    assert shown(result("a = F/m", m="number of months"), NEWTON) == [("m", "number of months", None, None)]
    assert shown(result("F = ma", sure=False), NEWTON) == []


def test_other_sources_must_state_the_same_formula_or_agree():
    same, mass, body = result("p=mv", 2, v="velocity"), result("F=ma", 3, m="mass"), result("W=mg", 4, m="body mass")
    assert shown(result("p = m v"), None, [same, mass]) == [("v", "velocity", None, "sources")]
    assert shown(result("p = m v"), None, [mass, body]) == [("m", "mass", None, "sources")]
    assert shown(result("p = m v"), None, [same, result("p=mv", 5, v="volume")]) == []


def test_only_symbols_that_call_for_a_meaning_are_counted():
    tex = r"\hat y = \sum_{i=1}^n i x_i + \int e^{\pi t} \, dt + \Delta T + \text{rest}"
    assert list(UsedSymbols(tex).symbols()) == [r"\hat{y}", "n", "x_{i}", "t", r"\Delta T"]
