// The ways of launching a kernel.
// NOLINTBEGIN(bugprone-reserved-identifier): NVIDIA chose the names.
#include <cfenv>
#include <cstdio>
#include <cstring>

#include "check/anatomy/anatomy.hpp"
#include "exec/deadline.hpp"
#include "runtime/api/launch.hpp"
#include "runtime/runtime.hpp"

using namespace tw::sim;

namespace {

/// Where cooperative groups keep a grid's barrier.
constexpr std::uint64_t kGridWorkspaceBytes = 256;

/// What stands between `<<<` and `>>>`. An argument may itself launch a kernel, hence the stack.
struct CallConfiguration {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
};
thread_local std::vector<CallConfiguration> call_configurations;

Dim3 extent_of(dim3 extent) { return {extent.x, extent.y, extent.z}; }

/// The error that the launch leaves behind. Throws if the simulator cannot tell.
cudaError_t fault_of(const std::string& kernel, const LaunchResult& result) {
  const auto give_up = [&](const char* kind, const char* cure) {
    Finding reason = host_finding(kind, result.reason, cure);
    reason.kernel = kernel;
    reason.source = result.where;
    return CannotTell(std::move(reason));
  };
  switch (result.outcome) {
    case Outcome::kCompleted: return cudaSuccess;
    case Outcome::kIllegalAddress: return cudaErrorIllegalAddress;
    case Outcome::kMisalignedAddress: return cudaErrorMisalignedAddress;
    case Outcome::kIllegalInstruction: return cudaErrorIllegalInstruction;
    case Outcome::kFirstError:
    case Outcome::kTrapped: return cudaErrorLaunchFailure;
    case Outcome::kAssertFailed: return cudaErrorAssert;
    case Outcome::kHung: return cudaErrorLaunchTimeout;
    case Outcome::kUnsupported: throw give_up("unsupported", "docs/supported-ptx.md lists what the simulator runs.");
    case Outcome::kStepLimit:
      if (is_past_deadline())
        throw give_up("time-limit", "Use a smaller problem and fewer launches, or raise --time-limit.");
      throw give_up("step-limit",
                    "Look for a loop that never ends; else use a smaller problem, or raise --step-limit.");
    case Outcome::kMemoryLimit: throw give_up("memory-limit", "Use a smaller problem, or raise --memory-limit.");
  }
  return cudaErrorUnknown;
}

void run_kernel(Runtime& runtime, const RegisteredKernel& kernel, LaunchConfig config, bool cooperative) {
  if (runtime.context().fault != cudaSuccess) return;  // An earlier kernel of the same graph faulted.
  GlobalMemory& memory = runtime.memory();
  if (cooperative) {
    config.grid_workspace = memory.allocate(kGridWorkspaceBytes, Allocation::Kind::kVariable, "the grid's barrier");
    if (!memory.fill(config.grid_workspace, 0, kGridWorkspaceBytes)) runtime.exceed_memory_limit(kGridWorkspaceBytes);
  }
  runtime.report.start_launch();
  std::optional<Anatomy> anatomy;
  if (runtime.report.wants_anatomy(kernel.name, config)) anatomy.emplace();
  runtime.has_skipped_wait |= kernel.code->module->has_skipped_wait;
  // A program built with -ffast-math has told the CPU to flush subnormals.
  std::fenv_t programs_environment;
  std::fegetenv(&programs_environment);
  std::fesetenv(FE_DFL_ENV);
  const LaunchResult result = runtime.device().launch(*kernel.code, config);
  std::fesetenv(&programs_environment);
  if (cooperative) memory.release(config.grid_workspace);
  std::fwrite(result.output.data(), 1, result.output.size(), stdout);
  const AnatomySummary summary = anatomy ? anatomy->summary() : AnatomySummary{};
  runtime.report.end_launch(kernel.name, config, result, anatomy ? &summary : nullptr);
  runtime.context().fault = fault_of(kernel.name, result);
}

void issue_launch(Runtime& runtime, const void* handle, const LaunchRequest& request, void** arguments,
                  cudaStream_t stream) {
  const RegisteredKernel& kernel = runtime.kernel(handle);
  LaunchConfig config = checked_launch(runtime.context().card, kernel, request);
  config.parameters.resize(kernel.code->parameter_bytes);
  for (const Kernel::Parameter& parameter : kernel.code->parameters) {
    if (arguments == nullptr || *arguments == nullptr) {
      throw ApiError(cudaErrorInvalidValue,
                     host_finding("invalid-launch", text("an argument of ", demangled(kernel.name), " is missing"),
                                  "Pass an array with the address of each argument."));
    }
    std::memcpy(config.parameters.data() + parameter.offset, *arguments++, parameter.size);
  }
  runtime.streams().issue(stream, [&runtime, &kernel, config = std::move(config), cooperative = request.cooperative] {
    run_kernel(runtime, kernel, config, cooperative);
  });
}

}  // namespace

LaunchRequest tw::sim::request_of(const cudaLaunchConfig_t* config) {
  require(config != nullptr && (config->numAttrs == 0 || config->attrs != nullptr));
  LaunchRequest request{extent_of(config->gridDim), extent_of(config->blockDim), config->dynamicSmemBytes};
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttributeValue& value = config->attrs[i].val;
    switch (config->attrs[i].id) {
      case cudaLaunchAttributeClusterDimension:
        request.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
        break;
      case cudaLaunchAttributeCooperative: request.cooperative = value.cooperative != 0; break;
      case cudaLaunchAttributeProgrammaticStreamSerialization:
        request.overlaps_previous = value.programmaticStreamSerializationAllowed != 0;
        break;
      // These permit or prefer something, and a GPU is free to do without it.
      case cudaLaunchAttributeIgnore:
      case cudaLaunchAttributeAccessPolicyWindow:
      case cudaLaunchAttributeClusterSchedulingPolicyPreference:
      case cudaLaunchAttributePriority:
      case cudaLaunchAttributeMemSyncDomainMap:
      case cudaLaunchAttributeMemSyncDomain:
      case cudaLaunchAttributePreferredClusterDimension:
      case cudaLaunchAttributePreferredSharedMemoryCarveout: break;
      default: throw unimplemented(text("launch attribute ", config->attrs[i].id));
    }
  }
  return request;
}

extern "C" {

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return api([&](Runtime& runtime) {
    issue_launch(runtime, kernel, {extent_of(grid), extent_of(block), shared_bytes}, arguments, stream);
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return api([&](Runtime& runtime) {
    issue_launch(runtime, kernel, {extent_of(grid), extent_of(block), shared_bytes, {}, true}, arguments, stream);
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  return api([&](Runtime& runtime) {
    const LaunchRequest request = request_of(config);
    issue_launch(runtime, kernel, request, arguments, config->stream);
  });
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* host_stub) {
  return query([&](Runtime& runtime) {
    give(kernel, reinterpret_cast<cudaKernel_t>(&runtime.registry.find_kernel(host_stub)));
  });
}

// What nvcc makes of `<<<...>>>`.

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  call_configurations.push_back({grid, block, shared_bytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
  if (call_configurations.empty()) return Runtime::last_error = cudaErrorMissingConfiguration;
  const CallConfiguration call = call_configurations.back();
  call_configurations.pop_back();
  std::tie(*grid, *block, *shared_bytes, *stream) = std::tie(call.grid, call.block, call.shared_bytes, call.stream);
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* host_stub) { return cudaGetKernel(kernel, host_stub); }

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier)
