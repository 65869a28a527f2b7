"""Small maps drawn in feet, and imported as a person would import them."""

import geopandas as gpd
import numpy as np
import shapely

from core.agent.loop import Agent
from core.agent.tools.zoning import checking_request
from core.agent.workspace import Workspace
from core.geo.measure import from_feet
from core.geo.stored_layers import shelve_layer
from core.settings import Settings
from core.zoning.districts import all_districts
from core.zoning.proposal import Proposal

ORIGIN = (-87.93, 43.06)


def key(number):
    return f"{number + 1:010}"


def add_layer(workspace, name, rows, *, partial=False):
    """Each row has a `shape` in feet, and the publisher's columns."""
    frame = gpd.GeoDataFrame(
        [{column: v for column, v in row.items() if column != "shape"} for row in rows],
        geometry=from_feet(np.array([row["shape"] for row in rows], object), ORIGIN),
        crs=4326,
    )
    path = workspace.settings.home / f"{name}.parquet"
    path.parent.mkdir(parents=True, exist_ok=True)
    frame.to_parquet(path)
    with workspace.shelf.update() as update:
        shelve_layer(update, path, name=name, partial=partial, domain="zoning")


def town(home, lots, streets=None, *, partial=True):
    """A lot is a shape, or a row. `streets` gives each centre line's points by its name."""
    workspace = Workspace(Settings(home=home, live=False))
    usual = {"ZONING": "RT4", "TRUE_OUTLINE": True}
    rows = [
        usual
        | {"TAXKEY": key(at), "ADDRESS": f"{2 * at + 2} W MAIN ST"}
        | (lot if isinstance(lot, dict) else {"shape": lot})
        for at, lot in enumerate(lots)
    ]
    add_layer(workspace, "parcels", rows, partial=partial)
    if streets:
        lines = [{"name": name, "shape": shapely.LineString(at)} for name, at in streets.items()]
        add_layer(workspace, "streets", lines)
    return workspace


def checked(workspace, site, **plan):
    site = {"feature": key(site)} if isinstance(site, int) else site
    agent = Agent(workspace)
    question, call = checking_request(Proposal.model_validate({"site": site, **plan}))
    return agent.ask(agent.start("zoning"), question, call=call)


def made_up_city(count, random):
    """Rows of lots of many sizes and every district, between parallel streets."""
    codes = [each.code for each in all_districts() if each.has_tables] + ["PD", "X", None]
    lots, streets = [], {"N EDGE ST": [(-30, -30), (-30, 400 * (count // 20 + 1))]}
    for at in range(count):
        row, place = divmod(at, 20)
        west, south = 0 if place == 0 else lots[-1]["shape"].bounds[2], 400 * row
        width = random.choice([16, 20, 24, 30, 36, 40, 50, 60, 75, 100, 160]) + random.uniform(
            -1, 1
        )
        shape = shapely.box(west, south, west + width, south + random.uniform(50, 240))
        lots.append(
            {
                "shape": shape,
                "ZONING": random.choice(codes),
                "TRUE_OUTLINE": random.random() < 0.85,
                "LOT_AREA": round(shape.area) if random.random() < 0.5 else None,
                "LAND_USE": random.choice([8880, 8810]),
            }
        )
        streets[f"W STREET{row} ST"] = [(-30, south - 30), (3500, south - 30)]
    return lots, streets
