"""TFLite files as nodes: what is refused, and agreement with LiteRT."""

import os
import sys
import zipfile

import cv2
import numpy as np
import pytest

pytest.importorskip("ai_edge_litert")

from ai_edge_litert.interpreter import Interpreter, OpResolverType

import pinhole
import tflite_files
from support import (
    BUILD,
    ROOT,
    assert_close,
    data_file,
    execute,
    noise,
    open_graph,
    read_image,
    run,
)
from tflite_files import CASES, SAME, Model, case, scaled, weights, window

MODELS = BUILD / "models"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.tflite"


def refusal(path, data=None):
    """The message, which names the file."""
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(pinhole.Error, match=path.name) as caught:
        run(path)
    return str(caught.value)


def mediapipe_model(name):
    if not (MODELS / f"{name}.tflite").exists():
        pytest.skip("needs ./dev models build/models")
    return MODELS / f"{name}.tflite"


def test_all_unsupported_operators_are_named_at_once_and_once_each(path):
    model = Model()
    for name in "LSTM", "RELU", "Warp\x1b", "TOPK_V2", "LSTM", "Add", "STABLEHLO_ADD", "RELU":
        model.add(name, model.x)
    model.stored.operatorCodes[-1].builtinCode = 900
    names = "LSTM, custom Warp?, TOPK_V2, custom Add, code 163 (StableHLO), code 900"
    assert refusal(path, model.bytes()).endswith(f"operators that are not supported: {names}")


def test_a_long_list_of_unsupported_operators_is_cut(path):
    model = Model()
    for index in range(200):
        model.add(f"Own{index}".ljust(200, "s"), model.x)
    assert refusal(path, model.bytes()).endswith(", and more")


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16"])
def test_a_fully_quantised_model_is_refused(path, dtype):
    model = Model(dtype=dtype, quantization=scaled([0.1], [0]))
    model.add("RELU", model.x, dtype=dtype)
    assert f"fully quantised, to {dtype}" in refusal(path, model.bytes())


def test_a_model_that_is_quantised_between_float_ports_is_refused(path):
    model = Model()
    inner = model.tensor(tflite_files.SIZES, "int8", quantization=scaled([0.1], [0]))
    model.add("QUANTIZE", model.x)
    model.graph.operators[0].outputs = [model.index_of(inner)]
    result = model.add("RELU", inner, dtype="int8")
    result.quantization = inner.quantization
    model.add("DEQUANTIZE", result)
    assert "fully quantised, to int8" in refusal(path, model.bytes())


@pytest.mark.parametrize("data", [b"", b"TFL3", b"PK\3\4" + bytes(100)])
def test_another_kind_of_file_is_refused(path, data):
    assert "not a TFLite model" in refusal(path, data)


def test_a_file_that_is_cut_short_is_refused(path):
    data = case("CONV_2D").bytes()
    for length in range(8, len(data) - 8, 37):
        assert "damaged, or cut short" in refusal(path, data[:length])


def test_a_huge_file_is_refused(path):
    path.write_bytes(case("RELU").bytes())
    os.truncate(path, 3 << 30)
    assert "larger than the limit of 1024 MiB" in refusal(path)


def setting(part, **fields):
    """A change to a part of the model, which `part` finds."""
    return lambda model: vars(part(model)).update(fields)


def of_operator(**fields):
    return setting(lambda model: model.graph.operators[0], **fields)


def of_options(**fields):
    return setting(lambda model: model.graph.operators[0].builtinOptions, **fields)


def of_input(**fields):
    return setting(lambda model: model.x, **fields)


def first_constant(model):
    return next(tensor for tensor in model.graph.tensors if tensor.buffer)


def of_constant(**fields):
    return setting(first_constant, **fields)


def of_columns(field, values):
    def level(model):
        return getattr(first_constant(model).sparsity.dimMetadata[1], field)

    return setting(level, values=values)


