/// @file
/// The C API of libtilewright.so. Each name mirrors one of the C++ headers beside this one, which have the details.
#ifndef TILEWRIGHT_TILEWRIGHT_H
#define TILEWRIGHT_TILEWRIGHT_H

// NOLINTBEGIN(modernize-*): this header is also C.
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// The values of tw_gemm_arguments::type.
enum tw_data_type { TW_F16 = 0, TW_BF16 = 1, TW_TF32 = 2, TW_F32 = 3 };
/// The values of tw_gemm_arguments::activation.
enum tw_activation { TW_NO_ACTIVATION = 0, TW_RELU = 1, TW_GELU = 2 };

/// The strides of a matrix, or of a batch of them, in elements.
typedef struct tw_strides {
  int64_t row;     ///< From one row to the next.
  int64_t column;  ///< From one column to the next.
  int64_t batch;   ///< From one matrix to the next.
} tw_strides;

/// `C = activation(alpha * A * B + beta * C + bias)`. Start from tw_gemm_defaults().
typedef struct tw_gemm_arguments {
  int32_t type;                ///< A tw_data_type.
  int32_t activation;          ///< A tw_activation.
  int64_t m;                   ///< Rows of A and C.
  int64_t n;                   ///< Columns of B and C.
  int64_t k;                   ///< Columns of A and rows of B.
  const void* a;               ///< M x K, in device memory.
  tw_strides a_strides;        ///< Any.
  const void* b;               ///< K x N.
  tw_strides b_strides;        ///< Any.
  void* c;                     ///< M x N.
  tw_strides c_strides;        ///< Any that keep its elements apart.
  float alpha;                 ///< Scales the product.
  float beta;                  ///< Scales the old C.
  const void* bias;            ///< N elements, or null.
  int64_t batch;               ///< The number of products, or of groups.
  const int32_t* group_rows;   ///< The rows of each group, or null.
  int32_t group_rows_on_host;  ///< Not 0 if `group_rows` is in host memory.
  int32_t plan;                ///< 0 for the cost model's choice.
} tw_gemm_arguments;

/// One bf16 product with `alpha` 1, column strides of 1, and 0 for all else.
tw_gemm_arguments tw_gemm_defaults(void);

/// Sets `*bytes` to the workspace that tw_gemm() needs. Returns 0, or 1 on failure.
int tw_gemm_workspace_bytes(const tw_gemm_arguments* arguments, size_t* bytes);

/// Enqueues the product on `stream`, which is a `cudaStream_t`. Returns 0, or 1 on failure.
int tw_gemm(const tw_gemm_arguments* arguments, void* workspace, size_t workspace_bytes, void* stream);

/// The values of tw_attention_arguments::family.
enum tw_attention_family {
  TW_ATTENTION_AUTOMATIC = 0,
  TW_ATTENTION_SM80 = 1,
  TW_ATTENTION_SM90 = 2,
  TW_ATTENTION_SM100 = 3
};

/// The strides of a (batch, head, row, feature) tensor, in elements.
typedef struct tw_head_strides {
  int64_t batch;    ///< From one sequence to the next.
  int64_t head;     ///< From one head to the next.
  int64_t row;      ///< From one query or key to the next.
  int64_t feature;  ///< From one feature to the next.
} tw_head_strides;

