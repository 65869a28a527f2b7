"""A site plan as a picture, with the front of the lot at the bottom."""

from io import BytesIO

import numpy as np
import shapely
from PIL import Image, ImageColor, ImageDraw, ImageFont
from shapely.geometry import shape

from ...results import DrawnLine, SitePlan
from .layers import LOOKS, distance_of, pieces_of

WIDTH, HEIGHT = 1300, 1000  # pixels
MARGINS = np.array([330, 125])  # for the labels, at each side and at each end
TEXT, INK, PAPER = 22, "#1e2826", "white"
FILLS = {"lot": 18, "buildable": 70}  # opacity; a building is nearly solid


def diagram_png(drawing: SitePlan) -> bytes:
    out = np.array(drawing["lines"][0]["outward"])
    turn = np.array([[-out[1], out[0]], out])  # to the right on the page, and down it
    corners = shapely.get_coordinates(shape(drawing["lot"])) @ turn.T
    centre, size = (corners.min(0) + corners.max(0)) / 2, np.array([WIDTH, HEIGHT])
    scale = float(np.min((size - 2 * MARGINS) / np.maximum(np.ptp(corners, axis=0), 1)))

    def pixels(feet: np.ndarray) -> np.ndarray:
        return np.asarray((feet @ turn.T - centre) * scale + size / 2)

    image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    pen, pieces = ImageDraw.Draw(image, "RGBA"), pieces_of(drawing)
    for piece in pieces:
        color = ImageColor.getrgb(LOOKS[piece.layer].color)
        for part in shapely.get_parts(shape(piece.geometry)):
            points = pixels(shapely.get_coordinates(part)).ravel().tolist()
            if not piece.line:
                pen.polygon(points, (*color, FILLS.get(piece.layer, 215)))
            pen.line(points, color, 4 if piece.line or piece.layer == "lot" else 1)
    for line in drawing["lines"]:
        _label(pen, line, pixels(np.array(line["middle"])), turn @ line["outward"])
    for row, layer in enumerate(dict.fromkeys(piece.layer for piece in pieces)):
        top = 20 + row * 30
        pen.rectangle((20, top, 44, top + 20), LOOKS[layer].color)
        _write(pen, (54, top + 10), LOOKS[layer].title, "lm")
    _scale_bar(pen, scale)
    if drawing["origin"]:
        at, north = np.array([WIDTH - 70, 70]), turn @ (0, 1)
        pen.line([*(at - 28 * north), *(at + 20 * north)], INK, 3)
        side = north[::-1] * (8, -8)
        pen.polygon([*(at + 30 * north), *(at + 10 * north + side), *(at + 10 * north - side)], INK)
        _write(pen, tuple(at + 48 * north), "N", "mm")
    saved = BytesIO()
    image.quantize(32).save(saved, "PNG", optimize=True)
    return saved.getvalue()


def _label(pen: ImageDraw.ImageDraw, line: DrawnLine, at: np.ndarray, way: np.ndarray) -> None:
    length = f"{shape(line['lot_line']).length:,.1f} ft long"
    text = "\n".join([distance_of(line), ", ".join(filter(None, [length, line["street"]]))])
    right, down = (int(np.sign(each)) * (abs(each) > 0.3) for each in way.tolist())
    _write(pen, tuple(at + 14 * way), text, "mlr"[right] + "mad"[down])


def _scale_bar(pen: ImageDraw.ImageDraw, scale: float) -> None:
    feet = max((each for each in (10, 20, 50, 100, 200, 500) if each * scale < 240), default=5)
    pen.line([20, HEIGHT - 24, 20 + feet * scale, HEIGHT - 24], INK, 4)
    _write(pen, (20, HEIGHT - 34), f"{feet} ft", "ld")


def _write(pen: ImageDraw.ImageDraw, at: tuple[float, ...], text: str, anchor: str) -> None:
    align = {"l": "left", "m": "center", "r": "right"}[anchor[0]]
    font = ImageFont.load_default(TEXT)
    pen.text(
        (at[0], at[1]), text, INK, font, anchor, align=align, stroke_width=3, stroke_fill=PAPER
    )
