"""The kernels that the host writes for formulas."""

from .inputs import Workout, once

FROM_THE_DEVICE = {
    "pinhole": 1,
    "inputs": {"input": {"type": "image"}},
    "nodes": {
        "mean": {"type": "Mean", "link": {"input": "input"}},
        "calm": {"type": "Smooth", "link": {"input": "mean.mean"}},
        "lfo": {"type": "Lfo", "link": {"phase": "calm.output"}},
        "delay": {"type": "FrameDelay", "link": {"input": "input", "reset": "lfo.output"}},
    },
    "outputs": {"output": "delay.output"},
}

WORKOUTS = {
    "FilterList": once(where="x > 20 && id % 2"),
    "MapList": once(field="speed", expression="length(velocity) / area"),
    "Smooth": [Workout(graph=FROM_THE_DEVICE, frames=3)],
}
