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

/// Why this thread's last call failed, or "" if it did not. The thread's next call overwrites the text.
const char* tw_last_error(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif
