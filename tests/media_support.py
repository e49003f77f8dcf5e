"""What the tests of the command's files, cameras and streams share."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import numpy as np

from support import BUILD, chain, command, execute


def ffmpeg(*words, input=b""):
    return execute("ffmpeg", "-v", "error", "-y", *words, input=input).stdout


def probe(path):
    """Decodes a video to its end, which must give no complaint, and describes it."""
    words = "-v", "error", "-count_frames", "-show_streams", "-of", "json"
    done = execute("ffprobe", *words, f"file:{path}")
    assert not done.stderr
    return json.loads(done.stdout)["streams"][0]


def frame_count(path):
    return int(probe(path)["nb_read_frames"])


def make_video(path, *words, rate="25", frames=12):
    bars = f"smptebars=size=160x120:rate={rate}"
    ffmpeg("-f", "lavfi", "-i", bars, "-frames:v", frames, *words, path)
    return Path(path)


def copy_words(source, destination):
    """For a graph that does nothing, in the current folder."""
    with open("same.json", "w") as file:
        json.dump(chain(), file)
    return "run", "same.json", "--in", f"image={source}", "--out", f"output={destination}"


def copy(source, destination, *words, **options):
    return command(*copy_words(source, destination), *words, **options)


def decode(source, *words, **options):
    """The pixels of the last frame."""
    copy(source, "decoded.npy", *words, **options)
    return np.load("decoded.npy")


@contextlib.contextmanager
def running(*words, env=None, **options):
    """The command, with its messages in the file "log"."""
    with (
        open("log", "w") as log,
        subprocess.Popen(
            [BUILD / "bin/pinhole", *map(str, words)],
            env=os.environ | (env or {}),
            **{"stderr": log} | options,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.kill()
