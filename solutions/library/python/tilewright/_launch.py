"""Runs a call of the C API as PyTorch expects: on the tensors' card and its current stream, with PyTorch's memory."""

import ctypes
from collections.abc import Sequence

import torch

from tilewright import _c_api, _simulator

WORKSPACE_ALIGNMENT = 256


def address(tensor: torch.Tensor | None) -> int | None:
    return None if tensor is None else tensor.data_ptr()


def launch(
    operation: str, arguments: ctypes.Structure, output: torch.Tensor, others: Sequence[torch.Tensor | None]
) -> None:
    """`others` are the other tensors that `arguments` points at, all on the device of `output`."""
    if output.is_cuda:
        with torch.cuda.device(output.device):
            size = _c_api.workspace_bytes(operation, arguments)
            # PyTorch's allocator hands a freed block only to later work on the same stream, so this may go at once.
            workspace = output.new_empty(size, dtype=torch.uint8) if size else None
            stream = torch.cuda.current_stream(output.device).cuda_stream
            _c_api.enqueue(operation, arguments, address(workspace) or 0, size, stream)
    elif _simulator.is_active():
        size = _c_api.workspace_bytes(operation, arguments)
        workspace = output.new_empty(size + WORKSPACE_ALIGNMENT, dtype=torch.uint8)
        start = workspace.data_ptr() + -workspace.data_ptr() % WORKSPACE_ALIGNMENT
        with _simulator.mapped([output, workspace, *(tensor for tensor in others if tensor is not None)]):
            _c_api.enqueue(operation, arguments, start, size, 0)
    else:
        raise ValueError(
            f"tilewright.{operation}: the tensors are on the CPU. Move them to a GPU, or run Python under `tw sim`"
        )
