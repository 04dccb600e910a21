/// @file
/// `tw::attention`: the book's fused attention kernels behind one call.
#pragma once

#include "tilewright/gemm.hpp"

#pragma GCC visibility push(default)
namespace tw {

/// Which of the book's kernels computes attention.
enum class AttentionFamily : std::uint8_t {
  kAutomatic,  ///< kSm90 on a Hopper card, and kSm80 on any other.
  kSm80,       ///< Chapter 11's, on `mma.sync`. It runs on every card.
  kSm90,       ///< Chapter 16's, on TMA and `wgmma`. It runs on Hopper alone.
  /// Chapter 20's, on `tcgen05`, for compute capability 10.0. It is checked in the simulator, not run on hardware, and
  /// so is never automatic. It takes heads of 64 and 128, and does not split keys.
  kSm100,
};

/// A (batch, head, row, feature) tensor in device memory. Its strides count elements, and may come in any order of
/// size.
template <class Void>
struct StridedHeads {
  Void* data = nullptr;             ///< The first element, aligned as one element is.
  std::int64_t batch_stride = 0;    ///< From one sequence to the next.
  std::int64_t head_stride = 0;     ///< From one head to the next.
  std::int64_t row_stride = 0;      ///< From one query or key to the next.
  std::int64_t feature_stride = 1;  ///< From one feature to the next.
};

/// `O = softmax(scale * Q * K^T) * V` for each head of each sequence, with fp32 scores and sums.
///
/// A query that sees no key gets zeros, and a log-sum-exp of -inf.
struct AttentionArguments {
  DataType type = DataType::kBf16;  ///< Of Q, K, V and O: kF16 or kBf16.
  std::int64_t batch = 1;           ///< Sequences. At most 2^30, like the next four.
  std::int64_t heads = 1;           ///< Heads of Q and O.
  std::int64_t kv_heads = 0;        ///< Heads of K and V, or 0 for as many. Each serves neighbouring heads of Q.
  std::int64_t queries = 0;         ///< Rows of each head of Q and O.
  std::int64_t keys = 0;            ///< Rows of each head of K and V.
  std::int64_t head_size = 0;       ///< Features in a row: 64, 128 or 256.

  StridedHeads<const void> q = {};  ///< The queries, with any strides.
  StridedHeads<const void> k = {};  ///< The keys, with any strides.
  StridedHeads<const void> v = {};  ///< The values, with any strides.
  StridedHeads<void> o = {};        ///< The output. Its elements must not overlap each other, nor anything else here.

  float scale = 0;      ///< Multiplies the scores. It must be positive, or 0, which stands for `1 / sqrt(head_size)`.
  bool causal = false;  ///< Whether a sequence's last query sees all its keys, and each one before it a key fewer.
  /// Null, or a packed (batch, heads, queries) array for each row's natural logarithm of the sum of exp(scaled score).
  float* log_sum_exp = nullptr;
  /// Null, or the queries that each sequence uses. Later rows are neither read nor written. Lengths are in device
  /// memory, and read when the stream gets there, so they cannot be refused: they are clamped to the rows that exist.
  const int* query_lengths = nullptr;
  const int* key_lengths = nullptr;  ///< Null, or the keys that each sequence uses, likewise.

  AttentionFamily family = AttentionFamily::kAutomatic;  ///< The kernel to run.
  /// Into how many parts, for as many blocks, the keys of each head are split: at most 128, or 0 for what is expected
  /// to be quickest.
  int key_splits = 0;
};

/// Sets `bytes` to the workspace that attention() needs on the current device, which is often 0. It depends on the
/// alignment of the tensors too; null pointers are allowed here, and stand for 256-byte boundaries.
Status attention_workspace_bytes(const AttentionArguments& arguments, std::size_t& bytes);

/// Enqueues attention on `stream`, on the current device, and returns without waiting.
///
/// It allocates nothing, may be captured in a CUDA graph, and may be called from many threads at once. The same
/// arguments give the same bits on the same model of card. If an argument is bad, the Status names it, and nothing is
/// enqueued.
Status attention(const AttentionArguments& arguments, Workspace workspace = {}, cudaStream_t stream = nullptr);

/// How attention() goes about a problem.
struct AttentionPlan {
  AttentionFamily family = AttentionFamily::kSm80;  ///< Never kAutomatic.
  int key_splits = 1;                               ///< Above 1, a second kernel merges the parts.
  int copied_tensors = 0;                           ///< How many of Q, K, V and O go through the workspace.
  std::size_t workspace_bytes = 0;                  ///< As attention_workspace_bytes() gives.
};

/// Sets `plan` to what attention() would do on the current device. Null pointers are allowed, as for the workspace.
Status attention_plan(const AttentionArguments& arguments, AttentionPlan& plan);

}  // namespace tw
#pragma GCC visibility pop
