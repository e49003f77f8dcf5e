"""The value nodes against plain Python, each with its input from the host and from the device."""

import math

import cv2
import numpy as np
import pytest

import pinhole
from support import command, graph_of, node, open_graph, run

DAY = 86400
TIMES = np.cumsum(np.random.default_rng(1).uniform(0.01, 0.05, 150))
SIGNAL = np.float32(0.5 + 0.4 * np.sin(TIMES * 4) + np.random.default_rng(2).normal(0, 0.1, 150))


def pixel(number):
    return np.full((1, 1), number, np.float32)


def fed_by(side, nodes, outputs):
    """A graph in which "@x" is the number given to frame(), on that side."""
    supplier = "number" if side == "host" else "mean.luminance"
    for each in nodes.values():
        each["link"] = {pin: supplier if it == "x" else it for pin, it in each["link"].items()}
    nodes = nodes | {"mean": node("Mean", input="@image")}
    return open_graph(graph_of(nodes, outputs, number="float", image="image", reset="bang"))


def frame(graph, number, time, **more):
    return graph(number=float(number), image=pixel(number), time=time, **more)


def exponential(seconds):
    level = SIGNAL[0]
    for number, delta in zip(SIGNAL, np.diff(TIMES, prepend=TIMES[0]), strict=True):
        level += (number - level) * (1 - math.exp(-delta / seconds))
        yield level


def one_euro(seconds, beta):
    def share(cutoff, delta):
        return 1 / (1 + 1 / (2 * math.pi * cutoff * delta))

    level, speed = float(SIGNAL[0]), 0
    yield level
    for number, delta in zip(SIGNAL[1:], np.diff(TIMES), strict=True):
        speed += ((number - level) / delta - speed) * share(1, delta)
        level += (number - level) * share(1 / (2 * math.pi * seconds) + beta * abs(speed), delta)
        yield level


def hysteresis():
    on = False
    for number in SIGNAL:
        on = number >= 0.6 or (on and number > 0.4)
        yield on


def debounced(seconds):
    """Whether the signal is high, where that has lasted."""
    level, since = False, None
    for is_high, time in zip(SIGNAL > 0.5, TIMES, strict=True):
        since = None if is_high == level else time if since is None else since
        if since is not None and time - since >= seconds:
            level, since = is_high, None
        yield level


@pytest.mark.parametrize("side", ["host", "device"])
def test_nodes_with_state(side):
    nodes = {
        "smooth": node("Smooth", input="@x", seconds=0.2),
        "euro": node("Smooth", input="@x", seconds=0.2, mode="one_euro", responsiveness=2),
        "range": node("MapRange", input="@x", from_min=0.2, from_max=0.7, to_min=10, to_max=-10),
        "on": node("Hysteresis", input="@x"),
        "rise": node("Trigger", input="@on.output"),
        "count": node("Counter", up="@rise.output"),
        "toggle": node("Toggle", input="@rise.output"),
        "held": node("Hold", input="@x", sample="@on.output"),
        "high": node("Math", expression="a > 0.5", a="@x"),
        "calm": node("Trigger", input="@high.output", edge="both", debounce=0.1),
    }
    with fed_by(side, nodes, {name: f"{name}.output" for name in nodes}) as graph:
        frames = [frame(graph, *moment) for moment in zip(SIGNAL, TIMES, strict=True)]
        assert ("kernel values" in graph.plan()) == (side == "device")
    on = np.array(list(hysteresis()))
    rises = np.diff(on.astype(int), prepend=0) == 1
    expected = {
        "smooth": list(exponential(0.2)),
        "euro": list(one_euro(0.2, 2)),
        "range": np.interp(SIGNAL, [0.2, 0.7], [10, -10]),
        "on": on,
        "rise": rises,
        "count": np.cumsum(rises),
        "toggle": np.cumsum(rises) % 2,
        "held": SIGNAL[np.maximum.accumulate(np.where(on, np.arange(len(on)), 0))],
        "calm": np.diff(list(debounced(0.1)), prepend=False),
    }
    assert rises.sum() > 2
    for name, values in expected.items():
        np.testing.assert_allclose(
            [float(it[name]) for it in frames], values, 0, 2e-5, err_msg=name
        )


@pytest.mark.parametrize("side", ["host", "device"])
def test_state_outlasts_edits_and_nan_but_not_a_reset(side):
    nodes = {"count": node("Counter", up="@x", reset="@reset")}
    with fed_by(side, nodes, "count.output") as graph:
        assert [frame(graph, 1, time)["output"] for time in range(3)] == [1, 2, 3]
        with graph.edit() as edit:
            edit.add("before", "Smooth")
            edit.link("before.input", "mean.luminance")
            edit.link("smooth", "before.output")
        assert frame(graph, 1, 3) == {"output": 4, "smooth": 1}
        assert graph(image=pixel(np.nan), number=0, time=100) == {"output": 4, "smooth": 0}
        assert frame(graph, 1, 101, reset=True)["output"] == 0
        assert frame(graph, 1, 102)["output"] == 1


