"""The page, in Chromium. Each test leaves a screenshot in its folder."""

import base64
import json
import re
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from panel_support import OTHER_ADDRESS, serving, write_graph
from screen import wait_for
from support import ROOT, assert_same, chain, command, graph_of, node

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_tmp_path")]

FED = "--in", "image=in.npy", "--rate", 10
DESKTOP = {"viewport": {"width": 1440, "height": 860}}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def chromium():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def visit(chromium):
    """Opens a client's address. The page must throw nothing, and load nothing from elsewhere."""
    pages, faults = [], []
    y, x = np.mgrid[:144, :256]
    np.save("in.npy", np.dstack([x, 60 + y, 255 - x, np.full_like(x, 255)]).astype(np.uint8))

    def visit(client, device=DESKTOP):
        page = chromium.new_page(**device)
        pages.append(page)
        page.on("pageerror", faults.append)
        page.on("request", lambda it: it.url.startswith(client.url) or faults.append(it.url))
        page.goto(client.url)
        expect(page.locator(".panel")).to_be_visible()
        return page

    yield visit
    for page in pages:
        page.screenshot(path="page.png")
        page.close()
    assert faults == []


def box(page, name):
    return page.locator(f'[data-box="{name}"]')


def centre(locator):
    area = locator.bounding_box()
    return np.array([area["x"] + area["width"] / 2, area["y"] + area["height"] / 2])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def choose(page, text, name):
    page.get_by_label("Find a node").fill(text)
    page.keyboard.press("Enter")
    expect(box(page, name)).to_have_class(re.compile("selected"))
    page.keyboard.press("f")


def insert_before_output(page, text, name):
    wire = page.locator('[data-wire="=output"] .reach')
    page.mouse.dblclick(*centre(wire))
    choose(page, text, name)


def shown(page):
    """The large picture, as RGB."""
    url = page.locator(".picture canvas").first.evaluate("canvas => canvas.toDataURL()")
    file = np.frombuffer(base64.b64decode(url.split(",")[1]), np.uint8)
    return cv2.imdecode(file, cv2.IMREAD_COLOR)[..., ::-1].astype(float)


def comes_to_show(page, expected):
    """As nearly as JPEG does, where the picture is opaque."""
    opaque = expected[..., 3] == 255

    def is_shown():
        picture = shown(page)
        return (
            picture.shape[:2] == opaque.shape
            and np.abs(picture - expected[..., :3])[opaque].mean() < 2.5
        )

    wait_for(is_shown)


def test_a_patch_is_built_from_nothing_and_the_command_gives_its_picture(visit):
    picture = np.load("in.npy")
    with serving("edit", *FED, "--out", "output=live.npy") as run:
        page = visit(run)
        wait_for(lambda: page.evaluate("performance.getEntriesByName(location + 'catalogue')"))
        insert_before_output(page, "gamma", "gamma")
        comes_to_show(page, picture)

        slider = page.get_by_label("gamma slider")
        drag(page, centre(slider) - [40, 0], centre(slider))
        gamma = float(page.get_by_label("gamma", exact=True).input_value())
        assert 2.4 < gamma < 2.8
        bright = 255 * (picture / 255) ** (1 / gamma)
        comes_to_show(page, bright)

        insert_before_output(page, "expr", "expression")
        code = page.get_by_label("expression", exact=True)
        code.fill("1 - inptu")
        code.press("Enter")
        expect(box(page, "expression").locator(".trouble")).to_contain_text("inptu")
        page.screenshot(path="mistake.png")
        code.fill("1 - input")
        code.press("Enter")
        expect(page.locator(".error")).to_have_count(0)
        comes_to_show(page, np.dstack([255 - bright[..., :3], bright[..., 3]]))

        insert_before_output(page, "warp persp", "warp_perspective")
        source = page.locator('[data-output="image"]')
        drag(page, centre(source), centre(source) + np.array([40, 200]))
        choose(page, "info", "info")
        size = page.locator('[data-output="info.size"]')
        drag(page, centre(size), centre(page.locator('[data-input="gamma.input"]')))
        expect(page.locator(".toast")).to_contain_text(re.compile("image.*vec2|vec2.*image"))
        page.locator(".toast button").click()
        drag(page, centre(size), centre(size) + np.array([80, 0]))
        choose(page, "gpt", "get_perspective_transform")
        matrix = page.locator('[data-output="get_perspective_transform.matrix"]')
        drag(page, centre(matrix), centre(box(page, "warp_perspective")))
        page.get_by_role("menuitem", name="matrix").click()
        expect(page.locator('[data-input="warp_perspective.matrix"]')).to_be_visible()

        corner = page.locator('.handle[aria-label="to_top_left"]')
        area = page.locator(".picture").bounding_box()
        drag(page, centre(corner), centre(corner) + np.array([area["width"], area["height"]]) / 4)
        wait_for(lambda: np.ptp(shown(page)[10, 10]) < 6)  # the grey of the chequerboard

        box(page, "gamma").locator("header").click()
        before = run.graph()
        page.keyboard.press("Delete")
        expect(box(page, "gamma")).to_have_count(0)
        page.keyboard.press("Control+z")
        expect(box(page, "gamma")).to_be_visible()
        assert run.graph() == before

        page.keyboard.press("Control+s")
        page.get_by_label("File name").fill("mine")
        page.keyboard.press("Enter")
        expect(page.locator(".save")).to_have_text("Saved")
        command("run", "mine.json", *FED, "--out", "output=again.npy")
        comes_to_show(page, np.load("again.npy"))
        wait_for(lambda: not run.look({})["is_building"])
        run.stop()
    assert_same(np.load("again.npy"), np.load("live.npy"))
    nodes = json.loads(Path("mine.json").read_text())["nodes"]
    assert len(nodes) == 5
    assert nodes["get_perspective_transform"]["set"] == {
        "to_top_left": pytest.approx([0.25, 0.25], abs=0.01)
    }


