#include "tw/collective/gemm_problem.hpp"

#include <doctest/doctest.h>

#include <string>

using namespace tw;

TEST_CASE("a bad GEMM argument is named") {
  alignas(16) short memory[16];
  using Problem = GemmProblem<short, short, Major::K, Major::MN>;
  const Problem good{.m = 3, .n = 20, .k = 5, .a = memory, .lda = 8, .b = memory, .ldb = 24, .c = memory, .ldc = 21};
  const auto complaint = [&](auto change) {
    Problem problem = good;
    change(problem);
    return std::string(problem.validate(16).message());
  };
  CHECK(good.validate(16).ok());
  CHECK(complaint([](Problem& p) { p.k = -1; }) == "m, n and k cannot be negative, but are 3, 20 and -1");
  CHECK(complaint([](Problem& p) { p.c = nullptr; }) == "c is a null pointer");
  CHECK(complaint([](Problem& p) { p.ldb = 16; }) == "ldb is 16, less than the 20 elements of a row");
  CHECK(complaint([](Problem& p) { p.lda = 100; }) ==
        "lda is 100, but this kernel needs a multiple of 8: pad the rows");
  CHECK(complaint([](Problem& p) { ++p.a; }) == "a must start on a 16-byte boundary for this kernel");
  CHECK(complaint([](Problem& p) { p.k = 0, p.a = p.b = nullptr; }).empty());
  CHECK(Problem{}.validate(16).ok());
}
