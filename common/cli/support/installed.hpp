#pragma once

#include "cli/support/files.hpp"

namespace tw::cli {

/// The libexec/tilewright that this program was installed in, which is laid out as build/ is. Empty in a checkout.
const fs::path& installed_folder();

inline bool is_installed() { return !installed_folder().empty(); }

/// Where the chapters, the solutions and the sources are: the checkout, or the copy that was installed.
const fs::path& course_root();

}  // namespace tw::cli
