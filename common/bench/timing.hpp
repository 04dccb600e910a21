/// @file
/// Timing contestants against each other on a GPU.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <vector>

namespace tw::bench {

/// Enqueues one whole call on the stream, with everything that it needs, using input set number `set`.
using Call = std::function<void(int set, cudaStream_t stream)>;

/// The time of one call, in microseconds, over all rounds.
struct Timing {
  double median = 0;  ///< The figure that is reported.
  double low = 0;     ///< The 10th percentile.
  double high = 0;    ///< The 90th percentile.

  /// Half the range from `low` to `high`, in per cent of the median.
  [[nodiscard]] double spread_percent() const { return 50 * (high - low) / median; }
};

/// Told, as work goes on, what is being done and how many of its steps are finished.
using Progress = std::function<void(const char* doing, int done, int steps)>;

/// How many input sets of `bytes` each are needed for a set to have left the L2 cache before it is used again.
int sets_to_outlast_cache(std::size_t bytes);

/// Times each of `calls`, which take turns for `rounds` rounds so that all see the same clocks and temperature.
///
/// A turn replays a CUDA graph of about two milliseconds of calls, rotating through `sets` input sets.
std::vector<Timing> time_in_turns(const std::vector<Call>& calls, int sets, int rounds, const Progress& progress = {});

/// The median and the spread of `times`, of which there must be one at least.
Timing summarise(std::vector<double> times);

}  // namespace tw::bench
