#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "../support/check_says.hpp"
#include "cli/support/files.hpp"
#include "cli/support/process.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {

/// A checkout in a temporary folder whose path has a space and a non-ASCII letter. It has the real launcher, build
/// system and `tw` program, and uses this build's tools and libraries.
class ScratchCheckout {
 public:
  /// `course` is a folder of tests/cli that supplies the chapters and their solutions; empty for none.
  explicit ScratchCheckout(const std::string& course);

  const fs::path& root() const { return root_; }

  /// Runs the `tw` program in the checkout's root, with these variables added to `environment`.
  ProcessResult tw(std::vector<std::string> arguments, std::map<std::string, std::string> variables = {}) const;

  /// Runs a bash script there.
  ProcessResult shell(const std::string& script, std::map<std::string, std::string> variables = {}) const;

  std::map<std::string, std::string> environment;

 private:
  ProcessResult run(const std::vector<std::string>& command, std::map<std::string, std::string> variables) const;

  TemporaryFolder folder_;
  fs::path root_ = folder_.path() / "my cours\xC3\xA9";
};

}  // namespace tw::cli
