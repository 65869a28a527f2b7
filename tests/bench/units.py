"""Time to screen a project of many units, from its JSON to the briefing, on local layers."""

import json
from statistics import median

import numpy as np
import shapely

from core.agent.tools.nepa import screening_request
from core.briefing import ToolCall
from core.nepa.project import Project
from tests.bench.engine import seconds

FIRE = "cedar-creek-2022"
SIZES = (50, 100, 200, 400)
RADIUS = 0.002  # degrees, for about 27 acres
RUNS = 3


def scattered_units(fire, count, seed):
    """Outlines of 64 points each, anywhere in the fire, so that some overlap."""
    west, south, east, north = fire.bounds
    points = shapely.points(
        np.random.default_rng(seed).uniform((west, south), (east, north), (10 * count, 2))
    )
    outlines = shapely.buffer(
        points[shapely.intersects(fire, points)][:count], RADIUS, quad_segs=16
    )
    assert len(outlines) == count
    return [
        {"name": str(n), "geometry": json.loads(shapely.to_geojson(o))}
        for n, o in enumerate(outlines, 1)
    ]


def measure(agent):
    """Every run has new outlines, so that no cache of overlaps can help."""
    fire = agent.workspace.atlas("nepa").feature(FIRE).geometry
    shapely.prepare(fire)
    seeds = iter(range(1000))

    def run(count, **facts):
        units = scattered_units(fire, count, next(seeds))
        message, call = screening_request(
            Project(proposed_actions=["salvage_logging"], units=units, **facts)
        )
        conversation = agent.start("nepa")
        took = seconds(agent.ask, conversation, message, call=call)
        assert len(conversation.turns[-1].briefing.result["units"]) == count
        return took, conversation

    figures = {"200 units, with the layers still to be read": f"{run(200)[0]:.2f} s"}
    for count in SIZES:
        figures[f"{count} units"] = f"{median(run(count)[0] for _ in range(RUNS)):.2f} s"
    took, conversation = run(200, stream_buffer_feet=100)
    figures["200 units, less stream buffers"] = f"{took:.2f} s"
    first = len(json.dumps(conversation.memory))
    for miles in range(1, 21):
        call = ToolCall(name="screen_project", arguments={"temporary_road_miles": miles})
        took = seconds(agent.ask, conversation, "Change the road.", call=call)
    last = len(json.dumps(conversation.memory))
    figures["its 20th edit"] = (
        f"{took:.2f} s; stored, {last / 1e6:.2f} MB against {first / 1e6:.2f} at first"
    )
    return figures
