"""What an edit costs in memory and uploads, counted in front of the OpenCL loader."""

import json
import os
import resource
import sys

import numpy as np
import pytest

from support import BUILD, ROOT, chain, command, context, execute, open_graph


@pytest.mark.parametrize("mode", ["live", "waiting"])
def test_an_edit_allocates_only_what_it_adds(mode):
    env = {
        "LD_PRELOAD": BUILD / "tests/libcount-calls.so",
        "PYTHONPATH": os.pathsep.join([str(ROOT / "host/adapters/python"), str(ROOT / "tests")]),
    }
    done = execute(sys.executable, ROOT / "tests/runtime/count_edits.py", mode, env=env)
    costs = json.loads(done.stdout)
    outputs = {name: cost.pop("output") for name, cost in costs.items()}
    assert costs.pop("start")["allocated"] > 20 * 64 * 32  # the counter sees the library's calls
    assert costs == {
        "set": {"plans": 0, "allocated": 0, "written": 0},
        "add a list": {"plans": 1, "allocated": 256 + 4 * 16, "written": 0},
        "add an image": {"plans": 1, "allocated": 64 * 32, "written": 0},
    }
    assert outputs["start"] != outputs["set"] == outputs["add a list"] == outputs["add an image"]
    assert np.mean(outputs["set"]) > 100  # all eight delays have kept their frames


def test_new_state_starts_empty_also_if_its_plan_never_ran():
    graph = open_graph(chain("Scale", "FrameDelay"))
    for _ in range(2):
        graph(image=np.uint8([[10]]))
    for name in "first", "second":
        with graph.edit() as edit:
            edit.add(name, "FrameDelay")
            edit.link(f"{name}.input", "n0.output")
            edit.link(name, f"{name}.output")
    outputs = graph(image=np.uint8([[20]]))
    assert {name: image.item() for name, image in outputs.items()} == {
        "output": 10,
        "first": 0,
        "second": 0,
    }


def test_the_last_frame_can_be_read_after_a_plan_has_borrowed_its_buffers():
    graph = open_graph(chain("Scale"))
    graph.feed("image", np.uint8([[10]]))
    graph.submit()
    with graph.edit() as edit:
        edit.add("more", "Invert")
        edit.link("more.input", "n0.output")
        edit.link("output", "more.output")
    assert graph.read().item() == 10
    assert graph()["output"].item() == 245


def test_running_out_of_address_space_is_an_error(tmp_path):
    if context().device.is_gpu:
        pytest.skip("a GPU's memory is not the process's")
    limit = 2_500_000 * 1024
    (tmp_path / "graph.json").write_text(json.dumps(chain(*[("Cache", {"max_delay": 1500})] * 2)))
    words = "run", tmp_path / "graph.json", "--in", f"image={tmp_path}/in.npy"
    np.save(tmp_path / "in.npy", np.zeros((500, 700, 4), np.uint8))
    done = command(
        *(*words, "--out", f"output={tmp_path}/out.npy"),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
    )
    assert "out of memory" in done.stderr
