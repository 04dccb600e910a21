#include "gemm/staging.hpp"
#include "workspace.hpp"

#include <cstdlib>
#include <optional>
#include <utility>

namespace tw::library {
namespace {

using Input = StridedMatrix<const void>;

template <class Void>
StridedMatrix<Void> transposed(StridedMatrix<Void> matrix) {
  std::swap(matrix.row_stride, matrix.column_stride);
  return matrix;
}

// Whether columns are neighbours and rows do not overlap. A mode of one element may have any stride.
template <class Void>
bool is_row_major(const StridedMatrix<Void>& matrix, std::int64_t rows, std::int64_t columns) {
  return (columns == 1 || matrix.column_stride == 1) && (rows == 1 || matrix.row_stride >= columns);
}

std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

class Stager {
 public:
  Stager(const GemmArguments& arguments, void* workspace)
      : p_(arguments), element_(bytes_of(arguments.type)), workspace_(workspace) {}

  Staging run(bool may_swap) {
    const bool grouped = p_.group_rows != nullptr;
    if (p_.batch == 1) p_.a.batch_stride = p_.b.batch_stride = p_.c.batch_stride = 0;
    // The transpose of a column-major C is row-major, and is B^T A^T. But a bias or groups would change sides with it.
    const bool column_major = !is_row_major(p_.c, p_.m, p_.n) && is_row_major(transposed(p_.c), p_.n, p_.m);
    if (may_swap && column_major && !p_.bias && !grouped) {
      std::swap(p_.m, p_.n);
      p_.a = transposed(std::exchange(p_.b, transposed(p_.a)));
      p_.c = transposed(p_.c);
    }
    Call& call = staging_.call;
    call = {.type = p_.type,
            .m = static_cast<int>(p_.m),
            .n = static_cast<int>(p_.n),
            .k = static_cast<int>(p_.k),
            .items = static_cast<int>(p_.batch),
            .alpha = p_.alpha,
            .beta = p_.beta,
            .bias = p_.bias,
            .activation = p_.activation,
            .grouped = grouped,
            .group_rows = p_.group_rows};
    if (call.k > 0) {
      // wgmma transposes only 16-bit elements, and TMA cannot start a group at any place along a contiguous mode.
      const bool tf32 = p_.type == DataType::kTf32;
      call.a = operand(p_.a, call.m, tf32 || grouped, staging_.before[0]);
      call.b = operand(transposed(p_.b), call.n, tf32, staging_.before[1]);
    }
    output();
    if (grouped && p_.group_rows_on_host) {
      call.group_rows = staging_.uploaded_rows = static_cast<int*>(take(p_.batch * sizeof(int)));
    }
    return staging_;
  }

 private:
  void* take(std::size_t bytes) { return take_from(workspace_, staging_.bytes, bytes); }

  // Rows on 128-byte boundaries cost the fewest sectors, but would more than double very short ones.
  [[nodiscard]] std::int64_t padded(std::int64_t length) const {
    return round_up(length, (length * element_ >= 128 ? 128 : 16) / element_);
  }

  StridedMatrix<void> packed(std::int64_t rows, std::int64_t columns, int items) {
    const std::int64_t ld = padded(columns);
    return {take(rows * ld * items * element_), ld, 1, items == 1 ? 0 : rows * ld};
  }

  // The leading dimension with which the kernels can read `matrix` where it is, if they can.
  [[nodiscard]] std::optional<std::int64_t> usable_ld(const Input& matrix, int rows, int columns) const {
    if (!is_row_major(matrix, rows, columns)) return {};
    const std::int64_t ld = rows == 1 ? padded(columns) : matrix.row_stride;
    const auto fits_tma = [&](std::int64_t stride) {
      return stride >= 0 && stride * element_ % 16 == 0 && stride * element_ < std::int64_t{1} << 40;
    };
    const bool aligned =
        reinterpret_cast<std::uintptr_t>(matrix.data) % 16 == 0 && fits_tma(ld) && fits_tma(matrix.batch_stride);
    return aligned || p_.type == DataType::kF32 ? std::optional(ld) : std::nullopt;
  }

  // `matrix` is (rows, K).
  Operand operand(const Input& matrix, int rows, bool k_major_only, Repack& copy) {
    const int k = staging_.call.k;
    if (const auto ld = usable_ld(matrix, rows, k)) return {matrix.data, Major::K, *ld, matrix.batch_stride};
    if (const auto ld = usable_ld(transposed(matrix), k, rows); ld && !k_major_only) {
      return {matrix.data, Major::MN, *ld, matrix.batch_stride};
    }
    const int items = matrix.batch_stride == 0 ? 1 : staging_.call.items;
    copy = {matrix, packed(rows, k, items), rows, k, items};
    return {copy.to.data, Major::K, copy.to.row_stride, copy.to.batch_stride};
  }

  void output() {
    Call& call = staging_.call;
    StridedMatrix<void> c = p_.c;
    const int items = call.grouped ? 1 : call.items;
    if (is_row_major(c, call.m, call.n)) {
      if (call.m == 1) c.row_stride = padded(call.n);
    } else {
      c = packed(call.m, call.n, items);
      const auto readable = [](const StridedMatrix<void>& matrix) {
        return Input{matrix.data, matrix.row_stride, matrix.column_stride, matrix.batch_stride};
      };
      // Rows that belong to no group make the round trip unchanged.
      if (call.beta != 0 || call.grouped) staging_.before[2] = {readable(p_.c), c, call.m, call.n, items};
      staging_.after = {readable(c), p_.c, call.m, call.n, items};
    }
    call.c = c.data;
    call.ldc = c.row_stride;
    call.batch_stride_c = c.batch_stride;
  }

  GemmArguments p_;
  int element_;
  void* workspace_;
  Staging staging_;
};

}  // namespace

Staging stage(const GemmArguments& arguments, void* workspace, bool may_swap) {
  return Stager(arguments, workspace).run(may_swap);
}

}  // namespace tw::library
