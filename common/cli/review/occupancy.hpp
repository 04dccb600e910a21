#pragma once

#include <optional>

#include "cli/review/review.hpp"

namespace tw::cli::review {

/// How many blocks fit one SM of architecture `sm` (90 for sm_90), with all its shared memory in use. Nothing if the
/// architecture is unknown.
std::optional<Occupancy> occupancy_of(int sm, int threads, int registers, int shared_bytes);

/// Works it out for each kernel that was launched. A block that does not fit at all is an error, which the simulator
/// cannot find because PTX does not say how many registers there will be.
void add_occupancy(Review& review);

}  // namespace tw::cli::review
