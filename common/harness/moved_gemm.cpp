#include "harness/moved_gemm.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "harness/gemm_fixture.hpp"
#include "harness/require.hpp"

namespace tw::harness {
namespace {

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  require_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice), "move a matrix");
}

// Points `matrix` at a copy of its elements, `shift` elements into the buffer that is returned.
DeviceBuffer move_elements(Matrix& matrix, int shift) {
  const std::size_t size = bytes_of(matrix.element);
  DeviceBuffer buffer(shift * size + matrix.bytes());
  char* start = buffer.data<char>() + shift * size;
  const std::size_t line_bytes = (matrix.row_major ? matrix.columns : matrix.rows) * size;
  for (std::size_t at = 0; at < matrix.bytes(); at += matrix.ld * size) {
    copy_bytes(start + at, static_cast<const char*>(matrix.data) + at, line_bytes);
  }
  matrix.data = start;
  return buffer;
}

}  // namespace

void check_moved_gemm(const GemmKernel& kernel, const GemmCase& problem, Shifts shifts) {
  const GemmFixture fixture(kernel.form, problem);
  const Matrix& c = fixture.product().c;
  Product moved = fixture.product();
  const DeviceBuffer buffers[] = {move_elements(moved.a, shifts.a), move_elements(moved.b, shifts.b),
                                  move_elements(moved.c, shifts.c)};
  copy_bytes(moved.c.data, c.data, c.bytes());  // C's gaps too, to see whether they are overwritten.

  const std::string what = fmt::format("{}, with A, B and C {}, {} and {} elements into their allocations",
                                       describe(problem), shifts.a, shifts.b, shifts.c);
  const Status status = kernel.launch(moved, nullptr);
  if (!status.ok()) FAIL((what + ": the launch failed: " + status.message()));
  if (cudaDeviceSynchronize() == cudaSuccess) copy_bytes(c.data, moved.c.data, c.bytes());
  require_no_fault(fixture.fault(), what + ": ");
}

}  // namespace tw::harness