@pytest.mark.parametrize(
    ("shape", "wave"),
    [
        ("sine", lambda at: 0.5 - 0.5 * np.cos(2 * np.pi * at)),
        ("triangle", lambda at: 1 - abs(2 * at - 1)),
        ("saw", lambda at: at),
        ("square", lambda at: at < 0.5),
    ],
)
def test_the_shapes_of_an_lfo(shape, wave):
    with open_graph("Lfo") as graph:
        frames = [graph(shape=shape, period=0.7, phase=0.25, time=time) for time in TIMES]
    turns = TIMES / 0.7 + 0.25
    np.testing.assert_allclose([it["output"] for it in frames], wave(turns % 1), 0, 1e-6)
    assert sum(it["wrapped"] for it in frames) == int(turns[-1]) - int(turns[0])


@pytest.mark.parametrize("side", ["host", "device"])
def test_an_lfo_keeps_its_phase_for_thirty_days(side):
    period = 0.7
    nodes = {"lfo": node("Lfo", period=period, shape="saw", phase="@x"), "time": node("Time")}
    with fed_by(side, nodes, {"saw": "lfo.output", "seconds": "time.seconds"}) as graph:
        frame(graph, 0, 0)
        for time in np.linspace(0, 30 * DAY, 20011 if side == "host" else 503):
            graph.submit(time)
        for step in range(1, 20):
            time = 30 * DAY + step / 60
            results = frame(graph, 0, time)
            assert abs((results["saw"] - time / period + 0.5) % 1 - 0.5) * period < 1e-6
            assert results["seconds"] == time


def test_an_lfo_that_the_device_resets_is_smooth_after_thirty_days():
    nodes = {"lfo": node("Lfo", period=1, shape="saw", reset="@x")}
    with fed_by("device", nodes, "lfo.output") as graph:
        steps = [frame(graph, i == 2, 30 * DAY + 0.5 + i / 60)["output"] for i in range(6)]
    assert steps == pytest.approx(np.array([30, 31, 0, 1, 2, 3]) / 60, abs=1e-6)


def test_without_a_time_a_graph_follows_the_clock():
    with open_graph("Time") as graph:
        assert graph() == {"seconds": 0, "delta": 0}
        later = graph()
        assert 0 < later["seconds"] == later["delta"] < 5
        assert graph(time=100)["seconds"] == 100
        assert graph(time=40)["delta"] == 0
        with pytest.raises(pinhole.Error, match="time cannot be nan"):
            graph(time=math.nan)


def test_random_numbers_are_even_and_repeat_for_a_seed():
    def draw(seed):
        with open_graph("Random") as graph:
            return np.array([graph(seed=seed, time=time)["output"] for time in range(1000)])

    first, other = draw(1), draw(2)
    assert np.array_equal(first, draw(1))
    assert abs(np.corrcoef([first[:-1], first[1:], other[:-1]]) - np.eye(3)).max() < 0.1
    assert np.histogram(first, 5, (0, 1))[0].min() > 160


def test_transforms_and_vectors():
    nodes = {
        "move": node("Transform2D", translate=[3, 4], rotate=30, scale=[2, 2], center=[10, 20]),
        "both": node("MultiplyTransforms", matrix="@move.matrix", matrix2="@tilt"),
        "back": node("InvertTransform", matrix="@both.matrix"),
        "join": node("JoinVector", x=0.1, y=0.2, z=0.3),
        "smooth": node("Smooth", input="@join.color"),
        "split": node("SplitVector", input="@smooth.output"),
    }
    outputs = {"back": "back.matrix", "color": "smooth.output", "blue": "split.z"}
    tilt = np.array([[1, 0.2, 3], [0.1, 2, 5], [0.01, 0.02, 1]])
    results = run(graph_of(nodes, outputs, tilt="mat3"), tilt=tilt.ravel().tolist())
    move = np.vstack([cv2.getRotationMatrix2D((10, 20), -30, 2), [0, 0, 1]])
    move[:2, 2] += 3, 4
    np.testing.assert_allclose(np.ravel(results["back"]), np.linalg.inv(tilt @ move).ravel(), 1e-4)
    np.testing.assert_allclose([*results["color"], results["blue"]], [0.1, 0.2, 0.3, 1, 0.3], 1e-6)


@pytest.mark.parametrize(("name", "last"), [("a.csv", "1,0.500000,1,2"), ("a.jsonl", "[1,2]}")])
def test_the_command_gives_time_and_writes_a_vector(tmp_path, name, last):
    words = "--set", "expression=vec2(time * 2, 2)", "--frames", 2, "--rate", 2
    command("run", "Math", *words, "--out", f"output={tmp_path / name}")
    assert (tmp_path / name).read_text().splitlines()[-1].endswith(last)
