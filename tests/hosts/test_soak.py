"""A long show holds no more at its end than near its start. With -s, the figures are printed."""

import json
import os
from statistics import median

import pytest

import pinhole
from support import BUILD, BUILT_NODES, execute

FRAMES = int(os.environ.get("PINHOLE_SOAK_FRAMES", "4800"))
ROUNDS = 50 if FRAMES >= 100_000 else 15
KIBIBYTE = 1024
# What each may grow by. Allocators and drivers keep pools, which take some rounds to fill.
ALLOWANCES = {
    "resident_bytes": 4096 * KIBIBYTE,
    "malloc_bytes": 128 * KIBIBYTE,
    "device_bytes": 0,
    "driver_bytes": 0,
    "descriptors": 0,
    "threads": 0,
}


@pytest.mark.slow
@pytest.mark.alone
def test_memory_descriptors_and_frame_time_stay_flat():
    words = BUILD / "tests/soak", BUILT_NODES, FRAMES, ROUNDS
    # As after a show's first hours, in which NVIDIA's driver is allowed its leak; see sharing.md.
    env = {"LD_PRELOAD": BUILD / "tests/libcount-calls.so", "PINHOLE_FAST_HAND_OVERS": 50}
    done = execute(*words, env=env)
    print(done.stdout)
    rounds = list(map(json.loads, done.stdout.splitlines()))
    assert len(rounds) == ROUNDS and rounds[-1]["frames"] > 0.99 * FRAMES
    assert rounds[-1]["device_bytes"] > 0
    fifth = ROUNDS // 5
    early, late = rounds[fifth : 2 * fifth], rounds[-fifth:]
    for name, allowance in ALLOWANCES.items():
        before, after = (median(round[name] for round in part) for part in (early, late))
        assert after <= before + allowance, name
    # A CPU device shares its cores with all else that is running.
    slack = 1.25 if pinhole.Context().device.is_gpu else 3
    before, after = ([round["frame_microseconds"] for round in part] for part in (early, late))
    assert min(after) <= median(before) * slack
