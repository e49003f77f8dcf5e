"""Writes nodes.md from the manifests, and the contact sheet. `./dev docs` runs it."""

import itertools
import json
import subprocess
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import pinhole

DOCS = Path(__file__).resolve().parent
SCENE, TILE, COLUMNS = (480, 270), (240, 135), 8
UNSEEN = ("Values", "Lists")  # they have no picture to show
HEAD = """# Nodes

`./dev docs` writes this page from the manifests; `pinhole nodes NAME` shows the same. A node with
an image `input` and `output` also has `apply`, which passes the input through when false. One that
remembers earlier frames has `reset`. A change to a pin marked † makes a new plan.

[Formulas](formulas.md) describes the expressions of `Math` and the list nodes, which also take
other records than the one named.

Here each node for pictures runs with its defaults on `TestScene`, and a second image is the scene a
moment earlier. Lists, matrices and flow are left unlinked.

![Each node with its defaults](images/nodes.jpg)
"""


def catalogue() -> list[dict[str, Any]]:
    words = [str(DOCS.parent / "build/bin/pinhole"), "nodes", "--json"]
    return list(json.loads(subprocess.run(words, capture_output=True, check=True).stdout))


def describe_type(pin: dict[str, Any]) -> str:
    choices = pin.get("options") or pin.get("formats")
    text = f"list of {pin['record']}" if "record" in pin else str(pin["type"])
    if pin.get("generic"):
        text += " or any vector"
    if choices:
        text += ": " + ", ".join(choices)
    if "min" in pin or "max" in pin:
        text += f" {pin.get('min', '')}..{pin.get('max', '')}"
    return text + (", optional" if pin.get("optional") else "")


def pin_row(name: str, pin: dict[str, Any]) -> str:
    default = f"`{json.dumps(pin['default'])}`" if "default" in pin else ""
    cells = name + " †" * pin.get("replans", False), describe_type(pin), default, pin["help"]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def reference(nodes: list[dict[str, Any]]) -> str:
    groups = [
        (name, list(group)) for name, group in itertools.groupby(nodes, lambda n: n["category"])
    ]
    lines = [HEAD, "| Category | Nodes |", "|---|---|"]
    for category, group in groups:
        links = ", ".join(f"[{node['name']}](#{node['name'].lower()})" for node in group)
        lines.append(f"| {category} | {links} |")
    records: dict[str, dict[str, str]] = {}
    for node in nodes:
        lines += ["", f"## {node['name']}", "", node["summary"], ""]
        lines += ["| Pin | Type | Default | |", "|---|---|---|---|"]
        inputs = {
            name: pin for name, pin in node["inputs"].items() if name not in ("apply", "reset")
        }
        lines += [pin_row(f"`{name}`", pin) for name, pin in inputs.items()]
        lines += [pin_row(f"→ `{name}`", pin) for name, pin in node["outputs"].items()]
        pins = [*inputs.values(), *node["outputs"].values()]
        records |= {pin["record"]: pin["fields"] for pin in pins if "record" in pin}
    lines += ["", "## Records", "", "| Record | Fields |", "|---|---|"]
    for name, fields in sorted(records.items()):
        lines.append(f"| {name} | {', '.join(f'`{key}` {kind}' for key, kind in fields.items())} |")
    return "\n".join(lines) + "\n"


def label(tile: Any, text: str, row: int) -> None:
    tile[17 * row : 17 * row + 17] //= 3
    cv2.putText(tile, text, (5, 13 + 17 * row), 0, 0.45, (255, 255, 255), 1, cv2.LINE_AA)


def as_tile(image: Any) -> Any:
    """Floats and labels are stretched to fit, unless they lie in 0..1."""
    values = np.nan_to_num(np.atleast_3d(image).astype(np.float32))
    values /= np.iinfo(image.dtype).max if image.dtype.kind == "u" else 1
    colors = values[..., :3] if values.shape[2] == 4 else values[..., [0, -1, 0]]
    if colors.min() < -0.5 or colors.max() > 1.5:
        colors = (colors - colors.min()) / (np.ptp(colors) or 1)
    if values.shape[2] == 4:
        colors = 0.25 + (colors - 0.25) * values[..., 3:].clip(0, 1)
    height, width = colors.shape[:2]
    scale = min(TILE[0] / width, TILE[1] / height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    tile = np.zeros((TILE[1], TILE[0], 3), np.uint8)
    tile[: size[1], : size[0]] = (
        cv2.resize(colors.clip(0, 1), size, interpolation=cv2.INTER_AREA) * 255
    )
    return tile


def summary(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{len(value)} records" if value.dtype.names else "x".join(map(str, value.shape))
    return " ".join(f"{n:.3g}" if isinstance(n, float) else str(n) for n in np.atleast_1d(value))


def takes_scene(pin: pinhole.Pin) -> bool:
    takes_intensities = not pin.formats or set(pin.formats) - {"r32i", "rg32f"}
    is_wanted = not pin.optional or pin.name.endswith(".input2")
    return bool(pin.type == "image" and is_wanted and takes_intensities)


def picture_of(name: str, frames: list[Any]) -> Any:
    """A second image input gets the scene as it was a little earlier."""
    with pinhole.Graph(name) as graph:
        fed = [
            pin.name
            for pin in graph.inputs.values()
            if takes_scene(graph.pin(f"{name}.{pin.name}"))
        ]
        for earlier, frame in itertools.pairwise(frames):
            outputs = graph(**{pin: earlier if index else frame for index, pin in enumerate(fed)})
        shown = [pin.name for pin in graph.outputs.values() if pin.type == "image"]
    shown.sort(key=lambda pin: pin != "magnitude")  # a raw spectrum shows nothing
    tile = as_tile(outputs[shown[0]] if shown else frames[-1] // np.array([4, 4, 4, 1], np.uint8))
    label(tile, name, 0)
    for row, (pin, value) in enumerate([] if shown else outputs.items()):
        label(tile, f"{pin}: {summary(value)}", row + 1)
    return tile


def contact_sheet(names: list[str]) -> Any:
    scene = pinhole.Graph("TestScene")
    frames = [scene(size=SCENE)["output"] for _ in range(16)][::3]
    tiles = [np.pad(picture_of(name, frames), ((2, 2), (2, 2), (0, 0))) for name in names]
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % COLUMNS)
    return np.vstack([np.hstack(tiles[at : at + COLUMNS]) for at in range(0, len(tiles), COLUMNS)])


if __name__ == "__main__":
    listed = catalogue()
    (DOCS / "nodes.md").write_text(reference(listed))
    sheet = contact_sheet([node["name"] for node in listed if node["category"] not in UNSEEN])
    cv2.imwrite(str(DOCS / "images/nodes.jpg"), sheet[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 80])
