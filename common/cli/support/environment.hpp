#pragma once

#include <string>

namespace tw::cli {

/// The value of one of our environment variables; empty if it is not set.
std::string environment_variable(const char* name);

/// Joins two lists of folders as in LD_LIBRARY_PATH. It adds no empty entry, which would mean the current folder.
std::string join_search_paths(const std::string& first, const std::string& second);

}  // namespace tw::cli
