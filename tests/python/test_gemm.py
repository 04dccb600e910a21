import unittest
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

import tilewright
from inputs import DEVICE, ON_GPU, assert_exact, counts, normal, whole


def views(rows: int, columns: int) -> dict[str, Tensor]:
    return {
        "contiguous": whole(rows, columns),
        "transposed": whole(columns, rows).T,
        "cut, off alignment": whole(rows + 1, columns + 5)[1:, 3 : 3 + columns],
        "stepped": whole(2 * rows, 3 * columns)[::2, ::3],
        "expanded": whole(1, columns).expand(rows, columns),
    }


class GemmTest(unittest.TestCase):
    def test_every_type(self) -> None:
        for dtype in (torch.float16, torch.bfloat16, torch.float32):
            a, b = whole(35, 19, dtype=dtype), whole(19, 79, dtype=dtype)
            torch.testing.assert_close(tilewright.gemm(a, b), a @ b, rtol=0, atol=0)

    def test_any_strides(self) -> None:
        for name, view in views(24, 40).items():
            with self.subTest(name):
                other = whole(40, 24)
                assert_exact(tilewright.gemm(view, other), view @ other)
                assert_exact(tilewright.gemm(other, view, view[0]), other @ view + view[0])

    def test_leading_dimensions_broadcast(self) -> None:
        for a, b in (
            (whole(3, 5, 16), whole(16, 8)),
            (whole(5, 3, 16).transpose(0, 1), whole(16, 8)),
            (whole(5, 16), whole(3, 16, 8)),
            (whole(2, 1, 5, 16), whole(3, 8, 16).mT),
            (whole(3, 2, 5, 16).transpose(0, 1), whole(16, 8)),
            (whole(1, 5, 16), whole(1, 16, 8)),
        ):
            with self.subTest(a=a.shape, b=b.shape):
                assert_exact(tilewright.gemm(a, b), a @ b)

    def test_empty_tensors(self) -> None:
        for a, b in ((whole(0, 8), whole(8, 4)), (whole(0, 4, 8), whole(8, 4)), (whole(2, 4, 0), whole(0, 4))):
            bias = whole(4)
            assert_exact(tilewright.gemm(a, b, bias), a @ b + bias)

    def test_epilogue(self) -> None:
        a, b, bias, c = whole(2, 9, 24), whole(24, 16), whole(16), whole(9, 1)
        before, old_c = 0.5 * (a @ b) - 2 * c + bias, c.clone()
        assert_exact(tilewright.gemm(a, b, bias, c=c, alpha=0.5, beta=-2, activation="relu"), before.relu())
        gelu = tilewright.gemm(a, b, bias, c=c, alpha=0.5, beta=-2, activation="gelu")
        torch.testing.assert_close(gelu, functional.gelu(before, approximate="tanh"), rtol=0.01, atol=0.005)
        assert_exact(c, old_c)
        assert_exact(tilewright.gemm(a, b, c=c * torch.nan, beta=0), a @ b)

    def test_groups(self) -> None:
        a, b = whole(20, 16), whole(3, 8, 16).mT
        expected = torch.cat([a[:7] @ b[0], a[7:18] @ b[2], a.new_zeros(2, 8)])
        assert_exact(tilewright.gemm(a, b, group_rows=counts(7, 0, 11)), expected)
        assert_exact(tilewright.gemm(a, b, group_rows=counts(2**32, 0, 0)), a @ b[0])

    def test_linear_takes_a_vector(self) -> None:
        x, weight, bias = whole(16), whole(8, 16), whole(8)
        assert_exact(tilewright.linear(x, weight, bias), functional.linear(x, weight, bias))

    def test_float32_follows_the_precision_setting(self) -> None:
        a, b = torch.full((8, 8), 1 + 2**-20, device=DEVICE), torch.eye(8, device=DEVICE)
        assert_exact(tilewright.gemm(a, b), a)
        self.addCleanup(torch.set_float32_matmul_precision, "highest")
        torch.set_float32_matmul_precision("high")
        assert_exact(tilewright.gemm(a, b), torch.ones_like(a))

    def test_autocast(self) -> None:
        x, weight = whole(8, 16), whole(8, 16, dtype=torch.float32)
        with torch.autocast(DEVICE, torch.float16):
            torch.testing.assert_close(tilewright.linear(x, weight), functional.linear(x, weight))

    def test_gradients(self) -> None:
        functions: dict[tilewright.Activation, Callable[[Tensor], Tensor]] = {
            "none": lambda x: x,
            "relu": torch.relu,
            "gelu": lambda x: functional.gelu(x, approximate="tanh"),
        }
        for (activation, function), b_shape in zip(functions.items(), ((2, 1, 8, 4), (8, 4), (8, 4)), strict=True):
            with self.subTest(activation):
                shapes = ((3, 5, 8), b_shape, (4,), (5, 1))
                a, b, bias, c = inputs = [normal(*shape, dtype=torch.float32).requires_grad_() for shape in shapes]
                ours = tilewright.gemm(a, b, bias, c=c, alpha=0.5, beta=2, activation=activation)
                theirs = function(0.5 * a @ b + 2 * c + bias)
                seed = torch.randn_like(theirs)
                torch.testing.assert_close(
                    *(torch.autograd.grad(y, inputs, seed) for y in (ours, theirs)), rtol=1e-4, atol=1e-4
                )

    def test_opcheck(self) -> None:
        a, b, bias = (tensor.requires_grad_() for tensor in (whole(2, 5, 16), whole(8, 16).T, whole(8)))
        torch.library.opcheck(torch.ops.tilewright.gemm.default, (a, b, bias, None, None, 1.0, 1.0, "relu"))

    def test_refusals_name_the_cause(self) -> None:
        a, b, experts = whole(4, 8), whole(8, 2), whole(3, 8, 2)
        elsewhere = "cpu" if ON_GPU else "meta"
        refusals: dict[str, Callable[[], object]] = {
            r"a is \(4, 8\) and b is \(4, 8\)": lambda: tilewright.gemm(a, a),
            r"a is \(8\) and": lambda: tilewright.gemm(a[0], b),
            "a is torch.float64": lambda: tilewright.gemm(a.double(), b.double()),
            "b is torch.float16, but a is torch.bfloat16": lambda: tilewright.gemm(a, b.half()),
            f"b is on {elsewhere}": lambda: tilewright.gemm(a, b.to(elsewhere)),
            "do not broadcast": lambda: tilewright.gemm(whole(2, 4, 8), experts),
            r"bias is \(3\), not \(2\)": lambda: tilewright.gemm(a, b, whole(3)),
            r"c is \(2, 4, 2\)": lambda: tilewright.gemm(a, b, c=whole(2, 4, 2)),
            "activation is 'silu'": lambda: tilewright.gemm(a, b, activation="silu"),  # type: ignore[arg-type]
            r"group_rows has shape \(2\), but must be \(3\)": lambda: tilewright.gemm(
                a, experts, group_rows=counts(1, 3)
            ),
            "with group_rows they must be": lambda: tilewright.gemm(a, b, group_rows=counts(4)),
            r"weight \(8, 2\)": lambda: tilewright.linear(a, b),
            "k is 2147483648, but must be": lambda: tilewright.gemm(a[:, :1].expand(4, 2**31), b[:1].expand(2**31, 2)),
        }
        for message, call in refusals.items():
            with self.subTest(message), self.assertRaisesRegex((TypeError, ValueError, RuntimeError), message):
                call()
        grouped = tilewright.gemm(a.requires_grad_(), experts, group_rows=counts(1, 1, 2))
        with self.assertRaisesRegex(NotImplementedError, "no backward pass with group_rows"):
            torch.autograd.grad(grouped.sum(), a)
