#pragma once

#include <string>
#include <string_view>

#include "cli/review/review.hpp"
#include "cli/support/files.hpp"

/// The four forms of a report. Each takes the folder of the lessons that it links to.
namespace tw::cli::review {

std::string as_text(const Review& review, const fs::path& chapters);
std::string as_json(const Review& review, const fs::path& chapters);
/// SARIF 2.1.0.
std::string as_sarif(const Review& review, const fs::path& chapters);
/// One page with the annotated source, which loads nothing and runs no script.
std::string as_html(const Review& review, const fs::path& chapters);

/// A path with all but its slashes and unreserved characters percent-encoded.
std::string uri_path(std::string_view path);

}  // namespace tw::cli::review
