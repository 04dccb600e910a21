#include "bench/library_sparse.hpp"

#include "bench/contest.hpp"
#include "bench/library_gemm.hpp"
#include "harness/prune.hpp"

namespace tw::bench {

SparseProduct::SparseProduct(const harness::Product& product) {
  harness::prune(product.a);
  const GemmArguments dense = arguments_of(product);
  arguments = {.a = {.type = dense.type, .rows = dense.m, .columns = dense.k},
               .n = dense.n,
               .b = dense.b,
               .c = dense.c,
               .alpha = dense.alpha,
               .beta = dense.beta,
               .activation = dense.activation};
  std::size_t bytes = 0;
  require(sparse_bytes(arguments.a, bytes));
  compressed = harness::DeviceBuffer(bytes);
  arguments.a.data = compressed.data();
  require(sparse_compress(dense.a, arguments.a));
}

}  // namespace tw::bench
