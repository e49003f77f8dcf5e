"""What runs when: changes, state, feedback and the cache of programs."""

import numpy as np
import pytest

import pinhole
from support import assert_same, chain, noise, open_graph, run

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
    assert passes_run(graph, image=noise("r8", SIZE), still=still) == 2 + 3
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


def test_programs_are_cached_on_disk_and_a_damaged_file_heals(tmp_path):
    def invert():
        graph = pinhole.Graph("Invert", pinhole.Context(cache_folder=tmp_path / "new folder"))
        assert graph(input=np.uint8([[5]]))["output"].tolist() == [[250]]
        [file] = (tmp_path / "new folder").iterdir()
        return file, file.stat().st_ino

    file, written = invert()
    assert invert() == (file, written)
    whole = file.read_bytes()
    for damaged in b"", whole[:100], whole[:-9] + b"something":
        file.write_bytes(damaged)
        invert()
        assert file.read_bytes() != damaged
