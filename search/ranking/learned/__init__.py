"""The learned ranker: a shortlist, signals for each formula on it, and boosted trees. docs/ranking.md describes it."""
