"""Films of people and fingers whose ids are known, and the score of a tracker on them."""

from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np

WIDTH, HEIGHT = 768, 576
STATURE = 1.75  # metres


@dataclass(frozen=True)
class Square:
    """A town square with a lamp post and a sign, and the settings that suit its camera."""

    people: int = 7
    """About how many are in view."""
    rate: float = 7
    """Frames a second."""
    seconds: float = 60
    tallness: float = 78
    """Of someone in the middle of the picture, in pixels."""
    perspective: float = 0.55
    """How much taller they are at its foot."""
    tilt: float = 0.4
    """What is left of a step toward the camera."""
    camouflage: float = 0.2
    """The share of clothes that are about as light as the ground."""
    company: float = 0.3
    """The share of people who bring a friend."""

    @property
    def settings(self):
        """For examples/people-tracking.json."""
        return {
            "gap": round(self.tallness / 22),
            "min_area": round(self.tallness**2 / 22),
            "max_distance": self.tallness * 0.55,
        }

    def pixels_a_metre(self, y):
        return self.tallness / STATURE * (1 + self.perspective * (2 * y / HEIGHT - 1))


def route(square, random):
    """From one side of the picture, by way of a few places near its middle, to a side."""

    def gate():
        x = random.choice([-0.5 * square.tallness, WIDTH + 0.5 * square.tallness])
        return x, random.uniform(0.3, 0.95) * HEIGHT

    places = random.normal((0.55, 0.52), (0.17, 0.11), (random.integers(1, 5), 2))
    return np.array([gate(), *places.clip(0.25, 0.9) * (WIDTH, HEIGHT), gate()])


def walk(square, random, goals):
    """Where the feet are in each frame. People turn and stop within about half a second."""
    place, velocity, path = goals[0], np.zeros(2), []
    speed, ground = random.uniform(0.9, 1.6), np.array([1, square.tilt])
    agility = 1 - np.exp(-2 / square.rate)
    for goal in goals[1:]:
        rest = random.uniform(1, 6) * square.rate * (random.random() < 0.3 and bool(path))
        while True:
            scale = ground * square.pixels_a_metre(place[1])
            ahead = (goal - place) / scale
            if (distance := np.hypot(*ahead)) < 0.5:
                break
            rest -= 1
            wanted = (ahead / distance * speed + random.normal(0, 0.15, 2)) * (rest < 0)
            velocity += agility * (wanted - velocity)
            place = place + velocity * scale / square.rate
            path.append(place)
    return np.array(path)


def beside(square, random, path):
    """A friend's path. Half of them go their own way at some point."""
    turn = random.uniform(0, 2 * np.pi)
    sway = 0.2 * np.sin(np.arange(len(path)) / square.rate * random.uniform(0.3, 1) + turn)
    offset = np.outer(random.uniform(0.6, 1) + sway, (np.cos(turn), np.sin(turn) * square.tilt))
    path = path + offset * square.pixels_a_metre(path[:, 1:])
    if random.random() < 0.5:
        return path
    shared = path[: int(len(path) * random.uniform(0.2, 0.7)) + 1]
    return np.vstack([shared, walk(square, random, [shared[-1], *route(square, random)[-2:]])])


class Person:
    def __init__(self, square, random, start, path):
        self.start, self.path = start, path
        scales = square.pixels_a_metre(path[:, 1])
        self.heights = scales * STATURE * random.uniform(0.9, 1.08)
        self.build = random.uniform(0.085, 0.125)
        steps = np.diff(path, axis=0, prepend=path[:1]) / scales[:, None] / (1, square.tilt)
        phases = np.cumsum(np.hypot(*steps.T)) * np.pi / 0.7 + random.uniform(0, 7)
        self.strides = np.sin(phases) * np.tanh(steps[:, 0] * square.rate) * 0.2
        is_pale = random.random(3) < square.camouflage
        self.shades = np.where(is_pale, random.uniform(80, 125, 3), random.uniform(10, 70, 3))

    def draw(self, picture, step):
        """Returns the bounds."""
        feet, height, stride = self.path[step], self.heights[step], self.strides[step]
        head, coat, trousers = self.shades

        def limb(start, end, radius, shade):
            ends = (
                np.rint(feet + np.multiply(point, height)).astype(int) for point in (start, end)
            )
            cv2.line(picture, *map(tuple, ends), shade, max(round(2 * radius * height), 1))

        for side in -1, 1:
            limb((0.04 * side, -0.47), (side * (0.04 + stride), -0.04), 0.045, trousers)
            hand = side * (self.build + 0.02 + abs(stride) / 3), -0.47
            limb((side * self.build, -0.77), hand, 0.03, coat)
        limb((0, -0.93), (0, -0.87), 0.06, head)
        limb((0, -0.73), (0, -0.54), self.build, coat)
        reach = max(self.build + 0.06, abs(stride) + 0.08) * height
        return feet[0] - reach, feet[1] - height, 2 * reach, height


def cast(square, random):
    people = []
    for frame in range(3, int(square.seconds * square.rate)):
        present = sum(frame < person.start + len(person.path) for person in people)
        if present < square.people and random.random() < square.people / 8 / square.rate:
            paths = [walk(square, random, route(square, random))]
            if random.random() < square.company:
                paths.append(beside(square, random, paths[0]))
            people += [Person(square, random, frame, path) for path in paths]
    return people


def scenery(square, random):
    """The empty square, and the parts of it that hide people."""
    patches = cv2.resize(random.uniform(125, 190, (18, 24)), (WIDTH, HEIGHT)).astype(np.uint8)
    front = np.zeros_like(patches)
    x, y = random.normal((0.55, 0.46), 0.03) * (WIDTH, HEIGHT)
    for left, top, width, height in (-0.07, -2, 0.14, 3.6), (-0.25, -0.3, 0.5, 0.42):
        bounds = np.array([left, top, width, height]) * square.tallness + (x, y, 0, 0)
        cv2.rectangle(front, bounds.astype(int).tolist(), 255, -1)
    return patches, front


def film(square, seed):
    """Yields each picture, and by id the bounds of all who are in it, hidden or not."""
    random = np.random.default_rng(seed)
    people, (ground, front) = cast(square, random), scenery(square, random)
    grain = random.integers(0, 7, (HEIGHT + 64, WIDTH), np.uint8)
    for frame in range(int(square.seconds * square.rate)):
        picture, truth = ground.copy(), {}
        steps = {id_: frame - person.start for id_, person in enumerate(people)}
        present = [id_ for id_, step in steps.items() if 0 <= step < len(people[id_].path)]
        for id_ in sorted(present, key=lambda id_: people[id_].path[steps[id_], 1]):
            bounds = people[id_].draw(picture, steps[id_])
            if 0 <= bounds[0] + bounds[2] / 2 < WIDTH:
                truth[id_] = bounds
        cv2.copyTo(ground, front, picture)
        yield cv2.add(picture, grain[random.integers(64) :][:HEIGHT]), truth


def blobs_of(mask, min_area):
    _, _, stats, centers = cv2.connectedComponentsWithStats(mask)
    return [
        {"x": x, "y": y, "area": area, "bounds": bounds}
        for (*bounds, area), (x, y) in zip(stats[1:].tolist(), centers[1:].tolist(), strict=True)
        if area >= min_area
    ]


def crowd(square, seed):
    """Yields each frame's blobs, much as the example finds them but sooner, and the truth."""
    empty, settings = None, square.settings
    growth = np.ones((2 * settings["gap"] + 1,) * 2, np.uint8)
    for picture, truth in film(square, seed):
        empty = picture if empty is None else empty
        mask = cv2.threshold(cv2.absdiff(picture, empty), 45, 255, cv2.THRESH_BINARY)[1]
        yield blobs_of(cv2.dilate(cv2.erode(mask, None), growth), settings["min_area"]), truth


def touch_table(seed, fingers=30, frames=300, speed=5):
    """As `crowd`, for fingers that land, wander, touch but never overlap much, and lift."""
    random = np.random.default_rng(seed)
    size, radius = np.array([480, 360]), 7
    ids, places = np.arange(fingers), random.random((fingers, 2)) * size
    velocities = np.zeros((fingers, 2))
    for _ in range(frames):
        for lifted in np.flatnonzero(random.random(fingers) < 0.01):
            ids[lifted], places[lifted] = ids.max() + 1, random.random(2) * size
        offsets = places[:, None] - places
        distances = np.linalg.norm(offsets, axis=-1, keepdims=True) + 1e-9
        pushes = (offsets / distances * (1.7 * radius - distances).clip(0) / 2).sum(1)
        velocities += random.normal(0, 0.25 * speed, (fingers, 2)) - 0.06 * velocities
        velocities += 0.5 * ((places < 30) * 1 - (places > size - 30)) * speed / 5
        places = (places + velocities + pushes).clip(radius, size - radius)
        mask = np.zeros(size[::-1], np.uint8)
        for place in places[random.random(fingers) > 0.02]:
            cv2.circle(mask, np.rint(place).astype(int).tolist(), radius, 255, -1)
        corners = (places - radius).tolist()
        truth = {id_: (*corner, 15, 15) for id_, corner in zip(ids.tolist(), corners, strict=True)}
        yield blobs_of(mask, 1), truth


def overlaps(these, those):
    """Intersection over union, of each of these bounds with each of those."""
    one, other = np.reshape(these, (-1, 1, 4)), np.reshape(those, (1, -1, 4))
    ends = np.minimum(one[..., :2] + one[..., 2:], other[..., :2] + other[..., 2:])
    common = (ends - np.maximum(one[..., :2], other[..., :2])).clip(0).prod(-1)
    return common / (one[..., 2:].prod(-1) + other[..., 2:].prod(-1) - common)


def best_total(gains):
    """The most that a pairing of rows with columns can gain, by shortest augmenting paths."""
    gains = gains if len(gains) <= gains.shape[1] else gains.T
    columns = gains.shape[1]
    owners, prices = np.full(columns, -1), np.zeros(columns)
    for row in range(len(gains)):
        costs, came_from = prices - gains[row], np.full(columns, -1)
        is_done = np.zeros(columns, bool)
        while owners[column := np.where(is_done, np.inf, costs).argmin()] >= 0:
            is_done[column] = True
            onward = prices - gains[owners[column]]
            onward += costs[column] - onward[column]
            is_better = (onward < costs) & ~is_done
            costs[is_better], came_from[is_better] = onward[is_better], column
        prices[is_done] += costs[column] - costs[is_done]
        while came_from[column] >= 0:
            owners[column], column = owners[came_from[column]], came_from[column]
        owners[column] = row
    return gains[owners[owners >= 0], np.flatnonzero(owners >= 0)].sum()


def idf1(frames, least_overlap=0.3):
    """The share of bounds that have the right id, after Ristani et al. 2016. A frame is the
    tracker's list and the truth."""
    hits, total = Counter(), 0
    for listed, truth in frames:
        total += len(listed) + len(truth)
        rows, columns = np.nonzero(
            overlaps(list(truth.values()), listed["bounds"]) >= least_overlap
        )
        hits.update(zip(np.array(list(truth))[rows], listed["id"][columns], strict=True))
    gains = np.zeros(np.max(list(hits), axis=0) + 1)
    gains[tuple(np.transpose(list(hits)))] = list(hits.values())
    return 2 * best_total(gains) / total
