"""Write the bundled sample maps: `python -m scripts.make_sample`."""

import json
from pathlib import Path

import shapely
from pyproj import Proj
from shapely.geometry import mapping

from core.geo.local import SAMPLE
from scripts.sample import fire, town
from scripts.sample.sheet import Sheet


def files() -> dict[Path, str]:
    """The text of every sample file, by its path under data/sample."""
    return {
        Path(sheet.domain, f"{layer}.geojson"): _geojson(sheet, layer)
        for sheet in (town.draw(), fire.draw())
        for layer in sheet.layers
    }


def _geojson(sheet: Sheet, layer: str) -> str:
    plane = Proj(proj="laea", lon_0=sheet.origin[0], lat_0=sheet.origin[1], ellps="WGS84")
    lines, shapes = [], []
    decimals = 7 if layer == "parcels" else 6  # a lot is measured to the inch
    for shape, properties in sheet.layers[layer]:
        geometry = None
        if shape is not None:
            placed = shapely.transform(
                shape, lambda x, y: plane(x, y, inverse=True), interleaved=False
            )
            rounded = shapely.transform(placed, lambda points: points.round(decimals))
            shapes.append(shapely.orient_polygons(shapely.normalize(rounded)))
            geometry = mapping(shapes[-1])
        feature = {"type": "Feature", "properties": properties, "geometry": geometry}
        lines.append(json.dumps(feature, separators=(",", ":")))
    head = {
        "type": "FeatureCollection",
        "format": 1,
        "source": "SiteCite sample",
        "caveat": sheet.caveats.get(layer, "Sample data: invented for illustration."),
        **({"bbox": shapely.total_bounds(shapes).tolist()} if shapes else {}),
    }
    return json.dumps(head)[:-1] + ', "features": [\n' + ",\n".join(lines) + "\n]}\n"


if __name__ == "__main__":
    for name, text in files().items():
        (SAMPLE / name).parent.mkdir(parents=True, exist_ok=True)
        (SAMPLE / name).write_text(text, encoding="utf-8", newline="\n")
