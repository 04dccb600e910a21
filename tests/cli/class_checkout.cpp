#include "class_checkout.hpp"

#include <fmt/format.h>

namespace tw::cli {
namespace {

constexpr const char* kExercise = R"(
[[exercise]]
folder = "{}"
title = "A <step> & more"
task = "Do it."
points = 4
hints = ["First.", "Second.", "Nearly the answer."]
starter_fails_with = "wrong"
)";

constexpr const char* kFourTimesSolution = R"(// Four times a number.
#include "include/twice.hpp"

inline int four_times(int x) {
  // @solution body
  //| return x;
  return twice(twice(x));
  // @end
}
)";

constexpr const char* kFourTimesCheck = R"(#include <cstdlib>
#include <kernel.hpp>

#include <doctest/doctest.h>

TEST_CASE("multiplies") {
  const int x = std::getenv("TW_SEED") == nullptr ? 3 : std::atoi(std::getenv("TW_SEED")) % 1000 + 1;
  CHECK(four_times(x) == 4 * x);
}
)";

constexpr const char* kSum =
    "int sum = 0;\nfor (int i = 0; i < count; ++i) sum += weights[i] * values[i];\nreturn sum;\n";

}  // namespace

ClassCheckout::ClassCheckout() : ScratchCheckout("course") {
  const std::string dot = "inline int dot(const int* weights, const int* values, int count) {\n";
  const std::string any_check =
      "#include <doctest/doctest.h>\n#include <kernel.hpp>\nTEST_CASE(\"runs\") { CHECK(dot(nullptr, nullptr, 0) == "
      "0); }\n";
  write(".",
        {{"chapters/02_more/chapter.toml",
          "title = \"More\"\narch = \"host\"\n" + fmt::format(kExercise, "1_four_times") +
              fmt::format(kExercise, "2_dot") + fmt::format(kExercise, "3_faster_dot")},
         {"chapters/02_more/README.md",
          "See [sums](../01_sums/chapter.toml) and [our way](../../solutions/02_more/README.md#dot).\n"},
         {"chapters/02_more/1_four_times/check.cpp", kFourTimesCheck},
         {"chapters/02_more/2_dot/check.cpp", any_check},
         {"chapters/02_more/3_faster_dot/check.cpp", any_check},
         {"solutions/02_more/README.md", "The walk-through.\n"},
         {"solutions/02_more/1_four_times/kernel.hpp", kFourTimesSolution},
         {"solutions/02_more/2_dot/kernel.hpp", dot + "// @solution body\n//| return 1;\n" + kSum + "// @end\n}\n"},
         {"solutions/02_more/3_faster_dot/kernel.hpp",
          dot + "// @solution early\nif (count == 0) return 0;\n// @end\n" + kSum + "}\n"}});
  tw({"generate"});
  fs::copy(build_folder() / "bin/tw-class", root() / "build/bin");
  fs::copy(checkout_root() / "common/cli/classroom", root() / "common/cli/classroom", fs::copy_options::recursive);
  if (fs::exists(checkout_root() / ".tw/sandbox"))
    fs::create_directory_symlink(checkout_root() / ".tw/sandbox", root() / ".tw/sandbox");
}

ProcessResult ClassCheckout::run_class(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), root() / "build/bin/tw-class");
  return run_process(arguments, {.environment = environment, .folder = root()});
}

void ClassCheckout::write(const std::string& folder, const Files& files) const {
  for (const auto& [path, text] : files) write_file(root() / folder / path, text);
}

}  // namespace tw::cli
