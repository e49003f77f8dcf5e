"""Makes ONNX models with random weights, and holds Pinhole's results to ONNX Runtime's."""

import json
import re

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from support import open_graph

TOLERANCE = 1e-3  # of an output's range


class Net:
    """`net.Relu(x)` adds that operator and gives its output's name. Numbers become constants."""

    def __init__(self, **inputs):
        self.inputs = inputs
        self.nodes, self.constants = [], []
        self.random = np.random.default_rng(1)

    def constant(self, value):
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def __getattr__(self, operator):
        def add(*inputs, outputs=1, **attributes):
            names = [f"t{len(self.nodes)}_{i}" for i in range(outputs)]
            inputs = [self.constant(each) for each in inputs]
            self.nodes.append(helper.make_node(operator, inputs, names, **attributes))
            return names[0] if outputs == 1 else names

        return add

    def weights(self, *sizes):
        return self.random.normal(0, np.prod(sizes[1:]) ** -0.5, sizes)

    def conv(self, x, inputs, outputs, size=1, stride=1, group=1, **attributes):
        weights = self.weights(outputs, inputs // group, size, size)
        attributes = {"pads": [size // 2] * 4, "strides": [stride] * 2} | attributes
        return self.Conv(x, weights, self.weights(outputs) / 4, group=group, **attributes)

    def linear(self, x, inputs, outputs):
        return self.Add(self.MatMul(x, self.weights(outputs, inputs).T), self.weights(outputs) / 4)

    def silu(self, x):
        return self.Mul(x, self.Sigmoid(x))

    def resize(self, x, zoom, **attributes):
        return self.Resize(x, "", [1.0, 1.0, zoom, zoom], **attributes)

    def save(self, path, **outputs):
        def ports(sizes):
            return [helper.make_tensor_value_info(k, onnx.TensorProto.FLOAT, v) for k, v in sizes]

        naming = [helper.make_node("Identity", [x], [name]) for name, x in outputs.items()]
        inputs, results = ports(self.inputs.items()), ports((name, None) for name in outputs)
        graph = helper.make_graph(self.nodes + naming, "net", inputs, results, self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)], ir_version=9)
        onnx.save(onnx.shape_inference.infer_shapes(model, strict_mode=True), path)
        return path


def reference(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def pin_name(name):
    return re.sub(r"^(?=\d)|\W", "_", name)


def to_pin(tensor, kind):
    """A tensor as an image or a matrix holds it."""
    if kind == "matrix":
        return tensor.reshape(-1, tensor.shape[-1] if tensor.ndim else 1)
    pixels = np.moveaxis(tensor[0], 0, -1)
    if pixels.shape[2] == 3:
        pixels = np.dstack([pixels, np.ones_like(pixels[..., 0])])
    return np.ascontiguousarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def assert_agrees(graph, outputs, session, tensors):
    for port, tensor in zip(session.get_outputs(), session.run(None, tensors), strict=True):
        name = pin_name(port.name)
        expected = to_pin(tensor, graph.outputs[name].type)
        assert outputs[name].shape == expected.shape, name
        limit = TOLERANCE * (np.ptp(tensor) or abs(tensor).max())
        np.testing.assert_allclose(outputs[name], expected, 0, limit, False, name)


def random_inputs(session, seed=0):
    random = np.random.default_rng(seed)
    return {p.name: random.normal(size=p.shape).astype(np.float32) for p in session.get_inputs()}


def to_pins(graph, tensors):
    return {pin_name(k): to_pin(v, graph.inputs[pin_name(k)].type) for k, v in tensors.items()}


def layers_of(graph):
    """The kind of each launch."""
    return [re.sub(r"_\d+$", "", each["name"]) for each in json.loads(graph.plan("json"))["passes"]]


def check(path, tensors=None):
    """Compares all outputs, and gives the launches."""
    session = reference(path)
    tensors = tensors or random_inputs(session)
    with open_graph(path) as graph:
        assert_agrees(graph, graph(**to_pins(graph, tensors)), session, tensors)
        return layers_of(graph)
