"""A transformer block on Tilewright's operators. As a program, it compares the block with PyTorch's own on a GPU."""

import copy
import statistics
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

import tilewright


class Block(nn.Module):
    """Causal grouped-query attention and a feed-forward layer, each after a LayerNorm and with a residual."""

    def __init__(self, heads: int, kv_heads: int, head_size: int) -> None:
        super().__init__()
        width = heads * head_size
        self.heads, self.head_size = [heads, kv_heads, kv_heads], head_size
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.mix = nn.Linear(width, sum(self.heads) * head_size), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def split(self, qkv: Tensor) -> tuple[Tensor, ...]:
        """Q, K and V as (batch, head, row, feature). They are views, and nothing is copied."""
        return torch.split(qkv.unflatten(2, (-1, self.head_size)).transpose(1, 2), self.heads, 1)

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self.split(tilewright.linear(self.first_norm(x), self.qkv.weight, self.qkv.bias))
        attended = tilewright.attention(q, k, v, causal=True).transpose(1, 2).flatten(2)
        x = x + tilewright.linear(attended, self.mix.weight, self.mix.bias)
        hidden = tilewright.linear(self.second_norm(x), self.up.weight, self.up.bias, activation="gelu")
        return x + tilewright.linear(hidden, self.down.weight, self.down.bias)

    def in_pytorch(self, x: Tensor) -> Tensor:
        """The same with PyTorch's operators."""
        q, k, v = self.split(self.qkv(self.first_norm(x)))
        attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True)
        x = x + self.mix(attended.transpose(1, 2).flatten(2))
        x = x + self.down(functional.gelu(self.up(self.second_norm(x)), approximate="tanh"))
        return x

    def errors(self, x: Tensor) -> tuple[float, float]:
        """The root mean square of our error, and of PyTorch's, against the same weights in fp64."""
        exact = copy.deepcopy(self).double().in_pytorch(x.double())
        ours, theirs = (float((y - exact).square().mean().sqrt()) for y in (self(x), self.in_pytorch(x)))
        return ours, theirs


def captured(call: Callable[[], object]) -> Callable[[], None]:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        call()
    return graph.replay


def microseconds(calls: dict[str, Callable[[], object]], rounds: int = 11, repeats: int = 5) -> dict[str, float]:
    """Median wall-clock times. The calls take turns, and the card rests between them."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            call()
            torch.cuda.synchronize()
            start = time.perf_counter()
            for _ in range(repeats):
                call()
            torch.cuda.synchronize()
            times[name].append((time.perf_counter() - start) / repeats * 1e6)
            time.sleep(0.03)
    return {name: statistics.median(values) for name, values in times.items()}


def compare(block: Block, x: Tensor) -> None:
    print("x {}: error {:.3g}, PyTorch's {:.3g}".format(tuple(x.shape), *block.errors(x)))
    calls: dict[str, Callable[[], object]] = {"ours": lambda: block(x), "PyTorch": lambda: block.in_pytorch(x)}
    calls |= {f"{name}, from a graph": captured(call) for name, call in calls.items()}
    for name, taken in microseconds(calls).items():
        print(f"  {taken:6.0f} us  {name}")


if __name__ == "__main__":
    if not torch.cuda.is_available():
        raise SystemExit("The comparison needs a GPU, and PyTorch has none.")
    torch.manual_seed(0)
    with torch.device("cuda"):
        model = Block(heads=32, kv_heads=8, head_size=128).bfloat16()
    with torch.no_grad():
        for shape in ((2, 2048, 4096), (1, 128, 4096)):
            compare(model, torch.randn(shape, device="cuda", dtype=torch.bfloat16))
