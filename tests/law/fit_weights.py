"""Refits data/search-weights.toml: python -m tests.law.fit_weights

SITECITE_HOME must hold the official text. Each question is also put to an empty library.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from core.law.embedding import load_embedder
from core.law.library import DOMAINS, Library
from core.law.search import judging
from core.law.search.features import signs
from core.law.search.index import Index
from core.law.search.question import read_question
from core.law.search.ranking import rank
from core.law.search.scope import Circumstances, mismatch
from core.settings import PROJECT_ROOT, Settings
from core.shelf import Shelf
from tests.bench.accuracy import is_under, read_cases

LEADS = ["score", "meaning", "missing_words", "wrong_kind", "definition"]
LEADS += ["in_setting", "special_setting"]
ANSWERS = ["base", "strength", "meaning", "coverage", "in_title", "missing_head", "lacks_kind"]
ANSWERS += ["pointed", "neighbour", "length"]
RIGHT = ["base", "odds", "margin", "length"]
SHRINK = 1.0  # the pull towards zero on each weight, in units of its sign's spread


def searched(homes, settings, embedder):
    """For each question that is judged: its right sections, and its contenders with their signs."""
    for library, domain in ((Library(Shelf(h), settings), d) for h in homes for d in DOMAINS):
        holdings = library.holdings(domain)
        index = Index(domain, holdings, embedder)
        for case in read_cases(PROJECT_ROOT / "tests" / "cases" / f"lookups-{domain}.jsonl"):
            text = case["question"]
            asked = read_question(text, domain, holdings)
            ranking = rank(index, holdings, asked.wording, Circumstances(text))
            if asked.cited or not (ranking.current and asked.wording.concepts):
                continue
            if not mismatch(text, ranking.current[0].matched_text, domain):
                field = [(hit, signs(hit, ranking, index)) for hit in judging.contenders(ranking)]
                yield case["expect"].get("sections", []), field


def is_right(hit, sections):
    quoted = hit.passage if not hit.summary_answers else None
    return is_under((quoted or hit).citation, sections)


def fit(choices, names):
    """Softmax regression by Newton's method. A choice is a list of (signs, whether right)."""
    rows = [np.array([[each.get(n, 0.0) for n in names] for each, _ in c]) for c in choices]
    pull = np.diag(SHRINK * np.vstack([each for each in np.vstack(rows) if each.any()]).var(axis=0))
    weights = np.zeros(len(names))
    for _ in range(15):
        slope, curve = -pull @ weights, pull + 1e-6 * np.eye(len(names))
        for row, choice in zip(rows, choices, strict=True):
            shares = np.exp(row @ weights - (row @ weights).max())
            shares /= shares.sum()
            wanted = shares * [right for _, right in choice]
            slope += (wanted / wanted.sum() - shares) @ row
            centred = row - shares @ row
            curve += (centred.T * shares) @ centred
        weights += np.linalg.solve(curve, slope)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def yes_or_no(found, label):
    return [(found, label), ({}, not label)]


def fit_all(questions):
    choices = [
        [(found, is_right(hit, right)) for hit, found in field] for right, field in questions
    ]
    leads = fit([each for each in choices if any(right for _, right in each)], LEADS)
    led = [(sections, *judging.choose_lead(field, leads)) for sections, field in questions]
    answers = fit([yes_or_no(found, bool(sections)) for sections, _, found, _ in led], ANSWERS)
    shown = [
        yes_or_no(judging.doubts(found, margin, answers), is_right(hits[0], sections))
        for sections, hits, found, margin in led
        if judging.weigh(found, answers) >= judging.DECLINE_BELOW
    ]
    return {"leads": leads, "answers": answers, "right": fit(shown, RIGHT)}


def main():
    settings = Settings.from_environment()
    modes = {"with_model": load_embedder(settings), "by_keyword": None}
    if not modes["with_model"] or not Shelf(settings.home).manifest().sources:
        raise SystemExit("Fitting needs the embedding model and an imported library.")
    lines = [
        "format = 1",
        "# Written by tests/law/fit_weights.py. core/law/signs.py has the signs.",
    ]
    with TemporaryDirectory() as empty:
        for mode, embedder in modes.items():
            questions = list(searched((settings.home, Path(empty)), settings, embedder))
            for model, weights in fit_all(questions).items():
                lines += [f"\n[{mode}.{model}]", *(f"{n} = {w}" for n, w in weights.items())]
    judging.WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
