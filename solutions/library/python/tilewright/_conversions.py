"""From the tensors that callers have to those that the kernels take."""

from typing import TypeVar

import torch

MaybeTensor = TypeVar("MaybeTensor", torch.Tensor, torch.Tensor | None)


def autocast(tensor: MaybeTensor) -> MaybeTensor:
    """`tensor` in the type that `torch.autocast` would give to the inputs of a matrix product."""
    if tensor is None or tensor.dtype not in (torch.float16, torch.bfloat16, torch.float32):
        return tensor
    device = tensor.device.type
    if device in ("cuda", "cpu") and torch.is_autocast_enabled(device):
        return tensor.to(torch.get_autocast_dtype(device))
    return tensor


def packed_counts(counts: torch.Tensor | None) -> torch.Tensor | None:
    """Neighbouring int32 values. The kernels clamp counts, so one beyond that type must not wrap around."""
    if counts is not None and counts.dtype != torch.int32:
        counts = counts.clamp(0, torch.iinfo(torch.int32).max).int()
    return None if counts is None else counts.contiguous()
