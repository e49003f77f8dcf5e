"""What runs when: changes, state, feedback and the cache of programs."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import pinhole
from support import BUILD, BUILT_NODES, ROOT, assert_same, chain, execute, noise, open_graph, run

SIZE = (67, 35)


def passes_run(graph, **inputs):
    before = graph.stats["passes_run"]
    graph(**inputs)
    return graph.stats["passes_run"] - before


def test_nothing_runs_when_nothing_changed():
    graph = open_graph(chain("GaussianBlur"))
    first = graph(image=noise("r8", SIZE))["output"]
    assert passes_run(graph) == passes_run(graph, **{"n0.sigma": 2}) == 0
    assert_same(graph.read(), first)
    assert passes_run(graph, **{"n0.sigma": 3}) == 2
    assert graph.stats["plans"] == 1


def test_a_stills_work_is_done_once_beside_a_video():
    document = chain("Blur", "CopyMasked")
    document["inputs"]["still"] = {"type": "image"}
    document["nodes"]["heavy"] = {"type": "Dilate", "link": {"input": "still"}}
    document["nodes"]["mask"] = {"type": "Threshold", "link": {"input": "heavy.output"}}
    document["nodes"]["n1"]["link"]["mask"] = "mask.output"
    graph = open_graph(document)
    still = noise("r8", SIZE) // 2 + 3
    assert passes_run(graph, image=noise("r8", SIZE), still=still) == 1 + 3
    for seed in 1, 2, 3:
        assert passes_run(graph, image=noise("r8", SIZE, seed)) == 3
        assert_same(graph.read(), run(document, image=noise("r8", SIZE, seed), still=still))


def test_a_late_value_has_recycled_buffers_made_again():
    image = noise("r8", SIZE)
    graph = open_graph(chain(*["Blur"] * 5))
    graph(image=image)
    expected = run(chain(*["Blur"] * 3, ("Blur", {"radius": 1}), "Blur"), image=image)
    assert_same(graph(**{"n3.radius": 1})["output"], expected)


def test_state_advances_with_frames_and_not_with_ticks():
    graph = open_graph(chain("FrameDelay", "Scale"))
    first, second = noise("r8", SIZE, 1), noise("r8", SIZE, 2)
    graph(image=first)
    graph(image=second)
    assert_same(graph()["output"], first)
    assert not graph(**{"n1.gain": 0})["output"].any()
    assert_same(graph(**{"n1.gain": 1})["output"], first)
    assert_same(graph(image=first)["output"], second)


def test_reset_is_true_for_one_frame():
    graph = open_graph("FrameDelay")
    image = noise("r8", SIZE)
    graph(input=image)
    assert not graph(input=image, reset=True)["output"].any()
    assert_same(graph(input=image)["output"], image)


def feedback_loop():
    document = chain("CopyMasked")
    document["nodes"]["n0"]["link"] |= {"mask": "image", "input2": "fade.output"}
    document["nodes"]["last"] = {"type": "FrameDelay", "link": {"input": "n0.output"}}
    document["nodes"]["fade"] = {
        "type": "Scale",
        "link": {"input": "last.output"},
        "set": {"gain": 0.5},
    }
    return document


def test_feedback_through_a_frame_delay():
    graph = open_graph(feedback_loop())
    for spot in range(3):
        result = graph(image=np.uint8([np.eye(4)[spot] * 200]))["output"]
    assert result.tolist() == [[50, 100, 200, 0]]


def test_another_size_resets_what_no_longer_fits():
    graph = open_graph(feedback_loop())
    graph(image=np.full((2, 4), 200, np.uint8))
    assert graph(image=np.zeros((1, 3), np.uint8))["output"].tolist() == [[0, 0, 0]]


def test_a_size_that_fails_is_reported_and_the_next_works():
    graph = open_graph("CopyMasked")
    graph(input=noise("r8", (4, 4)), mask=noise("r8", (4, 4)))
    for _ in range(2):
        with pytest.raises(pinhole.Error, match="resize"):
            graph(input=noise("r8", (5, 5)))
    assert graph(mask=noise("r8", (5, 5)))["output"].shape == (5, 5)


def test_a_wrong_value_changes_nothing():
    document = chain("GaussianBlur")
    document["inputs"]["softness"] = {"type": "float", "default": 1}
    document["nodes"]["n0"]["link"]["sigma"] = "softness"
    graph = open_graph(document)
    wrong = {
        -1: "use 0 to 64",
        float("nan"): "out of range",
        "1,5": "decimal point",
        (1, 2): "a number",
    }
    for value, message in wrong.items():
        with pytest.raises(pinhole.Error, match=message):
            graph.set("softness", value)
    with pytest.raises(pinhole.Error, match='is linked to "softness"'):
        graph.set("n0.sigma", 2)
    assert graph.inputs["softness"].value == 1


def test_a_stand_in_supplies_an_image_until_it_is_fed():
    graph = open_graph("Invert", stand_in="TestScene")
    assert_same(graph()["output"], run("Invert", input=run("TestScene")))
    assert graph(input=np.uint8([[1]]))["output"].tolist() == [[254]]


TICKS = """
import ctypes, sys, numpy, pinhole
process = ctypes.CDLL(None)
class Heap(ctypes.Structure):
    _fields_ = [("figures", ctypes.c_size_t * 10)]
