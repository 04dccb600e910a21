// Streams, events and host callbacks.
#include <algorithm>

#include "runtime/runtime.hpp"

using namespace tw::sim;

namespace {

constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

}  // namespace

extern "C" {

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = kLeastPriority;
  if (greatest != nullptr) *greatest = kGreatestPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api([&](Runtime& runtime) {
    require(flags <= cudaStreamNonBlocking);
    give(stream, runtime.streams().created.add({flags, std::clamp(priority, kGreatestPriority, kLeastPriority)}));
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api([&](Runtime& runtime) { runtime.streams().created.remove(stream); });
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api([&](Runtime& runtime) { runtime.streams().forbid_capture(stream); });
}
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api([&](Runtime& runtime) { give(flags, runtime.streams().at(stream).flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api([&](Runtime& runtime) { give(priority, runtime.streams().at(stream).priority); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api([&](Runtime& runtime) {
    runtime.streams().at(stream);
    give(id, address_of(stream == nullptr ? cudaStreamLegacy : stream));
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api([&](Runtime& runtime) {
    runtime.streams().at(stream);
    give(device, 0);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api([&](Runtime& runtime) {
    require(function != nullptr);
    runtime.streams().issue(stream, [=] { function(data); });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return query([&](Runtime& runtime) {
    require(callback != nullptr && flags == 0);
    runtime.streams().forbid_capture(stream);
    callback(stream, runtime.context().fault, data);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api([&](Runtime& runtime) {
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
    give(event, runtime.streams().events.add({flags}));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api([&](Runtime& runtime) { runtime.streams().events.remove(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api([&](Runtime& runtime) {
    Streams& streams = runtime.streams();
    const std::shared_ptr<Capture>& capture = streams.at(stream).capture;
    const bool orders_capture = capture && flags != cudaEventRecordExternal;
    streams.events.at(event).capture = orders_capture ? capture : nullptr;
    if (!orders_capture)
      streams.issue(stream, [&streams, event] { streams.events.at(event).time = std::chrono::steady_clock::now(); });
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return api([&](Runtime& runtime) {
    Stream& waiter = runtime.streams().at(stream);
    const std::shared_ptr<Capture> capture = runtime.streams().events.at(event).capture.lock();
    if (!capture) return;
    require(&waiter != &runtime.streams().at(nullptr), cudaErrorStreamCaptureImplicit);
    require(!waiter.capture || waiter.capture == capture, cudaErrorStreamCaptureMerge);
    waiter.capture = capture;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(
      [&](Runtime& runtime) { require(runtime.streams().events.at(event).capture.expired(), cudaErrorCapturedEvent); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api([&](Runtime& runtime) {
    const auto time_of = [&](cudaEvent_t handle) {
      const StreamEvent& event = runtime.streams().events.at(handle);
      require(event.time && !(event.flags & cudaEventDisableTiming), cudaErrorInvalidResourceHandle);
      return *event.time;
    };
    give(milliseconds, std::chrono::duration<float, std::milli>(time_of(end) - time_of(start)).count());
    runtime.report.note("event times tell how long this CPU took to simulate, and nothing about a GPU");
  });
}
}
