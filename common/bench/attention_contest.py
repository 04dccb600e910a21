"""Times tw_attention against PyTorch's fused kernels, or compares their errors.

A ROW is attn_[fp16_]dD_sS[_causal] (16384 tokens in all, heads x D = 2048), attn_sm80, attn_blackwell, decode_bB, or
attn_errors.
With no ROW, it says "ready", and then answers each row on stdin with a line of JSON. A LIBRARY needs only tw_attention,
tw_attention_workspace_bytes and tw_last_error. Exits with 3 if there is no PyTorch for CUDA.
"""

import argparse
import ctypes
import itertools
import json
import math
import re
import statistics
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch_contest import NO_PEER, Call, time_in_turns, torch

TYPES = ("fp16", "bf16")  # In the order of tw_data_type.
KERNELS = ("automatic", "sm80", "sm90", "sm100")  # In the order of tw_attention_family.
BACKENDS = {"cuDNN": "CUDNN_ATTENTION", "FlashAttention-2": "FLASH_ATTENTION"}
MOST_ERROR_RATIO = 2

Inputs = tuple[Any, Any, Any]  # Q, K and V, each (batch, head, row, feature).


class Heads(ctypes.Structure):
    """A pointer and its tw_head_strides."""

    _fields_ = (("data", ctypes.c_void_p), ("strides", ctypes.c_int64 * 4))


class Arguments(ctypes.Structure):
    """tw_attention_arguments of tilewright.h."""

    _fields_ = (
        *((name, ctypes.c_int32) for name in ("type", "causal")),
        *((name, ctypes.c_int64) for name in ("batch", "heads", "kv_heads", "queries", "keys", "head_size")),
        *((name, Heads) for name in "qkvo"),
        *((name, ctypes.c_void_p) for name in ("log_sum_exp", "query_lengths", "key_lengths")),
        ("scale", ctypes.c_float),
        *((name, ctypes.c_int32) for name in ("family", "key_splits")),
    )


