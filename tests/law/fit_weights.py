"""Refits data/search-weights.toml: python -m tests.law.fit_weights

SITECITE_HOME must hold the official text. Each question is also put to an empty library.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from core.briefing import LOW_CONFIDENCE
from core.law.embedding import load_embedder
from core.law.library import DOMAINS, Library
from core.law.search import judging
from core.law.search.index import Index
from core.law.search.opening import opening, rate, seconds, weigh
from core.law.search.phrasing import opening_text
from core.law.search.question import read_question
from core.law.search.ranking import rank
from core.law.search.scope import Circumstances, mismatch
from core.settings import PROJECT_ROOT, Settings
from core.shelf import Shelf
from tests.law.cases import Case, law_cases

CASES = PROJECT_ROOT / "tests" / "cases"
FILES = {
    # Short, marked on one exact phrase, and a third of them unanswerable.
    "short": ("lookups-zoning", "lookups-nepa"),
    "untidy": ("reading/development-law", "reading/development-zoning", "reading/tuning-law"),
    # Only the confidence is fitted to these, so that it sees questions that nothing was tuned to.
    "calibration": ("reading/calibration-law",),
}
LEADS = (
    "score", "meaning", "in_title", "in_section", "missing_words", "definition", "in_setting",
    "special_setting", "quoted", "opens_summary", "opens_paragraph", "near_asking", "near_message",
    "quoted_near", "holds_asked", "holds_with_caption", "holds_story", "holds_telling",
    "holds_telling_story", "holds_pairs", "lacks_head", "gives_kind", "wordiness",
    "outside_named_law", "list_item", "topic_asking", "topic_message", "topic_overall",
    "summarised", "rules", "has_figure", "defines_asked", "wrong_kind", "resembles_asked",
    "resembles_story", "behind_sibling", "near_asking_in_story",
)  # fmt: skip
FOLLOWS = (
    "likelihood", "same_source", "comes_next", "same_provision", "other_voice", "overlap", "quoted",
    "adds_words", "same_citation",
)  # fmt: skip
ANSWERS = (
    "strength", "meaning", "coverage", "in_title", "missing_head", "missing_words", "lacks_kind",
    "pointed", "neighbour", "length", "story", "holds_with_caption", "lacks_head", "near_asking",
    "topic_message", "topic_overall", "foreign", "defines_asked", "topic_asking", "holds_story",
    "near_message", "outside_named_law", "special_setting",
)  # fmt: skip
RIGHT = (
    "answerable", "section_share", "entropy", "neighbour", "gives_kind", "resembles_asked",
    "story", "no_text",
)  # fmt: skip
SURE_AND_WRONG = 0.02  # of the calibration answers; under the 3% aimed for, since they are few
LEAST_SURE = 0.65  # of the calibration answers
TRICK = 0.5  # the weight of a short unanswerable question, since real ones are rarer
SHRINK = 3.0  # the pull towards zero on each weight, in units of its feature's spread


@dataclass
class Searched:
    case: Case
    group: str
    field: list  # each option, with its features

    def is_right(self, chosen):
        said = opening_text([each.statement for each in chosen])
        return self.case.is_cited_by(each.citation for each in chosen) and self.case.is_said_by(
            said
        )


def searched(library, embedder):
    """Each question that the models judge, with the sentences that could answer it."""
    for domain in DOMAINS:
        holdings = library.holdings(domain)
        index = Index(domain, holdings, embedder)
        for group, names in FILES.items():
            for case in (
                each
                for each in law_cases(*(CASES / f"{n}.jsonl" for n in names))
                if each.domain == domain
            ):
                asked = read_question(case.question, domain, holdings)
                if asked.cited:
                    continue
                ranking = rank(index, holdings, asked.wording, Circumstances(case.question))
                field = judging.measured_options(ranking, index, holdings)
                if field and not mismatch(asked.wording, field[0][0].hit.matched_text, domain):
                    yield Searched(case, group, field)


def table(rows, names):
    return np.array([[each[name] for name in names] for each in rows], dtype=float)


def fit_choice(choices, names):
    """Softmax regression. A choice lists (features, whether right), and any right one will do."""
    choices = [each for each in choices if any(right for _, right in each)]
    rows = table([found for each in choices for found, _ in each], names)
    right = np.array([right for each in choices for _, right in each])
    owner = np.repeat(np.arange(len(choices)), [len(each) for each in choices])
    spread = rows.std(axis=0) + 1e-9
    rows = (rows - rows.mean(axis=0)) / spread

    def loss(weights):
        odds = np.exp(rows @ weights)
        every, good = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = (odds / every[owner] - odds * right / good[owner]) @ rows
        return np.log(every / good).sum() + SHRINK * weights @ weights / 2, slope + SHRINK * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / spread
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def fit_chance(marked, names, counts=None):
    """Logistic regression on (features, whether so)."""
    rows = table([found for found, _ in marked], names)
    centre, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-9
    labels = [label for _, label in marked]
    model = LogisticRegression(C=0.5).fit((rows - centre) / spread, labels, counts)
    weights = model.coef_[0] / spread
    base = float(model.intercept_[0] - weights @ centre)
    return {"base": round(base, 2)} | dict(zip(names, weights.round(2).tolist(), strict=True))


def fit_opening(questions):
    leads = fit_choice([[(f, q.is_right([o])) for o, f in q.field] for q in questions], LEADS)
    pairs = []
    for each in questions:
        rated = rate(each.field, leads)
        if not each.is_right([first := rated[0].option]):
            pairs.append([(f, each.is_right([first, o])) for o, f in seconds(rated)])
    return leads, fit_choice(pairs, FOLLOWS)


def outcomes(questions, leads, follows, answers):
    """For each question that would be answered: its doubts, and whether the opening is right."""
    for each in questions:
        rated = rate(each.field, leads)
        # Without patterns, nothing says whether the sentence is right as well as the provision.
        marked = each.case.patterns or not each.case.sections
        if marked and judging.answer_odds(rated, answers) >= judging.DECLINE_BELOW:
            chosen = opening(rated, follows)
            found = judging.doubts(rated, answers)
            yield found | {name: each.group == name for name in FILES}, each.is_right(chosen)


def fit_all(questions):
    tuning = [each for each in questions if each.group != "calibration"]
    leads, follows = fit_opening(tuning)
    answers = fit_chance(
        [(rate(q.field, leads)[0].features, bool(q.case.sections)) for q in tuning],
        ANSWERS,
        [TRICK if q.group == "short" and not q.case.sections else 1 for q in tuning],
    )
    marked = list(outcomes(questions, leads, follows, answers))
    right = fit_chance(marked, [*RIGHT, "short", "untidy"])
    # The summaries were written with the tuning questions in view. A real one gets no such credit.
    del right["short"], right["untidy"]
    bars = {}
    for name, no_text in (("sure_from", False), ("sure_from_without_text", True)):
        fresh = [
            (expit(weigh(found, right)), ok)
            for found, ok in marked
            if found["calibration"] and found["no_text"] == no_text
        ]
        bars[name] = sure_from(fresh)
        sure = [ok for chance, ok in fresh if chance >= bars[name]]
        print(f" {name} = {bars[name]}: {len(sure)} sure, {sure.count(False)} of them wrong")
        report(fresh)
    models = {"leads": leads, "follows": follows, "answers": answers, "right": right}
    return bars, models


def sure_from(chances):
    """The least chance from which few of these (chance, whether right) are wrong.

    It stops rising before most answers are doubted, since a doubt on everything says nothing.
    """
    allowed = SURE_AND_WRONG * len(chances)
    bars = np.arange(LOW_CONFIDENCE, 1.005, 0.01)
    safe = next(bar for bar in bars if sum(c >= bar and not ok for c, ok in chances) <= allowed)
    highest = np.quantile([chance for chance, _ in chances], 1 - LEAST_SURE)
    return round(float(max(LOW_CONFIDENCE, min(safe, highest))), 2)


def report(chances):
    for low, high in pairwise((0, 0.5, 0.75, 0.9, 1)):
        if band := [each for each in chances if low < each[0] <= high]:
            said, found = np.mean(band, axis=0)
            print(f"  {len(band)} answers with a mean chance of {said:.2f}: {found:.0%} right")


def main():
    settings = Settings.from_environment()
    modes = {"with_model": load_embedder(settings), "by_keyword": None}
    if not modes["with_model"] or not Shelf(settings.home).manifest().sources:
        raise SystemExit("Fitting needs the embedding model and an imported library.")
    lines = [
        "format = 1",
        "# Written by tests/law/fit_weights.py. The features are in core/law/search/features.py.",
    ]
    with TemporaryDirectory() as empty:
        libraries = [Library(Shelf(home), settings) for home in (settings.home, Path(empty))]
        for mode, embedder in modes.items():
            questions = [each for library in libraries for each in searched(library, embedder)]
            print(mode)
            bars, models = fit_all(questions)
            lines += [f"\n[{mode}]", *(f"{name} = {bar}" for name, bar in bars.items())]
            for model, weights in models.items():
                lines += [f"\n[{mode}.{model}]", *(f"{n} = {w}" for n, w in weights.items())]
    judging.WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
