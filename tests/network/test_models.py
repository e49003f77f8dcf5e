"""Real models, and blocks of the usual architectures with random weights."""

import cv2
import numpy as np
import pytest

from network.random_graphs import random_graph
from network.small_models import Net, assert_agrees, check, layers_of, pin_name, reference
from support import data_file, open_graph, read_image

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "size", "order", "scale", "launches"),
    [
        ("yunet_n_320_320", (320, 320), "bgr", 255, 65),
        ("yunet_n_dynamic", (416, 288), "bgr", 255, 65),
        ("FastestDet", (352, 352), "bgr", 1, 75),
        ("tcmonodepth_tcsmallnet_192x320", (320, 192), "rgb", 255, 69),
    ],
)
def test_a_real_model_on_a_photograph(name, size, order, scale, launches):
    path = data_file(f"models/{name}.onnx")
    photo = read_image(data_file("photos/astronaut.png"))
    seen = cv2.resize(photo[..., :3] / np.float32(255), size)[..., :: 1 if order == "rgb" else -1]
    session = reference(path)
    port = session.get_inputs()[0].name
    with open_graph(path) as graph:
        pins = {"size": size} if "size" in graph.inputs else {}
        outputs = graph(**{pin_name(port): photo}, order=order, scale=scale, **pins)
        assert_agrees(graph, outputs, session, {port: seen.transpose(2, 0, 1)[None] * scale})
        assert len(layers_of(graph)) == launches


def test_yolo(tmp_path):
    """C2f, SPPF, a step of the neck, and the head with its distribution of distances."""
    net = Net(image=(1, 3, 72, 56))

    def block(x, *sizes, **options):
        return net.silu(net.conv(x, *sizes, **options))

    x = block(block("image", 3, 16, 3, stride=2), 16, 32, 3, stride=2)
    a, b = net.Split(block(x, 32, 32), [16, 16], outputs=2, axis=1)
    c = net.Add(b, block(block(b, 16, 16, 3), 16, 16, 3))
    fine = block(net.Concat(a, b, c, axis=1), 48, 32)
    pooled = [block(fine, 32, 16, 3, stride=2)]
    for _ in range(3):
        pooled.append(net.MaxPool(pooled[-1], kernel_shape=[5, 5], pads=[2] * 4))
    coarse = block(net.Concat(*pooled, axis=1), 64, 32)
    fine = block(net.Concat(net.resize(coarse, 2.0), fine, axis=1), 64, 32)

    levels = [net.Concat(net.conv(x, 32, 64), net.conv(x, 32, 7), axis=1) for x in (fine, coarse)]
    cells = net.Concat(*(net.Reshape(x, [1, 71, -1]) for x in levels), axis=2)
    bins, classes = net.Split(cells, [64, 7], outputs=2, axis=1)
    bins = net.Softmax(net.Transpose(net.Reshape(bins, [1, 4, 16, -1]), perm=[0, 2, 1, 3]), axis=1)
    sides = net.Reshape(net.Conv(bins, np.arange(16.0).reshape(1, 16, 1, 1)), [1, 4, -1])
    anchors = net.weights(1, 2, 315) * 100
    low = net.Sub(anchors, net.Slice(sides, [0], [2], [1]))
    high = net.Add(anchors, net.Slice(sides, [2], [4], [1]))
    boxes = net.Concat(net.Div(net.Add(low, high), 2.0), net.Sub(high, low), axis=1)
    output = net.Concat(net.Mul(boxes, net.weights(1, 315)), net.Sigmoid(classes), axis=1)
    assert len(check(net.save(tmp_path / "yolo.onnx", output=output))) == 25


