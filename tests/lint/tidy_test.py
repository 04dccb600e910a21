"""Shows that .ci/tidy.py's short cuts hide no finding and make none up. It needs the tools that .ci/lint sets up."""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PRIVATE = "namespace {\nconstexpr int kLimit = 1;\n}\n"


def lint(sources: dict[str, str], macro: str = "-DUNUSED") -> subprocess.CompletedProcess[str]:
    """Lints the sources as one folder of a checkout whose path has a space."""
    with tempfile.TemporaryDirectory(prefix="a checkout ") as name:
        root = Path(name)
        for file in (".ci/tidy.py", ".clang-tidy", "build/CMakeCache.txt"):
            (root / file).parent.mkdir(exist_ok=True)
            shutil.copy(CHECKOUT / file, root / file)
        (root / ".tw").symlink_to(CHECKOUT / ".tw")
        (root / "common").mkdir()
        files = [str(root / "common" / file) for file in sources]
        for file, text in zip(files, sources.values(), strict=True):
            Path(file).write_text(text)
        commands = [{"file": file, "command": shlex.join(["c++", macro, "-c", file])} for file in files]
        (root / "build/compile_commands.json").write_text(json.dumps(commands))
        return subprocess.run([sys.executable, root / ".ci/tidy.py", *files], capture_output=True, text=True)


class TidyTest(unittest.TestCase):
    def test_names_that_clash_between_files_are_no_finding(self) -> None:
        result = lint({f"{name}.cpp": PRIVATE + f"int {name}() {{ return kLimit; }}\n" for name in ("one", "two")})
        self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_a_check_of_the_main_file_alone_still_sees_each_file(self) -> None:
        result = lint({"clean.cpp": "int one() { return 1; }\n", "unused.cpp": "#include <map>\nusing std::map;\n"})
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"unused\.cpp:2:.*misc-unused-using-decls")

    def test_a_kernel_is_linted_with_the_macros_of_its_command(self) -> None:
        kernel = "static_assert(sizeof(WORDS) == 4);\n__global__ void clear(int** slot) { *slot = 0; }\n"
        result = lint({"kernel.cu": kernel}, macro='-DWORDS="a b"')
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"kernel\.cu:2:.*modernize-use-nullptr")
        self.assertEqual(result.stdout.count("error:"), 1)


if __name__ == "__main__":
    unittest.main()
