"""A small model for each kernel and fusion, with the launches that it must take.

Run with a folder and names, it checks those there: that is for Oclgrind, which counts as a GPU.
"""

import sys
from pathlib import Path

import numpy as np

from network.net import Net
from network.small_models import check

CASES = {}


def case(launches, **inputs):
    def add(build):
        CASES[build.__name__] = build, inputs, launches.split()

    return add


def check_case(name, folder):
    build, inputs, launches = CASES[name]
    net = Net(**inputs)
    outputs = build(net, *inputs)
    outputs = outputs if isinstance(outputs, dict) else {"y": outputs}
    check(net.save(folder / f"{name}.onnx", **outputs), layers=launches)


@case("first_layer depthwise pointwise pointwise", x=(1, 3, 21, 37))
def normalising_batch_norms_and_a_residual(net, x):
    x = net.Div(net.Sub(x, net.weights(1, 3, 1, 1)), 2.0)
    x = net.Relu(net.conv(x, 3, 20, 3, stride=2))
    norm = [net.weights(20) for _ in range(3)] + [abs(net.weights(20)) + 0.5]
    y = net.BatchNormalization(net.conv(x, 20, 20, 5, group=20), *norm)
    y = net.silu(net.conv(y, 20, 7))
    return net.Add(net.conv(y, 7, 20), x)


@case("read_matrix dense dense dense dense", x=(2, 6, 9, 11))
def groups_dilation_and_a_folded_pad(net, x):
    x = net.conv(x, 6, 9, 3, group=3, dilations=[2, 1])
    x = net.conv(x, 9, 18, 3, group=9, pads=[0, 1, 2, 0])
    x = net.conv(x, 18, 5, pads=[0, 0, 1, 2])
    x = net.Transpose(x, perm=[0, 2, 3, 1])
    x = net.Transpose(net.Pad(x, [0, 1, 0, 0, 0, 2, 3, 0]), perm=[0, 3, 1, 2])
    return net.conv(x, 5, 8, 3, stride=2)


@case("read_matrix spread resize resize resize", x=(1, 6, 4, 5))
def growing_pictures(net, x):
    x = net.ConvTranspose(x, net.weights(6, 3, 3, 2), strides=[2, 3], pads=[1, 0, 0, 1], group=2)
    x = net.resize(net.resize(x, 1.5, mode="nearest"), 0.7, mode="linear")
    return net.resize(x, 2.0, mode="cubic")


@case("read_matrix pool pool pool", x=(1, 7, 13, 10))
def pools(net, x):
    window = {"kernel_shape": [3, 3], "pads": [1] * 4}
    x = net.MaxPool(x, strides=[2, 2], ceil_mode=1, **window)
    x = net.Pad(net.AveragePool(x, **window), [0, 0, 1, 0, 0, 0, 2, 1])
    return net.AveragePool(x, count_include_pad=1, **window)


@case("read_matrix reduce pointwise pointwise pointwise", x=(2, 42, 19, 17))
def squeeze_and_excite(net, x):
    gate = net.HardSigmoid(net.conv(net.conv(net.ReduceMean(x, [2, 3]), 42, 10), 10, 42))
    return net.HardSwish(net.conv(net.Mul(gate, x), 42, 5))


@case("first_layer pool dense", x=(1, 1, 17, 19))
def a_padded_image_and_a_residual_that_gains_channels(net, x):
    x = net.conv(net.Pad(x, [0, 0, 0, 1, 0, 0, 1, 2]), 1, 6, 3, pads=[0] * 4)
    y = net.conv(x, 6, 9, 3, stride=2)
    x = net.MaxPool(x, kernel_shape=[2, 2], strides=[2, 2])
    return net.Relu(net.Sub(net.Pad(x, [0, 1, 0, 0, 0, 2, 0, 0]), y))


@case("read_matrix pointwise pointwise pointwise", x=(1, 8, 5, 7))
def shuffles_splits_and_concats(net, x):
    for _ in range(2):
        x = net.Transpose(net.Reshape(x, [1, 2, 4, 5, 7]), perm=[0, 2, 1, 3, 4])
        kept, changed = net.Split(net.Reshape(x, [1, 8, 5, 7]), outputs=2, axis=1, num_outputs=2)
        x = net.Concat(kept, net.conv(changed, 4, 4), axis=1)
    return net.conv(net.Slice(x, [6, 1], [-9, 4], [3, 2], [-2, 1]), 8, 5)


