#pragma once

#include "../cli/scratch_checkout.hpp"

namespace tw::cli {

/// A folder far from the checkout, with a space in its path, and a copy of the projects that use Tilewright.
class Outside {
 public:
  Outside();

  /// Runs a bash script there, which stops at the first failure. It has this build's compilers, cmake, ctest and ninja,
  /// but none of its libraries; $CHECKOUT is the checkout.
  ProcessResult shell(const std::string& script) const;

  /// What a script prints. It must succeed.
  std::string output_of(const std::string& script) const;

  /// Builds the project `consumer` with these options of cmake, and requires that its programs pass in the simulator.
  void try_consumer(const std::string& options) const;

  const fs::path& root() const { return root_; }

 private:
  TemporaryFolder folder_;
  fs::path root_ = folder_.path() / "far away";
};

}  // namespace tw::cli
