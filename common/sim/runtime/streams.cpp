#include "runtime/streams.hpp"

namespace tw::sim {
namespace {

[[noreturn]] void invalidate(Capture& capture, cudaError_t code, const char* what) {
  capture.invalidated = true;
  throw ApiError(code, host_finding("invalid-capture", text(what, " while a stream was being captured"),
                                    "Allocate before the capture, issue to the captured stream, and wait after it."));
}

/// A global capture binds every thread that is in global mode. Otherwise only the capture's own thread is bound.
bool binds_this_thread(const Capture& capture) {
  const cudaStreamCaptureMode own = Streams::thread_mode;
  if (capture.mode == cudaStreamCaptureModeRelaxed || own == cudaStreamCaptureModeRelaxed) return false;
  if (capture.mode == cudaStreamCaptureModeGlobal && own == cudaStreamCaptureModeGlobal) return true;
  return capture.thread == std::this_thread::get_id();
}

}  // namespace

Stream& Streams::at(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return legacy_;
  return handle == cudaStreamPerThread ? per_thread_[std::this_thread::get_id()] : created.at(handle);
}

void Streams::for_each_captured(const std::function<void(Stream&)>& visit) {
  for (auto& [thread, stream] : per_thread_) {
    if (stream.capture) visit(stream);
  }
  for (auto& [handle, stream] : created.all()) {
    if (stream.capture) visit(stream);
  }
}

void Streams::issue(cudaStream_t handle, Work work) {
  Stream& stream = at(handle);
  if (stream.capture) {
    require(!stream.capture->invalidated, cudaErrorStreamCaptureInvalidated);
    stream.capture->graph.push_back(std::move(work));
    return;
  }
  if (&stream == &legacy_) {
    for_each_captured([](Stream& other) {
      if (other.flags & cudaStreamNonBlocking) return;
      invalidate(*other.capture, cudaErrorStreamCaptureImplicit, "the default stream was used");
    });
  }
  work();
}

void Streams::begin_capture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  Stream& stream = at(handle);
  require(&stream != &legacy_, cudaErrorStreamCaptureUnsupported);
  require(!stream.capture, cudaErrorIllegalState);
  stream.capture = std::make_shared<Capture>(Capture{{}, handle, mode, ++captures_});
}

Graph Streams::end_capture(cudaStream_t handle) {
  const std::shared_ptr<Capture> capture = at(handle).capture;
  require(capture != nullptr, cudaErrorIllegalState);
  require(capture->origin == handle, cudaErrorStreamCaptureUnmatched);
  for_each_captured([&](Stream& stream) {
    if (stream.capture == capture) stream.capture.reset();
  });
  require(!capture->invalidated, cudaErrorStreamCaptureInvalidated);
  return std::move(capture->graph);
}

void Streams::forbid_capture(cudaStream_t handle) {
  const Stream& stream = at(handle);
  if (stream.capture) invalidate(*stream.capture, cudaErrorStreamCaptureUnsupported, "the host waited for it");
}

void Streams::forbid_any_capture() {
  for_each_captured([](Stream& stream) {
    invalidate(*stream.capture, cudaErrorStreamCaptureUnsupported, "the host waited for the device");
  });
}

void Streams::require_allocation_allowed() {
  for_each_captured([](Stream& stream) {
    if (binds_this_thread(*stream.capture))
      invalidate(*stream.capture, cudaErrorStreamCaptureUnsupported, "the host allocated or freed memory");
  });
}

}  // namespace tw::sim
