"""The installed package, with neither a GPU nor the simulator."""

import ctypes
import os
import subprocess
import unittest
from pathlib import Path

import torch

import tilewright
from tilewright import _c_api

HEADER = Path(__file__).parents[2] / "solutions/library/include/tilewright/tilewright.h"
STRUCTS: dict[str, type[ctypes.Structure]] = {
    "tw_strides": _c_api.Strides,
    "tw_gemm_arguments": _c_api.GemmArguments,
    "tw_head_strides": _c_api.HeadStrides,
    "tw_attention_arguments": _c_api.AttentionArguments,
}


class PackageTest(unittest.TestCase):
    def test_is_typed(self) -> None:
        self.assertTrue(Path(tilewright.__file__).with_name("py.typed").exists())

    def test_ctypes_agree_with_the_header(self) -> None:
        claims = [
            f"TW_{name} == {value}" for name, value in vars(_c_api).items() if type(value) is int and name.isupper()
        ]
        for name, struct in STRUCTS.items():
            claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
            for field, *_ in struct._fields_:
                place = getattr(struct, field)
                claims.append(f"offsetof({name}, {field}) == {place.offset} && sizeof({name}::{field}) == {place.size}")
        source = f'#include "{HEADER}"\n' + "".join(f'static_assert({claim}, "{claim}");\n' for claim in claims)
        compiler = [os.environ.get("CXX", "c++"), "-fsyntax-only", "-x", "c++", "-"]
        subprocess.run(compiler, input=source, text=True, check=True)

    def test_shapes_need_no_device(self) -> None:
        x = torch.empty(2, 3, 5, 64, dtype=torch.float16, device="meta")
        self.assertEqual(tilewright.gemm(tilewright.attention(x, x, x), x.mT).shape, (2, 3, 5, 5))

    def test_cpu_tensors_are_refused(self) -> None:
        with self.assertRaisesRegex(ValueError, "on the CPU. Move them to a GPU"):
            tilewright.gemm(torch.ones(2, 2), torch.ones(2, 2))


if __name__ == "__main__":
    unittest.main()
