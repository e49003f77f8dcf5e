"""Runs many pointwise nodes in one graph, where they fuse and cost few programs to compile."""

from support import run


def side_by_side(nodes, **images):
    """`nodes` maps a name to (type, values), and each node gets all of `images`. Gives each one's
    output by name. A Switch in front passes "input" on, so that there is a pass to fuse into."""
    links = {name: name for name in images} | {"input": "front.output"}
    graph = {
        "pinhole": 1,
        "inputs": {name: {"type": "image"} for name in images},
        "nodes": {"front": {"type": "Switch", "link": {"input": "input"}}},
        "outputs": {name: f"{name}.output" for name in nodes},
    }
    for name, (type_, values) in nodes.items():
        graph["nodes"][name] = {"type": type_, "link": links, "set": values}
    return run(graph, **images)


def keeping_alpha(image, result):
    if image.ndim == 3 and image.shape[2] == 4:
        result[..., 3] = image[..., 3]
    return result
