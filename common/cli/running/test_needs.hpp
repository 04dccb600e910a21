#pragma once

#include <string>
#include <vector>

namespace tw::cli {

/// The files of build/ that tests name in their commands or environments, and that Ninja can make. `tests` is what
/// `ctest -N -V` prints, and `outputs` what `ninja -t targets all` does.
std::vector<std::string> files_named_by_tests(const std::string& tests, const std::string& outputs);

}  // namespace tw::cli
