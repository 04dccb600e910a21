#include "check/anatomy/descriptor_log.hpp"

#include <array>

#include "exec/launch.hpp"
#include "exec/matrix_descriptor.hpp"
#include "exec/tcgen05_descriptors.hpp"
#include "exec/tensor_map.hpp"

namespace tw::sim {
namespace {

constexpr size_t kMostRecords = 64;

template <class Values>
std::string listed(const Values& values, size_t first, size_t end, const char* separator) {
  std::string text;
  for (size_t i = first; i < end; ++i) text += (i == first ? "" : separator) + std::to_string(values[i]);
  return text;
}

std::string element_name(Type type) { return std::string(type == Type::kU4 ? "e2m1" : name_of(type)); }

std::string swizzle_words(uint32_t span) {
  return span > 16 ? "a " + std::to_string(span) + "-byte swizzle" : "no swizzle";
}

std::string words_for(const Warp& warp, const TensorMap& map, bool is_load) {
  constexpr std::array kTypes{"u8",  "u16", "u32",  "s32", "u64",  "s64", "f16",
                              "f32", "f64", "bf16", "f32", "tf32", "tf32"};
  const auto type = static_cast<size_t>(map.type);
  const Buffer* buffer = warp.launch().memory().find(map.address);
  std::string text = "A tensor of " + listed(map.extent, 0, map.rank, " x ") + " " +
                     (map.packs_pairs ? "pairs of 4-bit" : kTypes[type % kTypes.size()]) +
                     " elements (innermost first) at " +
                     (buffer != nullptr ? Reporter::place(*buffer, map.address) : hex(map.address));
  if (map.rank > 1)
    text += (map.rank == 2 ? ", with rows " : ", with outer modes ") + listed(map.stride, 1, map.rank, ", ") +
            " bytes apart";
  text +=
      std::string(". Each ") + (is_load ? "load" : "store") + " moves a box of " + listed(map.box, 0, map.rank, " x ");
  if (map.step != TensorMap{}.step) text += " in steps of " + listed(map.step, 0, map.rank, ", ");
  text += " (" + std::to_string(map.box_bytes()) + " bytes) with " + swizzle_words(map.swizzle_span());
  if (!is_load) return text + ", and drops what lies outside the tensor.";
  return text + ", and gives " + (map.fill_nan ? "NaN" : "zeros") + " outside the tensor.";
}

std::string words_for(char operand, const MatrixDescriptor& tile, Type type, unsigned rows) {
  const std::string mode = operand == 'A' ? "M" : "N";
  const std::string leading = std::to_string(tile.leading_offset) + " bytes apart (leading offset)";
  const std::string stride = std::to_string(tile.stride_offset) + " bytes apart (stride offset)";
  const bool is_swizzled = tile.span > 16;
  std::string text = "Operand " + std::string(1, operand) + ": " + std::to_string(rows) + " x " +
                     std::to_string(8 * MatrixDescriptor::kDepthBytes / bits_of(type)) + " (" + mode + " x K) " +
                     element_name(type) + ", " + (tile.is_k_major ? "K" : mode) + "-major, with " +
                     swizzle_words(tile.span) + ". ";
  if (tile.is_k_major) {
    text += "Groups of 8 rows lie " + stride;
    if (!is_swizzled) text += ", and the two halves of K " + leading;
  } else {
    text += "Groups of " + std::to_string(tile.swaps_32_bytes ? 4 : 8) + " steps of K lie " +
            (is_swizzled ? stride : leading);
    if (rows * bytes_of(type) > tile.span)
      text +=
          ", and runs of " + std::to_string(tile.span) + " bytes of " + mode + " " + (is_swizzled ? leading : stride);
  }
  if (tile.base_offset != 0) text += "; the swizzle begins at row " + std::to_string(tile.base_offset);
  return text + ".";
}

std::string words_for(const InstructionDescriptor& mma, const MmaForm& form) {
  const auto operand = [](const InstructionDescriptor::Matrix& matrix, const std::string& where) {
    return element_name(matrix.type) + (matrix.is_negated ? ", negated, " : ", ") + where;
  };
  std::string text = "An MMA of " + std::to_string(mma.m) + " x " + std::to_string(mma.n) + " x " +
                     std::to_string(mma.k) + " (M x N x K)" + (form.cta_group == 2 ? " across a pair of blocks" : "") +
                     ", with " + element_name(mma.d) + " sums in tensor memory. A is " +
                     operand(mma.a, form.a_is_in_tensor_memory ? "in tensor memory"
                                    : mma.a.is_k_major         ? "K-major"
                                                               : "M-major") +
                     "; B is " + operand(mma.b, mma.b.is_k_major ? "K-major" : "N-major") + ".";
  if (form.scales == 0) return text;
  return text + " Every " + std::to_string(mma.k / form.scales) + " elements along K share a " +
         (mma.scales_are_ue8m0 ? "ue8m0" : "ue4m3") + " scale.";
}

}  // namespace

DescriptorLog::Record* DescriptorLog::open(const Warp& warp, const char* kind, const std::string& text) {
  if (!numbers_.contains(text)) {
    if (records_.size() == kMostRecords) return nullptr;
    numbers_[text] = records_.size();
    records_.emplace_back().description = {kind, text, {}};
  }
  Record& record = records_[numbers_[text]];
  if (record.instructions.insert(warp.current().index).second) record.description.places.insert(place_of(warp));
  return &record;
}

void DescriptorLog::add_start(Record& record, const Warp& warp, uint64_t shared) {
  const auto [start, is_new] = record.starts.try_emplace(shared & kSharedOffsetMask);
  if (is_new) start->second = shared_byte_name(warp.launch(), shared);
}

void DescriptorLog::tensor_map(const Warp& warp, const TensorMap& map, uint64_t shared, bool is_load) {
  if (Record* record = open(warp, "tensor-map", words_for(warp, map, is_load))) add_start(*record, warp, shared);
}

void DescriptorLog::matrix(const Warp& warp, char operand, const MatrixDescriptor& descriptor, Type type,
                           unsigned rows) {
  if (Record* record = open(warp, "matrix-descriptor", words_for(operand, descriptor, type, rows)))
    add_start(*record, warp, descriptor.start);
}

void DescriptorLog::instruction(const Warp& warp, const InstructionDescriptor& descriptor, const MmaForm& form) {
  open(warp, "instruction-descriptor", words_for(descriptor, form));
}

std::vector<Description> DescriptorLog::descriptions() const {
  std::vector<Description> descriptions;
  for (const Record& record : records_) {
    std::string& text = descriptions.emplace_back(record.description).text;
    if (record.starts.empty()) continue;
    text += " The tile starts at " + record.starts.begin()->second;
    if (record.starts.size() > 1) text += ", or at " + counted(std::ssize(record.starts) - 1, "later place");
    text += ".";
  }
  return descriptions;
}

}  // namespace tw::sim