@case("read_matrix normalize multiply multiply softmax multiply", x=(1, 11, 70))
def attention(net, x):
    x = net.LayerNormalization(net.Add(x, 50.0), net.weights(70), net.weights(70))
    heads = net.Transpose(net.Reshape(net.linear(x, 70, 10), [1, 11, 2, 5]), perm=[0, 2, 1, 3])
    scores = net.MatMul(heads, net.Transpose(heads, perm=[0, 1, 3, 2]))
    return net.Reshape(net.MatMul(net.Softmax(scores), heads), [22, 5])


@case("read_matrix multiply softmax", x=(1, 301))
def a_classifier(net, x):
    return net.Softmax(net.linear(x, 301, 133))


@case("read_matrix pad pad gather", x=(3, 5, 6))
def pads_and_a_gather(net, x):
    x = net.Pad(net.Pad(x, [0, 2, 3, 1, 0, 4], mode="reflect"), [1, 0, -1, 0, 1, 2], 0.5)
    return net.Gather(x, [[4, -1, 0], [2, 2, -8]], axis=1)


@case("read_matrix standing elementwise reduce gather", x=(2, 45))
def the_greatest_with_ties(net, x):
    values, indices = net.TopK(net.Floor(net.Mul(x, 4.0)), [7], outputs=2)
    return net.Add(net.Mul(values, 50.0), net.Cast(indices, to=1))


@case("read_matrix elementwise", x=(6, 10))
def a_reshape_that_is_no_view(net, x):
    x = net.Reshape(net.Transpose(x), [4, 15])
    return net.Sub(1.0, net.Mul(x, net.weights(15)))


@case("read_image first_layer dense dense dense dense dense", x=(1, 4, 9, 9))
def larger_tensors_after_two_that_end_at_once(net, x):
    """They don't fit the gap, and must keep clear of each other and of a long residual."""
    inner = net.conv(x, 4, 4, 3)
    narrow, residual = net.conv(inner, 4, 4, 3), net.Add(net.conv(inner, 4, 4, 3), x)
    wide = net.conv(net.conv(narrow, 4, 20, 3), 20, 24, 3)
    return net.Add(net.conv(wide, 24, 4, 3), residual)


@case("read_matrix pointwise pointwise pointwise pointwise pointwise", x=(1, 8, 6, 5))
def one_layer_with_several_endings(net, x):
    """On a GPU they share their code, but for what follows the sums."""
    ends = net.Relu(net.conv(x, 8, 8)), net.Add(net.conv(x, 8, 8), x), net.Relu(net.conv(x, 8, 8))
    return net.conv(net.Concat(*ends, net.Tanh(net.conv(x, 8, 8)), axis=1), 32, 8)


@case("read_matrix", x=(5, 7))
def functions(net, x):
    positive = net.Add(net.Abs(x), 0.5)
    chosen = net.Where(net.Less(x, 0.2), net.Sin(x), net.Cos(x))
    stepped = net.Where(net.Equal(net.Floor(x), 0.0), net.Erf(x), net.Tanh(net.Atan(x)))
    return {
        "powers": net.Add(net.Pow(positive, x), net.Log(net.Sqrt(positive))),
        "choices": net.Min(net.Exp(chosen), net.LeakyRelu(stepped, alpha=0.3)),
        "whole": net.Cast(net.Cast(net.Mul(x, 3.0), to=6), to=1),
    }


@case("read_image pointwise", x=(1, 3, 9, 7))
def pictures_out(net, x):
    x = net.Add(net.Mul(x, np.float32([1, 2, 3]).reshape(3, 1, 1)), 1.0)
    return {"colour": net.Abs(x), "grey": net.conv(net.Slice(x, [1], [3], [1]), 2, 1)}


if __name__ == "__main__":
    for name in sys.argv[2:]:
        check_case(name, Path(sys.argv[1]))
