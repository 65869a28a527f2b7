"""Measuring the real lots, and finding a plan on a whole city of made-up zoning."""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from core.agent.loop import Agent
from core.agent.tools.zoning import finding_request
from core.agent.workspace import Workspace
from core.geo.stored_layers import shelve_layer
from core.settings import PROJECT_ROOT, Settings
from core.zoning.envelope.site_plan import draw_site
from core.zoning.find.lots import CityLots
from core.zoning.proposal import Proposal
from core.zoning.site import ZonedParcel
from tests.zoning.test_find import PLANS

RECTANGULAR = 0.99  # of its smallest enclosing rectangle, that a lot fills
STATE_PLANE = "EPSG:2289"  # Wisconsin South, in feet: not the projection that the product uses


def measuring(workspace):
    """Against each outline's smallest enclosing rectangle."""
    atlas = workspace.atlas("zoning")
    parcels = atlas.frame("parcels")
    parcels = parcels[parcels["true_outline"]]
    errors, shapes, corners, times = [], Counter(), Counter(), []
    for tax_key, lot in zip(parcels["id"], parcels.geometry.to_crs(STATE_PLANE), strict=True):
        started, site = time.perf_counter(), ZonedParcel(atlas.feature(tax_key), atlas)
        measured = site.outline
        draw_site(Proposal(), site.districts[0][0], site)
        times.append(time.perf_counter() - started)
        shapes[measured.kind] += 1
        corners[str(measured.corner)] += 1
        around = shapely.minimum_rotated_rectangle(lot)
        if lot.area / around.area >= RECTANGULAR:
            sides = np.sort(np.hypot(*np.diff(around.exterior.coords[:3], axis=0).T))
            ours = sorted([measured.width or np.inf, measured.depth or np.inf])
            errors.append(max(abs(sides - ours)))
    return {
        "rectangular lots": len(errors),
        "width and depth within 1 ft": int(np.sum(np.array(errors) <= 1)),
        "not measured, having no street": int(np.isinf(errors).sum()),
        "shapes": dict(shapes),
        "corner": dict(corners),
        "measured and drawn, median ms": round(1000 * median(times[1:]), 1),
    }


def finding(pack):
    """Each library is searched in a process of its own, so that its memory is its own."""
    geo = pack / "milwaukee" / "geo"
    parcels = gpd.read_parquet(geo / "parcels_approximate.parquet")
    counts = pd.read_csv(geo / "recorded" / "zoning_layer12_counts_2026-08-19.csv")
    codes, weights = counts.iloc[:, 0], counts.select_dtypes("number").iloc[:, 0]
    # Every district gets some lots, as each one costs a few checks.
    weights = (weights + 100) / (weights + 100).sum()
    parcels["ZONING"] = np.random.default_rng(0).choice(codes, len(parcels), p=weights)
    figures = {}
    for name, rows, partial in (
        ("a tenth, true outlines", parcels.iloc[::10], False),
        ("whole city, true outlines", parcels, False),
        ("whole city, approximate outlines", parcels, True),
    ):
        with tempfile.TemporaryDirectory() as folder:
            home, path = Path(folder, "home"), Path(folder, "parcels.parquet")
            rows.to_parquet(path)
            with Workspace(Settings(home=home, live=False)).shelf.update() as update:
                shelve_layer(update, path, name="parcels", partial=partial)
                shelve_layer(update, geo / "street_centerlines_2018.parquet", name="streets")
            command = [sys.executable, "-m", __name__, str(home)]
            printed = subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, check=True)
            figures[name] = {"parcels": len(rows)} | json.loads(printed.stdout)
    return figures


def _searched(home):
    agent = Agent(Workspace(Settings(home=home, live=False)))
    atlas = agent.workspace.atlas("zoning")
    atlas.frame("parcels")
    agent.ask(agent.start("zoning"), "Is a tavern allowed in LB2?")
    started = time.perf_counter()
    atlas.derived(CityLots)
    measured, seconds = time.perf_counter() - started, []
    for plan in PLANS:
        question, call = finding_request(Proposal.model_validate(plan))
        started = time.perf_counter()
        assert "taxkeys" in agent.ask(agent.start("zoning"), question, call=call).result
        seconds.append(round(time.perf_counter() - started, 2))
    return {
        "measuring every lot, once, s": round(measured, 2),
        "each plan, s": seconds,
        "peak MB": _peak_megabytes(),
    }


def _peak_megabytes():
    """From /proc, since getrusage carries the parent's peak over into a child."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


if __name__ == "__main__":
    print(json.dumps(_searched(Path(sys.argv[1]))))
