/// @file
/// What an adapter for `tw review --as` is written with. It is compiled with the reviewed file's flags, so it needs
/// only C++14, and nothing of the tile library.
#pragma once

#include <cstdint>
#include <functional>

struct __half;         // NOLINT(bugprone-reserved-identifier): CUDA's names; their headers are slow to compile.
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace tw {  // NOLINT(modernize-concat-nested-namespaces): C++14.
namespace review {

/// `C = alpha * A * B + beta * C`, where A is `m` x `k` and B is `k` x `n`, as in BLAS. Pointers are the device's.
template <class In, class Out = In>
struct Gemm {
  int m, n, k;        ///< The sizes.
  In* a;              ///< Not const, since many launchers' parameters are not.
  In* b;              ///< Likewise.
  Out* c;             ///< Holds NaN if `beta` is 0.
  int lda, ldb, ldc;  ///< Elements from one row to the next; of a column-major matrix, from one column.
  float alpha, beta;  ///< 1 and 0, unless the adapter `scales`.
};

/// `O = softmax(scale * Q * K^T) * V` for each head of each sequence, on dense tensors in device memory.
template <class T>
struct Attention {
  int batch, heads;   ///< Of Q and O.
  int kv_heads;       ///< Of K and V. Each serves `heads / kv_heads` neighbouring heads of Q.
  int queries, keys;  ///< Rows of Q and O, and of K and V.
  int head_size;      ///< Features in a row.
  T* q;               ///< The queries.
  T* k;               ///< The keys.
  T* v;               ///< The values.
  T* o;               ///< The output, which holds NaN.
  float scale;        ///< `1 / sqrt(head_size)`.
  bool causal;        ///< Whether the last query sees every key, and each one before it a key fewer.
};

/// Which way a matrix lies in memory.
enum Order : std::uint8_t { kRowMajor, kColumnMajor };
/// Which masks an attention kernel applies.
enum Mask : std::uint8_t { kNoMask, kCausal, kEitherMask };
/// The element types that a sweep can fill and judge.
enum class Type : std::uint8_t { kF32, kF16, kBf16 };

namespace detail {

constexpr Type type_of(float*) { return Type::kF32; }
constexpr Type type_of(__half*) { return Type::kF16; }
constexpr Type type_of(__nv_bfloat16*) { return Type::kBf16; }
template <class T>
constexpr Type type_of(T*) {
  static_assert(sizeof(T) == 0,
                "an adapter's elements are float, __half or __nv_bfloat16: cast its pointers to others");
  return {};
}

template <class Problem>
bool call(void (*launch)(const Problem&), const Problem& problem) {
  launch(problem);
  return true;
}
template <class Problem>
bool call(bool (*launch)(const Problem&), const Problem& problem) {
  return launch(problem);
}

}  // namespace detail

/// A GEMM's launcher, and the problems that it claims to serve.
struct GemmAdapter {
  /// `launcher` returns nothing, or else false to refuse a problem.
  template <class Result, class In, class Out>
  explicit GemmAdapter(Result (*launcher)(const Gemm<In, Out>&))
      : input(detail::type_of(static_cast<In*>(nullptr))),
        output(detail::type_of(static_cast<Out*>(nullptr))),
        launch([launcher](const Gemm<void>& p) {
          return detail::call(launcher, Gemm<In, Out>{p.m, p.n, p.k, static_cast<In*>(p.a), static_cast<In*>(p.b),
                                                      static_cast<Out*>(p.c), p.lda, p.ldb, p.ldc, p.alpha, p.beta});
        }) {}

  /// Sizes of a product.
  struct Sizes {
    int m, n, k;  ///< As in Gemm.
  };

  Order a = kRowMajor;          ///< A's order.
  Order b = kRowMajor;          ///< B's order. An `n` x `k` array with contiguous `k` is kColumnMajor.
  Order c = kRowMajor;          ///< C's order.
  Sizes multiples = {1, 1, 1};  ///< Every size is rounded up to a multiple of its own.
  int row_alignment = 1;        ///< Leading dimensions are rounded up to so many bytes. Above 1, it implies `strided`.
  bool strided = false;         ///< Whether it takes leading dimensions.
  bool scales = false;          ///< Whether it takes alpha and beta.
  bool takes_empty = false;     ///< Whether a size may be 0.
  bool tf32 = false;            ///< Whether it multiplies floats as tf32. They then get values that tf32 holds exactly.
  bool half_sums = false;       ///< Whether it sums in fp16. It then gets only small integers, whose sums are exact.

  Type input;                                     ///< Of A and B.
  Type output;                                    ///< Of C.
  std::function<bool(const Gemm<void>&)> launch;  ///< The launcher, with its types erased.
};

/// An attention kernel's launcher, and the problems that it claims to serve.
struct AttentionAdapter {
  /// `launcher` returns nothing, or else false to refuse a problem.
  template <class Result, class T>
  explicit AttentionAdapter(Result (*launcher)(const Attention<T>&))
      : element(detail::type_of(static_cast<T*>(nullptr))), launch([launcher](const Attention<void>& p) {
          return detail::call(launcher, Attention<T>{p.batch, p.heads, p.kv_heads, p.queries, p.keys, p.head_size,
                                                     static_cast<T*>(p.q), static_cast<T*>(p.k), static_cast<T*>(p.v),
                                                     static_cast<T*>(p.o), p.scale, p.causal});
        }) {}

  int head_size = 64;            ///< At most 256.
  int multiple = 1;              ///< The numbers of queries and of keys are rounded up to a multiple of this.
  Mask mask = kNoMask;           ///< With kEitherMask, the launcher reads Attention::causal.
  bool unequal_lengths = false;  ///< Whether there may be more or fewer keys than queries.
  bool grouped_heads = false;    ///< Whether K and V may have fewer heads than Q.
  bool heads_inside = false;     ///< Whether tensors are (batch, row, head, feature), not (batch, head, row, feature).

  Type element;                                        ///< Of all four tensors.
  std::function<bool(const Attention<void>&)> launch;  ///< The launcher, with its type erased.
};

}  // namespace review
}  // namespace tw

// NOLINTBEGIN(clang-diagnostic-return-type-c-linkage): only the names are C's, for dlsym.
extern "C" {
/// An adapter for `--as gemm` defines this.
__attribute__((visibility("default"))) tw::review::GemmAdapter review_gemm();
/// An adapter for `--as attention` defines this.
__attribute__((visibility("default"))) tw::review::AttentionAdapter review_attention();
}
// NOLINTEND(clang-diagnostic-return-type-c-linkage)
