/// @file
/// Failing a doctest test case in our own words. doctest would print any expression that is more than a name.
#pragma once

#include <doctest/doctest.h>

#include <string>

#include "tw/arch/status.hpp"

namespace tw::harness {

/// Fails the test case with the message of `status`, unless it is a success.
inline void require_ok(const Status& status) {
  const bool ok = status.ok();
  REQUIRE_MESSAGE(ok, std::string(status.message()));
}

/// Fails the test case with `context` and then `fault`, unless that is empty.
inline void require_no_fault(const std::string& fault, const std::string& context = "") {
  const bool right = fault.empty();
  REQUIRE_MESSAGE(right, (context + fault));
}

}  // namespace tw::harness
