"""The language: the host and the device agree, and what is wrong is said in the user's words."""

import random
import sys

import numpy as np
import pytest

import pinhole
from support import BUILD, command, execute, graph_of, node, open_graph, run

LARGEST, SMALLEST = np.finfo(np.float32).max, np.finfo(np.float32).tiny
NUMBERS = [0, 1, -1, 2, 3, 0.1, 0.3, 0.5, -2.5, 6, 7.25, 255, 1e-3, 1e6, 3e38, -1e-30]


def finite(number):
    number = np.float32(np.clip(number, -LARGEST, LARGEST))
    return number if abs(number) >= SMALLEST else np.float32(0)


def modulo(a, b):
    return 0 if b == 0 or finite(a % b) == b else a % b


# Each pattern with what it means, in doubles that are then rounded once.
EXACT = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} / {})": lambda a, b: a / b if b else 0,
    "({} % {})": modulo,
    "({} < {})": lambda a, b: a < b,
    "({} >= {})": lambda a, b: a >= b,
    "({} == {})": lambda a, b: a == b,
    "({} && {})": lambda a, b: a != 0 and b != 0,
    "({} or {})": lambda a, b: a != 0 or b != 0,
    "(!{})": lambda a: a == 0,
    "(-{})": lambda a: -a,
    "({} ? {} : {})": lambda a, b, c: b if a else c,
    "min({}, {})": min,
    "max({}, {}, {})": max,
    "clamp({}, {}, {})": lambda a, b, c: min(max(a, b), c),
    "abs({})": abs,
    "floor({})": np.floor,
    "ceil({})": np.ceil,
    "round({})": lambda a: np.sign(a) * np.floor(abs(a) + 0.5),
    "sign({})": np.sign,
    "sqrt({})": lambda a: np.sqrt(max(a, 0)),
    "vec2({}, {}).yx[0]": lambda _, b: b,
}
# OpenCL allows these some units in the last place, so they stand only at the top.
INEXACT = {
    f"{name}({{}})": getattr(np, name.replace("a", "arc", name[0] == "a"))
    for name in ["sin", "cos", "tan", "asin", "acos", "atan", "tanh", "exp", "log", "log2", "log10"]
} | {"({} ^ {})": np.power, "atan2({}, {})": np.arctan2}


def expression(chance, depth, table=EXACT):
    """Its text, and its value as a function of the inputs."""
    if depth == 0:
        leaf = chance.choice([*"abcd" * 6, *map(float, NUMBERS)])
        return f"({leaf})", lambda given: finite(given.get(leaf, leaf))
    pattern, meaning = chance.choice(list(table.items()))
    parts = [expression(chance, chance.randrange(depth)) for _ in range(pattern.count("{}"))]
    return (
        pattern.format(*(text for text, _ in parts)),
        lambda given: finite(meaning(*(np.float64(value(given)) for _, value in parts))),
    )


def on_both_sides(texts):
    """A graph with outputs host0, device0, ... The device's inputs come through `on_device()`."""
    nodes = {"pick": node("Pick", list="@list"), "split": node("SplitVector", input="@pick.bounds")}
    for index, text in enumerate(texts):
        nodes[f"host{index}"] = node("Math", expression=text, **{pin: f"@{pin}" for pin in "abcd"})
        links = {pin: f"@split.{part}" for pin, part in zip("abcd", "xyzw", strict=True)}
        nodes[f"device{index}"] = node("Math", expression=text, **links)
    outputs = {name: f"{name}.output" for name in nodes if name[-1].isdigit()}
    inputs = dict.fromkeys("abcd", "float") | {"list": {"type": "list", "record": "blob"}}
    return open_graph(graph_of(nodes, outputs, **inputs))


def on_device(graph, numbers):
    records = np.zeros(1, graph.pin("list").dtype)
    records["bounds"] = numbers
    return {"list": records}


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.sweep) for n in (1, 2, 3))]
)
def test_random_expressions_have_one_value_on_the_host_and_the_device(seed):
    chance = random.Random(seed)
    tables = [EXACT] * 90 + [INEXACT] * 30
    made = [expression(chance, 5, table) for table in tables]
    with on_both_sides([text for text, _ in made]) as graph, np.errstate(all="ignore"):
        for _ in range(40):
            given = {pin: chance.choice([*NUMBERS, *[chance.gauss(0, 9)] * 9]) for pin in "abcd"}
            results = graph(**given, **on_device(graph, list(given.values())))
            for index, (text, value) in enumerate(made):
                expected = pytest.approx(value(given), 0 if tables[index] is EXACT else 4e-6, 0)
                sides = results[f"host{index}"], results[f"device{index}"]
                assert sides == (expected, expected), (text, given)
        assert "kernel values" in graph.plan()


