"""Retype real addresses as people do, and count those that land on the right parcel.

Run it as `python -m tests.bench.addresses`, with the address index and parcels imported.
"""

import json
import random
from collections import Counter

from core.geo.atlas import Atlas
from core.geo.geocoding.addresses import find_address
from core.settings import Settings
from core.shelf import Shelf

DIRECTIONS = {"N": "North", "S": "South", "E": "East", "W": "West"}
TYPES = {
    "ST": ["Street", "St."],
    "AV": ["Avenue", "Ave", "Ave."],
    "PL": ["Place"],
    "DR": ["Drive"],
    "RD": ["Road"],
    "BL": ["Boulevard", "Blvd"],
    "CT": ["Court"],
    "PK": ["Parkway", "Pkwy"],
    "LA": ["Lane", "Ln"],
    "CR": ["Circle", "Cir"],
    "TR": ["Terrace", "Ter"],
    "WA": ["Way"],
}
SPELLED = {"1ST": "First", "2ND": "Second", "3RD": "Third", "5TH": "Fifth", "6TH": "Sixth"}
SPELLED |= {"9TH": "Ninth", "13TH": "Thirteenth", "20TH": "Twentieth", "27TH": "Twenty-Seventh"}
SENTENCES = ["{}", "What is the zoning at {}?", "Can I open a 2,000 sq ft cafe at {} next year?"]


def mistyped(name, chance):
    at = chance.randrange(1, len(name) - 1)
    dropped, doubled = name[:at] + name[at + 1 :], name[:at] + name[at] + name[at:]
    swapped = name[:at] + name[at + 1] + name[at] + name[at + 2 :]
    return chance.choice([dropped, doubled, swapped])


def retyped(row, chance):
    street = row["street"]
    if street[0].isdigit():
        street = chance.choice([street.lower(), SPELLED.get(street, street), street[:-2]])
    else:
        is_slip = len(street) > 4 and chance.random() < 0.2
        street = (mistyped(street, chance) if is_slip else street).title()
    direction, kind = row["direction"], row["street_type"]
    words = [
        f"{row['number']:.0f}{row['suffix']}",
        direction and chance.choice([direction, f"{direction}.", DIRECTIONS[direction]]),
        street,
        kind and chance.choice([kind.title(), *TYPES[kind]]),
        row["unit"] and chance.choice(["Apt ", "#", "Unit "]) + row["unit"],
    ]
    place = ["", "", ", Milwaukee", ", Milwaukee, WI", f", Milwaukee, WI {row['zip']}"]
    text = " ".join(filter(None, words)) + chance.choice([*place, f" {row['zip']}"])
    return chance.choice([str, str, str.lower, str.upper])(text)


def verdict(atlas, row, match):
    """Right is the indexed parcel or its stack, or the newer parcel that bears the address."""
    if match.status != "found":
        return "asked" if match.candidates else "missed"
    parcel, indexed = match.parcel, atlas.feature(row["id"])
    if parcel.id == row["id"] or (indexed and indexed.geometry.equals(parcel.geometry)):
        return "same_site"
    words = (f"{row['number']:.0f}", row["direction"], row["street"], row["street_type"])
    is_retired = not indexed or indexed.geometry.geom_type == "Point"
    return "renumbered" if is_retired and parcel.name == " ".join(filter(None, words)) else "wrong"


def measure(atlas, count=1000, seed=1):
    chance = random.Random(seed)
    rows = atlas.frame("addresses").sample(count, random_state=seed).fillna("").to_dict("records")
    tally, failures = Counter(), []
    for row in rows:
        sentence = chance.choice(SENTENCES).format(retyped(row, chance))
        match = atlas.geocode(sentence[slice(*(find_address(sentence) or (0, 0)))])
        outcome = verdict(atlas, row, match)
        tally[outcome] += 1
        if outcome in ("asked", "missed", "wrong"):
            failures.append(f"{outcome}: {sentence} ({row['id']}) {match.message}")
    right = (tally["same_site"] + tally["renumbered"]) / count
    wrong = tally["wrong"] / count
    return {
        "count": count,
        "right": right,
        "wrong": wrong,
        "tally": dict(tally),
        "failures": failures,
    }


if __name__ == "__main__":
    settings = Settings(live=False)
    print(json.dumps(measure(Atlas.open("zoning", Shelf(settings.home), settings)), indent=1))