def touch_and_drag(page, start, end):
    session = page.context.new_cdp_session(page)
    for kind, places in ("Start", [start]), ("Move", [end]), ("End", []):
        points = [{"x": x, "y": y} for x, y in places]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def test_a_growing_patch_stays_in_sight(visit):
    with serving("edit", *FED) as run:
        page = visit(run)
        wait_for(lambda: page.evaluate("performance.getEntriesByName(location + 'catalogue')"))
        for count in range(3, 8):
            page.mouse.dblclick(*centre(page.locator('[data-wire="=output"] .reach')))
            page.get_by_label("Find a node").fill("gamma")
            page.keyboard.press("Enter")
            expect(page.locator(".box")).to_have_count(count)
        surface = page.locator(".surface").bounding_box()
        for each in page.locator(".box").all():
            area = each.bounding_box()
            assert surface["x"] <= area["x"] <= surface["x"] + surface["width"] - area["width"]


def test_a_finger_sets_a_corner_and_a_zone_from_another_address(visit):
    graph = json.loads((ROOT / "examples/corner-pin.json").read_text())
    zone = [[100, 50], [160, 50], [130, 100]]
    graph["inputs"]["zone"] = {"type": "list", "record": "contour_point", "default": zone}
    graph["nodes"]["drawn"] = node("DrawPolygon", input="@pinned.output", points="@zone")
    graph["outputs"]["output"] = "drawn.output"
    words = "run", write_graph(graph), *FED, "--preset", "preset.json"
    with serving(*words, place=f"{OTHER_ADDRESS}:0") as run:
        page = visit(run.outer, PHONE)
        expect(page.locator(".save")).to_have_count(0)
        for label in ("top_left", "zone 0"):
            handle = page.locator(f'.handle[aria-label="{label}"]').first
            expect(handle).to_be_visible()
            width = page.locator(".picture").bounding_box()["width"]
            touch_and_drag(page, centre(handle), centre(handle) + np.array([width / 8, 0]))
        wait_for(lambda: run.graph()["inputs"]["zone"]["default"] != zone)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        run.stop()
    assert json.loads(Path("preset.json").read_text()) == {
        "top_left": pytest.approx([0.275, 0.1], abs=0.005),
        "zone": [[132, 50], *zone[1:]],
    }


def test_a_line_is_placed_in_the_pixels_that_its_list_was_measured_in(visit):
    nodes = {
        "small": node("TransformPoints", list="@people", size=[64, 36]),
        "line": node("LineCrossing", list="@small.list", start=[31.5, 17.5]),
    }
    people = {"type": "list", "record": "tracked_blob", "default": [{"x": 1}]}
    graph = graph_of(nodes, "image", image="image", people=people)
    with serving("run", write_graph(graph), *FED) as run:
        page = visit(run)
        box(page, "line").locator("header").click()
        handle, picture = page.locator('.handle[aria-label="start"]'), page.locator(".picture")
        expect(handle).to_be_visible()
        wait_for(lambda: np.abs(centre(handle) - centre(picture)).max() < 1)


def test_names_and_help_are_text_and_a_nested_graph_is_entered(visit):
    markup = "<img src=x onerror=alert(1)>"
    name = "<b>bold & <i>"
    write_graph(chain("Invert") | {"summary": markup}, "inner.json")
    level = {"type": "string", "default": markup, "help": markup}
    nodes = {name: node("inner.json", image="@image")}
    graph = graph_of(nodes, f"{name}.output", image="image", **{"<u>": level})
    with serving("run", write_graph(graph), *FED) as run:
        page = visit(run)
        expect(page.locator(".control .hint")).to_have_text(markup)
        expect(box(page, name).locator("b")).to_have_text(name)
        box(page, name).locator("header").dblclick()
        expect(page.locator(".trail")).to_contain_text(name)
        expect(page.locator(".summary").first).to_have_text(markup)
        expect(page.locator("img, u, b > *")).to_have_count(1)  # the logo
        box(page, "n0").locator("header").click()
        comes_to_show(page, np.load("in.npy") ^ np.uint8([255, 255, 255, 0]))