DEFINED = {
    "a / b": 0,
    "b / b": 0,
    "a % b": 0,
    "sqrt(-a)": 0,
    "(-a) ^ 0.5": 0,
    "log(b)": -LARGEST,
    "a * 1e38 * a": LARGEST,
    "normalize(vec2(b, b)).x": 0,
    "int(a * 1e30)": 2**31,
    "-a % 4": 2,
    "1 / 2 + -2 ** 2": -3.5,
    "not a > 7": 1,
    ".5f + 5. + 1e+1": 15.5,
    "floor(a / 3)": 2,
    "int(a * 2796203) + 1 - int(a * 2796203)": 1,
    "(mat3(2, 0, 1, 0, 2, 0, 0, 0, 1) * vec2(a, b)).x": 13,
    "inside(vec2(a, b), rect(0, 0, 7, 1))": 1,
    "smoothstep(0, 12, a) + mix(a, 8, 0.5) + length(vec2(a, 8))": 17.5,
    "random(a, 1) == random(6, 1) && random(a, 1) != random(a, 2)": 1,
}


def test_each_edge_has_a_defined_result():
    with on_both_sides([*DEFINED, "c + 1", "d"]) as graph:
        results = graph(a=6, **on_device(graph, [6, 0, np.nan, np.inf]))
    for index, (text, expected) in enumerate(DEFINED.items()):
        assert results[f"host{index}"] == results[f"device{index}"] == expected, text
    assert [results[f"device{len(DEFINED) + index}"] for index in (0, 1)] == [1, LARGEST]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("aera > 5", 'is "aera > 5": there is no "aera"; did you mean "area"?'),
        ("sine(x)", 'no function "sine"; did you mean "sin"?'),
        ("", "a number or a name is missing at its end"),
        ("(x + 1", '")" is missing'),
        ("x = 3", 'at "= 3"; compare with =='),
        ("x > 0,5", "write a decimal point"),
        ("x \N{MINUS SIGN} 1", "plain ASCII"),
        ("0 < x < 5", "cannot be chained"),
        ("x > 1 & y > 1", "&& or ||"),
        ("velocity > 1", 'is "velocity > 1": it gives a vec2'),
        ("length(velocity - bounds)", "a vec2 does not go with a vec4"),
        ("bounds.depth", 'no part "depth"'),
        ("clamp(x, 1)", "clamp() takes 3 values, not 2"),
        ("1e39", "too large"),
        ("x; *(global int *)0 = 1", 'expected an operator at "; *(global'),
        ("(" * 10000 + "x" + ")" * 10000, "limit of 64 deep"),
        ("-" * 10000 + "x", "limit of 64 deep"),
        ("x" + " + x" * 20000, "limit of 10000 operations"),
    ],
    ids=lambda text: text[:20],
)
def test_an_error_quotes_the_expression(text, words):
    with open_graph("FilterList") as graph, pytest.raises(pinhole.Error) as raised:
        graph(where=text)
    assert words in str(raised.value)
    assert '(FilterList): input "where" is "' in str(raised.value)
    assert len(str(raised.value)) < 400


def test_numbers_are_read_alike_with_a_decimal_comma(german):
    program = """import locale, pinhole
locale.setlocale(locale.LC_ALL, "")
print(pinhole.run("Math", expression="0.25 + 1.5e1")["output"])"""
    folder = BUILD.parent / "host/adapters/python"
    done = execute(sys.executable, "-c", program, env=german | {"PYTHONPATH": folder})
    assert done.stdout == "15.25\n"


def test_the_image_expression_sees_time_and_runs_only_if_it_does():
    picture = np.zeros((1, 1), np.float32)
    with open_graph("Expression") as graph:
        assert graph(input=picture, expression="time * 2", time=1.5)["output"] == 3
        assert graph(time=2)["output"] == 4
        graph(expression="input + 1")
        launches = graph.stats["passes_run"]
        assert graph(time=9)["output"] == 1
        assert graph.stats["passes_run"] == launches


def test_an_image_expression_that_does_not_compile_is_quoted_and_named():
    nodes = {
        "good": node("Expression", input="@image", expression="input * 2"),
        "bad": node("Expression", input="@good.output", expression="inptu + 1"),
    }
    with pytest.raises(pinhole.Error) as raised:
        run(graph_of(nodes, "bad.output", image="image"), image=np.zeros((1, 1), np.uint8))
    assert 'node "bad" (Expression): input "expression" is "inptu + 1"' in str(raised.value)
    assert "good" not in str(raised.value)


@pytest.mark.parametrize("kind", ["value", "record"])
def test_an_authors_mistake_names_its_line(tmp_path, kind):
    command("new", tmp_path / "Mine", "--kind", kind)
    assert " 0 failed" in command("test", tmp_path / "Mine").stdout
    (tmp_path / "Mine/formula.txt").write_bytes(b"\xef\xbb\xbf// One.\r\nz = 1\r\noutput = zz\r\n")
    assert 'formula.txt:3: there is no "zz"' in command("test", tmp_path / "Mine", status=1).stdout
