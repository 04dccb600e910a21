#include "check/anatomy/anatomy.hpp"

#include <algorithm>

#include "exec/warp.hpp"

namespace tw::sim {

void Anatomy::count(const Warp& warp, Request request, uint64_t spent, uint64_t needed) {
  Cost& cost = costs_[{warp.current().index, request}];
  if (cost.requests++ == 0) {
    cost.request = request;
    cost.place = place_of(warp);
  }
  cost.spent += spent;
  cost.wasted += spent - std::min(needed, spent);
}

std::vector<Cost> Anatomy::costs() const {
  std::map<std::pair<Place, Request>, Cost> by_place;  // An unrolled loop has many instructions at one place.
  for (const auto& [instruction, cost] : costs_) {
    const auto [entry, is_new] = by_place.try_emplace({cost.place, cost.request}, cost);
    if (is_new) continue;
    entry->second.requests += cost.requests;
    entry->second.spent += cost.spent;
    entry->second.wasted += cost.wasted;
  }
  std::vector<Cost> costs;
  for (const auto& [place, cost] : by_place) {
    if (cost.wasted > 0) costs.push_back(cost);
  }
  std::ranges::sort(costs, [](const Cost& a, const Cost& b) {
    return a.wasted != b.wasted ? a.wasted > b.wasted : std::pair(a.place, a.request) < std::pair(b.place, b.request);
  });
  return costs;
}

}  // namespace tw::sim
