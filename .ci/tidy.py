"""Runs clang-tidy on the given C++ and CUDA files, on every core. `.ci/lint` calls it, once the tools are set up.

Most of a file's time would go on the headers that it shares with its neighbours. So those from outside the project
are precompiled, and the C++ files of a folder are linted as one.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".tw"
BUILD = ROOT / "build"
WORK = BUILD / "lint"

CXX_PRELUDE = "algorithm array chrono filesystem functional map memory optional set span string vector fmt/format.h"
# crt/sm_100_rt.h has Blackwell's intrinsics, which clang's own prelude lacks.
CUDA_PRELUDE = "crt/sm_100_rt.h array span string vector cuda.h cuda_bf16.h cuda_fp16.h doctest/doctest.h"

Flags = tuple[str, ...]


def cmake_setting(name: str) -> str:
    found = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    if found is None:
        sys.exit(f"build/CMakeCache.txt has no {name}; ./tw setup cuda configures the build")
    return found[1]


@functools.cache
def cuda_folder() -> Path:
    toolkit = Path(cmake_setting("CMAKE_CUDA_COMPILER")).resolve().parents[1]
    return toolkit if (toolkit / "include/cuda.h").exists() else next(toolkit.glob("targets/*"))  # conda-forge's


@functools.cache
def system_flags() -> Flags:
    libgcc = subprocess.check_output([cmake_setting("CMAKE_CXX_COMPILER"), "-print-libgcc-file-name"], text=True)
    folders = [
        BUILD / "generated",
        *(TOOLS / group / "include" for group in ("libraries", "cutlass", "zip")),
        *TOOLS.glob("cublas-headers/targets/*/include"),
        cuda_folder() / "include",
        cuda_folder() / "include/cccl",
    ]
    return ("-std=c++20", f"--gcc-install-dir={Path(libgcc.strip()).parent}", *(f"-isystem{f}" for f in folders))


def with_prelude(name: str, headers: str, flags: Flags) -> Flags:
    """Precompiles the headers, and returns the flags of a file that starts from them."""
    source, precompiled = WORK / name, WORK / f"{name}.pch"
    source.write_text("".join(f"#include <{header}>\n" for header in headers.split()))
    emit = ("-w", "-S", "-Xclang", "-emit-pch", "-fpch-instantiate-templates", str(source), "-o", str(precompiled))
    subprocess.run([str(TOOLS / "lint/bin/clang"), "--no-default-config", *flags, *emit], check=True)
    return (*flags, "-Xclang", "-include-pch", "-Xclang", str(precompiled))


@functools.cache
def cxx_flags() -> Flags:
    return with_prelude("prelude.cpp", CXX_PRELUDE, system_flags())


@functools.cache
def cuda_flags(arch: str) -> Flags:
    (WORK / "curand_mtgp32_kernel.h").touch()  # clang's prelude includes it, and conda-forge's nvcc has no cuRAND.
    target = ("-xcuda", "--cuda-host-only", f"--cuda-gpu-arch=sm_{arch}", f"--cuda-path={cuda_folder()}", "-nocudalib")
    flags = (*system_flags(), *target, "-Wno-unknown-cuda-version", f"-idirafter{WORK}")
    return with_prelude(f"prelude_{arch}.cu", CUDA_PRELUDE, flags)


@functools.cache
def compile_commands() -> dict[Path, str]:
    """Each file's last command, which for an exercise is the one that uses the solution."""
    return {Path(e["file"]): e["command"] for e in json.loads((BUILD / "compile_commands.json").read_text())}


def flags_of(file: Path) -> Flags:
    """clang-tidy cannot read nvcc's command lines, so only the include paths, macros and target come from them."""
    command = compile_commands().get(file, "")
    flags = [word for word in shlex.split(command) if word.startswith(("-I", "-D", "-m"))]
    # The build has no entries for adapters, which ./tw review compiles, or for files that it compiles as one unit.
    folders = ["common", "common/include", "solutions", "solutions/library/include", "common/review/include"]
    flags += [f"-I{ROOT / folder}" for folder in folders]
    within = str(file.parent).removeprefix(str(ROOT))
    flags += [f"-I{ROOT}{within.replace('/chapters/', '/solutions/', 1)}", f"-I{file.parent}", f"-I{ROOT}/common/sim"]
    # Half of a kernel's time would go on walking the tile library again; all_tiles.cu and the tests see it.
    if within.startswith(("/chapters/", "/common/", "/solutions/")):
        flags.append(f"-isystem{ROOT}/common/include")
    arch = re.search(r"arch=compute_(\w+)", command)
    return (*flags, *(cuda_flags(arch[1] if arch else "90a") if file.suffix == ".cu" else cxx_flags()))


def clang_tidy(file: Path, flags: Flags, *options: str) -> str:
    """What clang-tidy has against a file; empty if it is clean."""
    command = [str(TOOLS / "lint/bin/clang-tidy"), "--quiet", *options, str(file), "--", *flags]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if result.returncode == 0:
        return ""
    findings = re.sub(r"(?m)^\d+ warnings? generated.*\n", "", result.stdout)
    return findings or f"{file}: clang-tidy ended with status {result.returncode}\n"


def clean_together(files: Sequence[Path], flags: Flags) -> bool:
    """Whether the files of one folder are clean when read as one. If not, their private names may merely clash."""
    settings = next(folder / ".clang-tidy" for folder in files[0].parents if (folder / ".clang-tidy").exists())
    with tempfile.NamedTemporaryFile(dir=WORK, suffix=".cpp") as joined:
        # Pasted, since some checks look only at the main file. An #undef makes the check for repeated includes restart.
        joined.write(b"\n#undef TW_NEXT_FILE\n".join(file.read_bytes() for file in files))
        joined.flush()
        return not clang_tidy(Path(joined.name), flags, f"--config-file={settings}")


def lint(files: Sequence[Path], flags: Flags) -> str:
    if len(files) > 1 and clean_together(files, flags):
        return ""
    return "".join(clang_tidy(file, flags) for file in files)


def all_tiles() -> Path:
    """A file that includes every header of the tile library."""
    include, file = ROOT / "common/include", WORK / "all_tiles.cu"
    headers = sorted(path.relative_to(include) for path in include.rglob("*") if path.suffix in (".hpp", ".cuh"))
    file.write_text("".join(f'#include "{header}"\n' for header in headers))
    return file


def main() -> int:
    WORK.mkdir(exist_ok=True)
    groups: dict[tuple[Flags, Path | None], list[Path]] = defaultdict(list)
    for file in [*(Path(name).resolve() for name in sys.argv[1:]), all_tiles()]:
        alone = file.suffix == ".cu" or b"int main(" in file.read_bytes()
        groups[flags_of(file), file if alone else None].append(file)

    status = 0
    cores = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
    with ThreadPoolExecutor(cores) as pool:
        for findings in pool.map(lint, groups.values(), [flags for flags, _ in groups]):
            print(findings, end="", flush=True)
            status = 1 if findings else status
    return status


if __name__ == "__main__":
    sys.exit(main())
