"""DrawPolygon against a count of crossings and distances in NumPy, and against OpenCV."""

import cv2
import numpy as np
import pytest

from support import assert_close, assert_same, chain, noise, open_graph, run

SIZE = (131, 77)
WHITE = [1, 1, 1, 1]
BLACK = np.zeros(SIZE[::-1], np.float32)
STAR = 60 + 40j + 45 * np.exp(0.8j * np.pi * np.arange(5) + 0.3j)
SHAPES = {
    "star": [STAR],
    "beyond every side": [np.array([-900 - 20j, 700 + 30.2j, 64 + 500j])],
    "two and a hole": [STAR / 3, np.array([50, 125, 125 + 70j, 50 + 70j]) + 3.5j, STAR / 2 + 58],
    "too few corners": [STAR[:1], STAR[1:3]],
}


def records(polygons):
    return [
        {"x": corner.real, "y": corner.imag, "contour": 7 - index}
        for index, polygon in enumerate(polygons)
        for corner in polygon
    ]


def edges_of(polygons, closed=True):
    for polygon in polygons:
        yield from list(zip(polygon, np.roll(polygon, -1), strict=True))[: None if closed else -1]


def drawn(polygons, **values):
    return run("DrawPolygon", input=BLACK, points=records(polygons), **{"color": WHITE} | values)


def area_inside(polygons, side=12):
    y, x = (np.mgrid[: SIZE[1] * side, : SIZE[0] * side] + 0.5) / side - 0.5
    inside = np.zeros(x.shape, bool)
    for a, b in edges_of(polygons):
        if a.imag != b.imag:
            crossing = a.real + (y - a.imag) * (b - a).real / (b - a).imag
            inside ^= ((a.imag <= y) != (b.imag <= y)) & (crossing < x)
    return cv2.resize(np.float32(inside), SIZE, interpolation=cv2.INTER_AREA)


def outline(polygons, thickness, closed):
    places = np.arange(SIZE[0]) + 1j * np.arange(SIZE[1])[:, None]
    nearest = np.full(places.shape, np.inf)
    for a, b in edges_of(polygons, closed):
        share = np.clip(((places - a) / (b - a)).real, 0, 1) if a != b else 0
        nearest = np.minimum(nearest, abs(places - a - share * (b - a)))
    return np.float32(np.clip(thickness / 2 + 0.5 - nearest, 0, 1))


@pytest.mark.parametrize("name", SHAPES)
def test_filling_covers_what_an_odd_number_of_edges_enclose(name):
    actual, expected = drawn(SHAPES[name], fill=True), area_inside(SHAPES[name])
    assert_close(actual, expected, atol=3 / 16)  # a pixel has 16 samples
    assert abs(actual - expected).mean() < 0.002


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("closed", [True, False])
def test_a_translucent_outline_is_even_at_its_joints(name, closed):
    actual = drawn(SHAPES[name], thickness=5, closed=closed, color=[1, 1, 1, 0.5])
    assert_close(actual, outline(SHAPES[name], 5, closed) / 2, atol=1e-3)


def test_polygons_that_share_an_edge_have_no_seam():
    a, b, c, d = -5 - 5j, 140 - 5j, 140 + 90j, -5 + 90j
    assert_close(drawn([np.array([a, b, c]), np.array([c, d, a])], fill=True), BLACK + 1, atol=0.07)


def test_a_polygon_of_many_batches_of_corners():
    circle = 65 + 38j + 36 * np.exp(2j * np.pi * np.arange(20001) / 20001)
    distance = abs(np.arange(SIZE[0]) + 1j * np.arange(SIZE[1])[:, None] - (65 + 38j))
    half = circle[:10001]  # so that the edge that closes it is long
    expected = np.clip(36.5 - distance, 0, 1) * np.clip(np.arange(SIZE[1]) - 37.5, 0, 1)[:, None]
    assert_close(drawn([circle[:1], half], fill=True), np.float32(expected), atol=0.15)
    assert_close(drawn([circle]), np.float32(np.clip(1.5 - abs(distance - 36), 0, 1)), atol=0.01)


@pytest.mark.parametrize("fill", [True, False])
def test_points_that_are_not_finite_are_passed_over(fill):
    holed = np.insert(STAR, [0, 2, 2, 5], [np.nan, complex(3, np.inf), np.nan, -np.inf])
    assert_same(drawn([holed, np.full(3, np.nan)], fill=fill), drawn([STAR], fill=fill))
    assert np.isfinite(drawn([STAR * 1e36], fill=fill)).all()
    assert not drawn([], fill=fill).any()


def test_any_points_make_one_polygon_in_colour():
    document = chain(("DrawPolygon", {"fill": True, "color": [1, 0, 0, 0.5]}))
    document["inputs"]["corners"] = {"type": "list", "record": "keypoint"}
    document["nodes"]["n0"]["link"]["points"] = "corners"
    image = noise("rgba8", SIZE)
    image[..., 3] = 255
    corners = [{"x": z.real, "y": z.imag, "octave": index} for index, z in enumerate(STAR)]
    ink = drawn([STAR], fill=True)[..., None] / 2
    expected = np.uint8(np.rint(image * (1 - ink) + ink * [255, 0, 0, 255]))
    assert_close(run(document, image=image, corners=corners), expected, 1)


def test_the_points_of_contours_fill_their_mask_even_when_they_overflow():
    mask = np.zeros(SIZE[::-1], np.uint8)
    cv2.circle(mask, (40, 30), 20, 255, 9)
    cv2.rectangle(mask, (80, 50), (120, 70), 255, -1)
    document = chain(("DrawPolygon", {"fill": True, "color": WHITE}))
    document["inputs"] |= {"mask": {"type": "image"}, "room": {"type": "int", "default": 1000}}
    document["nodes"]["found"] = {
        "type": "Contours",
        "link": {"input": "mask", "max_points": "room"},
    }
    document["nodes"]["n0"]["link"]["points"] = "found.points"
    core = cv2.erode(mask, np.ones((3, 3))) > 0
    with open_graph(document) as graph:
        filled = graph(image=BLACK, mask=mask)["output"]
        assert filled[core].min() == 1 and not filled[mask == 0].max() > 0.2
        with pytest.warns(match="has room for 300"):
            some = graph(room=300)["output"]
    assert some[:, :70].any() and not some[:, 70:].any()
