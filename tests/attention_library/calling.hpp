// Calling tw::attention on the harness's fixtures.
#pragma once

#include <doctest/doctest.h>

#include <vector>

#include "../support/library_calls.hpp"
#include "harness/attention_fixture.hpp"
#include "harness/device_vector.hpp"
#include "tilewright/attention.hpp"

namespace tw::test {

// Those that the current device can run, but for kSm100, which takes fewer problems. The last is the automatic one.
std::vector<AttentionFamily> families();

// A fixture, and the arguments that ask for its problem.
struct Trial {
  explicit Trial(const harness::AttentionCase& sizes, AttentionFamily family = AttentionFamily::kAutomatic,
                 int key_splits = 0, int head_size = 64, DataType type = DataType::kF16);

  harness::AttentionFixture fixture;
  AttentionArguments arguments;
};

AttentionPlan plan_of(const AttentionArguments& arguments);

// Calls with a poisoned workspace of just the size that was asked for, and waits.
void run(const AttentionArguments& arguments);

// Runs the trial, and fails the test case unless its outputs are right.
void check(const Trial& trial);

// The elements of a fixture's O, in the order (sequence, head, query, feature).
std::vector<std::uint16_t> output_of(const AttentionArguments& p);

}  // namespace tw::test