/// `O = softmax(scale * Q * K^T) * V` for each head of each sequence. Start from tw_attention_defaults().
typedef struct tw_attention_arguments {
  int32_t type;                  ///< TW_F16 or TW_BF16.
  int32_t causal;                ///< Not 0 for a causal mask, aligned bottom-right.
  int64_t batch;                 ///< Sequences.
  int64_t heads;                 ///< Heads of Q and O.
  int64_t kv_heads;              ///< Heads of K and V, or 0 for as many.
  int64_t queries;               ///< Rows of each head of Q and O.
  int64_t keys;                  ///< Rows of each head of K and V.
  int64_t head_size;             ///< 64, 128 or 256.
  const void* q;                 ///< The queries, in device memory.
  tw_head_strides q_strides;     ///< Any.
  const void* k;                 ///< The keys.
  tw_head_strides k_strides;     ///< Any.
  const void* v;                 ///< The values.
  tw_head_strides v_strides;     ///< Any.
  void* o;                       ///< The output.
  tw_head_strides o_strides;     ///< Any that keep its elements apart.
  float* log_sum_exp;            ///< A packed (batch, heads, queries) output, or null.
  const int32_t* query_lengths;  ///< The queries that each sequence uses, in device memory; or null.
  const int32_t* key_lengths;    ///< The keys that each sequence uses, in device memory; or null.
  float scale;                   ///< Positive, or 0 for `1 / sqrt(head_size)`.
  int32_t family;                ///< A tw_attention_family.
  int32_t key_splits;            ///< The blocks that share one head's keys, or 0 for the library's choice.
} tw_attention_arguments;

/// One sequence with one bf16 head, feature strides of 1, and 0 for all else.
tw_attention_arguments tw_attention_defaults(void);

/// Sets `*bytes` to the workspace that tw_attention() needs. Returns 0, or 1 on failure.
int tw_attention_workspace_bytes(const tw_attention_arguments* arguments, size_t* bytes);

/// Enqueues attention on `stream`, which is a `cudaStream_t`. Returns 0, or 1 on failure.
int tw_attention(const tw_attention_arguments* arguments, void* workspace, size_t workspace_bytes, void* stream);

/// The values of tw_fp8_matrix::format.
enum tw_fp8_format { TW_E4M3 = 0 };
/// The values of tw_fp8_matrix::scaling: one scale in all, for each 1 x 128 elements, or for each 128 x 128.
enum tw_scaling { TW_TENSOR_SCALE = 0, TW_ROW_BLOCK_SCALES = 1, TW_SQUARE_BLOCK_SCALES = 2 };
/// The values of tw_fp8_gemm_arguments::accumulation.
enum tw_accumulation { TW_PROMOTED_ACCUMULATION = 0, TW_FAST_ACCUMULATION = 1 };

/// 8-bit floats in contiguous rows, with their scales. tilewright/fp8.hpp has the details. Only tw_quantise() writes.
typedef struct tw_fp8_matrix {
  int32_t format;               ///< A tw_fp8_format.
  int32_t scaling;              ///< A tw_scaling.
  void* data;                   ///< In device memory.
  int64_t row_stride;           ///< At least the number of columns.
  float* scales;                ///< In device memory.
  int64_t scale_row_stride;     ///< From one row of blocks to the next.
  int64_t scale_column_stride;  ///< From one column of blocks to the next. If both are 0, they are packed row-major.
} tw_fp8_matrix;

/// A matrix to be rounded to 8 bits. Start from tw_quantise_defaults().
typedef struct tw_quantise_arguments {
  int32_t type;             ///< The tw_data_type of `from`.
  int32_t keep_scales;      ///< Not 0 if the scales are given, and only read.
  int64_t rows;             ///< Of both matrices.
  int64_t columns;          ///< Of both matrices.
  const void* from;         ///< In device memory.
  tw_strides from_strides;  ///< Any. That of the batch is ignored.
  tw_fp8_matrix to;         ///< The result.
} tw_quantise_arguments;

/// From row-major bf16 to e4m3 with one scale, and 0 for all else.
tw_quantise_arguments tw_quantise_defaults(void);

/// Enqueues the rounding on `stream`. Returns 0, or 1 on failure.
int tw_quantise(const tw_quantise_arguments* arguments, void* stream);

