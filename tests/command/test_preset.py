"""--preset: what is loaded, what is saved and when, and what is never lost."""

import json
import math
import os
import random
import signal
import socket
import time
from pathlib import Path

import numpy as np
import pytest

from media_support import running
from osc_support import free_port, number, packet, show
from screen import wait_for
from support import command, graph_of

pytestmark = pytest.mark.usefixtures("in_tmp_path")

PRESET = Path("preset.json")
KEPT = "--preset", PRESET


def graph(**inputs):
    inputs = {"value": {"type": "float", "min": 0, "max": 1000}} | inputs
    return {"pinhole": 1, "inputs": inputs, "outputs": {"value": "value"}}


def saved():
    return json.loads(PRESET.read_text()) if PRESET.exists() else {}


def run(*words, status=0):
    Path("g.json").write_text(json.dumps(graph()))
    return command("run", "g.json", *KEPT, "--out", "value=-", *words, status=status)


def test_every_kind_of_value_is_there_at_the_next_start(tmp_path):
    inputs = {
        "tint": {"type": "color"},
        "taps": {"type": "enum", "options": ["3", "5", "7"]},
        "on": {"type": "bool"},
        "count": {"type": "int"},
        "go": {"type": "bang"},
        "zone": {"type": "list", "record": "contour_point", "default": [[0, 0]]},
    }
    with show(tmp_path, graph(**inputs), *KEPT) as send:
        send(
            number("/value", 0.1),
            packet("/tint", "s", "#ff0000"),
            number("/taps", 5.2),
            packet("/on"),
            number("/count", 2.6),
            packet("/go"),
            packet("/zone", "s", "[[1, 2], [3, 4]]"),
        )
    values = {"value": 0.1, "tint": [1, 0, 0, 1], "taps": "5", "on": True, "count": 3}
    assert saved() == values | {"zone": [[1, 2], [3, 4]], "mark": 1}
    words = [word for pin in values for word in ("--out", f"{pin}={pin}.json")]
    Path("g.json").write_text(
        json.dumps(graph(**inputs, mark={"type": "float"}) | {"outputs": {n: n for n in values}})
    )
    assert command("run", "g.json", *KEPT, *words).stderr == ""
    assert {pin: json.loads(Path(f"{pin}.json").read_text()) for pin in values} == values


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_and_pins_that_are_gone_stay(tmp_path, line_end):
    before = '// "a": {\n{\n  "gone": {"x": "}"},\n  "value": 1.50 // at noon\n}\n'
    PRESET.write_bytes(b"\xef\xbb\xbf" + before.replace("\n", line_end).encode())
    with show(tmp_path, graph(), *KEPT) as send:
        assert send() == 1.5
        send(number("/value", 7))
    after = before.replace("1.50 // at noon\n", '7, // at noon\n  "mark": 2\n')
    assert PRESET.read_bytes().decode() == after.replace("\n", line_end)
    assert '"gone" is not used, but stays' in Path("log").read_text()


def test_an_edit_by_hand_survives_and_a_broken_file_is_left_alone(tmp_path):
    with show(tmp_path, graph(), *KEPT) as send:
        PRESET.write_text('{"other": 1,')
        send(number("/value", 2))
        wait_for(lambda: "is not being saved" in Path("log").read_text())
        assert PRESET.read_text() == '{"other": 1,'
        PRESET.write_text('{"other": 1}')
        wait_for(lambda: saved() == {"other": 1, "value": 2, "mark": 1})


def test_an_edit_of_a_saved_pin_stays_until_that_pin_is_set_again(tmp_path):
    with show(tmp_path, graph(), *KEPT) as send:
        send(number("/value", 2))
        wait_for(lambda: saved() == {"value": 2, "mark": 1})
        PRESET.write_text('{"value": 9}')
        send()
        wait_for(lambda: saved() == {"value": 9, "mark": 2})
        send(number("/value", 2))
    assert saved() == {"value": 2, "mark": 3}


