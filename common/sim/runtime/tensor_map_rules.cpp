#include "runtime/tensor_map_rules.hpp"

#include "runtime/api_error.hpp"

namespace tw::sim {
namespace {

constexpr std::uint64_t kMaxExtent = std::uint64_t{1} << 32;
constexpr std::uint64_t kStrideLimit = std::uint64_t{1} << 40;
constexpr std::uint64_t kAddressLimit = std::uint64_t{1} << 57;
constexpr unsigned kMaxBox = 256;
constexpr unsigned kMaxStep = 8;
constexpr unsigned kChunkBytes = 16;

/// Refuses unless `holds`, giving the joined `parts` as the reason.
template <class... Parts>
void demand(bool holds, const char* cure, const Parts&... parts) {
  if (!holds) refuse_tensor_map(text(parts...).c_str(), cure);
}

TensorMap checked_modes(const Card& card, const TensorMapRequest& request) {
  const char* const use_enumerator = "Pass one of the enumerators that this GPU supports.";
  const bool blackwell = card.arch >= 100;
  const bool packs_pairs = blackwell && request.type == CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B;
  const bool leaves_gaps =
      request.type == CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B || request.type == CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B;
  if (leaves_gaps && blackwell) throw unimplemented("tensor maps that pad 4- and 6-bit values to a byte each");
  demand(request.type <= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ || packs_pairs, use_enumerator, "the data type is ",
         request.type);
  demand(request.interleave <= CU_TENSOR_MAP_INTERLEAVE_32B, use_enumerator, "the interleave mode is ",
         request.interleave);
  demand(request.swizzle <= (blackwell ? CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B : CU_TENSOR_MAP_SWIZZLE_128B),
         use_enumerator, "the swizzle mode is ", request.swizzle);
  demand(request.l2_promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B, use_enumerator, "the L2 promotion is ",
         request.l2_promotion);
  demand(request.fill <= CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA, use_enumerator, "the fill mode is ",
         request.fill);
  demand(request.rank >= 1 && request.rank <= TensorMap::kMaxRank, "A tensor map has 1 to 5 dimensions.",
         "the rank is ", request.rank);

  TensorMap map;
  map.rank = request.rank;
  map.packs_pairs = packs_pairs;
  map.type = packs_pairs ? TensorMap::Type::kU8 : static_cast<TensorMap::Type>(request.type);
  map.swizzle = static_cast<TensorMap::Swizzle>(request.swizzle);
  map.interleave = static_cast<TensorMap::Interleave>(request.interleave);
  map.fill_nan = request.fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
  demand(!map.fill_nan || map.type >= TensorMap::Type::kF16, "Use CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE.",
         "integers cannot be filled with NaN");
  demand(map.interleave == TensorMap::Interleave::kNone || map.rank >= 3,
         "An interleaved tensor has at least 3 dimensions.", "the rank is ", request.rank);
  return map;
}

}  // namespace

void refuse_tensor_map(const char* why, const char* cure) {
  // Only a warning: the caller may be probing, and a kernel that uses the map all the same gets an error.
  throw ApiError(cudaErrorInvalidValue,
                 host_finding("invalid-tensor-map", text("tensor map refused: ", why), cure, Severity::kWarning));
}

TensorMap checked_tensor_map(const Card& card, const TensorMapRequest& request) {
  TensorMap map = checked_modes(card, request);
  demand(request.extents != nullptr && request.box != nullptr && request.steps != nullptr && request.strides != nullptr,
         "Pass all four arrays, even for a tensor of rank 1.", "an array is null");
  const unsigned alignment = map.interleave == TensorMap::Interleave::k32B ? 2 * kChunkBytes : kChunkBytes;
  demand(request.address % alignment == 0, "Start the tensor at an aligned element.", "the address is ",
         request.address % alignment, " bytes past a multiple of ", alignment);
  demand(request.address < kAddressLimit, "Pass a device pointer.", "the address has more than 57 bits");
  map.address = request.address;

  for (unsigned i = 0; i < request.rank; ++i) {
    demand(request.extents[i] >= 1 && request.extents[i] <= kMaxExtent, "A dimension has 1 to 2^32 elements.",
           "dimension ", i, " has ", request.extents[i], " elements");
    demand(request.box[i] >= 1 && request.box[i] <= kMaxBox,
           "A side of the box has 1 to 256 elements; split a larger tile into several copies.", "side ", i,
           " of the box has ", request.box[i], " elements");
    demand(request.steps[i] >= 1 && request.steps[i] <= kMaxStep, "An element stride is 1 to 8, and 1 for a dense box.",
           "element stride ", i, " is ", request.steps[i]);
    map.extent[i] = request.extents[i];
    map.box[i] = request.box[i];
    map.step[i] = request.steps[i];
    map.stride[i] = i == 0 ? map.element_bytes() : request.strides[i - 1];
    if (i == 0) continue;
    demand(map.stride[i] % alignment == 0, "Pad the rows; strides are given in bytes, not elements.",
           "the stride of dimension ", i, " is ", map.stride[i], " bytes, which is not a multiple of ", alignment);
    demand(map.stride[i] < kStrideLimit, "A stride is below 2^40 bytes.", "the stride of dimension ", i, " is ",
           map.stride[i], " bytes");
  }

  if (map.packs_pairs) {
    demand(map.extent[0] % 2 == 0 && map.box[0] % 2 == 0, "Two 4-bit values share a byte: count whole bytes of them.",
           "dimension 0 has ", map.extent[0], " values, and the box ", map.box[0]);
    map.extent[0] /= 2;
    map.box[0] /= 2;
  }

  const unsigned inner_bytes = map.box[0] * map.element_bytes();
  demand(inner_bytes % kChunkBytes == 0, "Widen the box to a multiple of 16 bytes.", "the box's inner side has ",
         inner_bytes, " bytes");
  if (map.interleave == TensorMap::Interleave::kNone) {
    demand(map.swizzle_span() == 0 || inner_bytes <= map.swizzle_span(),
           "Use a wider swizzle, or copy the tile as several narrower boxes.", "the box's inner side has ", inner_bytes,
           " bytes, but the swizzle spans ", map.swizzle_span());
  }
  std::uint64_t counted_bytes = map.element_bytes();  // The driver rounds each side down, although a copy rounds it up.
  for (unsigned i = 0; i < request.rank; ++i) counted_bytes *= map.box[i] / map.step[i];
  demand(std::cmp_less_equal(counted_bytes, card.shared_bytes_per_sm), "Use a box that fits in shared memory.",
         "the box has ", map.box_bytes(), " bytes, but an SM has ", card.shared_bytes_per_sm);
  if (map.interleave == TensorMap::Interleave::kNone) map.step[0] = 1;  // The hardware ignores it.
  return map;
}

}  // namespace tw::sim
