// Plays PyTorch's part: views of a storage, a stream that waits for no other, an allocator, and graph capture.
#include <kernel.cuh>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "harness/counters.hpp"
#include "harness/device_vector.hpp"
#include "harness/seed.hpp"

using namespace tw;
using namespace tw::harness;
using ch22::TorchTensor;

namespace {

struct View {
  const char* python;  // How one comes by it.
  std::int64_t rows, columns, row_stride, column_stride, offset = 0;

  [[nodiscard]] std::int64_t at(std::int64_t row, std::int64_t column) const {
    return offset + row * row_stride + column * column_stride;
  }
};

View contiguous(int rows, int columns) { return {"contiguous", rows, columns, columns, 1}; }
View transposed(int rows, int columns) { return {"t.T", rows, columns, 1, rows}; }

// Small whole numbers, in a storage that ends with the view's last element.
struct Operand {
  explicit Operand(View shape) : view(shape), values(draw(shape)), storage(values) {}

  static std::vector<bfloat16_t> draw(View view) {
    static std::mt19937_64 random(class_seed());
    std::vector<bfloat16_t> values(view.rows * view.columns == 0 ? 0 : view.at(view.rows - 1, view.columns - 1) + 1);
    for (bfloat16_t& value : values) value = static_cast<float>(random() % 3) - 1;
    return values;
  }
  [[nodiscard]] TorchTensor tensor() const {
    return {storage.data() + view.offset,
            0,
            ch22::Dtype::kBfloat16,
            {view.rows, view.columns},
            {view.row_stride, view.column_stride}};
  }
  float operator()(std::int64_t row, std::int64_t column) const { return values[view.at(row, column)]; }

