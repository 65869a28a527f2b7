"""How long a list of 50,000 sites takes to read, match and write."""

import random
from collections import Counter
from time import perf_counter

import pandas as pd

from core.exports.spreadsheets import to_csv, to_xlsx
from core.geo.atlas import Atlas
from core.geo.site_lists.answers import describe_sites
from core.geo.site_lists.matching import match_sites
from core.geo.site_lists.site_list import MAX_ROWS, read_site_list
from tests.bench.addresses import mistyped

HEADINGS = ["Ref", "Address", "City", "Owner", "Notes"]


def written(row):
    parts = (f"{row['number']:.0f}", row["direction"], row["street"], row["street_type"])
    return " ".join(filter(None, parts)).title()


def spoiled(row, chance):
    """A slip in the street's name, a number that may not exist, or a street that does not."""
    kind = chance.choice(["slip", "number", "street"])
    if kind == "slip" and len(row["street"]) > 4:
        return row | {"street": mistyped(row["street"], chance)}
    if kind == "street":
        return row | {"street": "".join(chance.choices("ABCDEFGHIKLMNOPRSTUW", k=8))}
    return row | {"number": row["number"] + chance.choice([1, 2, 40])}


def lists(atlas, count):
    chance = random.Random(1)
    index = atlas.frame("addresses").drop_duplicates(
        ["number", "direction", "street", "street_type"]
    )
    rows = index.sample(count, random_state=1).fillna("").to_dict("records")
    untidy = [spoiled(row, chance) if at % 5 == 0 else row for at, row in enumerate(rows)]

    def table(sites):
        return [
            [f"{at:06}", site, "Milwaukee", f"Owner {at}", "Seen"] for at, site in enumerate(sites)
        ]

    return {
        "real addresses.csv": to_csv(HEADINGS, table(map(written, rows))),
        "a fifth spoiled.xlsx": to_xlsx(HEADINGS, table(map(written, untidy))),
        "keys and addresses.csv": to_csv(
            ["Tax key", "Address"], ([it["id"], written(it)] for it in rows)
        ),
    }


def timed(step, *arguments):
    start = perf_counter()
    return step(*arguments), round(perf_counter() - start, 1)


def measure(workspace, count=MAX_ROWS):
    """Each list meets a newly opened atlas. The plan's own check is measured elsewhere."""
    figures = {}
    for name, content in lists(workspace.atlas("zoning"), count).items():
        atlas = Atlas.open("zoning", workspace.shelf, workspace.settings)
        sites, reading = timed(read_site_list, content, name)
        matches, matching = timed(match_sites, sites, atlas)
        answered = describe_sites(
            sites, matches, lambda keys: pd.DataFrame({"Tax key": keys, "Verdict": "Unknown"})
        )
        figures[name] = {
            "rows": len(sites.rows),
            "read_s": reading,
            "match_s": matching,
            "csv_s": timed(answered.to_csv)[1],
            "xlsx_s": timed(answered.to_xlsx)[1],
            "outcomes": dict(Counter(match.outcome.value for match in matches).most_common()),
        }
    return figures
