#include "gemm/validate.hpp"

#include <array>
#include <cinttypes>

#include "checks.hpp"
#include "gemm/call.hpp"

namespace tw::library {
namespace {

constexpr std::int64_t kLongestMode = std::int64_t{1} << 30;

template <class Void>
std::array<Mode, 3> modes_of(const StridedMatrix<Void>& matrix, std::int64_t rows, std::int64_t columns,
                             std::int64_t batch) {
  return {make_mode(rows, matrix.row_stride), make_mode(columns, matrix.column_stride),
          make_mode(batch, matrix.batch_stride)};
}

Status validate_groups(const GemmArguments& p) {
  if (p.batch > 1 && (p.a.batch_stride != 0 || p.c.batch_stride != 0)) {
    return Status::failure("%c.batch_stride must be 0 with group_rows: the groups are rows of one matrix",
                           p.a.batch_stride != 0 ? 'a' : 'c');
  }
  if (!p.group_rows_on_host) return {};
  std::int64_t rows = 0;
  for (std::int64_t group = 0; group < p.batch; ++group) {
    if (p.group_rows[group] < 0) return Status::failure("group_rows[%" PRId64 "] is %d", group, p.group_rows[group]);
    rows += p.group_rows[group];
  }
  if (rows <= p.m) return {};
  return Status::failure("group_rows adds up to %" PRId64 ", but m is %" PRId64, rows, p.m);
}

}  // namespace

Status validate_shape(const GemmArguments& p) {
  if (p.type > DataType::kF32) return Status::failure("there is no type number %d", static_cast<int>(p.type));
  if (p.activation > Activation::kGelu) {
    return Status::failure("there is no activation number %d", static_cast<int>(p.activation));
  }
  for (const auto& [name, extent] : {std::pair{"m", p.m}, {"n", p.n}, {"k", p.k}, {"batch", p.batch}}) {
    if (extent < 0 || extent > kLongestMode) {
      return Status::failure("%s is %" PRId64 ", but must be from 0 to 2^30", name, extent);
    }
  }
  const bool grouped = p.group_rows != nullptr;
  if (grouped) TW_TRY(validate_groups(p));
  if (p.m == 0 || p.n == 0 || p.batch == 0) return {};

  const std::array<Mode, 3> c_modes = modes_of(p.c, p.m, p.n, grouped ? 1 : p.batch);
  TW_TRY(validate_span('a', modes_of(p.a, p.m, p.k, p.batch)));
  TW_TRY(validate_span('b', modes_of(p.b, p.k, p.n, p.batch)));
  TW_TRY(validate_span('c', c_modes));
  if (!elements_are_apart(c_modes)) {
    return Status::failure("elements of c overlap: its row, column and batch strides are %" PRId64 ", %" PRId64
                           " and %" PRId64,
                           p.c.row_stride, p.c.column_stride, p.c.batch_stride);
  }
  const int element = bytes_of(p.type);
  TW_TRY(validate_alignment("a", p.a.data, element));
  TW_TRY(validate_alignment("b", p.b.data, element));
  TW_TRY(validate_alignment("c", p.c.data, element));
  TW_TRY(validate_alignment("bias", p.bias, element));
  return validate_alignment("group_rows", p.group_rows, sizeof(int));
}

Status validate_pointers(const GemmArguments& p, Workspace workspace, std::size_t workspace_needed) {
  if (p.k > 0) {
    TW_TRY(validate_on_device("a", p.a.data));
    TW_TRY(validate_on_device("b", p.b.data));
  }
  TW_TRY(validate_on_device("c", p.c.data));
  if (p.k > 0 && (p.c.data == p.a.data || p.c.data == p.b.data)) {
    return Status::failure("c is the same memory as %c, and would overwrite it", p.c.data == p.a.data ? 'a' : 'b');
  }
  if (p.bias != nullptr) TW_TRY(validate_on_device("bias", p.bias));
  if (p.group_rows != nullptr && !p.group_rows_on_host) TW_TRY(validate_on_device("group_rows", p.group_rows));
  return validate_workspace(workspace, workspace_needed, "gemm_workspace_bytes");
}

}  // namespace tw::library
