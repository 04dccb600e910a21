/// \file
/// Vector clocks with one entry for every thread of a launch.
#pragma once

#include <cstdint>
#include <utility>

#include "exec/lanes.hpp"

namespace tw::sim {

/// Something with 32 clock entries: a warp, a warp's unit for `cp.async` or `tcgen05`, or 32 mbarriers.
using Actor = uint32_t;
/// A stretch of an actor's life between two of its releases. The first is 1.
using Epoch = uint32_t;

/// For each lane of each actor, the latest epoch that is known to have happened before.
///
/// It is an immutable trie whose copies share their nodes. A copy costs nothing and a join costs what differs, so the
/// size of the grid hardly matters.
class Clock {
 public:
  Clock() = default;
  /// Knows only these lanes of one actor.
  Clock(Actor actor, LaneMask lanes, Epoch epoch);
  Clock(const Clock& other) noexcept;
  Clock(Clock&& other) noexcept : root_(std::exchange(other.root_, nullptr)) {}
  Clock& operator=(Clock other) noexcept {
    std::swap(root_, other.root_);
    return *this;
  }
  ~Clock() {
    if (root_ != nullptr) drop(root_);
  }

  /// Takes the later of each entry. If that adds nothing to `other`, the two share a root afterwards.
  void join(const Clock& other);
  /// The lanes of `actor` that are known up to `epoch`.
  [[nodiscard]] LaneMask lanes_at(Actor actor, Epoch epoch) const;
  [[nodiscard]] Epoch entry(Actor actor, unsigned lane) const;
  [[nodiscard]] bool empty() const { return root_ == nullptr; }
  /// Whether the two share a root. Clocks that were built apart may be equal and still differ here.
  bool operator==(const Clock&) const = default;

  struct Node;

 private:
  static void drop(Node* node);

  Node* root_ = nullptr;
};

}  // namespace tw::sim
