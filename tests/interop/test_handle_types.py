"""Intel's driver says what it imports only by a query. The drivers here are stand-ins."""

import pytest

from support import BUILD, execute

OPAQUE_FD, OPAQUE_WIN32, DMA_BUF = 0x2060, 0x2061, 0x2067


@pytest.mark.parametrize(
    ("types", "route", "buffers_type"),
    [
        ([DMA_BUF], "shared-buffer", DMA_BUF),
        ([DMA_BUF, OPAQUE_FD], "shared-image", 0),
        ([OPAQUE_WIN32], "host-memory", 0),
        ([], "host-memory", 0),
    ],
)
def test_the_route_follows_the_types_of_handle(types, route, buffers_type):
    printed = execute(BUILD / "tests/handle-types", *types).stdout
    assert printed.split() == [route, str(buffers_type)]
