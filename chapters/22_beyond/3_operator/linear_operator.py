"""linear_operator.py LIBRARY: registers exercise 22.3 as torch.ops.book.linear, and tries it.

It uses a GPU if PyTorch has one. Otherwise run it under `./tw sim`.
"""

import ctypes
import sys
from ctypes import c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path

import torch

Allocator = ctypes.CFUNCTYPE(c_void_p, c_size_t)


class TorchTensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device", c_int32),
        ("dtype", c_int32),
        ("sizes", c_int64 * 2),
        ("strides", c_int64 * 2),
    )


class Context(ctypes.Structure):
    _fields_ = (("device", c_int32), ("stream", c_void_p), ("allocate", Allocator))


if len(sys.argv) != 2:
    sys.exit(__doc__)
library = ctypes.CDLL(str(Path(sys.argv[1]).resolve()))
library.book_linear.restype = ctypes.c_char_p
simulated = hasattr(library, "twSimReport")


def empty_result(x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
    if x.dim() != 2 or w.dim() != 2:
        raise ValueError("x and w must have two dimensions")
    return x.new_empty(x.shape[0], w.shape[0])


@torch.library.custom_op("book::linear", mutates_args=())
def linear(x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
    in_use: list[torch.Tensor] = []  # Keeps scratch memory alive until its kernels have been launched.

    def pointer(tensor: torch.Tensor) -> int:
        in_use.append(tensor)
        if simulated and (storage := tensor.untyped_storage()).nbytes():  # The CPU's memory stands in for a card's.
            library.cudaHostRegister(c_void_p(storage.data_ptr()), c_size_t(storage.nbytes()), 0)
        return tensor.data_ptr()

    def describe(t: torch.Tensor) -> TorchTensor:
        device = 0 if simulated else t.get_device()
        return TorchTensor(pointer(t), device, t.dtype != torch.bfloat16, tuple(t.shape), t.stride())

    def allocate(size: int) -> int | None:
        try:
            return pointer(x.new_empty(size, dtype=torch.uint8))
        except torch.OutOfMemoryError:
            return None

    y = empty_result(x, w)
    with torch.cuda.device_of(x):
        stream = torch.cuda.current_stream().cuda_stream if x.is_cuda else None
        context = Context(max(x.get_device(), 0), stream, Allocator(allocate))
        tensors = (ctypes.byref(describe(x)), ctypes.byref(describe(w)), c_void_p(pointer(y)))
        failure = library.book_linear(*tensors, ctypes.byref(context))
    if simulated:
        for tensor in in_use:
            library.cudaHostUnregister(c_void_p(tensor.untyped_storage().data_ptr()))
    if failure:
        raise ValueError(failure.decode())
    return y


linear.register_fake(empty_result)

if __name__ == "__main__":
    if not simulated and not torch.cuda.is_available():
        sys.exit("PyTorch has no GPU here. Run this under ./tw sim.")
    x, w = (torch.randint(-1, 2, (72, rows), device="cpu" if simulated else "cuda").bfloat16().T for rows in (35, 40))
    torch.testing.assert_close(linear(x, w), x @ w.T)
    torch.library.opcheck(linear, (x, w))
    print("torch.ops.book.linear agrees with PyTorch, and passes opcheck")
