#include <kernel.cuh>

#include "harness/gemm_check.hpp"
#include "harness/moved_gemm.hpp"
#include "harness/register_kernel.cuh"
#include "tw/collective/register_tiling.cuh"

using namespace tw;
using namespace tw::harness;

using Tiling = RegisterTiling<Shape<_64, _64, _8>, 2, 2>;
using Problem = GemmProblem<float, float, Major::K, Major::MN>;
// Spelt out, so that this check does not depend on the answer to the next exercise.
using LoadA =
    decltype(make_tiled_copy(Float4Copy{}, Layout<Shape<_64, _2>, Stride<_2, _1>>{}, Layout<Shape<_1, _4>>{}));
using LoadB = decltype(make_tiled_copy(Float4Copy{}, Layout<Shape<_16, _8>>{}, Layout<Shape<_4, _1>>{}));
constexpr GemmKernel kAligned = gemm_kernel<register_gemm<Problem, Tiling, LoadA, LoadB>>({.row_alignment = 16});
constexpr GemmKernel kAnyRows = gemm_kernel<register_gemm<Problem, Tiling, LoadA, LoadB>>();
constexpr int kVectorsInTile = 64 * 8 / (32 * 4);

TEST_CASE("loads whole, aligned tiles") { check_gemm(kAligned, {{64, 128, 24}}); }

TEST_CASE("loads rows whose leading dimension is no multiple of 4") { check_gemm(kAnyRows, {{64, 128, 24}}); }

TEST_CASE("loads matrices that start between two 16-byte boundaries") {
  check_moved_gemm(kAligned, {64, 64, 16}, {.a = 1});
  check_moved_gemm(kAligned, {64, 64, 16}, {.b = 2});
}

TEST_CASE("loads tiles that reach past the edge") {
  check_gemm(kAligned, {{70, 64, 16}, {64, 127, 16}, {64, 64, 23}, {1, 1, 1}});
  check_gemm(kAnyRows, {{35, 79, 19}});
  check_moved_gemm(kAligned, {35, 79, 19});
}

TEST_CASE("keeps 16-byte loads wherever they are safe") {
  check_gemm_once(kAligned, {64, 64, 32});
  require_at_least("global_load_width_16", 8 * kVectorsInTile,
                   "These tiles are aligned, and end exactly at the edge: all of them can move as vectors.");
  check_gemm_once(kAligned, {64, 64, 35});
  require_at_least("global_load_width_16", 8 * kVectorsInTile, "Only the last tile is ragged. Decide for each tile.");
  check_moved_gemm(kAligned, {64, 64, 32}, {.a = 3, .b = 4});
  require_at_least("global_load_width_16", 4 * kVectorsInTile, "A is off its alignment, but B is not.");
}

TEST_CASE("is right at a large size") { check_gemm_on_gpu(kAnyRows, {{1001, 2002, 517, 0.5, 2}}); }
