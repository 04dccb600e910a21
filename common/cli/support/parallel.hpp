#pragma once

#include <cstddef>
#include <functional>

namespace tw::cli {

/// The number of cores that this process may use.
int usable_cores();

/// Calls `work` for 0 to count - 1 on so many threads, and rethrows the first exception.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, int jobs = usable_cores());

}  // namespace tw::cli
