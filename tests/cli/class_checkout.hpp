#pragma once

#include "cli/classroom/course_files.hpp"
#include "scratch_checkout.hpp"

namespace tw::cli {

inline const std::string kOffset = "chapters/01_sums/1_offset/kernel.hpp";
inline const std::string kTwice = "chapters/01_sums/2_twice/kernel.hpp";
inline const std::string kFourTimes = "chapters/02_more/1_four_times/kernel.hpp";

inline const std::string kRightOffset = "inline int offset(int r, int c, int ld) { return c * ld + r; }\n";
inline const std::string kRightTwice = "inline int twice(int x) { return x + x; }\n";
inline const std::string kRightFourTimes =
    "#include \"include/twice.hpp\"\ninline int four_times(int x) { return twice(twice(x)); }\n";

/// The course of course/, and a second chapter. 02.1 builds on the header that 01.2 asks for, and takes its data from
/// the seed. The starter of 02.3 holds the answer to 02.2.
struct ClassCheckout : ScratchCheckout {
  ClassCheckout();

  /// Runs `./tw handout` or `./tw grade`.
  ProcessResult run_class(std::vector<std::string> arguments) const;

  /// Writes files below a folder of the checkout.
  void write(const std::string& folder, const Files& files) const;

  std::string read(const std::string& path) const { return read_file_or_empty(root() / path); }
};

/// One checkout for the test cases of a program to share.
inline const ClassCheckout& checkout() {
  static const ClassCheckout shared;
  return shared;
}

}  // namespace tw::cli