def test_a_string_that_a_node_finds_is_shown_as_text(visit):
    text = "<b>Grüße</b>"
    code = cv2.QRCodeEncoder.create().encode(text)
    np.save("in.npy", cv2.resize(code, None, fx=5, fy=5, interpolation=cv2.INTER_NEAREST))
    graph = graph_of({"qr": node("DetectQr", input="@image")}, {"text": "qr.text"}, image="image")
    with serving("run", write_graph(graph), *FED) as run:
        page = visit(run)
        expect(box(page, "qr").locator("output")).to_have_text(text)
        expect(page.locator('[data-result="text"] output')).to_have_text(text)


def test_three_hundred_nodes_stay_usable(visit):
    """Thirty chains of ten, each of which the one input supplies. The first is the output's."""
    nodes = {
        f"n{i}": node("Gamma", input=f"@n{i - 1}.output" if i % 10 else "@image")
        for i in range(300)
    }
    with serving("run", write_graph(graph_of(nodes, "n0.output", image="image")), *FED) as run:
        page = visit(run)
        expect(page.locator(".box.node")).to_have_count(300)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def work():
            """The seconds that the page's thread has run for, which other programs don't add to."""
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(it["value"] for it in metrics if it["name"] == "TaskDuration")

        times = [work()]
        page.mouse.click(*centre(box(page, "n0")))
        page.locator('[aria-label="gamma"]').fill("2")
        page.keyboard.press("Enter")
        wait_for(lambda: run.graph()["nodes"]["n0"].get("set") == {"gamma": 2})
        times.append(work())
        page.mouse.click(*centre(box(page, "n155")))
        page.keyboard.press("Delete")
        expect(page.locator(".box.node")).to_have_count(299)
        times.append(work())
        print("seconds to set a value, and to delete a node:", np.diff(times).round(2))
        assert np.diff(times).max() < 1
        page.locator('[aria-label="Go to"]').select_option("n0")
        wait_for(lambda: box(page, "n0").bounding_box()["width"] == 176)
        expect(box(page, "n1").locator("output")).to_have_text(re.compile("256.144 rgba8"))
        comes_to_show(page, 255 * (np.load("in.npy") / 255) ** 0.5)


def test_the_tutorials_steps(visit):
    Path("examples").symlink_to(ROOT / "examples")
    text = (ROOT / "docs/tutorial.md").read_text()
    Path("spot.json").write_text(text.split("```json\n")[1].split("```")[0])
    np.save("in.npy", np.full((480, 640, 4), 255, np.uint8))
    with serving("edit", "spot.json", *FED) as run:
        page = visit(run)
        corner = page.get_by_label("spot 0", exact=True).first
        expect(corner).to_be_visible()
        drag(page, centre(corner), centre(corner) - [40, 0])
        wait_for(lambda: page.evaluate("performance.getEntriesByName(location + 'catalogue')"))
        insert_before_output(page, "bloom", "bloom")
        box(page, "outline").get_by_text("outline").click()
        page.keyboard.press("Delete")
        expect(box(page, "outline")).to_have_count(0)
        page.keyboard.press("Control+s")
        wait_for(lambda: "bloom" in Path("spot.json").read_text())
    saved = json.loads(Path("spot.json").read_text())
    assert saved["nodes"]["bloom"]["link"] == {"input": "tint.output"}
    assert np.ravel(saved["inputs"]["spot"]["default"])[0] < 180


def test_a_generic_pin_is_given_a_vector(visit):
    document = graph_of({"math": node("Math", a=[1, 2], b=10)}, "math.output")
    with serving("run", write_graph(document)) as run:
        page = visit(run)
        box(page, "math").click()
        expect(page.get_by_label("a y", exact=True)).to_have_value("2")
        page.get_by_label("Type of b").select_option("vec2")
        page.get_by_label("b y", exact=True).fill("20")
        page.keyboard.press("Enter")
        wait_for(lambda: run.reading("math.output", "value") == [11, 22])


def test_a_text_keeps_its_line_breaks_when_it_is_edited(visit):
    document = chain(("DrawText", {"text": "Doors open\nat eight"}))
    with serving("edit", write_graph(document), *FED) as run:
        page = visit(run)
        box(page, "n0").click()
        field = page.get_by_label("text", exact=True)
        field.press("Control+End")
        field.press_sequentially("!")
        expect(field).to_have_value("Doors open\nat eight!")
        field.press("Shift+Enter")
        field.press_sequentially("Free")
        field.press("Enter")
        page.keyboard.press("Control+s")
        wait_for(lambda: r'"Doors open\nat eight!\nFree"' in Path("g.json").read_text())
        assert field.evaluate("field => field.scrollHeight <= field.clientHeight")
