"""FilterList, MapList and TransformPoints against NumPy, fused and not."""

import cv2
import numpy as np
import pytest

import pinhole
from support import graph_of, node, open_graph, run

BLOBS = {"type": "list", "record": "tracked_blob"}
TILT = np.array([[1.2, 0.1, 5], [-0.2, 0.9, 7], [0.001, 0.002, 1]])


def blobs(graph, count):
    chance = np.random.default_rng(count)
    records = np.zeros(count, graph.pin("list").dtype)
    for name in ("x", "y", "bounds", "velocity"):
        records[name] = chance.uniform(1, 100, records[name].shape)
    records["area"] = chance.integers(0, 100, count)
    records["id"] = 2**30 + np.arange(count)
    records["angle"] = np.nan
    return records


@pytest.mark.parametrize("fuse", [True, pytest.param(False, marks=pytest.mark.sweep)])
def test_a_chain_filters_maps_and_transforms(fuse):
    nodes = {
        "large": node("FilterList", list="@list", where="area > a && id % 3 != 0", a="@least"),
        "speed": node("MapList", list="@large.list", field="speed", expression="length(velocity)"),
        "floor": node("TransformPoints", list="@speed.list", anchor="feet", matrix=TILT.tolist()),
        "right": node("FilterList", list="@floor.list", where="x > 40"),
        "first": node("FilterList", list="@right.list", where="index < count / 2"),
    }
    outputs = {"all": "right.list", "half": "first.list"}
    with open_graph(graph_of(nodes, outputs, list=BLOBS, least="int"), fuse=fuse) as graph:
        assert graph.pin("all", output=True).dtype.names[-1] == "speed"
        for count, least in [(0, 0), (1, -1), (255, 30), (257, 100), (70001, 30)]:
            given = blobs(graph, count)
            results = graph(list=given, least=least)
            kept = given[(given["area"] > least) & (given["id"] % 3 != 0)]
            feet = kept["bounds"][:, :2] + (kept["bounds"][:, 2:] - 1.0) * [0.5, 1]
            floor = cv2.perspectiveTransform(feet[None], TILT)[0] if len(kept) else feet
            kept, floor = kept[floor[:, 0] > 40], floor[floor[:, 0] > 40]
            for name in ("id", "area", "bounds", "angle"):
                np.testing.assert_array_equal(results["all"][name], kept[name])
            np.testing.assert_allclose(results["all"]["y"], floor[:, 1], 1e-5, 1e-4)
            np.testing.assert_allclose(results["all"]["speed"], np.hypot(*kept["velocity"].T), 1e-6)
            assert results["half"]["id"].tolist() == kept["id"][: (len(kept) + 1) // 2].tolist()
        assert graph.stats["passes"] == (2 if fuse else 5)


def test_a_filter_takes_a_value_from_the_device_and_any_record():
    nodes = {
        "sizes": node("Summarize", list="@list", expression="radius"),
        "calm": node("Smooth", input="@sizes.mean", seconds=0),
        "large": node("FilterList", list="@list", where="radius > a", a="@calm.output"),
        "moved": node("TransformPoints", list="@large.list", anchor="feet", size=[640, 480]),
    }
    document = graph_of(nodes, "moved.list", list={"type": "list", "record": "circle"})
    with open_graph(document) as graph:
        assert len(graph()["output"]) == 0
        graph.set("list", [[1, 2, 3], [4, 5, 9]])
        assert graph()["output"].tolist() == [(4, 5, 9)]
        assert graph.result("output").image_size == (640, 480)


def test_a_filtered_list_that_had_overflowed_warns():
    nodes = {
        "blobs": node("Blobs", input="@image", max_count=2, min_area=0),
        "kept": node("FilterList", list="@blobs.blobs"),
    }
    image = np.zeros((5, 21), np.uint8)
    image[2, ::4] = 255
    with open_graph(graph_of(nodes, "kept.list", image="image")) as graph:
        graph.feed("image", image)
        with pytest.warns(pinhole.GraphWarning, match=r'raise "blobs.max_count"'):
            assert len(graph()["output"]) == 2


@pytest.mark.parametrize(
    ("field", "expression", "words"),
    [
        ("aera", "1", 'is "aera"; did you mean "area"?'),
        ("float", "1", "cannot name a field"),
        ("x; }", "1", "cannot name a field"),
        ("x", "velocity", 'it gives a vec2, but "x" is a float'),
    ],
)
def test_a_wrong_field_is_refused(field, expression, words):
    with open_graph("MapList") as graph, pytest.raises(pinhole.Error) as raised:
        graph(field=field, expression=expression)
    assert words in str(raised.value)


@pytest.mark.parametrize("name", ["float", "read_only", "image2d_t", "vec_step"])
def test_a_word_of_opencl_cannot_name_a_field(name):
    with pytest.raises(pinhole.Error, match="cannot name a field"):
        run(graph_of({"n": node("MapList", list=[[1, 2]], field=name)}, "n.list"))
