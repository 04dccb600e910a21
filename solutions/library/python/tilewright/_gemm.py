"""The operator tilewright::gemm."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import torch
from torch import Tensor

from tilewright import _c_api
from tilewright._checks import describe, require_alike, require_counts
from tilewright._conversions import autocast, packed_counts
from tilewright._launch import address, launch

Activation = Literal["none", "relu", "gelu"]

_ACTIVATIONS = {"none": _c_api.NO_ACTIVATION, "relu": _c_api.RELU, "gelu": _c_api.GELU}
_TYPES = {torch.float16: _c_api.F16, torch.bfloat16: _c_api.BF16, torch.float32: _c_api.F32}


def gemm(
    a: Tensor,
    b: Tensor,
    bias: Tensor | None = None,
    *,
    c: Tensor | None = None,
    alpha: float = 1.0,
    beta: float = 1.0,
    activation: Activation = "none",
    group_rows: Tensor | None = None,
) -> Tensor:
    """`activation(alpha * a @ b + beta * c + bias)`, with fp32 sums, as a new contiguous tensor.

    Args:
        a: (..., M, K), in float16, bfloat16 or float32, with any strides.
        b: (..., K, N). The leading dimensions broadcast, as in `torch.matmul`.
        bias: (N), added to every row.
        c: Anything that broadcasts to the result, such as a residual. It is not read if `beta` is 0.
        alpha: Scales the product.
        beta: Scales `c`.
        activation: "gelu" is the form with tanh.
        group_rows: (G) counts, on the device, that cut the rows of an (M, K) `a` into consecutive groups. Group `g` is
            multiplied by `b[g]`. Rows after the last group are zero. It cannot be combined with `c`.
    """
    result: Tensor = torch.ops.tilewright.gemm.default(
        autocast(a), autocast(b), autocast(bias), autocast(c), group_rows, alpha, beta, activation
    )
    return result


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, *, activation: Activation = "none") -> Tensor:
    """`activation(torch.nn.functional.linear(x, weight, bias))`, for an `x` of (..., K) and a `weight` of (N, K)."""
    if x.dim() < 1 or weight.dim() != 2 or x.shape[-1] != weight.shape[1]:
        raise ValueError(
            f"tilewright.linear: x is {describe(x)} and weight {describe(weight)}, not (..., K) and (N, K)"
        )
    if x.dim() == 1:
        return gemm(x[None], weight.T, bias, activation=activation)[0]
    return gemm(x, weight.T, bias, activation=activation)


def _broadcast(first: Sequence[int], second: Sequence[int]) -> tuple[int, ...] | None:
    if not first or not second:  # Usual, and far quicker.
        return (*first, *second)
    try:
        return tuple(torch.broadcast_shapes(first, second))
    except RuntimeError:
        return None


def _empty_result(
    a: Tensor,
    b: Tensor,
    bias: Tensor | None,
    c: Tensor | None,
    group_rows: Tensor | None,
    alpha: float,
    beta: float,
    activation: str,
) -> Tensor:
    """Checks the arguments and allocates the result. That is also all that `torch.compile` needs to know."""

    def refusal(reason: str) -> ValueError:
        return ValueError(f"tilewright.gemm: a is {describe(a)} and b is {describe(b)}, but {reason}")

    require_alike("gemm", _TYPES, a=a, b=b, bias=bias, c=c)
    if activation not in _ACTIVATIONS:
        raise ValueError(f"tilewright.gemm: activation is {activation!r}, but must be one of {', '.join(_ACTIVATIONS)}")
    if a.dim() < 2 or b.dim() < 2 or a.shape[-1] != b.shape[-2]:
        raise refusal("they must be (..., M, K) and (..., K, N)")
    if group_rows is not None:
        if a.dim() != 2 or b.dim() != 3 or c is not None:
            raise refusal("with group_rows they must be (M, K) and (G, K, N), and there can be no c")
        require_counts("gemm", "group_rows", group_rows, b)
    batch = () if group_rows is not None else _broadcast(a.shape[:-2], b.shape[:-2])
    if batch is None:
        raise refusal("their leading dimensions do not broadcast")
    shape = (*batch, a.shape[-2], b.shape[-1])
    if bias is not None and bias.shape != shape[-1:]:
        raise refusal(f"bias is {describe(bias)}, not ({shape[-1]})")
    if c is not None and c.shape != shape and _broadcast(c.shape, shape) != shape:
        raise refusal(f"c is {describe(c)}, which does not broadcast to their product")
    return a.new_empty(shape)


def _as_one_batch(a: Tensor, b: Tensor, result: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """All three as matrices, or else as batches with one dimension. An input is copied only if no view will do."""
    *leading, m, n = result.shape
    batch, k = math.prod(leading), a.shape[-1]
    if b.dim() == 2 and (a.dim() == 2 or m == 1 or a.stride(-3) == m * a.stride(-2)):
        return a.reshape(batch * m, k), b, result.view(batch * m, n)  # One tall product wastes fewer rows of tiles.
    a, b = a.expand(*leading, m, k).reshape(batch, m, k), b.expand(*leading, k, n).reshape(batch, k, n)
    return a, b, result.view(batch, m, n)


def _strides(matrices: Tensor) -> _c_api.Strides:
    *batch, row, column = matrices.stride()
    return _c_api.Strides(row, column, *batch)


def _run(
    a: Tensor,
    b: Tensor,
    bias: Tensor | None,
    c: Tensor | None,
    group_rows: Tensor | None,
    alpha: float,
    beta: float,
    activation: str,
) -> Tensor:
    result = output = _empty_result(a, b, bias, c, group_rows, alpha, beta, activation)
    if result.numel() == 0:
        return result
    if group_rows is not None:
        result.zero_()  # The library leaves the rows after the last group alone.
    elif result.dim() > 2:
        a, b, output = _as_one_batch(a, b, result)
    if c is not None and beta != 0:
        result.copy_(c)
    bias, group_rows = None if bias is None else bias.contiguous(), packed_counts(group_rows)
    tf32 = a.dtype == torch.float32 and torch.backends.cuda.matmul.fp32_precision == "tf32"
    arguments = _c_api.GemmArguments(
        type=_c_api.TF32 if tf32 else _TYPES[a.dtype],
        activation=_ACTIVATIONS[activation],
        m=a.shape[-2],
        n=b.shape[-1],
        k=a.shape[-1],
        a=a.data_ptr(),
        a_strides=_strides(a),
        b=b.data_ptr(),
        b_strides=_strides(b),
        c=output.data_ptr(),
        c_strides=_strides(output),
        alpha=alpha,
        beta=0 if c is None else beta,
        bias=address(bias),
        batch=b.shape[0] if b.dim() == 3 else 1,
        group_rows=address(group_rows),
    )
    launch("gemm", arguments, output, (a, b, bias, group_rows))
    return result


def _save_inputs(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    a, b, bias, c, group_rows, ctx.alpha, ctx.beta, ctx.activation = inputs
    ctx.grouped = group_rows is not None
    ctx.save_for_backward(a, b, bias, c)


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    if ctx.grouped:
        raise NotImplementedError("tilewright.gemm has no backward pass with group_rows")
    a, b, bias, c = ctx.saved_tensors
    if ctx.activation != "none":
        # What went into the activation never left the registers, so it is computed again.
        before = gemm(a, b, bias, c=c, alpha=ctx.alpha, beta=ctx.beta)
        if ctx.activation == "relu":
            gradient = gradient.masked_fill(before <= 0, 0)
        else:
            gradient = torch.ops.aten.gelu_backward(gradient, before, approximate="tanh")

    def for_b() -> Tensor:
        if b.dim() == 2:  # The sum over the batch is then part of the product.
            return gemm(a.flatten(0, -2).T, gradient.flatten(0, -2), alpha=ctx.alpha)
        return gemm(a.mT, gradient, alpha=ctx.alpha).sum_to_size(b.shape)

    needed = ctx.needs_input_grad
    return (
        gemm(gradient, b.mT, alpha=ctx.alpha).sum_to_size(a.shape) if needed[0] else None,
        for_b() if needed[1] else None,
        gradient.sum_to_size(bias.shape) if needed[2] else None,
        (ctx.beta * gradient).sum_to_size(c.shape) if needed[3] else None,
        *[None] * 4,
    )


torch.library.define(
    "tilewright::gemm",
    "(Tensor a, Tensor b, Tensor? bias, Tensor? c, Tensor? group_rows, float alpha, float beta, str activation)"
    " -> Tensor",
    tags=(torch.Tag.pt2_compliant_tag,),
)
torch.library.impl("tilewright::gemm", ("cuda", "cpu"), _run)
torch.library.register_fake("tilewright::gemm", _empty_result)
torch.library.register_autograd("tilewright::gemm", _backward, setup_context=_save_inputs)
