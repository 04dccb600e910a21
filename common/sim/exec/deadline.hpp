/// \file
/// The time at which the process gives up on any launch, and reports what it has found until then.
#pragma once

#include <chrono>
#include <optional>

namespace tw::sim {

inline std::optional<std::chrono::steady_clock::time_point> deadline;

inline bool is_past_deadline() { return deadline && std::chrono::steady_clock::now() >= *deadline; }

}  // namespace tw::sim
