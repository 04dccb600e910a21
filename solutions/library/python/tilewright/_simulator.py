"""Under `tw sim`, tensors on the CPU stand in for those on a GPU."""

import contextlib
import ctypes
import threading
from collections.abc import Iterable, Iterator

import torch

from tilewright import _c_api

_one_call_at_a_time = threading.Lock()  # Two calls may share a storage, which can be registered only once.


def is_active() -> bool:
    try:
        return hasattr(_c_api.cuda_runtime(), "twSimReport")
    except RuntimeError:
        return False


def _ranges(tensors: Iterable[torch.Tensor]) -> list[range]:
    """The addresses of the tensors' storages, with those that overlap joined."""
    joined: list[range] = []
    for start, size in sorted((s.data_ptr(), s.nbytes()) for s in (tensor.untyped_storage() for tensor in tensors)):
        if joined and start < joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, start + size))
        elif size:
            joined.append(range(start, start + size))
    return joined


@contextlib.contextmanager
def mapped(tensors: Iterable[torch.Tensor]) -> Iterator[None]:
    """Lets simulated kernels reach these tensors. Any other access is reported."""
    runtime = _c_api.cuda_runtime()
    with _one_call_at_a_time, contextlib.ExitStack() as registered:
        for addresses in _ranges(tensors):
            start = ctypes.c_void_p(addresses.start)
            if error := runtime.cudaHostRegister(start, ctypes.c_size_t(len(addresses)), 0):
                raise RuntimeError(f"tilewright: the simulator could not map a tensor, with CUDA error {error}")
            registered.callback(runtime.cudaHostUnregister, start)
        yield
