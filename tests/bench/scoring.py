"""Scores cases that can be put in several ways, such as JSON and words."""

import json
from pathlib import Path

from core.briefing import LOW_CONFIDENCE


def read_lines(path):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def score_ways(agent, cases, ways, faults, verbose):
    figures = {}
    for way in ways:
        right = confidently_wrong = 0
        for case in cases:
            briefing = way(agent, case)
            found, confidence = faults(case, briefing), briefing.proof_layer.confidence
            right += not found
            is_sure = briefing.outcome == "answered" and confidence >= LOW_CONFIDENCE
            confidently_wrong += bool(found) and is_sure
            if verbose and found:
                print(f"{case['id']} {way.__name__} {confidence:.2f} {found} {case['expect']}")
                print(f"  {case['text']}\n  {case.get('why', '')}")
                print(f"  {briefing.content.summary[:200]}")
                print(f"  {[f'{f.field}={f.value}' for f in briefing.content.understood]}")
        figures[way.__name__] = f"{right}/{len(cases)} right, {confidently_wrong} confidently wrong"
    return figures
