"""`pinhole run` over a folder or a pattern."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import cv2
import numpy as np
import pytest

from support import BUILD, assert_same, command, execute, needs_ffmpeg, noise

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def picture(path, seed=0):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image = noise("r8", (67, 35 + seed), seed)
    cv2.imencode(".png", image)[1].tofile(path)
    return image


def read(path):
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)


def files(folder):
    return sorted(
        str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file()
    )


def invert(source, destination, *more, **options):
    words = "--in", f"input={source}", "--out", f"output={destination}", *more
    return command("run", "Invert", *words, **options)


def test_a_folder_goes_on_past_a_bad_file_and_resumes():
    names = ["a", "b.1 é", "{name}", "z"]
    images = {name: picture(f"[in]/{name}.png", seed) for seed, name in enumerate(names)}
    picture("[in]/.hidden.png"), picture("[in]/deeper/c.png")
    Path("[in]/damaged.png").write_bytes(Path("[in]/a.png").read_bytes()[:200])
    done = invert("[in]", "out/{name}.png", status=2)
    assert "damaged.png" in done.stderr and done.stderr.endswith("4 written, 1 failed\n")
    assert files("out") == sorted(f"{name}.png" for name in names)
    for name, image in images.items():
        assert_same(read(f"out/{name}.png"), 255 - image)

    picture("[in]/damaged.png")
    os.utime("[in]/z.png", (time.time() + 9,) * 2)
    before = {name: os.stat(f"out/{name}.png").st_ino for name in names}
    invert("[in]/", "out/{name}.png", "--resume")
    assert [name for name in names if os.stat(f"out/{name}.png").st_ino != before[name]] == ["z"]
    assert len(files("out")) == 5


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("*.png", ["top"]),
        ("in/?.*", ["a", "é"]),
        ("in/*/*.png", ["x/a", "x/b2"]),
        ("in/**/a*.png", ["a", "ab", "x/a", "x/y/a"]),
        ("in/x/**", ["a", "b2", "y/a"]),
        ("in/ab.png", ["ab"]),
    ],
)
def test_patterns(pattern, names):
    for name in "top", "in/a", "in/ab", "in/é", "in/x/a", "in/x/b2", "in/x/y/a":
        picture(f"{name}.png")
    os.symlink("..", "in/x/y/round")
    jobs = map(json.loads, invert(pattern, "out/{name}.{ext}", "--list").stdout.splitlines())
    assert [job["outputs"] for job in jobs] == [[f"out/{name}.png"] for name in names]
    assert not Path("out").exists()


def test_other_inputs_pair_by_name_and_each_file_starts_afresh():
    document = {
        "pinhole": 1,
        "inputs": {"a": {"type": "image"}, "b": {"type": "image"}},
        "nodes": {
            "sum": {"type": "Add", "link": {"input": "a", "input2": "b"}},
            "mean": {"type": "RunningAverage", "link": {"input": "sum.output"}},
            "count": {"type": "CountNonZero", "link": {"input": "a"}},
        },
        "outputs": {"output": "mean.output", "count": "count.count"},
    }
    Path("graph.json").write_text(json.dumps(document))
    first, second = picture("a/1.png"), picture("b/1.png")
    cv2.imwrite("a/2.png", first // 2), cv2.imwrite("b/2.png", second // 4)
    words = (
        "--in=a=a",
        "--in=b=b/{name}.png",
        "--out=output={name}/o.png",
        "--out=count={name}.jsonl",
    )
    command("run", "graph.json", *words)
    assert_same(read("2/o.png"), first // 2 + second // 4)
    line = json.loads(Path("2.jsonl").read_text())
    assert line == {"frame": 0, "time": 0, "value": np.count_nonzero(first // 2)}


@pytest.mark.parametrize(
    ("source", "destination", "more", "message"),
    [
        ("in", "out.png", (), "each --out needs {name}"),
        ("in/*.tif", "{name}.png", (), "no such files"),
        ("in", "{name}.png", (), "put {ext} in its name"),
        ("in/*.png", "in/{name}2.png", (), "a2.png is also an input"),
        ("in/*.png", "{name}.png", ("--loop",), "a batch takes none of"),
        ("in/*.png", "{name}.png", ("--in", "inptu=x.png"), 'did you mean "input"'),
        ("in/*.png", "o/{name}.png", ("--out", "output=./o//x/../{name}2.png"), "its own folder"),
        ("in/*.png", "{name}.png", ("--set", "apply={name}"), "the same for all files"),
        ("in/a.png", "a.png", ("--resume",), "a folder or a pattern"),
    ],
)
def test_what_is_refused_before_any_file_is_written(source, destination, more, message):
    picture("in/a.png"), picture("in/a2.png"), picture("in/a.bmp")
    assert message in invert(source, destination, *more, status=2).stderr
    assert files(".") == ["in/a.bmp", "in/a.png", "in/a2.png"]


def contents():
    return {name: Path(name).read_bytes() for name in files(".")}


CLASHES = [
    (["scan.png", "scan_0.png"], "in/{name}_%d.png", "in/scan_0.png is also an input"),
    (["scan.png", "scan_007.png"], "./in/../in/{name}_%03d.png", "scan_007.png is also an input"),
    (["a.png", "a_inv.png"], "in/{name}_inv.png", "in/a_inv.png is also an input"),
    (["a.png", "a.jpg"], "out/{name}.png", "put {ext} in its name"),
    (["a.png", "a.jpg"], "out/{name}/%d.png", "put {ext} in its name"),
    (["clip1.png", "clip11.png"], "out/{name}%d.png", "can be the same files"),
    (["clip.png", "clip2.png"], "out/{name}%04d.png", "can be the same files"),
]


@pytest.mark.parametrize(("names", "destination", "message"), CLASHES)
def test_no_file_is_written_over_an_input_or_another_result(names, destination, message):
    for seed, name in enumerate(names):
        picture(f"in/{name}", seed)
    before = contents()
    assert message in invert("in", destination, status=2).stderr
    for resume in (), ("--resume",):
        done = invert("in", destination, "--queue", *resume, input=f"in/{names[0]}\n")
        answer = json.loads(done.stdout)
        assert answer["outcome"] == "bad" and message in answer["error"]
    assert contents() == before


@pytest.mark.parametrize(
    ("names", "destination", "written"),
    [
        (["1", "11"], "{name}_%d.png", ["11_0.png", "1_0.png"]),
        (["1", "10"], "{name}%d.png", ["10.png", "100.png"]),
    ],
)
def test_sequences_that_cannot_meet_are_written(names, destination, written):
    for name in names:
        picture(f"in/{name}.png")
    invert("in", f"out/{destination}")
    assert files("out") == written


def test_a_paired_sequence_or_a_linked_input_is_not_written_over():
    picture("in/a.png"), picture("in/a_x.png"), picture("m/a_0.png"), picture("m/a_x_0.png")
    words = "--in=input=in", "--in=input2=m/{name}_%d.png", "--out=output=m/{name}_x_%d.png"
    assert "m/a_x_%d.png is also an input" in command("run", "Add", *words, status=2).stderr
    os.symlink("../in/a_x.png", "m/a.png")
    assert "in/a_x.png is also an input" in invert("in", "m/{name}.png", status=2).stderr
    os.symlink("../m/a_0.png", "in/z.png")
    assert "in/z.png is also an input" in invert("in", "m/{name}_%d.png", status=2).stderr


@pytest.mark.parametrize(("suffix", "rival"), [("inv", "in/b_inv.png"), ("%d", "in/b_0.png")])
def test_a_queue_guards_files_that_come_while_it_runs(suffix, rival):
    picture("in/a.png"), picture("in/b.png")
    words = "--in=input=in", f"--out=output=in/{{name}}_{suffix}.png", "--queue"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BUILD / "bin/pinhole", "run", "Invert", *words], **pipes) as run:

        def outcome(path):
            print(path, file=run.stdin, flush=True)
            return json.loads(run.stdout.readline())["outcome"]

        assert outcome("in/a.png") == "written"
        own = picture(rival, 3)
        assert outcome("in/b.png") == "bad"
        picture("in/c.png"), picture("in/deep/d.png"), picture("in/deep/d.jpg")
        assert (outcome("in/c.png"), outcome("in/deep/d.png")) == ("written", "bad")
        os.remove("in/deep/d.jpg")
        assert outcome("in/deep/d.png") == "written"
    assert_same(read(rival), own)


@pytest.mark.parametrize("source", ["in", "./in/", "{here}/in", "in/**/*.png"])
def test_a_queued_path_may_be_spelt_in_any_way(source):
    picture("in/x/a.png"), picture("inner/a.png")
    here = os.getcwd()
    paths = (
        "in/x/a.png",
        "./in/x/a.png",
        f"{here}/in/x/a.png",
        "in/./x//a.png",
        "inner/../in/x/a.png",
    )
    lines = "\n".join([*paths, f"{here}/inner/a.png", "in/none/../../inner/a.png"])
    done = invert(source.format(here=here), "out/{name}.png", "--queue", input=lines)
    answers = [json.loads(line)["outcome"] for line in done.stdout.splitlines()]
    assert answers == ["written"] * len(paths) + ["bad"] * 2 and files("out") == ["x/a.png"]


def test_sidecars_among_pictures_are_passed_over_unless_they_are_asked_for():
    picture("in/IMG_1.JPG"), picture("in/IMG_2")
    for name in "IMG_1.AAE", "IMG_1.xmp", "IMG_1.JPG.json", "Thumbs.db", "README.md":
        Path("in", name).write_text("no picture")
    for source in "in", "in/IMG*":
        assert invert(source, "out/{name}.png").stderr == ""
    assert files("out") == ["IMG_1.png", "IMG_2.png"]
    words = "--in=input=in", "--out=count=in/{name}.{ext}.json"
    assert "among the batch's files" in command("run", "CountNonZero", *words, status=2).stderr
    assert "only sidecars" in invert("in/READ*", "out/{name}.png", status=2).stderr
    assert "IMG_1.xmp" in invert("in/*.xmp", "out/{name}.png", status=2).stderr


def test_a_dead_link_is_reported():
    picture("in/a.png")
    os.symlink("../unmounted/b.png", "in/b.png")
    assert "in/b.png" in invert("in", "out/{name}.png", status=2).stderr
    assert files("out") == ["a.png"]


def test_the_sequence_that_is_suggested_has_the_files():
    picture("in/left01.jpg"), picture("in/left02.jpg")
    assert invert("in/*.jpg", "out.npy", status=2).stderr.endswith("as in in/left%02d.jpg\n")
    invert("in/left%02d.jpg", "out%d.npy")
    assert Path("out1.npy").exists()


def test_a_queue_drops_no_part_of_a_line():
    picture("in/a.png"), picture("in/b.png")
    done = invert("in", "{name}.png", "--queue", input=b"in/a.png\rin/b.png\r")
    answer = json.loads(done.stdout)
    assert (answer["file"], answer["outcome"]) == ("in/a.png\rin/b.png", "bad")


def test_a_queue_answers_each_path():
    picture("in/a.png"), picture("in/50%d.png")
    paths = "in/a.png\r\n\nin/a.png\nin/none.png\nin/../a.png\nin/50%d.png\n"
    done = invert("in", "{name}.png", "--queue", "--resume", input=paths)
    answers = list(map(json.loads, done.stdout.splitlines()))
    assert [answer["outcome"] for answer in answers] == ["written", "skipped", *["bad"] * 3]
    assert "is not in in/" in answers[3]["error"] and "rename it" in answers[4]["error"]


@needs_ffmpeg
def test_a_video_that_is_damaged_or_interrupted_leaves_no_file():
    os.mkdir("in")
    words = "ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=64x48:duration=2", "-c", "ffv1"
    execute(*words, "in/b.mkv")
    whole = Path("in/b.mkv").read_bytes()
    Path("in/a.mkv").write_bytes(whole[:100])
    assert "a.mkv" in invert("in", "out/{name}.mkv", status=2).stderr
    assert files("out") == ["b.mkv"]
    assert cv2.VideoCapture("out/b.mkv").get(cv2.CAP_PROP_FRAME_COUNT) == 50

    words = "--in=input=in/b*", "--out=output=cut/{name}.mkv", "--out=output=cut/{name}/%d.npy"
    execute(
        "ffmpeg",
        "-v",
        "error",
        "-y",
        "-stream_loop",
        400,
        "-i",
        "out/b.mkv",
        "-c",
        "copy",
        "in/b.mkv",
    )
    with subprocess.Popen(
        [BUILD / "bin/pinhole", "run", "Invert", *words], stderr=subprocess.PIPE
    ) as run:
        while not Path("cut/b/3.npy").exists() and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        assert b"0 written, 1 left; --resume" in run.stderr.read()
    assert os.listdir("cut") == ["b"]


def test_the_examples_are_copied_but_never_over_ones_own():
    os.mkdir("examples")
    Path("examples/edges.json").write_text("mine")
    assert "left 1 that" in command("examples").stdout
    assert Path("examples/edges.json").read_text() == "mine"
    assert Path("examples/nodes/dither/node.json").exists()
    command("check", "examples/chroma-key.json")
