/// \file
/// Streams, events and captured graphs. Work runs at once, in the order in which it is issued, which is one of the
/// orders that any use of streams and events allows.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "runtime/api_error.hpp"

namespace tw::sim {

/// A launch, copy or callback, checked and ready to run.
using Work = std::function<void()>;
/// Work in the order in which it was captured.
using Graph = std::vector<Work>;

/// A capture in progress, shared by the streams that have joined it.
struct Capture {
  Graph graph;
  cudaStream_t origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  unsigned long long id = 0;
  bool invalidated = false;
  std::thread::id thread = std::this_thread::get_id();  ///< The one that began it.
};

struct Stream {
  unsigned flags = 0;
  int priority = 0;
  std::shared_ptr<Capture> capture = {};
};

struct StreamEvent {
  unsigned flags = 0;
  std::optional<std::chrono::steady_clock::time_point> time = {};
  std::weak_ptr<Capture> capture = {};
};

/// Objects that a program knows by opaque handles. No handle is used twice, so a stale one is recognised.
template <class Handle, class Object>
class HandleTable {
 public:
  Handle add(Object object) {
    const auto handle = reinterpret_cast<Handle>(next_ += 0x10);
    objects_.emplace(handle, std::move(object));
    return handle;
  }
  Object& at(Handle handle) {
    const auto entry = objects_.find(handle);
    if (entry != objects_.end()) return entry->second;
    if (handle == nullptr) throw ApiError(cudaErrorInvalidResourceHandle);
    throw ApiError(cudaErrorInvalidResourceHandle,
                   host_finding("invalid-handle", "a stream, event or graph was used that does not exist",
                                "Create it before its first use, and destroy it after its last."));
  }
  void remove(Handle handle) {
    at(handle);
    objects_.erase(handle);
  }
  std::map<Handle, Object>& all() { return objects_; }

 private:
  std::map<Handle, Object> objects_;
  std::uintptr_t next_ = 0x1000;
};

class Streams {
 public:
  HandleTable<cudaStream_t, Stream> created;
  HandleTable<cudaEvent_t, StreamEvent> events;
  HandleTable<cudaGraph_t, Graph> graphs;
  HandleTable<cudaGraphExec_t, Graph> executable_graphs;

  /// Also knows the default streams.
  Stream& at(cudaStream_t handle);
  /// Runs the work, or records it if the stream is being captured.
  void issue(cudaStream_t handle, Work work);

  void begin_capture(cudaStream_t handle, cudaStreamCaptureMode mode);
  Graph end_capture(cudaStream_t handle);
  /// Fails a call that waits for a stream, and its capture, if it is being captured.
  void forbid_capture(cudaStream_t handle);
  /// The same for a call that waits for the whole device.
  void forbid_any_capture();
  /// The same for a call that allocates or frees, unless the capture's mode or the calling thread's permits that.
  void require_allocation_allowed();

  /// What `cudaThreadExchangeStreamCaptureMode` sets.
  static inline thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

 private:
  void for_each_captured(const std::function<void(Stream&)>& visit);

  Stream legacy_;
  std::map<std::thread::id, Stream> per_thread_;
  unsigned long long captures_ = 0;
};

}  // namespace tw::sim
