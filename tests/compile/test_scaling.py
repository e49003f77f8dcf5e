"""Large graphs cost no more than their size asks for. `./dev bench costs` prints the figures."""

import pytest

from bench import costs
from support import context, noise


def test_fifty_mixed_filters_and_their_input_take_under_six_frames():
    assert costs.frames_of_memory(context(), noise("rgba8", (640, 480))) + 1 < 6


@pytest.mark.parametrize("kind", costs.LARGE_GRAPHS)
def test_compile_time_is_linear(kind):
    """Quadratic growth would give 10. A busy machine only adds time, so it gets more tries."""
    assert any(costs.growth(costs.compile_seconds(context(), kind)) < 2 for _ in range(3))
