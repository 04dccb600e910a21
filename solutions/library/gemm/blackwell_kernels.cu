// Chapter 19's kernel, for the type that TW_TYPE names.
#include "19_blackwell_at_speed/5_capstone/kernel.cuh"
#include "gemm/blackwell.hpp"
#include "gemm/typed_call.cuh"

namespace tw::library {
namespace {

template <class T, Major kA, Major kB>
Status run(const Call& call, cudaStream_t stream) {
  using Problem = GemmProblem<T, T, kA, kB>;
  return ch19::run<ch19::DenseConfig<Problem>>(problem_of<Problem>(call), stream);
}

}  // namespace

template <DataType kType>
Status run_blackwell(const Call& call, cudaStream_t stream) {
  using enum Major;
  using T = ElementOf<kType>;
  if (call.a.major == K) return call.b.major == K ? run<T, K, K>(call, stream) : run<T, K, MN>(call, stream);
  return call.b.major == K ? run<T, MN, K>(call, stream) : run<T, MN, MN>(call, stream);
}

template Status run_blackwell<DataType::TW_TYPE>(const Call&, cudaStream_t);

}  // namespace tw::library
