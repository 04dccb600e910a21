// The host side of ordinary programs: streams, events, graphs and each kind of memory.
#include <thread>

#include "ordinary_program.cuh"

namespace {

constexpr int kCount = 96;
constexpr std::size_t kBytes = kCount * sizeof(int);

__global__ void scale_and_add(int* values, int factor, int term) {
  values[threadIdx.x] = values[threadIdx.x] * factor + term;
}

struct Streams {
  Streams() {
    for (cudaStream_t* stream : {&main, &side}) REQUIRE_CUDA(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    REQUIRE_CUDA(cudaEventCreate(&event));
  }
  ~Streams() {
    cudaStreamDestroy(main);
    cudaStreamDestroy(side);
    cudaEventDestroy(event);
  }
  void hand_over(cudaStream_t from, cudaStream_t to) const {
    REQUIRE_CUDA(cudaEventRecord(event, from));
    REQUIRE_CUDA(cudaStreamWaitEvent(to, event));
  }
  /// Doubles on one stream and adds one on the other.
  void issue(int* values) const {
    scale_and_add<<<1, kCount, 0, main>>>(values, 2, 0);
    hand_over(main, side);
    scale_and_add<<<1, kCount, 0, side>>>(values, 1, 1);
    hand_over(side, main);
  }

  cudaStream_t main{}, side{};
  cudaEvent_t event{};
};

}  // namespace

TEST_CASE("events order streams, and pinned and pooled memory follow them") {
  const Streams streams;
  int* pinned = nullptr;
  int* pooled = nullptr;
  REQUIRE_CUDA(cudaMallocHost(&pinned, kBytes));
  std::iota(pinned, pinned + kCount, 0);
  REQUIRE_CUDA(cudaMallocAsync(&pooled, kBytes, streams.main));
  REQUIRE_CUDA(cudaMemcpyAsync(pooled, pinned, kBytes, cudaMemcpyHostToDevice, streams.main));
  streams.issue(pooled);
  REQUIRE_CUDA(cudaMemcpyAsync(pinned, pooled, kBytes, cudaMemcpyDefault, streams.main));
  REQUIRE_CUDA(cudaFreeAsync(pooled, streams.main));
  REQUIRE_CUDA(cudaLaunchHostFunc(streams.main, [](void* data) { *static_cast<int*>(data) += 1000; }, pinned));
  REQUIRE_CUDA(cudaStreamSynchronize(streams.main));
  CHECK(std::vector(pinned, pinned + kCount) == tabulate(kCount, [](int i) { return i == 0 ? 1001 : 2 * i + 1; }));
  float milliseconds = -1;
  REQUIRE_CUDA(cudaEventElapsedTime(&milliseconds, streams.event, streams.event));
  CHECK(milliseconds == 0);
  REQUIRE_CUDA(cudaFreeHost(pinned));
}

TEST_CASE("a captured graph runs when it is launched, each time, and not before") {
  const Streams streams;
  const DeviceArray<int> values(std::vector(kCount, 1));
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  REQUIRE_CUDA(cudaStreamBeginCapture(streams.main, cudaStreamCaptureModeGlobal));
  streams.issue(values.get());
  REQUIRE_CUDA(cudaMemsetAsync(values.get(), 0, sizeof(int), streams.main));
  REQUIRE_CUDA(cudaStreamEndCapture(streams.main, &graph));
  REQUIRE_CUDA(cudaGraphInstantiate(&executable, graph));
  REQUIRE_CUDA(cudaGraphDestroy(graph));
  CHECK(values.read() == std::vector(kCount, 1));
  for (int i = 0; i < 3; ++i) REQUIRE_CUDA(cudaGraphLaunch(executable, streams.main));
  REQUIRE_CUDA(cudaStreamSynchronize(streams.main));
  CHECK(values.read() == tabulate(kCount, [](int i) { return i == 0 ? 0 : 15; }));
  REQUIRE_CUDA(cudaGraphExecDestroy(executable));
}

TEST_CASE("another thread may allocate during a capture, if either is in thread-local mode") {
  const Streams streams;
  for (const auto& modes : {std::pair{cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeGlobal},
                            std::pair{cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal}}) {
    void* memory = nullptr;
    cudaError_t allocated = cudaErrorUnknown;
    cudaGraph_t graph = nullptr;
    REQUIRE_CUDA(cudaStreamBeginCapture(streams.main, modes.first));
    std::thread([&] {
      cudaStreamCaptureMode own = modes.second;
      cudaThreadExchangeStreamCaptureMode(&own);
      allocated = cudaMalloc(&memory, kBytes);
    }).join();
    REQUIRE_CUDA(cudaStreamEndCapture(streams.main, &graph));
    REQUIRE_CUDA(allocated);
    REQUIRE_CUDA(cudaGraphDestroy(graph));
    REQUIRE_CUDA(cudaFree(memory));
  }
}

TEST_CASE("a capture of one thread's own default stream leaves another thread's work alone") {
  const DeviceArray<int> values(std::vector(kCount, 1));
  cudaGraph_t graph = nullptr;
  REQUIRE_CUDA(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
  std::thread([&values] {
    scale_and_add<<<1, kCount, 0, cudaStreamPerThread>>>(values.get(), 2, 0);
    cudaStreamSynchronize(cudaStreamPerThread);
  }).join();
  REQUIRE_CUDA(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  CHECK(values.read() == std::vector(kCount, 2));
  REQUIRE_CUDA(cudaGraphDestroy(graph));
}

TEST_CASE("kernels reach managed and registered memory") {
  int* managed = nullptr;
  REQUIRE_CUDA(cudaMallocManaged(&managed, kBytes));
  std::vector<int> own(kCount);
  REQUIRE_CUDA(cudaHostRegister(own.data(), kBytes, cudaHostRegisterMapped));
  for (const auto& [values, type] :
       {std::pair{managed, cudaMemoryTypeManaged}, std::pair{own.data(), cudaMemoryTypeHost}}) {
    cudaPointerAttributes attributes{};
    REQUIRE_CUDA(cudaPointerGetAttributes(&attributes, values));
    CHECK(attributes.type == type);
    std::iota(values, values + kCount, 0);
    scale_and_add<<<1, kCount>>>(static_cast<int*>(attributes.devicePointer), 3, 2);
    REQUIRE_CUDA(cudaDeviceSynchronize());
    CHECK(std::vector(values, values + kCount) == tabulate(kCount, [](int i) { return 3 * i + 2; }));
  }
  REQUIRE_CUDA(cudaHostUnregister(own.data()));
  REQUIRE_CUDA(cudaFree(managed));
}

TEST_CASE("pitched copies and fills touch only their rectangle") {
  constexpr int kWidth = 12, kHeight = 8;
  constexpr std::size_t kRow = kWidth * sizeof(int);
  const std::vector<int> values = scrambled(kWidth * kHeight);
  char* pitched = nullptr;
  std::size_t pitch = 0;
  REQUIRE_CUDA(cudaMallocPitch(&pitched, &pitch, kRow, kHeight));
  REQUIRE_CUDA(cudaMemcpy2D(pitched, pitch, values.data(), kRow, kRow, kHeight, cudaMemcpyHostToDevice));
  REQUIRE_CUDA(cudaMemset2D(pitched + pitch, pitch, 0xff, 2 * sizeof(int), 3));
  const DeviceArray<int> dense(kWidth * kHeight);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {pitched, pitch, kRow, kHeight / 2};
  copy.dstPtr = {dense.get(), kRow, kRow, kHeight / 2};
  copy.extent = {kRow, kHeight / 2, 2};
  copy.kind = cudaMemcpyDeviceToDevice;
  REQUIRE_CUDA(cudaMemcpy3D(&copy));
  CHECK(dense.read() == tabulate(kWidth * kHeight, [&](int i) {
          return i >= kWidth && i < 4 * kWidth && i % kWidth < 2 ? -1 : values[i];
        }));
  REQUIRE_CUDA(cudaFree(pitched));
}

TEST_CASE("several host threads launch at once") {
  constexpr int kWorkers = 4;
  const DeviceArray<int> values(std::vector(kWorkers * kCount, 0));
  std::vector<std::thread> workers(kWorkers);
  for (int worker = 0; worker < kWorkers; ++worker) {
    workers[worker] = std::thread([&values, worker] {
      for (int i = 0; i < 20; ++i) scale_and_add<<<1, kCount>>>(values.get() + worker * kCount, 1, worker);
    });
  }
  for (std::thread& worker : workers) worker.join();
  CHECK(values.read() == tabulate(kWorkers * kCount, [](int i) { return 20 * (i / kCount); }));
}
