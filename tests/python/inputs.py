"""Tensors for tests that run on a GPU, or on the CPU under `tw sim`."""

import torch
from torch import Tensor

ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"

torch.manual_seed(0)


def whole(*shape: int, dtype: torch.dtype = torch.bfloat16) -> Tensor:
    """Values of -1, 0 and 1, whose short sums are exact."""
    return torch.randint(-1, 2, shape, device=DEVICE).to(dtype)


def normal(*shape: int, dtype: torch.dtype = torch.bfloat16) -> Tensor:
    return torch.randn(shape, device=DEVICE, dtype=dtype)


def counts(*values: int) -> Tensor:
    return torch.tensor(values, device=DEVICE)


def assert_exact(actual: Tensor, expected: Tensor) -> None:
    torch.testing.assert_close(actual.double(), expected.double(), rtol=0, atol=0)
