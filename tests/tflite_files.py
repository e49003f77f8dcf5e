"""Small TFLite files, written through LiteRT's own schema, and one for each case of an operator."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

SIZES = (1, 6, 8, 5)
SAME, VALID = schema.Padding.SAME, schema.Padding.VALID
ACTIVATION = schema.ActivationFunctionType


class Model:
    """Has one input, `x`. Its methods give tensors, which operators take as they do arrays."""

    def __init__(self, sizes=SIZES, dtype="float32", **fields):
        self.graph = schema.SubGraphT(tensors=[], inputs=[], outputs=[], operators=[])
        self.stored = schema.ModelT(
            version=3, operatorCodes=[], subgraphs=[self.graph], buffers=[schema.BufferT()]
        )
        self.x = self.tensor(sizes, dtype, **fields)
        self.x.name = "x"
        self.graph.inputs.append(0)

    def tensor(self, sizes, dtype="float32", **fields):
        type_ = getattr(schema.TensorType, np.dtype(dtype).name.upper())
        name = f"t{len(self.graph.tensors)}"
        self.graph.tensors.append(schema.TensorT(list(sizes), type_, name=name, **fields))
        return self.graph.tensors[-1]

    def constant(self, array, sizes=None, **fields):
        """Python's numbers become 32 bits wide."""
        if not isinstance(array, np.ndarray):
            array = np.array(array)
            array = array.astype({"i": "int32", "f": "float32", "b": "bool"}[array.dtype.kind])
        self.stored.buffers.append(schema.BufferT(np.frombuffer(array.tobytes(), np.uint8)))
        buffer = len(self.stored.buffers) - 1
        return self.tensor(sizes or array.shape, array.dtype, buffer=buffer, **fields)

    def index_of(self, value):
        if value is None:
            return -1
        tensor = value if isinstance(value, schema.TensorT) else self.constant(value)
        return [each is tensor for each in self.graph.tensors].index(True)

    def add(self, name, *inputs, options=None, count=1, dtype="float32", sizes=(), **fields):
        """A name that is not in capitals is a custom operator's. `options` names their table."""
        code = getattr(schema.BuiltinOperator, name if name.isupper() else "CUSTOM")
        version = 2 if name == "BROADCAST_TO" else 1  # LiteRT has no earlier one
        kind = schema.OperatorCodeT(min(code, 127), None if name.isupper() else name, version, code)
        self.stored.operatorCodes.append(kind)
        outputs = [self.tensor(sizes, dtype) for _ in range(count)]
        operator = schema.OperatorT(
            len(self.stored.operatorCodes) - 1,
            [self.index_of(each) for each in inputs],
            [self.index_of(each) for each in outputs],
        )
        if options:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{options}Options")
            operator.builtinOptions = getattr(schema, f"{options}OptionsT")(**fields)
        self.graph.operators.append(operator)
        return outputs[0] if count == 1 else outputs

    def bytes(self, outputs=None):
        """By default the outputs are the last operator's."""
        last = self.graph.operators[-1].outputs
        self.graph.outputs = last if outputs is None else outputs
        builder = flatbuffers.Builder()
        builder.Finish(self.stored.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def weights(*sizes):
    return np.random.default_rng(sizes).normal(size=sizes).astype(np.float32)


def scaled(scales, zero_points, axis=0):
    return schema.QuantizationParametersT(
        scale=scales, zeroPoint=zero_points, quantizedDimension=axis
    )


def sparse(model, array, block=1):
    """The matrix `array` in compressed rows of blocks of 1 x `block`."""
    blocks = array.reshape(len(array), -1, block)
    is_kept = blocks.any(axis=2)
    kinds = schema.SparseIndexVector
    columns = schema.DimensionMetadataT(
        schema.DimensionType.SPARSE_CSR,
        arraySegmentsType=kinds.Int32Vector,
        arraySegments=schema.Int32VectorT([0, *np.cumsum(is_kept.sum(axis=1))]),
        arrayIndicesType=kinds.Uint8Vector,
        arrayIndices=schema.Uint8VectorT(list(np.nonzero(is_kept)[1])),
    )
    levels = [schema.DimensionMetadataT(denseSize=len(array)), columns]
    sparsity = schema.SparsityParametersT([0, 1], None, levels)
    if block > 1:
        levels.append(schema.DimensionMetadataT(denseSize=block))
        sparsity = schema.SparsityParametersT([0, 1, 2], [1], levels)
    return model.constant(blocks[is_kept], array.shape, sparsity=sparsity)


def one(name, *inputs, **options):
    """The operator on `x` and further inputs."""
    return lambda model: model.add(name, model.x, *inputs, **options)


def window(options, padding, down, across, **fields):
    return {"options": options, "padding": padding, "strideH": down, "strideW": across, **fields}


def spread(rows, columns, padding, *bias):
    options = window("TransposeConv", padding, 2, 3)
    return lambda model: model.add(
        "TRANSPOSE_CONV", [1, rows, columns, 6], weights(6, 3, 4, 5), model.x, *bias, **options
    )


def resize(name, options, **fields):
    return one(name, [11, 5], options=options, **fields)


def strided(starts, ends, strides, **masks):
    return one("STRIDED_SLICE", starts, ends, strides, options="StridedSlice", **masks)


def of_magnitude(name, *inputs):
    return lambda model: model.add(name, model.add("ABS", model.x), *inputs)


def compared(name):
    """On whole numbers, so that some are equal."""

    def make(model):
        holds = model.add(name, model.add("FLOOR", model.x), [0.0], dtype="bool")
        model.add("CAST", holds)

    return make


def logic(model):
    low = model.add("LESS", model.x, [0.5], dtype="bool")
    high = model.add("GREATER", model.x, [-0.5], dtype="bool")
    far = model.add("LOGICAL_NOT", model.add("LOGICAL_AND", low, high, dtype="bool"), dtype="bool")
    either = model.add("LOGICAL_OR", far, [True, False, False, True, False], dtype="bool")
    model.add("SELECT_V2", either, model.x, [7.0])


def select_rows(model):
    rows = model.add("RESHAPE", model.x, [6, 40])
    model.add("SELECT", [True, False, False, True, True, False], rows, weights(6, 40))


def cast(dtype):
    return lambda model: model.add("CAST", model.add("CAST", model.x, dtype=dtype))


def computed_sizes(model):
    sizes = model.add("SHAPE", model.x, options="Shape", outType=2, dtype="int32")
    take = {"options": "StridedSlice", "shrinkAxisMask": 1, "dtype": "int32"}
    columns = model.add("STRIDED_SLICE", sizes, [2], [3], [1], **take)
    wanted = model.add(
        "PACK", -1, columns, options="Pack", valuesCount=2, dtype="int32", sizes=(2,)
    )
    model.add("RESHAPE", model.add("ADD", model.x, model.add("FILL", sizes, 2.0)), wanted)


def blocks(model):
    packed = model.add("SPACE_TO_DEPTH", model.x, options="SpaceToDepth", blockSize=2)
    shifted = model.add("ADD", packed, weights(20))
    model.add("DEPTH_TO_SPACE", shifted, options="DepthToSpace", blockSize=2)


def times_weights(make):
    return lambda model: model.add("MUL", model.x, make(model))


def dequantized(array, quantization=None):
    return times_weights(
        lambda model: model.add("DEQUANTIZE", model.constant(array, quantization=quantization))
    )


def densified(block):
    def make(model):
        array = weights(6, 40) * np.repeat(weights(6, 10) > 0, 4, axis=1)
        dense = model.add("DENSIFY", sparse(model, array, block), sizes=array.shape)
        return model.add("RESHAPE", dense, SIZES)

    return times_weights(make)


UNARY = "ABS CEIL COS ELU EXP FLOOR HARD_SWISH LOGISTIC LOG_SOFTMAX NEG RELU RELU6 RELU_0_TO_1"
UNARY += " RELU_N1_TO_1 SIN SQUARE TANH"
COMPARISONS = "EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL NOT_EQUAL"
BYTES = (weights(8, 5) * 30).astype(np.int8)
PADDING = [[0, 0], [1, 0], [1, 1], [0, 1]]

ARITHMETIC = {
    **{name: one(name) for name in UNARY.split()},
    **{name: of_magnitude(name) for name in ("LOG", "RSQRT", "SQRT")},
    **{name: one(name, weights(8, 1)) for name in ("MAXIMUM", "MINIMUM", "SQUARED_DIFFERENCE")},
    **{name: compared(name) for name in COMPARISONS.split()},
    **{
        name: one(name, weights(6, 1, 5), options=name.title(), fusedActivationFunction=activation)
        for name, activation in {"ADD": 1, "SUB": 2, "MUL": 3, "DIV": 1}.items()
    },
    **{
        name: one(name, [1, -1], options="Reducer", keepDims=name == "SUM")
        for name in ("MEAN", "SUM", "REDUCE_MAX", "REDUCE_MIN")
    },
    "ADD_N": one("ADD_N", weights(*SIZES), weights(*SIZES) ** 2),
    "POW": of_magnitude("POW", weights(5)),
    "PRELU": one("PRELU", weights(1, 1, 5)),
    "LEAKY_RELU": one("LEAKY_RELU", options="LeakyRelu", alpha=0.3),
    "GELU": one("GELU", options="Gelu"),
    "GELU by tanh": one("GELU", options="Gelu", approximate=True),
    "SOFTMAX": one("SOFTMAX", options="Softmax", beta=0.7),
    "L2_NORMALIZATION": one("L2_NORMALIZATION", options="L2Norm"),
    "SELECT_V2 and logic": logic,
    "SELECT": select_rows,
    "CAST to int32": cast("int32"),
    "CAST to bool": cast("bool"),
    "FULLY_CONNECTED": one(
        "FULLY_CONNECTED",
        weights(7, 40),
        weights(7),
        options="FullyConnected",
        fusedActivationFunction=ACTIVATION.RELU,
    ),
    "FULLY_CONNECTED keeping axes": one(
        "FULLY_CONNECTED", weights(7, 5), None, options="FullyConnected", keepNumDims=True
    ),
    "BATCH_MATMUL": one("BATCH_MATMUL", weights(6, 5, 7), options="BatchMatMul"),
    "BATCH_MATMUL transposed": one(
        "BATCH_MATMUL", weights(7, 8), options="BatchMatMul", adjX=True, adjY=True
    ),
    "DEQUANTIZE halves": dequantized(weights(8, 5).astype(np.float16)),
    "DEQUANTIZE uint8": dequantized(BYTES.view(np.uint8), scaled([0.02], [100])),
    "DEQUANTIZE by rows": dequantized(BYTES, scaled(list(abs(weights(8))), [0] * 8, axis=0)),
    "DENSIFY": densified(block=1),
    "DENSIFY blocks": densified(block=4),
}

MOVES = {
    "RESHAPE by options": one("RESHAPE", options="Reshape", newShape=[-1, 10]),
    "RESHAPE, SHAPE and FILL": computed_sizes,
    "SQUEEZE": one("SQUEEZE", options="Squeeze"),
    "EXPAND_DIMS": one("EXPAND_DIMS", -2),
    "TRANSPOSE": one("TRANSPOSE", [2, 0, 3, 1]),
    "CONCATENATION": one("CONCATENATION", weights(1, 6, 2, 5), options="Concatenation", axis=-2),
    "PACK": one("PACK", weights(*SIZES), options="Pack", valuesCount=2, axis=-1),
    "UNPACK": one("UNPACK", options="Unpack", num=5, axis=3, count=5),
    "SPLIT": lambda model: model.add("SPLIT", 2, model.x, options="Split", numSplits=2, count=2),
    "SPLIT_V": one("SPLIT_V", [1, -1, 2], 1, options="SplitV", numSplits=3, count=3),
    "SLICE": one("SLICE", [0, 1, 2, 0], [1, -1, 3, 5]),
    "STRIDED_SLICE": strided([0, 5, 1, 3], [1, 0, -1, 0], [1, -2, 3, 1], beginMask=8, endMask=10),
    "STRIDED_SLICE dropping": strided([0, -1], [1, 0], [1, 1], shrinkAxisMask=2),
    "STRIDED_SLICE with an ellipsis": strided(
        [0, 1, 0, 0], [0, 7, 0, 5], [1, 2, 1, 1], ellipsisMask=1, newAxisMask=4
    ),
    "STRIDED_SLICE by lengths": strided([0, 2, 1, 0], [1, 3, 4, 5], [1, 1, 1, 1], offset=True),
    "REVERSE_V2": one("REVERSE_V2", [2]),
    "PAD": one("PAD", PADDING),
    "PADV2": one("PADV2", PADDING, [2.5]),
    "MIRROR_PAD": one("MIRROR_PAD", [[0, 0], [2, 3], [0, 4], [0, 0]], options="MirrorPad"),
    "MIRROR_PAD symmetric": one("MIRROR_PAD", PADDING, options="MirrorPad", mode=1),
    "GATHER": one("GATHER", [[3, 0], [7, 3]], options="Gather", axis=2),
    "BROADCAST_TO": one("BROADCAST_TO", [2, 6, 8, 5]),
    "TILE": one("TILE", [1, 2, 1, 3]),
}

PICTURES = {
    "CONV_2D": one(
        "CONV_2D",
        weights(7, 3, 2, 5),
        weights(7),
        **window("Conv2D", SAME, 2, 1, fusedActivationFunction=ACTIVATION.RELU6),
    ),
    "CONV_2D dilated": one(
        "CONV_2D",
        weights(7, 2, 3, 5),
        weights(7),
        **window("Conv2D", VALID, 1, 1, dilationWFactor=2),
    ),
    "CONV_2D in groups": one(
        "CONV_2D", weights(10, 3, 3, 1), weights(10), **window("Conv2D", SAME, 1, 1)
    ),
    "DEPTHWISE_CONV_2D": one(
        "DEPTHWISE_CONV_2D",
        weights(1, 3, 3, 10),
        weights(10),
        **window("DepthwiseConv2D", SAME, 1, 2, depthMultiplier=2, dilationHFactor=2),
    ),
    "TRANSPOSE_CONV": spread(12, 24, SAME, weights(6)),
    "TRANSPOSE_CONV to an odd size": spread(11, 22, SAME),
    "TRANSPOSE_CONV unpadded": spread(14, 25, VALID),
    **{
        f"{name} {padding}": one(
            name, **window("Pool2D", getattr(schema.Padding, padding), 2, 1, **sizes)
        )
        for name in ("AVERAGE_POOL_2D", "MAX_POOL_2D")
        for padding, sizes in {
            "SAME": {"filterHeight": 3, "filterWidth": 4},
            "VALID": {"filterHeight": 3, "filterWidth": 2},
        }.items()
    },
    **{
        f"{name} {flag}".strip(): resize(name, options, **({flag: True} if flag else {}))
        for name, options in {
            "RESIZE_BILINEAR": "ResizeBilinear",
            "RESIZE_NEAREST_NEIGHBOR": "ResizeNearestNeighbor",
        }.items()
        for flag in ("", "alignCorners", "halfPixelCenters")
    },
    "SPACE_TO_DEPTH and back": blocks,
}

CASES = ARITHMETIC | MOVES | PICTURES


def mediapipe_spread(model, padding=1, down=2, across=2):
    """No case, since LiteRT has this operator only in a delegate."""
    model.add("Convolution2DTransposeBias", model.x, weights(6, 2, 2, 5), weights(6))
    options = np.array([padding, across, down], np.int32)
    model.graph.operators[-1].customOptions = options.view(np.uint8)


def case(name):
    model = Model()
    CASES[name](model)
    return model