@dataclass(frozen=True)
class Problem:
    batch: int
    heads: int
    kv_heads: int
    queries: int
    keys: int
    head_size: int
    causal: bool = False  # Only with as many queries as keys, since PyTorch aligns its mask top-left.
    element: str = "bf16"

    def inputs(self, deviation: float = 1) -> Inputs:
        """Normal random tensors, whose scaled scores have this deviation."""
        dtype = torch.float16 if self.element == "fp16" else torch.bfloat16
        q, k, v = (
            torch.randn(self.batch, heads, rows, self.head_size, device="cuda", dtype=dtype)
            for heads, rows in ((self.heads, self.queries), (self.kv_heads, self.keys), (self.kv_heads, self.keys))
        )
        return q.mul_(deviation**0.5), k.mul_(deviation**0.5), v

    def flops(self) -> float:
        return (2.0 if self.causal else 4.0) * self.batch * self.heads * self.queries * self.keys * self.head_size

    def traffic(self) -> int:
        """The bytes of Q, K, V and O."""
        return 4 * self.batch * (self.heads * self.queries + self.kv_heads * self.keys) * self.head_size

    def exact(self, inputs: Inputs, step: int = 1) -> Any:
        """Every step-th row of O, in fp64."""
        q, k, v = inputs
        rows = torch.arange(0, self.queries, step, device="cuda")
        grouped = q[:, :, rows].double().reshape(self.batch, self.kv_heads, -1, self.head_size)
        scores = grouped @ k.double().transpose(2, 3) / math.sqrt(self.head_size)
        if self.causal:
            hidden = torch.arange(self.keys, device="cuda") > rows[:, None]
            scores.masked_fill_(hidden.repeat(self.heads // self.kv_heads, 1), -math.inf)
        return (scores.softmax(3) @ v.double()).reshape(self.batch, self.heads, -1, self.head_size)


def ours(library: ctypes.CDLL, p: Problem, kernel: str, sets: list[Inputs]) -> Call:
    outputs = [torch.full_like(q, torch.nan) for q, _, _ in sets]
    sizes = (TYPES.index(p.element), p.causal, p.batch, p.heads, p.kv_heads, p.queries, p.keys, p.head_size)
    arguments = [
        Arguments(*sizes, *(Heads(x.data_ptr(), x.stride()) for x in (*inputs, o)), family=KERNELS.index(kernel))
        for inputs, o in zip(sets, outputs, strict=True)
    ]

    def require(status: int) -> None:
        if status != 0:
            raise RuntimeError(library.tw_last_error().decode())

    needed = ctypes.c_size_t()
    require(library.tw_attention_workspace_bytes(ctypes.byref(arguments[0]), ctypes.byref(needed)))
    workspace = torch.full((needed.value,), 255, device="cuda", dtype=torch.uint8)

    def call(i: int) -> Any:
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
        require(library.tw_attention(ctypes.byref(arguments[i]), ctypes.c_void_p(workspace.data_ptr()), needed, stream))
        return outputs[i]

    return call


def peer(name: str, p: Problem, sets: list[Inputs], fold: bool = False) -> Call:
    """With `fold`, the heads that share keys are passed as further queries of one head."""

    def call(i: int) -> Any:
        q, k, v = sets[i]
        given = q.view(p.batch, p.kv_heads, -1, p.head_size) if fold else q
        with torch.nn.attention.sdpa_kernel(getattr(torch.nn.attention.SDPBackend, BACKENDS[name])):
            o = torch.nn.functional.scaled_dot_product_attention(
                given, k, v, is_causal=p.causal, enable_gqa=given.shape[1] != p.kv_heads
            )
        return o.view(q.shape)

    return call


def attempt(call: Call) -> Any:
    """The peer's result, or None if it has no kernel for this problem on this card."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return call(0)
    except RuntimeError as error:
        if "No available kernel" in str(error):
            return None
        raise


def parse_row(row: str) -> tuple[Problem, str, str]:
    """The problem, our kernel and the peer."""
    if row == "attn_sm80":
        return Problem(4, 16, 16, 4096, 4096, 128, causal=True), "sm80", "FlashAttention-2"
    if row == "attn_blackwell":
        return Problem(4, 16, 16, 4096, 4096, 128, causal=True), "sm100", "cuDNN"
    if match := re.fullmatch(r"decode_b([1-9]\d*)", row):
        return Problem(int(match[1]), 32, 8, 1, 8192, 128), "automatic", "cuDNN"
    if match := re.fullmatch(r"attn_(?:(fp16)_)?d(64|128|256)_s([1-9]\d*)(_causal)?", row):
        size, length = int(match[2]), int(match[3])
        batch, heads = max(1, 16384 // length), 2048 // size
        return (
            Problem(batch, heads, heads, length, length, size, bool(match[4]), match[1] or "bf16"),
            "automatic",
            "cuDNN",
        )
    raise ValueError(f"there is no row named '{row}'")


def wrong_rows(actual: Any, expected: Any) -> int:
    """The rows that are further off than a few roundings explain. NaN counts."""
    error = (actual.float() - expected.float()).norm(dim=3)
    return int((~(error <= 2 * torch.finfo(actual.dtype).eps * expected.float().norm(dim=3))).sum())


def race(libraries: list[ctypes.CDLL], row: str) -> list[dict[str, Any]]:
    """One result for each library. They all take turns with the peer."""
    p, kernel, peer_name = parse_row(row)
    sets = [p.inputs() for _ in range(2 + 2 * torch.cuda.get_device_properties(0).L2_cache_size // p.traffic())]
    decoding = p.queries == 1
    peers = [peer(peer_name, p, sets, fold) for fold in ((False, True) if decoding else (False,))]

    # The peer is held to fp64 on a sample of rows, and we are held to that sample and to all of the peer's rows.
    step = p.queries // 64 | 1
    sample = p.exact(sets[0], step)
    for call in peers:
        if (theirs := attempt(call)) is None:
            return [{"fault": f"PyTorch to have a kernel of {peer_name} for it", "missing": True} for _ in libraries]
        if wrong := wrong_rows(theirs[:, :, ::step], sample):
            return [{"fault": f"{wrong} rows of {peer_name}'s result are wrong"} for _ in libraries]
    results: list[dict[str, Any]] = []
    right = []
    for library in libraries:
        call = ours(library, p, kernel, sets)
        mine = call(0)
        wrong = max(wrong_rows(mine[:, :, ::step], sample), wrong_rows(mine, theirs))
        results.append({"fault": f"{wrong} rows of our result are wrong" if wrong else ""})
        if not wrong:
            right.append((results[-1], call))

    times = time_in_turns([call for _, call in right] + peers, len(sets))
    peer_us = min(times[len(right) :], key=statistics.median)
    for (result, _), ours_us in zip(right, times, strict=False):
        result.update(ours_us=ours_us, peer_us=peer_us, flops=p.flops(), bytes=p.traffic() if decoding else 0)
    return results


def error_problems() -> Iterator[tuple[str, Problem]]:
    for element, size in itertools.product(TYPES, (64, 128, 256)):
        yield "prefill", Problem(1, 8, 8, 1000, 1000, size, True, element)
        yield "decode", Problem(4, 64, 4, 1, 4000, size, False, element)


def errors_of(actual: Any, expected: Any) -> dict[str, float]:
    difference = (actual.double() - expected).nan_to_num(nan=sys.float_info.max**0.25)
    return {"rms": float(difference.square().mean().sqrt()), "max": float(difference.abs().max())}


def compare_errors(library: ctypes.CDLL) -> dict[str, Any]:
    """Our errors against fp64, beside the least that any of PyTorch's fused kernels makes on the same inputs."""
    kernels = ["sm80", "sm90"] if torch.cuda.get_device_capability()[0] == 9 else ["sm80"]
    cases = []
    fault = ""
    for (work, p), deviation in itertools.product(error_problems(), (1, 16, 256)):
        sets = [p.inputs(deviation)]
        expected = p.exact(sets[0])
        theirs = [errors_of(o, expected) for name in BACKENDS if (o := attempt(peer(name, p, sets))) is not None]
        if not theirs:
            return {"fault": f"PyTorch to have a fused kernel for heads of {p.head_size}", "missing": True}
        least = {measure: min(errors[measure] for errors in theirs) for measure in theirs[0]}
        form = f"{p.element} d{p.head_size}"
        for kernel in kernels:
            mine = errors_of(ours(library, p, kernel, sets)(0), expected)
            cases.append(dict(kernel=kernel, work=work, form=form, deviation=deviation, ours=mine, peer=least))
            if any(mine[measure] > MOST_ERROR_RATIO * least[measure] for measure in mine):
                fault += f"Too large: {kernel}, {form} {work}, deviation {deviation}: {mine} against {least}\n"
    return {"fault": fault, "errors": cases}


def describe(result: dict[str, Any]) -> str:
    fault: str = result["fault"]
    if cases := result.get("errors"):
        rms, most = (max(case["ours"][measure] / case["peer"][measure] for case in cases) for measure in ("rms", "max"))
        return f"{len(cases)} cases, at worst {rms:.2f} (rms) and {most:.2f} (largest) times PyTorch's\n{fault}".strip()
    if fault:
        return f"needs {fault}" if "missing" in result else f"was not timed: {fault}"
    work, unit = (result["bytes"] / 1e3, "GB/s") if result["bytes"] else (result["flops"] / 1e6, "TFLOP/s")
    mine, theirs = statistics.median(result["ours_us"]), statistics.median(result["peer_us"])
    both = ", peer ".join(f"{us:7.1f} us {work / us:4.0f} {unit}" for us in (mine, theirs))
    return f"{both}, ratio {theirs / mine:.3f}"


def run(libraries: list[ctypes.CDLL], row: str) -> list[dict[str, Any]]:
    torch.manual_seed(0)
    return [compare_errors(library) for library in libraries] if row == "attn_errors" else race(libraries, row)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", metavar="LIBRARY[,LIBRARY...]")
    parser.add_argument("rows", metavar="ROW", nargs="*")
    options = parser.parse_args()
    if not torch.cuda.is_available():
        return NO_PEER
    paths = [Path(path).resolve() for path in options.libraries.split(",")]
    libraries = [ctypes.CDLL(str(path)) for path in paths]
    for library in libraries:
        library.tw_last_error.restype = ctypes.c_char_p

    if not options.rows:
        print("ready", flush=True)
        for line in sys.stdin:
            result = run(libraries, line.strip())[0]
            torch.cuda.empty_cache()  # The process that asked may need the memory for its own rows.
            print(json.dumps(result), flush=True)
    right = True
    for row in options.rows:
        for path, result in zip(paths, run(libraries, row), strict=True):
            print(f"{row:<29}{path.name:<20}{describe(result)}", flush=True)
            right &= not result["fault"]
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