/// `C = activation(alpha * A * B^T + beta * C + bias)`. Start from tw_fp8_gemm_defaults().
typedef struct tw_fp8_gemm_arguments {
  int32_t output;        ///< TW_F16 or TW_BF16, for C and the bias.
  int32_t activation;    ///< A tw_activation.
  int64_t m;             ///< Rows of A and C.
  int64_t n;             ///< Rows of B and columns of C.
  int64_t k;             ///< Columns of A and B.
  tw_fp8_matrix a;       ///< M x K, with one scale or with row blocks.
  tw_fp8_matrix b;       ///< N x K, with one scale or with square blocks.
  void* c;               ///< M x N, row-major.
  int64_t c_row_stride;  ///< At least `n`.
  float alpha;           ///< Scales the product.
  float beta;            ///< Scales the old C.
  const void* bias;      ///< N elements, or null.
  int32_t accumulation;  ///< A tw_accumulation.
  int32_t plan;          ///< 0 for the cost model's choice.
} tw_fp8_gemm_arguments;

/// A bf16 result with `alpha` 1 and promoted accumulation, and 0 for all else.
tw_fp8_gemm_arguments tw_fp8_gemm_defaults(void);

/// Sets `*bytes` to the workspace that tw_fp8_gemm() needs. Returns 0, or 1 on failure.
int tw_fp8_gemm_workspace_bytes(const tw_fp8_gemm_arguments* arguments, size_t* bytes);

/// Enqueues the product on `stream`. Returns 0, or 1 on failure.
int tw_fp8_gemm(const tw_fp8_gemm_arguments* arguments, void* workspace, size_t workspace_bytes, void* stream);

/// A 2:4 sparse matrix in compressed form. tilewright/sparse.hpp has the details of it, and of the calls that take it.
typedef struct tw_sparse_matrix {
  int32_t format;   ///< The version of the compressed form: 1.
  int32_t type;     ///< TW_F16 or TW_BF16.
  int64_t rows;     ///< Along M.
  int64_t columns;  ///< Along K, zeros included.
  void* data;       ///< tw_sparse_bytes() bytes of device memory, on a 16-byte boundary.
} tw_sparse_matrix;

/// `C = activation(alpha * A * B + beta * C + row_bias)`. Start from tw_sparse_gemm_defaults().
typedef struct tw_sparse_gemm_arguments {
  tw_sparse_matrix a;    ///< M x K. Its type is also that of B, C and the bias.
  int64_t n;             ///< Columns of B and C.
  const void* b;         ///< K x N.
  tw_strides b_strides;  ///< Any. The batch stride is ignored.
  void* c;               ///< M x N.
  tw_strides c_strides;  ///< Any that keep its elements apart. The batch stride is ignored.
  float alpha;           ///< Scales the product.
  float beta;            ///< Scales the old C.
  const void* row_bias;  ///< M elements, or null.
  int32_t activation;    ///< A tw_activation.
} tw_sparse_gemm_arguments;

/// Sets `*bytes` to the size of the compressed form. Returns 0, or 1 on failure.
int tw_sparse_bytes(const tw_sparse_matrix* matrix, size_t* bytes);

/// Compresses `dense` into `sparse->data`. Waits for `stream`. Returns 0, or 1 on failure, as when it is not 2:4.
int tw_sparse_compress(const void* dense, tw_strides strides, const tw_sparse_matrix* sparse, void* stream);

/// Enqueues the reverse. Returns 0, or 1 on failure.
int tw_sparse_decompress(const tw_sparse_matrix* sparse, void* dense, tw_strides strides, void* stream);

/// A bf16 product in format 1 with `alpha` 1, column strides of 1, and 0 for all else.
tw_sparse_gemm_arguments tw_sparse_gemm_defaults(void);

/// Sets `*bytes` to the workspace that tw_sparse_gemm() needs. Returns 0, or 1 on failure.
int tw_sparse_gemm_workspace_bytes(const tw_sparse_gemm_arguments* arguments, size_t* bytes);

/// Enqueues the product on `stream`. Returns 0, or 1 on failure.
int tw_sparse_gemm(const tw_sparse_gemm_arguments* arguments, void* workspace, size_t workspace_bytes, void* stream);

/// Why this thread's last call failed, or "" if it did not. The thread's next call overwrites the text.
const char* tw_last_error(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif
