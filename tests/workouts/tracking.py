"""The workouts of BlobTracker."""

from .inputs import SMALL, Workout, mask, once

# Squares drift across others that stand still, so blobs merge, part and break up.
CROSSING = {
    "pinhole": 1,
    "inputs": {"drifting": {"type": "image"}, "still": {"type": "image"}},
    "nodes": {
        "few": {"type": "Threshold", "link": {"input": "drifting"}, "set": {"threshold": 0.95}},
        "both": {"type": "Xor", "link": {"input": "few.output", "input2": "still"}},
        "find": {"type": "Blobs", "link": {"input": "both.output"}, "set": {"max_count": 64}},
        "follow": {
            "type": "BlobTracker",
            "link": {"blobs": "find.blobs"},
            "set": {"max_count": 32, "max_distance": 3},
        },
    },
    "outputs": {"blobs": "follow.blobs"},
}

WORKOUTS = {
    "BlobTracker": [
        *once(frames=3, max_count=9, max_distance=2, overflows="blobs"),
        Workout({"still": mask(SMALL, 0.2, cell=4)}, frames=14, graph=CROSSING),
    ]
}
