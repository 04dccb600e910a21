"""Both operators inside a transformer block."""

import unittest

import torch

import tilewright
from inputs import DEVICE, ON_GPU, assert_exact, counts, normal
from transformer_block import Block

HEADS, ROWS = (16, 1000) if ON_GPU else (2, 20)


class BlockCase(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(torch.no_grad())
        self.block = Block(HEADS, HEADS // 2, head_size=64).to(DEVICE, torch.bfloat16)
        self.x = normal(2, ROWS, HEADS * 64)

    def assert_near_eager(self, actual: torch.Tensor, x: torch.Tensor) -> None:
        """Inductor fuses the norms and the residuals, and rounds them differently."""
        torch.testing.assert_close(actual, self.block(x), rtol=0.02, atol=0.02)


class BlockTest(BlockCase):
    def test_is_as_accurate_as_pytorch(self) -> None:
        ours, theirs = self.block.errors(self.x)
        self.assertLess(ours, 1.1 * theirs)

    def test_compiles_once_for_all_sizes(self) -> None:
        # On the CPU, Inductor would spend a minute in the C++ compiler.
        backend = "inductor" if ON_GPU else "aot_eager"
        compiled = torch.compile(self.block, backend=backend, fullgraph=True, dynamic=True)
        self.assert_near_eager(compiled(self.x), self.x)
        with torch.compiler.set_stance("fail_on_recompile"):
            other = normal(3, 7, HEADS * 64)
            self.assert_near_eager(compiled(other), other)


@unittest.skipUnless(ON_GPU, "PyTorch's streams and graphs need a GPU")
class StreamTest(BlockCase):
    def test_runs_on_the_current_stream(self) -> None:
        expected, late = self.block(self.x), torch.zeros_like(self.x)
        stream = torch.cuda.Stream()
        with torch.cuda.stream(stream):
            self.block(late)  # Fills this stream's memory pool, since a new allocation might wait for the card.
            torch.cuda.synchronize()
            torch.cuda._sleep(100_000_000)  # Work on any other stream would now run before the copy.
            actual = self.block(late.copy_(self.x))
        self.assertFalse(stream.query())
        stream.synchronize()
        assert_exact(actual, expected)

    def test_a_graph_replays_on_new_values(self) -> None:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            result = self.block(self.x)
        for _ in range(3):
            self.x.normal_()
            graph.replay()
            assert_exact(result, self.block(self.x))

    def test_a_graph_follows_a_growing_cache(self) -> None:
        q, k, v, lengths = normal(2, 8, 1, 128), normal(2, 2, 4096, 128), normal(2, 2, 4096, 128), counts(1, 900)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            result = tilewright.attention(q, k, v, key_lengths=lengths)
        for _ in range(3):
            lengths += 1000
            graph.replay()
            assert_exact(result, tilewright.attention(q, k, v, key_lengths=lengths))

    def test_compile_may_capture_graphs(self) -> None:
        compiled = torch.compile(self.block, mode="reduce-overhead", fullgraph=True)
        for _ in range(4):  # It warms up, captures, and then replays.
            x = torch.randn_like(self.x)
            self.assert_near_eager(compiled(x), x)
