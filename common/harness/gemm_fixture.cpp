#include "harness/gemm_fixture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "harness/error_map.hpp"
#include "harness/seed.hpp"

namespace tw::harness {
namespace {

// `gap` differs from matrix to matrix, so that a kernel which mixes up two leading dimensions fails.
Matrix shape_matrix(Element element, int rows, int columns, bool row_major, int alignment, int gap) {
  const std::int64_t multiple = std::max(1, alignment / bytes_of(element));
  const std::int64_t length = std::max(1, row_major ? columns : rows);
  return {nullptr, element, rows, columns, row_major, ((length + multiple - 1) / multiple + gap) * multiple};
}

// From one matrix of a batch to the next, with `gap` unused rows or columns between them.
std::int64_t batch_stride(const Matrix& matrix, int gap) {
  return matrix.span() == 0 ? 0 : ((matrix.row_major ? matrix.rows : matrix.columns) + gap) * matrix.ld;
}

// Room for `count` matrices, with NaN between them.
DeviceBuffer allocate(Matrix& matrix, int count, std::int64_t stride) {
  DeviceBuffer buffer(count == 0 ? 0 : (count - 1) * stride * bytes_of(matrix.element) + matrix.bytes());
  if (count > 1) buffer.poison();
  matrix.data = buffer.data();
  return buffer;
}

std::string fault_in(const Product& product) {
  const Matrix& c = product.c;
  std::vector<Verdict> verdicts(c.span());
  judge(product, verdicts.data());
  const auto first = std::ranges::find_if(verdicts, [](Verdict verdict) { return verdict != Verdict::kRight; });
  if (first == verdicts.end()) return {};

  const auto row = static_cast<int>((first - verdicts.begin()) / c.ld);
  const auto column = static_cast<int>((first - verdicts.begin()) % c.ld);
  if (*first == Verdict::kGapOverwritten) {
    return fmt::format(
        "the kernel wrote outside C: at row {}, column {}, but C has only {} columns (its rows are {} apart)", row,
        column, c.columns, c.ld);
  }
  const std::int64_t elements = std::int64_t{c.rows} * c.columns;
  const auto missing = std::ranges::count(verdicts, Verdict::kNotANumber);
  const auto wrong = std::ranges::count(verdicts, Verdict::kWrong);
  const auto [expected, actual] = compare(product, row, column);
  return fmt::format("{} of the {} elements of C are wrong. The first is C({},{}): expected {:.7g}, got {:.7g}.\n{}{}",
                     wrong + missing, elements, row, column, expected, actual,
                     missing > 0
                         ? "NaN means that an element was never written, that C was read although beta is 0, or "
                           "that a read strayed outside A or B.\n"
                         : "",
                     error_map(c, verdicts.data()));
}

std::string describe(const char* name, const Slide& slide) {
  if (slide.size == 1 && slide.taps == 1 && slide.padding == 0) return {};
  return fmt::format(", {} {} ({} taps, stride {}, padding {}, dilation {})", name, slide.size, slide.taps,
                     slide.stride, slide.padding, slide.dilation);
}

}  // namespace

GemmFixture::GemmFixture(const GemmForm& form, const GemmCase& problem) {
  const int gap = problem.gaps ? 1 : 0;
  const Window& window = problem.window;
  const int a_rows = window.slides() ? window.input_pixels() : problem.m;
  const int a_columns = window.slides() ? window.channels : problem.k;
  const int alignment = window.slides() ? 1 : form.row_alignment;
  product_ = {.a = shape_matrix(form.input, a_rows, a_columns, form.a_k_major, alignment, gap),
              .b = shape_matrix(form.input, problem.n, problem.k, form.b_k_major, alignment, 2 * gap),
              .c = shape_matrix(form.output, problem.m, problem.n, true, alignment, 3 * gap),
              .old_c = {problem.values, 3 * (problem.seed + class_seed()) + 2},
              .alpha = problem.alpha,
              .beta = problem.beta,
              .bias = shape_matrix(form.output, form.bias ? 1 : 0, problem.n, true, 1, 0),
              .activation = form.activation,
              .window = window};
  product_.batch = {problem.batch, problem.same_a ? 0 : batch_stride(product_.a, gap),
                    problem.same_b ? 0 : batch_stride(product_.b, 2 * gap), batch_stride(product_.c, 3 * gap)};
  const bool grouped = !problem.groups.empty();
  if (grouped) {
    product_.batch = {.count = static_cast<int>(problem.groups.size()), .stride_b = product_.batch.stride_b};
    group_rows_ = DeviceBuffer(problem.groups.size_bytes());
    group_rows_.upload(problem.groups.data());
    product_.group_rows = problem.groups.data();
    product_.device_group_rows = group_rows_.data<int>();
  }
  const int count = product_.batch.count;
  a_ = allocate(product_.a, count, product_.batch.stride_a);
  b_ = allocate(product_.b, count, product_.batch.stride_b);
  c_ = allocate(product_.c, count, product_.batch.stride_c);
  bias_ = allocate(product_.bias, 1, 0);
  if (grouped) fill(product_.a, {problem.values, product_.old_c.seed - 2});
  for (int index = 0; index < count; ++index) {
    const Product item = product_.item(index);
    if (!grouped) fill(item.a, {problem.values, item.old_c.seed - 2});
    fill(item.b, {problem.values, item.old_c.seed - 1});
  }
  fill(product_.bias, {problem.values, ~(problem.seed + class_seed())});
  reset_output();
}

void GemmFixture::reset_output() const {
  c_.poison();
  for (int index = 0; index < product_.batch.count && product_.beta != 0; ++index) {
    const Product item = product_.item(index);
    fill(item.c, item.old_c);
  }
}

std::string GemmFixture::fault() const {
  if (const cudaError_t error = cudaDeviceSynchronize(); error != cudaSuccess) {
    return fmt::format("the kernel stopped with an error: {}", cudaGetErrorString(error));
  }
  for (int index = 0; index < product_.batch.count; ++index) {
    const std::string fault = fault_in(product_.item(index));
    if (fault.empty()) continue;
    if (product_.group_rows != nullptr) return fmt::format("in group {}, {}", index, fault);
    return product_.batch.count == 1 ? fault : fmt::format("in product {} of the batch, {}", index, fault);
  }
  if (batch_gaps_intact()) return {};
  return product_.group_rows != nullptr ? "the kernel wrote to a part of C that belongs to no group"
                                        : "the kernel wrote outside C: between two matrices of the batch";
}

bool GemmFixture::batch_gaps_intact() const {
  if (product_.batch.count < 2 && product_.group_rows == nullptr) return true;
  std::vector<unsigned char> bytes(c_.bytes());
  c_.download(bytes.data());
  for (int index = 0; index < product_.batch.count; ++index) {
    const Matrix c = product_.item(index).c;
    if (c.bytes() > 0) std::fill_n(&bytes[static_cast<char*>(c.data) - c_.data<char>()], c.bytes(), 0xff);
  }
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte == 0xff; });
}

std::uint64_t GemmFixture::digest() const {
  std::vector<unsigned char> bytes(c_.bytes());
  c_.download(bytes.data());
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

std::string describe(const GemmCase& problem) {
  const Window& window = problem.window;
  std::string text = fmt::format("M={} N={} K={}", problem.m, problem.n, problem.k);
  if (window.slides()) {
    text = fmt::format("{} images, {} channels, {} filters{}{}{}", window.images, window.channels, problem.n,
                       describe("depth", window.depth), describe("height", window.height),
                       describe("width", window.width));
  }
  if (problem.alpha != 1 || problem.beta != 0) text += fmt::format(" alpha={} beta={}", problem.alpha, problem.beta);
  if (problem.batch != 1) text += fmt::format(", a batch of {}", problem.batch);
  if (!problem.groups.empty()) text += fmt::format(", groups of {} rows", fmt::join(problem.groups, ", "));
  if (problem.same_a) text += " with one A";
  if (problem.same_b) text += " with one B";
  return text + (problem.values == Values::kSmallIntegers ? ", small integers" : ", random values");
}

}  // namespace tw::harness