process.mallinfo2.restype = Heap
graph = pinhole.Graph("Scale", pinhole.Context(node_folders=["."]), live=sys.argv[1] == "True")
def tick():
    try:
        graph(input=numpy.uint8([[1]]))
    except pinhole.Error as error:
        return "does not compile" in str(error)
assert all(tick() for _ in range(10))
before = process.mallinfo2().figures[7]
assert all(tick() for _ in range(10_000))
print(process.mallinfo2().figures[7] - before, flush=True)
process.report_calls()
"""
PYTHON = {"PYTHONPATH": str(ROOT / "host/adapters/python")}


@pytest.mark.parametrize("live", [False, True])
def test_a_syntax_error_is_built_once_and_memory_stays_flat(tmp_path, live):
    shutil.copytree(BUILT_NODES / "scale", tmp_path / "scale")
    (tmp_path / "scale/kernel.cl").write_text("float pixel(float input) { oops }")
    env = PYTHON | {"LD_PRELOAD": BUILD / "tests/libcount-calls.so"}
    done = execute(sys.executable, "-c", TICKS, live, cwd=tmp_path, env=env)
    growth, calls = map(json.loads, done.stdout.splitlines())
    assert calls["builds"] == 1 and growth < 64 * 1024


def invert(cache, dtype=np.uint8):
    """In a new context, which has no program in memory."""
    graph = pinhole.Graph("Invert", pinhole.Context(cache_folder=cache))
    assert graph(input=np.array([[5]], dtype))["output"].item() == np.iinfo(dtype).max - 5


def test_programs_are_cached_on_disk_and_a_damaged_file_heals(tmp_path):
    cache = tmp_path / "new folder"
    invert(cache)
    [file] = cache.iterdir()
    whole, written = file.read_bytes(), file.stat().st_ino
    invert(cache)
    assert (file.read_bytes(), file.stat().st_ino) == (whole, written)
    too_long = whole[:16] + b"\xff" * 8 + whole[24:]
    for damaged in b"", whole[:20], whole[:100], whole[:-9] + b"something", too_long:
        file.unlink()
        file.write_bytes(damaged)
        file.chmod(0o444)
        invert(cache)
        assert file.read_bytes() != damaged and list(cache.iterdir()) == [file]


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    invert(tmp_path)
    [file] = tmp_path.iterdir()
    # These stop the superuser too, as permissions would not.
    for cache in file, file / "folder", "/proc/self":
        invert(cache)
    file.unlink()
    file.mkdir()
    invert(tmp_path)
    assert list(tmp_path.iterdir()) == [file]


def test_many_processes_can_fill_and_heal_one_cache_at_once(tmp_path):
    np.save(tmp_path / "in.npy", np.uint8([[5]]))
    env = os.environ | {"PINHOLE_CACHE": "cache"}
    words = BUILD / "bin/pinhole", "run", "Invert", "--in", "input=in.npy", "--out"
    for _ in "empty", "damaged":
        names = [f"{index}.npy" for index in range(6)]
        runs = [subprocess.Popen([*words, f"output={n}"], cwd=tmp_path, env=env) for n in names]
        assert [process.wait() for process in runs] == [0] * len(names)
        assert all(np.load(tmp_path / name).item() == 250 for name in names)
        [file] = (tmp_path / "cache").iterdir()
        written = file.stat().st_ino
        execute(*words, "output=0.npy", cwd=tmp_path, env=env)
        assert file.stat().st_ino == written
        file.write_bytes(file.read_bytes()[:100])


def test_the_programs_used_longest_ago_make_room(tmp_path):
    invert(tmp_path)
    [used] = tmp_path.iterdir()
    os.utime(used, (1, 1))
    programs = [tmp_path / f"{age:032x}.bin" for age in range(4)]
    others = [tmp_path / "0123456789abcdef.tuning", tmp_path / "someone's.bin"]
    for age, file in enumerate(programs + others):
        file.touch()
        os.truncate(file, 100 * 1024 * 1024)
        os.utime(file, (1000 - age, 1000 - age))
    invert(tmp_path)
    invert(tmp_path, np.uint16)
    assert [file.exists() for file in programs] == [True, True, False, False]
    assert all(file.exists() for file in [used, *others]) and len(list(tmp_path.iterdir())) == 6
