"""What values and lists cost a frame, counted in front of the OpenCL loader."""

import json
import sys

from support import BUILD, ROOT, execute

FRAMES, IMAGE_BYTES = 10, 64 * 32


def test_values_and_lists_cost_few_launches_and_no_transfers():
    env = {
        "LD_PRELOAD": BUILD / "tests/libcount-calls.so",
        "PYTHONPATH": f"{ROOT / 'host/adapters/python'}:{ROOT / 'tests'}",
    }
    printed = execute(sys.executable, ROOT / "tests/formula/count_frames.py", env=env).stdout
    lines = list(map(json.loads, printed.splitlines()))
    costs = {
        last.pop("name"): calls | last for calls, last in zip(lines[1::3], lines[2::3], strict=True)
    }
    assert all(
        cost["allocations"] == cost["builds"] == cost["reads"] == 0 for cost in costs.values()
    )
    assert costs["an LFO"] == costs["a constant"]
    assert costs["an LFO"]["launches"] >= FRAMES
    assert costs["Mean and forty"] == costs["Mean"] | {
        "launches": costs["Mean"]["launches"] + FRAMES
    }
    assert costs["a list"]["launches"] == 2 * FRAMES
    assert costs["floor"]["written"] == FRAMES * IMAGE_BYTES
    assert costs["mirror"]["written"] == 2 * FRAMES * IMAGE_BYTES
