#pragma once

#include <nlohmann/json.hpp>

#include "../cli/scratch_checkout.hpp"

namespace tw::cli {

using Json = nlohmann::json;

/// The path of a file in tests/review/subjects.
std::string subject(const std::string& name);

/// The line of a subject that ends with the comment "mark: NAME".
int marked_line(const std::string& name, const std::string& mark);

ProcessResult run_review(std::vector<std::string> arguments, const ProcessOptions& options = {});

/// One run of `tw review`, with its report in two forms.
struct Reviewed {
  explicit Reviewed(std::vector<std::string> arguments, const ProcessOptions& options = {});

  /// Those of the errors, each once and in order, between spaces.
  std::string error_kinds() const;
  /// The first of a kind. Fails the test case if there is none.
  const Json& finding(const std::string& kind) const;
  /// The kernel whose name begins so.
  const Json& kernel(const std::string& name) const;

  int status = 0;
  std::string text;
  Json json;
};

}  // namespace tw::cli
