"""Tilewright's kernels as PyTorch operators.

Importing the package registers `torch.ops.tilewright.gemm` and `torch.ops.tilewright.attention`. The functions here
call them, and add types, defaults and autocast.
"""

from importlib.metadata import version

from tilewright._attention import attention
from tilewright._gemm import Activation, gemm, linear

__all__ = ["Activation", "attention", "gemm", "linear"]
__version__ = version("tilewright")