def test_a_value_that_the_graph_takes_back_is_not_kept(tmp_path):
    np.save("in.npy", np.eye(8, dtype=np.uint8) * 255)
    document = {
        "inputs": {"image": {"type": "image"}},
        "nodes": {"find": {"type": "Blobs", "link": {"input": "image"}, "set": {"min_area": 1}}},
        "outputs": {"value": "find.blobs"},
    }
    PRESET.write_text('{"find.connectivity": 6}')
    with show(tmp_path, document, "--in", "image=in.npy", *KEPT) as send:
        assert len(send()) == 1
        assert saved()["find.connectivity"] == 6
        send(number("/find/connectivity", 4))
        send(number("/find/connectivity", 5))
        wait_for(lambda: saved()["find.connectivity"] == 4)


def test_save_takes_every_input(tmp_path):
    inputs = {"size": {"type": "vec2", "default": 3}, "code": {"type": "string", "default": "0.5f"}}
    nodes = {"own": {"type": "Expression", "link": {"expression": "code"}}}
    with show(tmp_path, graph(**inputs) | {"nodes": nodes}, *KEPT) as send:
        send(number("/save", 0))
        wait_for(lambda: saved() == {"mark": 1})
        send(packet("/save"))
        wait_for(lambda: saved() == {"mark": 2, "value": 0, "size": [3, 3]})


def test_the_command_line_and_the_range_go_first_and_say_so():
    PRESET.write_text('{"value": 2000}')
    done = run()
    assert json.loads(done.stdout)["value"] == 1000 and "held to its range" in done.stderr
    done = run("--set", "value=3")
    assert json.loads(done.stdout)["value"] == 3 and "command line gives it" in done.stderr
    assert saved() == {"value": 2000}


@pytest.mark.parametrize(
    ("text", "message"),
    [("[1]", "no preset"), ('{"value": 1,}', "preset.json:1:"), (json.dumps(graph()), "a graph")],
)
def test_what_is_no_preset_is_refused(text, message):
    PRESET.write_text(text)
    assert message in run(status=2).stderr
    assert PRESET.read_text() == text


def test_no_output_replaces_the_preset():
    assert "is the preset" in run("--stats", f"./{PRESET}", status=2).stderr


@pytest.mark.parametrize("rounds", [1, pytest.param(10, marks=pytest.mark.slow)])
def test_a_kill_during_tweaks_leaves_a_whole_preset_of_less_than_a_second_ago(rounds):
    Path("g.json").write_text(json.dumps(graph(value={"type": "int"})))
    ballast = {"ballast": "x" * 2_000_000}  # so that a write takes long enough to be cut
    PRESET.write_text(json.dumps(ballast | {"value": -1}))
    sent_at = []
    for _ in range(rounds):
        port, first = free_port(), len(sent_at)
        words = "run", "g.json", *KEPT, "--listen", port
        with running(*words) as process, socket.socket(type=socket.SOCK_DGRAM) as fader:
            end = math.inf
            while time.monotonic() < end:
                assert process.poll() is None
                fader.sendto(number("/value", len(sent_at)), ("127.0.0.1", port))
                sent_at.append(time.monotonic())
                if saved()["value"] >= first:
                    end = min(end, time.monotonic() + random.uniform(1, 1.5))
                time.sleep(0.01)
        assert process.returncode == -signal.SIGKILL
        assert saved().keys() == {"ballast", "value"}
        assert sent_at[-1] - sent_at[saved()["value"]] < 1
    run()
    assert sorted(os.listdir()) == ["g.json", "log", "preset.json"]


def test_null_is_no_text():
    document = graph_of({}, {"title": "title"}, title={"type": "string", "default": "own"})
    Path("g.json").write_text(json.dumps(document))
    PRESET.write_text('{"title": null}')
    done = command("run", "g.json", "--out", "title=-", *KEPT)
    assert json.loads(done.stdout)["value"] == "own" and '"title" is null' in done.stderr