DAMAGE = [
    ("RELU", setting(lambda model: model.stored, version=4), "version 4"),
    ("RELU", setting(lambda model: model.stored, subgraphs=[]), "damaged"),
    ("RELU", setting(lambda model: model.graph, inputs=[]), "has 0 inputs"),
    ("RELU", setting(lambda model: model.graph, inputs=[9]), "a tensor that is not there"),
    ("RELU", of_operator(opcodeIndex=2**32 - 1), "operator 0 is of no kind"),
    ("RELU", of_operator(inputs=[2]), "a tensor that is not there"),
    ("RELU", of_operator(inputs=[-2]), "a tensor that is not there"),
    ("RELU", of_operator(inputs=[-1]), "operator 0 (RELU): input 0 is missing"),
    ("RELU", of_operator(inputs=[1]), "no earlier operator makes it"),
    ("RELU", of_operator(outputs=[0]), "already has a value"),
    ("RELU", of_input(type=5), "the type string"),
    ("RELU", of_input(name="x" * 2000), "is too long"),
    ("RELU", of_input(shape=[1] * 7), "has 7 axes"),
    ("RELU", of_input(shape=[4, -3]), "an axis of size -3"),
    ("RELU", of_input(shape=[2**20] * 4), "more than 268435456 elements"),
    ("CONV_2D", of_constant(shape=[7, 3, 2, 2**20]), "has 840 bytes, which do not fit"),
    ("CONV_2D", of_constant(buffer=99), "has no data"),
    ("CONV_2D", of_constant(type=17), "int4, is not supported"),
    (
        "CONV_2D",
        setting(lambda model: model.stored.buffers[1], offset=8, size=2**64 - 4),
        "damaged",
    ),
    ("CONV_2D", of_input(shape=[1, 6, 8, 7]), "has 7 channels, and its weights are for 5"),
    ("CONV_2D", of_options(strideW=0), "its stride is 0"),
    ("CONV_2D", of_options(dilationHFactor=2**31 - 1), "dilation is 2147483647"),
    ("CONV_2D", of_options(fusedActivationFunction=5), "activation 5"),
    ("SPACE_TO_DEPTH and back", of_options(blockSize=0), "blocks have size 0"),
    ("GATHER", of_options(batchDims=1), "batch_dims is not supported"),
    ("DEQUANTIZE by rows", of_constant(quantization=scaled([1, 2], [0, 0])), "has 2 scales"),
    ("DENSIFY", of_columns("arrayIndices", [40] * 240), "sparse layout is damaged"),
    ("DENSIFY", of_columns("arraySegments", [0, 2**31 - 1] * 4), "sparse layout is damaged"),
    ("DENSIFY", of_columns("arraySegments", [0, 1]), "sparse layout is damaged"),
    ("DENSIFY", of_constant(shape=[6, 2**25]), "unpack to more than 64 numbers for each byte"),
]


@pytest.mark.parametrize(("name", "damage", "message"), DAMAGE, ids=[row[2] for row in DAMAGE])
def test_a_damaged_model_is_refused(path, name, damage, message):
    model = case(name)
    damage(model)
    assert message in refusal(path, model.bytes())


@pytest.mark.parametrize(
    ("options", "message"), [({"padding": 0}, "options are damaged"), ({"down": 0}, "stride is 0")]
)
def test_damaged_options_of_mediapipes_operator_are_refused(path, options, message):
    model = Model()
    tflite_files.mediapipe_spread(model, **options)
    assert message in refusal(path, model.bytes())


def litert(path, x, resolver=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES):
    """The outputs, by the names of their pins."""
    interpreter = Interpreter(str(path), experimental_op_resolver_type=resolver)
    interpreter.resize_tensor_input(interpreter.get_input_details()[0]["index"], x.shape)
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
    interpreter.invoke()
    outputs = interpreter.get_output_details()
    return {each["name"]: interpreter.get_tensor(each["index"]) for each in outputs}


def assert_agrees(path, reference=None):
    x = 3 * weights(*tflite_files.SIZES)[:, ::-1]
    with open_graph(path) as graph:
        actual = graph(x=x.reshape(-1, x.shape[-1]))
    expected = litert(reference or path, x)
    assert actual.keys() == expected.keys()
    for name, array in expected.items():
        matrix = array.reshape(-1, array.shape[-1])
        np.testing.assert_allclose(actual[name], matrix, rtol=1e-4, atol=1e-4, strict=True)


@pytest.mark.sweep
@pytest.mark.parametrize("name", CASES)
def test_operator(path, name):
    path.write_bytes(case(name).bytes())
    assert_agrees(path)


@pytest.mark.sweep
def test_int8_weights_are_used_in_float_arithmetic(path, tmp_path):
    """LiteRT would quantise the input too, so it gets the real numbers that they stand for."""
    whole, scales = (weights(7, 3, 3, 5) * 30).astype(np.int8), abs(weights(7)) / 100
    real = whole * scales.reshape(7, 1, 1, 1)
    reference = tmp_path / "real.tflite"
    for file, array, quantization in (
        (path, whole, scaled(scales, [0] * 7)),
        (reference, real, None),
    ):
        model = Model()
        kernel = model.constant(array, quantization=quantization)
        model.add("CONV_2D", model.x, kernel, weights(7), **window("Conv2D", SAME, 1, 1))
        file.write_bytes(model.bytes())
    assert_agrees(path, reference)


