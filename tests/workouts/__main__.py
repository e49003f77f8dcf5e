"""Runs the nodes named as arguments. nodes/test_oclgrind.py starts this under Oclgrind."""

import os
import sys
from pathlib import Path

import pinhole

from . import WORKOUTS
from .inputs import STRIP, once, usual_input


def work_out(context, node, workout):
    with pinhole.Graph(
        workout.graph or node, context, poison=True, reuse=False, on_log=lambda _: None
    ) as graph:
        data = [pin for pin in graph.inputs.values() if pin.type in ("image", "matrix", "list")]
        for frame in range(workout.frames):
            inputs = {pin.name: usual_input(pin, workout, frame) for pin in data} | workout.values
            outputs = graph(**{name: value for name, value in inputs.items() if value is not None})
        for name, pin in graph.outputs.items():
            if pin.type == "list":
                assert len(outputs[name]), f"{name} is empty"
        if workout.overflows:
            result = graph.result(workout.overflows)
            assert result.found > len(result.value), f"{workout.overflows} has room"
        return outputs


def main():
    context = pinhole.Context(node_folders=[Path(__file__).parents[1] / "plugins/faulty"])
    assert context.device.platform == "Oclgrind"
    for node in sys.argv[1:]:
        for index, workout in enumerate(WORKOUTS.get(node, once("rgba8", STRIP))):
            print(f"\nworkout {node} {index}", file=sys.stderr, flush=True)
            work_out(context, node, workout)
    # CLBlast releases its programs at exit, when Oclgrind has already freed what that call uses.
    os._exit(0)


if __name__ == "__main__":
    main()
