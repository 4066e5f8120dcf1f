from search.evaluation.plots import plots
from search.evaluation.reports import report
from search.evaluation.tables import rankers_table
from search.evaluation.trials import PARTS


def test_a_rival_ranker_is_set_against_the_papers_term_by_term():
    lists = {"rival": ["right", "other"], "paper": ["other", "right"]}
    part = {"documents": 1, "formulas": 2, "right": 1, "grades": {"right": 2}, "lists": lists}
    about = {"sample": False, "trained": "", "parts": dict.fromkeys(PARTS, part), "without": {}}
    figures = report([{"term": term, **about} for term in "abcdef"], "rival")
    table = rankers_table(figures)
    assert table.header == ["Measure", "Rival", "Paper", "Rival − paper"]
    assert table.rows[1] == ["MRR", "1.000 [1.000, 1.000]", "0.500 [0.500, 0.500]", "+0.500 [+0.500, +0.500] p=0.031"]
    assert plots(figures)["rankers"]().startswith(b"\x89PNG")
