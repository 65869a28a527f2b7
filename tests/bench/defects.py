"""Scores the defects found in drafts: python -m tests.bench.defects [FOLDER...] [-v]"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from core.agent.workspace import Workspace
from core.nepa.review import checking
from core.nepa.review.draft import parse
from core.nepa.review.rules import FOLDER
from core.settings import Settings
from tests.nepa.review.planted import DEFECTS, planted_in, quotes


def reviewed(workspace, text):
    return checking.review(parse(text), ("", ""), workspace.library)[0].model_dump()


def score(workspace, folder):
    """A planted defect is found when one of its kind quotes it, and the sound twin lacks that."""
    found, planted, right, reported = Counter(), Counter(), Counter(), Counter()
    false, kinds, errors = [], 0, defaultdict(list)
    for case in planted_in(folder):
        sound, flawed = reviewed(workspace, case.sound), reviewed(workspace, case.flawed)
        kinds += flawed["draft"]["kind"] == case.kind
        false.append(len(sound["defects"]))
        anyway = {each["explanation"] for each in sound["defects"]}
        new = [each for each in flawed["defects"] if each["explanation"] not in anyway]
        for defect in case.defects:
            hit = any(quotes(each, defect) and each["kind"] == defect["kind"] for each in new)
            planted[defect["kind"]] += 1
            found[defect["kind"]] += hit
            errors[f"missed {defect['kind']}"] += [f"{case.name}: {defect['quotes']}"] * (not hit)
        for each in flawed["defects"]:
            true = each in new and any(quotes(each, defect) for defect in case.defects)
            reported[each["kind"]] += 1
            right[each["kind"]] += true
        wrong = [each for each in new if not any(quotes(each, defect) for defect in case.defects)]
        for each in sound["defects"] + wrong:
            errors[f"false {each['kind']}"].append(f"{case.name}: {each['title']} {each['quotes']}")
    return {
        "found": found.total(),
        "planted": planted.total(),
        "by_kind": {kind: f"{found[kind]}/{count}" for kind, count in sorted(planted.items())},
        "drafts": len(false),
        "kind_right": kinds,
        "false_in_each_sound_draft": false,
        "right_of_reported": {
            kind: (right[kind], count) for kind, count in sorted(reported.items())
        },
        "errors": [f"{what}: {each}" for what in sorted(errors) for each in errors[what]],
    }


def score_contents(workspace, folder):
    """How many of the requirements passed, and of those called gaps, a reader judged the same."""
    tallies, errors = {"addressed": [0, 0], "gap": [0, 0]}, []
    for key in map(json.loads, (folder / "contents.jsonl").read_text("utf-8").splitlines()):
        for point in reviewed(workspace, (folder / key["file"]).read_text("utf-8"))["findings"]:
            name, status = point["requirement"], point["status"]
            if name in key["addressed"] + key["gaps"] and status != "not_applicable":
                right = (status == "addressed") == (name in key["addressed"])
                tally = tallies["addressed" if status == "addressed" else "gap"]
                tally[:] = tally[0] + right, tally[1] + 1
                why = f"{key['file']}: {name} {status} {point['lacking']} {point['evidence']}"
                errors += [why] * (not right)
    return tallies, errors


def write_confidence(tallies):
    lines = [f"{name} = {{ right = {a}, reported = {b} }}\n" for name, (a, b) in tallies.items()]
    heading = (
        "# Written by python -m tests.bench.defects --calibrate. Do not edit it.\nformat = 1\n"
    )
    (FOLDER / "confidence.toml").write_text(f"{heading}\n[findings]\n{''.join(lines)}", "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[DEFECTS / "blind"])
    parser.add_argument("-v", "--verbose", action="store_true", help="list each error")
    parser.add_argument("--calibrate", action="store_true", help="write each finding's confidence")
    options = parser.parse_args()
    workspace = Workspace(Settings.from_environment())
    for folder in options.folders:
        scores = score(workspace, folder)
        errors = scores.pop("errors")
        if (folder / "contents.jsonl").exists():
            contents, wrong = score_contents(workspace, folder)
            scores["right_of_reported"] |= contents
            errors += wrong
        print(folder, *scores.items(), *errors * options.verbose, sep="\n")
        if options.calibrate:
            write_confidence(scores["right_of_reported"])


if __name__ == "__main__":
    main()
