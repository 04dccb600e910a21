"""What both operators ask of their tensors. The checks read no data, so they also run while PyTorch traces."""

from collections.abc import Collection

import torch


def describe(tensor: torch.Tensor) -> str:
    return f"({', '.join(str(size) for size in tensor.shape)})"


def require_alike(operation: str, dtypes: Collection[torch.dtype], **tensors: torch.Tensor | None) -> None:
    """The first tensor has one of `dtypes`, and the others have its type and device."""
    given = [(name, tensor) for name, tensor in tensors.items() if tensor is not None]
    first_name, first = given[0]
    if first.dtype not in dtypes:
        allowed = " or ".join(map(str, dtypes))
        raise TypeError(f"tilewright.{operation}: {first_name} is {first.dtype}, but must be {allowed}")
    for name, tensor in given[1:]:
        if tensor.dtype != first.dtype:
            raise TypeError(f"tilewright.{operation}: {name} is {tensor.dtype}, but {first_name} is {first.dtype}")
        _require_device(operation, name, tensor, first.device)


def require_counts(operation: str, name: str, counts: torch.Tensor | None, like: torch.Tensor) -> None:
    """If there are `counts`, they have an integer for each index of the first dimension of `like`, on its device."""
    if counts is None:
        return
    if counts.dtype not in (torch.int32, torch.int64):
        raise TypeError(f"tilewright.{operation}: {name} is {counts.dtype}, but must be torch.int32 or torch.int64")
    if counts.shape != like.shape[:1]:
        raise ValueError(f"tilewright.{operation}: {name} has shape {describe(counts)}, but must be ({like.shape[0]})")
    _require_device(operation, name, counts, like.device)


def _require_device(operation: str, name: str, tensor: torch.Tensor, device: torch.device) -> None:
    if tensor.device != device:
        raise ValueError(f"tilewright.{operation}: {name} is on {tensor.device}, but the first tensor is on {device}")
