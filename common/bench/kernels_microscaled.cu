#include "19_blackwell_at_speed/5_capstone/kernel.cuh"
#include "bench/kernels_sm100a.hpp"
#include "harness/microscaled_kernel.cuh"

namespace tw::bench {

Status microscaled_gemm(harness::Narrow format, const harness::Product& product, const harness::NarrowMatrix& a,
                        const harness::NarrowMatrix& b, cudaStream_t stream) {
  const auto run = [&]<class Format>(Format) {
    using Problem = MicroscaledProblem<Format, bfloat16_t>;
    return ch19::gemm<ch19::ScaledConfig<Problem>>(harness::microscaled_problem<Problem>(product, a, b), stream);
  };
  return format == harness::Narrow::kNvfp4 ? run(Nvfp4{}) : run(Mxfp8{});
}

}  // namespace tw::bench
