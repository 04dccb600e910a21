"""tilewright.h, through ctypes."""

import contextlib
import ctypes
import functools
import importlib.metadata
from ctypes import c_float, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path

CUDA_RUNTIME = "libcudart.so.13"

F16, BF16, TF32, F32 = range(4)
NO_ACTIVATION, RELU, GELU = range(3)


class Strides(ctypes.Structure):
    """tw_strides."""

    _fields_ = (("row", c_int64), ("column", c_int64), ("batch", c_int64))


class GemmArguments(ctypes.Structure):
    """tw_gemm_arguments."""

    _fields_ = (
        *((name, c_int32) for name in ("type", "activation")),
        *((name, c_int64) for name in "mnk"),
        *(field for name in "abc" for field in ((name, c_void_p), (f"{name}_strides", Strides))),
        *((name, c_float) for name in ("alpha", "beta")),
        ("bias", c_void_p),
        ("batch", c_int64),
        ("group_rows", c_void_p),
        *((name, c_int32) for name in ("group_rows_on_host", "plan")),
    )


class HeadStrides(ctypes.Structure):
    """tw_head_strides."""

    _fields_ = (("batch", c_int64), ("head", c_int64), ("row", c_int64), ("feature", c_int64))


class AttentionArguments(ctypes.Structure):
    """tw_attention_arguments."""

    _fields_ = (
        *((name, c_int32) for name in ("type", "causal")),
        *((name, c_int64) for name in ("batch", "heads", "kv_heads", "queries", "keys", "head_size")),
        *(field for name in "qkvo" for field in ((name, c_void_p), (f"{name}_strides", HeadStrides))),
        *((name, c_void_p) for name in ("log_sum_exp", "query_lengths", "key_lengths")),
        ("scale", c_float),
        *((name, c_int32) for name in ("family", "key_splits")),
    )


@functools.cache
def cuda_runtime() -> ctypes.CDLL:
    """The runtime that is loaded already or on the loader's path, such as the simulator; or else the one from pip."""
    with contextlib.suppress(OSError):
        return ctypes.CDLL(CUDA_RUNTIME)
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("nvidia-cuda-runtime") or ():
            if file.name == CUDA_RUNTIME:
                return ctypes.CDLL(str(file.locate()))
    raise RuntimeError(f"tilewright needs {CUDA_RUNTIME}: pip install 'nvidia-cuda-runtime>=13,<14'")


@functools.cache
def library() -> ctypes.CDLL:
    """libtilewright.so. It is loaded at the first call, so that tracing and export work where there is no driver."""
    cuda_runtime()
    try:
        loaded = ctypes.CDLL(str(Path(__file__).with_name("libtilewright.so")))
    except OSError as error:
        raise RuntimeError(f"tilewright cannot load its kernels: {error}") from None
    loaded.tw_last_error.restype = ctypes.c_char_p
    return loaded


def workspace_bytes(operation: str, arguments: ctypes.Structure) -> int:
    """tw_OPERATION_workspace_bytes."""
    needed = c_size_t()
    function = getattr(library(), f"tw_{operation}_workspace_bytes")
    _require(operation, function(ctypes.byref(arguments), ctypes.byref(needed)))
    return needed.value


def enqueue(operation: str, arguments: ctypes.Structure, workspace: int, size: int, stream: int) -> None:
    """tw_OPERATION."""
    function = getattr(library(), f"tw_{operation}")
    _require(operation, function(ctypes.byref(arguments), c_void_p(workspace), c_size_t(size), c_void_p(stream)))


def _require(operation: str, status: int) -> None:
    if status != 0:
        raise RuntimeError(f"tilewright.{operation}: {library().tw_last_error().decode()}")
