"""The operator tilewright::attention."""

import math
from typing import Any, Literal, NoReturn, overload

import torch
from torch import Tensor

from tilewright import _c_api
from tilewright._checks import describe, require_alike, require_counts
from tilewright._conversions import autocast, packed_counts
from tilewright._launch import address, launch

_TYPES = {torch.float16: _c_api.F16, torch.bfloat16: _c_api.BF16}
_HEAD_SIZES = (64, 128, 256)
_LEAST_SCALE, _GREATEST_SCALE = 1e-38, 1e38


@overload
def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    *,
    causal: bool = ...,
    scale: float | None = ...,
    query_lengths: Tensor | None = ...,
    key_lengths: Tensor | None = ...,
    return_log_sum_exp: Literal[False] = ...,
) -> Tensor: ...


@overload
def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    *,
    causal: bool = ...,
    scale: float | None = ...,
    query_lengths: Tensor | None = ...,
    key_lengths: Tensor | None = ...,
    return_log_sum_exp: Literal[True],
) -> tuple[Tensor, Tensor]: ...


def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    *,
    causal: bool = False,
    scale: float | None = None,
    query_lengths: Tensor | None = None,
    key_lengths: Tensor | None = None,
    return_log_sum_exp: bool = False,
) -> Tensor | tuple[Tensor, Tensor]:
    """`softmax(scale * q @ k.mT) @ v`, forward only. A query that sees no key gets zeros.

    The result has the shape of `q`, and lies in memory so that `result.transpose(1, 2)` is contiguous.

    Args:
        q: (batch, heads, queries, D), in float16 or bfloat16, with any strides. D is 64, 128 or 256.
        k: (batch, kv_heads, keys, D). `kv_heads` divides `heads`.
        v: The same shape as `k`.
        causal: Whether a sequence's last query sees all its keys, and each one before it a key fewer. PyTorch's
            `is_causal` counts from the first query, so the two agree only with as many queries as keys.
        scale: Positive; by default `1 / sqrt(D)`.
        query_lengths: (batch) counts, on the device, of the queries in use. The others are treated as seeing no key.
        key_lengths: The same for keys. Those that are not in use may hold anything.
        return_log_sum_exp: Also returns, as float32 (batch, heads, queries), the logarithm of softmax's denominator.
    """
    output: Tensor
    output, log_sum_exp = torch.ops.tilewright.attention.default(
        autocast(q), autocast(k), autocast(v), query_lengths, key_lengths, causal, scale, return_log_sum_exp
    )
    return (output, log_sum_exp) if return_log_sum_exp else output


def _empty_results(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    query_lengths: Tensor | None,
    key_lengths: Tensor | None,
    causal: bool,
    scale: float | None,
    return_log_sum_exp: bool,
) -> tuple[Tensor, Tensor]:
    """Checks the arguments and allocates the results. That is also all that `torch.compile` needs to know."""

    def refusal(reason: str) -> ValueError:
        shapes = f"q is {describe(q)}, k is {describe(k)} and v is {describe(v)}"
        return ValueError(f"tilewright.attention: {shapes}, but {reason}")

    require_alike("attention", _TYPES, q=q, k=k, v=v)
    if q.dim() != 4 or k.dim() != 4 or v.shape != k.shape:
        raise refusal("each must be (batch, heads, rows, D), and k and v alike")
    batch, heads, queries, head_size = q.shape
    if k.shape[0] != batch or k.shape[3] != head_size:
        raise refusal("they must have the same batch and the same D")
    if head_size not in _HEAD_SIZES:
        raise refusal("D must be 64, 128 or 256")
    if k.shape[1] == 0 or heads % k.shape[1] != 0:
        raise refusal("the heads of k must divide those of q")
    if scale is not None and not _LEAST_SCALE <= scale <= _GREATEST_SCALE:  # The C API would take 0 for the default.
        raise ValueError(
            f"tilewright.attention: scale is {scale}, but must be from {_LEAST_SCALE} to {_GREATEST_SCALE}"
        )
    require_counts("attention", "query_lengths", query_lengths, q)
    require_counts("attention", "key_lengths", key_lengths, k)
    # Heads lie side by side in each row, as the projection that follows wants them.
    output = torch.empty_permuted(q.shape, (0, 2, 1, 3), dtype=q.dtype, device=q.device)
    return output, q.new_empty((batch, heads, queries) if return_log_sum_exp else 0, dtype=torch.float32)


def _run(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    query_lengths: Tensor | None,
    key_lengths: Tensor | None,
    causal: bool,
    scale: float | None,
    return_log_sum_exp: bool,
) -> tuple[Tensor, Tensor]:
    output, log_sum_exp = _empty_results(q, k, v, query_lengths, key_lengths, causal, scale, return_log_sum_exp)
    if query_lengths is not None:  # The library leaves the rows that are not in use alone.
        output.zero_()
        log_sum_exp.fill_(-math.inf)
    query_lengths, key_lengths = packed_counts(query_lengths), packed_counts(key_lengths)
    tensors = {"q": q, "k": k, "v": v, "o": output}
    arguments = _c_api.AttentionArguments(
        type=_TYPES[q.dtype],
        causal=causal,
        batch=q.shape[0],
        heads=q.shape[1],
        kv_heads=k.shape[1],
        queries=q.shape[2],
        keys=k.shape[2],
        head_size=q.shape[3],
        **{name: tensor.data_ptr() for name, tensor in tensors.items()},
        **{f"{name}_strides": tensor.stride() for name, tensor in tensors.items()},
        log_sum_exp=address(log_sum_exp) if return_log_sum_exp else None,
        query_lengths=address(query_lengths),
        key_lengths=address(key_lengths),
        scale=scale or 0,
    )
    launch("attention", arguments, output, (q, k, v, log_sum_exp, query_lengths, key_lengths))
    return output, log_sum_exp


def _backward(ctx: Any, *gradients: Tensor) -> NoReturn:
    raise NotImplementedError("tilewright.attention has no backward pass: call it under torch.no_grad()")


torch.library.define(
    "tilewright::attention",
    "(Tensor q, Tensor k, Tensor v, Tensor? query_lengths, Tensor? key_lengths, bool causal, float? scale,"
    " bool return_log_sum_exp) -> (Tensor, Tensor)",
    tags=(torch.Tag.pt2_compliant_tag,),
)
torch.library.impl("tilewright::attention", ("cuda", "cpu"), _run)
torch.library.register_fake("tilewright::attention", _empty_results)
torch.library.register_autograd("tilewright::attention", _backward)