@pytest.mark.sweep
def test_weights_may_follow_the_flatbuffer_unaligned(path, tmp_path):
    model, reference, offset = case("CONV_2D"), tmp_path / "inside.tflite", 4097
    reference.write_bytes(model.bytes())
    buffer = model.stored.buffers[1]
    data = buffer.data.tobytes()
    buffer.data, buffer.offset, buffer.size = None, offset, len(data)
    path.write_bytes(model.bytes().ljust(offset) + data)
    assert_agrees(path, reference)


@pytest.mark.sweep
@pytest.mark.parametrize(("sizes", "rows"), [((1, -1, -1, 3), 1), ((1, 3, -1, -1), 2)])
def test_a_picture_of_open_size_has_its_channels_last_or_second(path, sizes, rows):
    stored = [abs(size) for size in sizes]
    model = Model(stored, shapeSignature=sizes)
    model.add("REVERSE_V2", model.x, [rows], sizes=stored).shapeSignature = sizes
    path.write_bytes(model.bytes())
    image = noise("rgba32f", (7, 5))
    assert_close(run(path, x=image)[..., :3], image[::-1, :, :3])


# By model: the photograph, the crop as (left, top, side), and the least value of the input.
ASTRONAUT, HAND = "photos/astronaut.png", "hands/four-06aa70cc.jpg"
MEDIAPIPE = {
    "face_detection_short_range": (ASTRONAUT, (70, 0, 300), -1),
    "face_detection_full_range_sparse": (ASTRONAUT, (0, 0, 512), -1),
    "face_landmark": (ASTRONAUT, (150, 45, 150), 0),
    "iris_landmark": (ASTRONAUT, (180, 78, 46), 0),
    "palm_detection_lite": (HAND, (0, 128, 384), 0),
    "palm_detection_full": (HAND, (0, 128, 384), 0),
    "hand_landmark_lite": (HAND, (220, 165, 90), 0),
    "hand_landmark_full": (HAND, (220, 165, 90), 0),
    "hand_recrop": (HAND, (220, 165, 90), 0),
    "pose_detection": (HAND, (0, 128, 384), -1),
    "pose_landmark_full": (HAND, (0, 128, 384), 0),
    "selfie_segmentation": (ASTRONAUT, (0, 0, 450), 0),
    "selfie_segmentation_landscape": (ASTRONAUT, (0, 0, 450), 0),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", MEDIAPIPE)
def test_mediapipe_model(name):
    path = mediapipe_model(name)
    photograph, (left, top, side), least = MEDIAPIPE[name]
    (port,) = Interpreter(str(path)).get_input_details()
    crop = read_image(data_file(photograph))[top : top + side, left : left + side]
    crop = cv2.resize(crop, tuple(port["shape"][2:0:-1]), interpolation=cv2.INTER_AREA)
    x = (crop[None, ..., :3] / 255 * (1 - least) + least).astype(np.float32)
    expected = litert(path, x, OpResolverType.AUTO)
    with open_graph(path) as graph:
        actual = graph(**{port["name"]: crop}, scale=1 - least, offset=least)
    assert actual.keys() == expected.keys()
    for pin, array in expected.items():
        # One number has no range of its own: it is a probability or a logit.
        extent = np.ptp(array) if array.size > 1 else 1
        error = abs(actual[pin].reshape(array.shape) - array).max() / extent
        print(f"{name}, {pin}: {error:.1e}")
        assert error < 1e-3, pin


def test_the_mediapipe_model_with_attention_is_refused_for_its_own_operators():
    message = refusal(mediapipe_model("face_landmark_with_attention"))
    names = "Landmarks2TransformMatrix", "TransformTensorBilinear", "TransformLandmarks"
    assert message.endswith(", ".join(f"custom {name}" for name in names))


def test_a_wheel_with_another_checksum_is_refused(tmp_path):
    name = "mediapipe-0.10.21"
    with zipfile.ZipFile(tmp_path / f"{name}-cp311-cp311-manylinux_2_28_x86_64.whl", "w") as wheel:
        wheel.writestr("mediapipe/other.tflite", case("RELU").bytes())
        wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        metadata = "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n"
        wheel.writestr(f"{name}.dist-info/METADATA", metadata)
    env = {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": tmp_path, "XDG_DATA_HOME": tmp_path}
    done = execute(sys.executable, ROOT / "host/install/fetch_models.py", status=1, env=env)
    assert "does not have the SHA-256" in done.stderr
    assert list((tmp_path / "pinhole/models").iterdir()) == []
