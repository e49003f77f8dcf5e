"""What holds for all nodes of a kind, and for the code that they share."""

import json

import pytest

import pinhole
from support import ROOT, assert_same, noise, open_graph
from workouts.inputs import Workout, usual_input


def inputs_of(name, *types):
    return [pin.name for pin in open_graph(name).inputs.values() if pin.type in types]


# test_compiler.py leaves out all of a node's lists at once, and only beside an image. The matchers
# and Gemm have tests of their own.
@pytest.mark.parametrize(
    "name",
    [
        "BlobTracker",
        "DescriptorCollection",
        "DrawContours",
        "DrawMatches",
        "FindHomography",
        "RatioTest",
        "SparseFlow",
    ],
)
@pytest.mark.sweep
def test_each_list_and_matrix_may_be_left_unlinked(name):
    # A collection's eight sets are all alike.
    for missing in inputs_of(name, "list", "matrix")[:3]:
        with open_graph(name) as graph:
            fed = [pin for pin in inputs_of(name, "image", "list", "matrix") if pin != missing]
            try:
                outputs = graph(**{pin: usual_input(graph.pin(pin), Workout(), 0) for pin in fed})
            except pinhole.Error as error:
                assert error.status == -1
                assert f'node "{name}"' in str(error)
            else:
                assert outputs.keys() == graph.outputs.keys()


def stream(graph, format, width, height):
    """The outputs of two frames."""
    for seed in range(2):
        data = noise(format, (width, height if format == "yuyv" else height * 3 // 2), seed)
        for pin in {"input", "input2"} & graph.inputs.keys():
            graph.feed(pin, data, format)
        yield from graph().values()


@pytest.mark.parametrize(
    "name",
    ["BackgroundMog2", "Cache", "FrameDelay", "FrameDifference", "RunningAverage", "SampleAndHold"],
)
def test_a_stream_that_changes_its_size_and_chroma_starts_afresh(name):
    with open_graph(name) as used, open_graph(name) as fresh:
        list(stream(used, "yuyv", 66, 34))
        assert next(stream(used, "yuv420p", 66, 34)).shape[:2] == (34, 66)
        frames = (stream(graph, "yuv420p", 38, 50) for graph in (used, fresh))
        for actual, expected in zip(*frames, strict=True):
            assert_same(actual, expected)


def test_all_shared_files_fit_in_one_kernel_and_ids_start_again_from_1(tmp_path):
    includes = "".join(f'#include "{path.name}"\n' for path in sorted(ROOT.glob("kernels/*.cl")))
    (tmp_path / "kernel.cl").write_text(
        includes
        + """kernel void count(int given, const List strokes, global int *id, global int *after)
        {
            *id = new_id(given, 2);
            *after = ids_after(given, 3);
        }"""
    )
    manifest = {"pinhole": 1, "name": "Ids", "category": "Test", "summary": "-", "kind": "kernel"}
    manifest["inputs"] = {"given": {"type": "int"}, "strokes": {"type": "list", "record": "stroke"}}
    manifest["outputs"] = {"id": {"type": "int"}, "after": {"type": "int"}}
    (tmp_path / "node.json").write_text(json.dumps(manifest))
    graph = pinhole.Graph("Ids", pinhole.Context(node_folders=[tmp_path]))
    last = 2**31 - 1
    assert graph(given=0) == {"id": 3, "after": 3}
    assert graph(given=last - 3) == {"id": last, "after": 0}
    assert graph(given=last - 2) == {"id": 1, "after": 1}
