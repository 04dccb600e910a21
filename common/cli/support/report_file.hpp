#pragma once

#include <string>
#include <string_view>

namespace tw::cli {

/// Writes to a path that the user named, or throws Error. Unlike write_file() it does not replace what is there, which
/// may be /dev/stdout or a pipe.
void write_report(const std::string& path, std::string_view report);

/// Throws now, before a long run, if write_report() could not open the path. An earlier report is kept.
void require_writable(const std::string& path);

}  // namespace tw::cli
