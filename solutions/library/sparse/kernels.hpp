// The sparse kernels, for arguments that are valid and not empty.
#pragma once

#include "gemm/call.hpp"
#include "tilewright/sparse.hpp"

namespace tw::library {

// Refuses a matrix that is not 2:4.
Status compress(const StridedMatrix<const void>& dense, const SparseMatrix& sparse, cudaStream_t stream);

Status decompress(const SparseMatrix& sparse, const StridedMatrix<void>& dense, cudaStream_t stream);

// `call.a.data` is compressed, and `call.bias` has an element for each row.
template <DataType kType>
Status run_sparse(const Call& call, cudaStream_t stream);

}  // namespace tw::library