def test_robust_video_matting(tmp_path):
    """An inverted residual that excites, a convolutional GRU, and the projection to a matte."""
    net = Net(source=(1, 3, 38, 50), state=(1, 8, 19, 25))
    x = net.Div(net.Sub("source", net.weights(1, 3, 1, 1)), np.full((1, 3, 1, 1), 0.22))
    x = net.HardSwish(net.conv(x, 3, 16, 3, stride=2))
    wide = net.Relu(
        net.conv(net.conv(x, 16, 40), 40, 40, 5, group=40, dilations=[2, 2], pads=[4] * 4)
    )
    gate = net.conv(net.Relu(net.conv(net.GlobalAveragePool(wide), 40, 10)), 10, 40)
    x = net.Add(x, net.conv(net.Mul(net.HardSigmoid(gate), wide), 40, 16))

    kept, x = net.Split(x, [8, 8], outputs=2, axis=1)
    gates = net.Sigmoid(net.conv(net.Concat(x, "state", axis=1), 16, 16, 3))
    forget, update = net.Split(gates, [8, 8], outputs=2, axis=1)
    fresh = net.Tanh(net.conv(net.Concat(x, net.Mul(forget, "state"), axis=1), 16, 8, 3))
    state = net.Add(net.Mul(net.Sub(1.0, update), "state"), net.Mul(update, fresh))

    x = net.resize(net.Concat(kept, state, axis=1), 2.0, mode="linear")
    x = net.conv(net.Relu(net.conv(net.Concat(x, "source", axis=1), 19, 16, 3)), 16, 4)
    residual, matte = net.Split(x, [3, 1], outputs=2, axis=1)
    color, matte = (net.Clip(x, 0.0, 1.0) for x in (net.Add(residual, "source"), matte))
    assert len(check(net.save(tmp_path / "rvm.onnx", color=color, matte=matte, next=state))) == 20


def test_depth_anything(tmp_path):
    """Patches, a block of a vision transformer, and a dense head."""
    net = Net(image=(1, 3, 70, 98))

    def normalized(x):
        return net.LayerNormalization(x, 1 + net.weights(48) / 4, net.weights(48) / 4)

    patches = net.Reshape(net.conv("image", 3, 48, 14, stride=14, pads=[0] * 4), [1, 48, 35])
    x = net.Concat(net.weights(1, 1, 48), net.Transpose(patches, perm=[0, 2, 1]), axis=1)
    x = net.Add(x, net.weights(1, 36, 48))
    mixed = net.Reshape(net.linear(normalized(x), 48, 144), [1, 36, 3, 4, 12])
    query, key, value = (
        net.Gather(net.Transpose(mixed, perm=[2, 0, 3, 1, 4]), i) for i in range(3)
    )
    scores = net.MatMul(net.Mul(query, 12**-0.5), net.Transpose(key, perm=[0, 1, 3, 2]))
    heads = net.Transpose(net.MatMul(net.Softmax(scores), value), perm=[0, 2, 1, 3])
    x = net.Add(x, net.Mul(net.linear(net.Reshape(heads, [1, 36, 48]), 48, 48), net.weights(48)))
    hidden = net.linear(normalized(x), 48, 96)
    hidden = net.Mul(net.Mul(hidden, net.Add(net.Erf(net.Div(hidden, 2**0.5)), 1.0)), 0.5)
    x = normalized(net.Add(x, net.linear(hidden, 96, 48)))

    x = net.Reshape(net.Transpose(net.Slice(x, [1], [36], [1]), perm=[0, 2, 1]), [1, 48, 5, 7])
    x = net.ConvTranspose(net.conv(x, 48, 12), net.weights(12, 12, 4, 4), strides=[4, 4])
    x = net.Add(x, net.conv(net.Relu(x), 12, 12, 3))
    x = net.resize(x, 3.5, mode="linear", coordinate_transformation_mode="align_corners")
    depth = net.Squeeze(net.Relu(net.conv(x, 12, 1)), [1])
    assert len(check(net.save(tmp_path / "depth.onnx", depth=depth))) == 20


@pytest.mark.parametrize("seed", range(6))
def test_random_graphs(seed, tmp_path):
    check(random_graph(seed, tmp_path / "random.onnx"))
