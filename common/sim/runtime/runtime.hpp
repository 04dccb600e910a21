/// \file
/// The state behind the CUDA API, and the frame that every entry point runs in.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "exec/card.hpp"
#include "exec/device.hpp"
#include "runtime/api_error.hpp"
#include "runtime/registry.hpp"
#include "runtime/report.hpp"
#include "runtime/streams.hpp"

namespace tw::sim {

/// Host memory that kernels can reach.
struct HostBlock {
  enum class Kind : std::uint8_t { kPinned, kManaged, kRegistered };
  Kind kind;
  unsigned flags;
  std::shared_ptr<void> storage;  ///< Null if the program owns it.
};

/// What `cudaDeviceReset` throws away.
struct Context {
  Context(const Card& model, const DeviceOptions& options) : card(model), device(options) {}

  Card card;
  Device device;
  Streams streams;
  std::map<std::uint64_t, HostBlock> host_blocks;
  std::map<int, std::uint64_t> settings;  ///< Hints that change nothing in a simulation but can be read back.
  cudaError_t fault = cudaSuccess;        ///< Once a kernel has faulted, every call fails with this.
};

class Runtime {
 public:
  /// The process's runtime. It is never destroyed, since programs free memory from their destructors.
  static Runtime& instance();

  /// Made at the first use, from the `TW_SIM_*` variables, by when the program has registered its code.
  Context& context();
  void reset();
  /// The process ends.
  void finish();

  Device& device() { return context().device; }
  GlobalMemory& memory() { return device().memory(); }
  Streams& streams() { return context().streams; }
  RegisteredKernel& kernel(const void* handle) { return registry.kernel(handle, device()); }

  /// Ends the run because a request for `bytes` more would pass the memory limit.
  [[noreturn]] void exceed_memory_limit(std::uint64_t bytes);

  std::recursive_mutex mutex;
  Registry registry;
  Report report;
  bool has_skipped_wait = false;  ///< Whether `TW_SIM_SKIP_WAIT` has named something in the code that was launched.
  static inline thread_local cudaError_t last_error = cudaSuccess;

 private:
  std::unique_ptr<Context> context_;
};

using ApiBody = std::function<void(Runtime&)>;

/// Runs `body` under the lock, and turns what it throws into an error code, a finding or the end of the run.
cudaError_t guarded(const ApiBody& body);
/// An entry point that still works after a kernel has faulted. It sets the thread's last error.
cudaError_t query(const ApiBody& body);
/// An ordinary entry point.
cudaError_t api(const ApiBody& body);

inline std::uint64_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
inline void* pointer_to(std::uint64_t address) { return reinterpret_cast<void*>(address); }

}  // namespace tw::sim
