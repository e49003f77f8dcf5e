"""What is the Python package's own: lifetimes, and the calls that no other test makes."""

import gc
import weakref

import pytest

import pinhole
from pinhole.interop import Interop, Share
from support import assert_same, chain, context, noise, open_graph

IMAGE = noise("r8", (67, 35))


@pytest.mark.parametrize(
    "borrow", [pinhole.Graph.edit, lambda graph: graph.lend("image", 67, 35, "r8")[1:]]
)
def test_an_edit_or_a_lent_frame_keeps_its_graph_alive(borrow):
    graph = open_graph(chain("Invert"))
    alive, borrowed = weakref.ref(graph), borrow(graph)
    del graph
    gc.collect()
    assert alive()
    del borrowed
    assert not alive()


def test_an_edit_of_a_closed_graph_is_an_error():
    graph = open_graph(chain("Invert"))
    with pytest.raises(pinhole.Error), graph.edit():
        graph.close()


def test_a_share_lives_while_a_graph_is_bound_to_it():
    graph, share = open_graph(chain("Invert")), Share(Interop(context()), 67, 35, "r8")
    graph.feed("image", IMAGE)
    with share.receiving(graph):
        graph.submit()
    alive = weakref.ref(share)
    del share
    assert alive()
    graph.bind("output", None)
    assert not alive()
    assert_same(graph(image=IMAGE)["output"], 255 - IMAGE)


def test_an_expected_frame_needs_no_further_plan():
    graph = open_graph(chain("Invert"))
    graph.expect("image", 67, 35, "r8")
    assert graph.shape("output") == pinhole.Shape("image", "r8", 67, 35)
    assert graph.prepare()
    assert_same(graph(image=IMAGE)["output"], 255 - IMAGE)
    assert graph.stats["plans"] == 1


def test_the_outputs_of_nodes_are_listed():
    assert list(open_graph(chain("Invert", "Invert")).node_outputs) == ["n0.output", "n1.output"]


def test_only_a_list_can_be_bound_as_one():
    graph = open_graph(chain("Invert"))
    with pytest.raises(pinhole.Error, match="is an image, not a list"):
        graph.bind_list("output", 1)