  View view;
  std::vector<bfloat16_t> values;
  DeviceVector<bfloat16_t> storage;
};

// Like PyTorch's, the allocator has its memory already, so it may be called during a capture.
class Call {
 public:
  Call(View x_view, View w_view) : x(x_view), w(w_view), y(x_view.rows * w_view.rows) {
    require_cuda(cudaStreamCreateWithFlags(&context.stream, cudaStreamNonBlocking), "create a stream");
    pool_.poison();
    next_ = pool_.data<char>();
    end_ = next_ + pool_.bytes();
    require_cuda(cudaDeviceSynchronize(), "fill the tensors");
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { cudaStreamDestroy(context.stream); }

  Status run() const { return ch22::linear(x.tensor(), w.tensor(), y.data(), context); }

  void require_right(const std::string& advice) const {
    const std::vector<bfloat16_t> result = y.to_host();
    for (std::int64_t m = 0; m < x.view.rows; ++m) {
      for (std::int64_t n = 0; n < w.view.rows; ++n) {
        float sum = 0;
        for (std::int64_t k = 0; k < x.view.columns; ++k) sum += x(m, k) * w(n, k);
        const float actual = result[m * w.view.rows + n];
        if (actual != sum)
          FAIL("y[" << m << ", " << n << "] is " << actual << " and should be " << sum << ". " << advice);
      }
    }
  }

  Operand x, w;
  DeviceVector<bfloat16_t> y;
  ch22::Context context{0, nullptr, allocate};

 private:
  static void* allocate(std::size_t bytes) {
    const auto rounded = static_cast<std::ptrdiff_t>((bytes + 511) / 512 * 512);
    return rounded > end_ - next_ ? nullptr : std::exchange(next_, next_ + rounded);
  }

  DeviceBuffer pool_{1 << 18};
  static inline char *next_, *end_;
};

void check_view(View view, bool in_place) {
  const View other = contiguous(40, static_cast<int>(view.columns));
  for (const bool is_x : {true, false}) {
    const Call call(is_x ? view : other, is_x ? other : view);
    const std::string which = std::string(is_x ? "x is " : "w is ") + view.python + ", with strides (" +
                              std::to_string(view.row_stride) + ", " + std::to_string(view.column_stride) + ").";
    const int before = simulated() ? launch_count() : 0;
    const Status status = call.run();
    if (!status.ok()) FAIL(which << " It was refused: " << std::string(status.message()));
    call.require_right(which);
    if (in_place && simulated() && launch_count() > before + 1) FAIL(which << " It needs no copy, but got one.");
  }
}

void check_refusal(const std::string& fault, void (*spoil)(TorchTensor&), const std::string& must_say) {
  for (const bool is_x : {true, false}) {
    const Call call(transposed(9, 24), transposed(10, 24));
    TorchTensor x = call.x.tensor(), w = call.w.tensor();
    spoil(is_x ? x : w);
    const int before = simulated() ? launch_count() : 0;
    const Status status = ch22::linear(x, w, call.y.data(), call.context);
    const std::string which = (is_x ? "x " : "w ") + fault;
    if (status.ok()) FAIL(which << ", and that was not refused.");
    if (simulated() && launch_count() != before) FAIL(which << ". Check everything before the first launch.");
    if (std::string(status.message()).find(must_say) == std::string::npos) {
      FAIL(which << ". The message is \"" << std::string(status.message()) << "\", and should say " << must_say << ".");
    }
  }
}

}  // namespace

TEST_CASE("reads rows where they lie") {
  for (const View view : {contiguous(35, 72),
                          {"t[:, 8:80]", 35, 72, 96, 1, 8},
                          {"t[::2, 3:22]", 9, 19, 50, 1, 3},
                          {"t.T of one column", 1, 72, 1, 1},
                          {"t.T of one row", 35, 1, 1, 35}}) {
    check_view(view, true);
  }
}

TEST_CASE("takes any other strides, and empty tensors") {
  for (const View view : {transposed(35, 72),
                          {"t[:, ::2]", 35, 19, 38, 2},
                          {"a row, expanded", 35, 72, 0, 1},
                          {"t.unfold(0, 72, 8)", 35, 72, 8, 1},
                          {"empty", 0, 72, 72, 1},
                          {"empty", 35, 0, 1, 1}}) {
    check_view(view, false);
  }
}

TEST_CASE("runs wholly on the current stream, so that a graph can capture it") {
  const Call call(transposed(35, 72), transposed(40, 72));
  cudaStream_t stream = call.context.stream;
  const std::size_t bytes = call.x.values.size() * sizeof(bfloat16_t);
  // x gets its values only after the capture, as it would from an earlier kernel that is still running.
  require_cuda(cudaMemset(call.x.storage.data(), 0, bytes), "clear x");
  require_cuda(cudaDeviceSynchronize(), "clear x");
  cudaGraph_t graph = nullptr;
  require_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "begin a capture");
  const Status status = call.run();
  const bool captured = cudaStreamEndCapture(stream, &graph) == cudaSuccess;
  REQUIRE_MESSAGE(captured, "The capture failed. An operator must neither wait for the device nor call cudaMalloc.");
  require_ok(status);

  cudaGraphExec_t executable = nullptr;
  require_cuda(cudaGraphInstantiate(&executable, graph, 0), "instantiate the graph");
  require_cuda(cudaMemcpy(call.x.storage.data(), call.x.values.data(), bytes, cudaMemcpyHostToDevice), "fill x");
  require_cuda(cudaDeviceSynchronize(), "fill x");
  require_cuda(cudaGraphLaunch(executable, stream), "launch the graph");
  call.require_right("Some of the work ran too early: it was not launched on context.stream.");
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

TEST_CASE("refuses bad arguments in words") {
  check_refusal("has another type", [](TorchTensor& t) { t.dtype = ch22::Dtype::kOther; }, "bfloat16");
  check_refusal("is on the CPU", [](TorchTensor& t) { t.device = -1; }, "cuda");
  check_refusal("is on another card", [](TorchTensor& t) { t.device = 1; }, "cuda");
  check_refusal("has 17 columns, and the other 24", [](TorchTensor& t) { t.sizes[1] = 17; }, "17");
  check_refusal("has 2^32 + 9 rows", [](TorchTensor& t) { t.sizes[0] = (std::int64_t{1} << 32) + 9; }, "");

  Call call(transposed(9, 24), contiguous(10, 24));
  call.context.allocate = [](std::size_t) -> void* { return nullptr; };
  const bool refused = !call.run().ok();
  REQUIRE_MESSAGE(refused, "The allocator had no memory left, and that was not reported.");
}
