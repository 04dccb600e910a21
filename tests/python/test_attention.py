import unittest
from collections.abc import Callable

import torch
from torch import Tensor

import tilewright
from inputs import assert_exact, counts, normal


def reference(
    q: Tensor, k: Tensor, v: Tensor, causal: bool = False, scale: float | None = None
) -> tuple[Tensor, Tensor]:
    """The output and the log-sum-exp, in fp64."""
    k, v = (x.double().repeat_interleave(q.shape[-3] // k.shape[-3], -3) for x in (k, v))
    scores = q.double() @ k.mT * (scale or q.shape[-1] ** -0.5)
    if causal:
        scores.masked_fill_(torch.ones_like(scores, dtype=torch.bool).triu(k.shape[-2] - q.shape[-2] + 1), -torch.inf)
    return scores.softmax(-1).nan_to_num() @ v, scores.logsumexp(-1)


def assert_near(actual: Tensor, expected: Tensor) -> None:
    tolerance = 1e-4 if actual.dtype == torch.float32 else 2 * torch.finfo(actual.dtype).eps
    torch.testing.assert_close(actual.double(), expected, rtol=tolerance, atol=tolerance)


class AttentionTest(unittest.TestCase):
    def test_types_heads_masks_and_scales(self) -> None:
        for dtype, size, queries, keys, causal, scale in (
            (torch.bfloat16, 64, 33, 70, False, None),
            (torch.float16, 128, 5, 40, True, 0.2),
            (torch.bfloat16, 256, 4, 2, True, None),
            (torch.float16, 64, 1, 2100, False, None),  # Splits its keys, and so needs a workspace.
        ):
            with self.subTest(size=size, queries=queries):
                q, k, v = (normal(1, *rest, size, dtype=dtype) for rest in ((4, queries), (2, keys), (2, keys)))
                output, log_sum_exp = tilewright.attention(q, k, v, causal=causal, scale=scale, return_log_sum_exp=True)
                expected = reference(q, k, v, causal, scale)
                assert_near(output, expected[0])
                assert_near(log_sum_exp, expected[1])
                self.assertTrue(output.transpose(1, 2).is_contiguous())

    def test_any_strides(self) -> None:
        cut_from_one = normal(2, 9, 3, 2, 64).permute(2, 0, 3, 1, 4).unbind()
        odd = (normal(2, 2, 64, 9).mT, normal(2, 2, 9, 67)[..., 3:], normal(1, 1, 9, 64).expand(2, 2, 9, 64))
        for q, k, v in (cut_from_one, odd):
            assert_near(tilewright.attention(q, k, v), reference(q, k, v)[0])

    def test_rows_past_a_length_are_not_read(self) -> None:
        q, k, v = normal(2, 2, 6, 64), normal(2, 2, 40, 64), normal(2, 2, 40, 64)
        q[0, :, 4:] = k[0, :, 17:] = v[0, :, 17:] = torch.nan
        output, log_sum_exp = tilewright.attention(
            q, k, v, query_lengths=counts(4, 6), key_lengths=counts(17, 0, 40).int()[::2], return_log_sum_exp=True
        )
        assert_near(output[0, :, :4], reference(q[0, :, :4], k[0, :, :17], v[0, :, :17])[0])
        assert_near(output[1], reference(q[1], k[1], v[1])[0])
        self.assertTrue(output[0, :, 4:].eq(0).all() and log_sum_exp[0, :, 4:].isneginf().all())

    def test_empty_tensors(self) -> None:
        some, none = normal(1, 2, 3, 64), normal(1, 2, 0, 64)
        assert_exact(tilewright.attention(some, none, none), torch.zeros_like(some))
        self.assertEqual(tilewright.attention(none, some, some).shape, none.shape)

    def test_opcheck(self) -> None:
        q, k = normal(2, 2, 5, 64), normal(2, 1, 9, 64)
        torch.library.opcheck(torch.ops.tilewright.attention.default, (q, k, k, None, counts(9, 4), True, None, True))

    def test_refusals_name_the_cause(self) -> None:
        x = normal(2, 3, 5, 64)
        refusals: dict[str, Callable[[], object]] = {
            "q is torch.float32": lambda: tilewright.attention(x.float(), x.float(), x.float()),
            "v is torch.float16": lambda: tilewright.attention(x, x, x.half()),
            r"q is \(3, 5, 64\)": lambda: tilewright.attention(x[0], x[0], x[0]),
            "k and v alike": lambda: tilewright.attention(x, x, x[:, :, 1:]),
            "the same batch": lambda: tilewright.attention(x[:1], x, x),
            "D must be 64, 128 or 256": lambda: tilewright.attention(x[..., :48], x[..., :48], x[..., :48]),
            "heads of k must divide": lambda: tilewright.attention(x, x[:, :2], x[:, :2]),
            "scale is 0": lambda: tilewright.attention(x, x, x, scale=0),
            r"key_lengths has shape \(1\)": lambda: tilewright.attention(x, x, x, key_lengths=counts(5)),
            "query_lengths is torch.float32": lambda: tilewright.attention(x, x, x, query_lengths=counts(5, 5).float()),
        }
        for message, call in refusals.items():
            with self.subTest(message), self.assertRaisesRegex((TypeError, ValueError), message):
                call()
        output = tilewright.attention(x.requires_grad_(), x, x)
        with self.assertRaisesRegex(NotImplementedError, "no backward pass"):
            torch.autograd.grad(output.sum(), x)
