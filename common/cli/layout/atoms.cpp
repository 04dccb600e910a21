#include "cli/layout/atoms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "cli/layout/syntax.hpp"
#include "cli/support/text.hpp"
#include "tw/atom/copy_layouts.hpp"
#include "tw/atom/mma_layouts.hpp"
#include "tw/atom/smem_layouts.hpp"
#include "tw/atom/sparse_mma_layouts.hpp"

namespace tw::cli::calculator {
namespace {

using Words = std::vector<std::string>;

struct Operand {
  std::string name;
  Mapping mapping;
};
using Operands = std::vector<Operand>;

struct Atom {
  Words names;  ///< PTX's first, then CuTe's.
  /// The last one is meant if none is named. Takes the bytes in an element, where the name leaves that open.
  std::function<Operands(int)> operands;
  bool listed = true;
};

Operand thread_value(const std::string& name, const Layout& layout, const IntTuple& tile, int element_bytes) {
  return {name, {.layout = layout, .element_bytes = element_bytes, .tile = tile}};
}

template <class Mma>
Operands mma_operands(int /*element_bytes*/) {
  constexpr IntTuple kMnk = to_value(typename Mma::Shape_MNK{});
  Operands operands = {thread_value("A", value_v<typename Mma::ALayout>, {kMnk[0], kMnk[2]}, 0),
                       thread_value("B", value_v<typename Mma::BLayout>, {kMnk[1], kMnk[2]}, 0),
                       thread_value("C", value_v<typename Mma::CLayout>, {kMnk[0], kMnk[1]}, 0)};
  if constexpr (requires { typename Mma::Lanes; }) {
    operands.insert(operands.begin(), {"lanes", {value_v<typename Mma::Lanes>}});
  }
  if constexpr (requires { typename Mma::ELayout; }) {
    operands.insert(operands.begin(), thread_value("E", value_v<typename Mma::ELayout>, {16, 16}, 0));
  }
  return operands;
}

/// A wider wgmma repeats the narrowest along N, which spares the compiler 32 instantiations of each.
Operands widen_wgmma(Operands operands, int n) {
  const std::int64_t k = operands[1].mapping.tile->leaf(1);
  operands[1] = thread_value("B", {operands[1].mapping.layout[0], value::make_layout({n, k})}, {n, k}, 0);
  const Layout narrow = operands[2].mapping.layout;
  const Layout values = {narrow[1][0], narrow[1][1], value::Mode{n / 8, narrow[1].leaf(2).stride}};
  operands[2] = thread_value("C", {narrow[0], values}, {64, n}, 0);
  return operands;
}

/// `tile` counts elements of `bits` bits.
template <class Copy>
auto copy_operands(const IntTuple& tile, int bits) {
  return [tile, bits](int /*element_bytes*/) -> Operands {
    const Layout& source = value_v<typename Copy::SrcLayout>;
    const Layout& destination = value_v<typename Copy::DstLayout>;
    int factor = bits;
    const IntTuple in_bits = tile.transform([&](std::int64_t extent) { return extent * std::exchange(factor, 1); });
    return {thread_value("src-bits", source, in_bits, 0), thread_value("dst-bits", destination, in_bits, 0),
            thread_value("src", value::upcast(source, bits), tile, bits / 8),
            thread_value("dst", value::upcast(destination, bits), tile, bits / 8)};
  };
}

void add_mma(std::vector<Atom>& atoms) {
  const auto add = [&](std::string_view ptx, const std::string& cute, Operands (*operands)(int)) {
    atoms.push_back({{fmt::format("mma.sync.aligned.{}", ptx), cute}, operands});
  };
  add("m16n8k16.row.col.f32.f16.f16.f32", "SM80_16x8x16_F32F16F16F32_TN", mma_operands<MmaSyncLayouts<2>>);
  add("m16n8k16.row.col.f16.f16.f16.f16", "SM80_16x8x16_F16F16F16F16_TN", mma_operands<MmaSyncLayouts<2>>);
  add("m16n8k16.row.col.f32.bf16.bf16.f32", "SM80_16x8x16_F32BF16BF16F32_TN", mma_operands<MmaSyncLayouts<2>>);
  add("m16n8k8.row.col.f32.tf32.tf32.f32", "SM80_16x8x8_F32TF32TF32F32_TN", mma_operands<MmaSyncLayouts<4>>);
  add("m16n8k32.row.col.s32.s8.s8.s32", "SM80_16x8x32_S32S8S8S32_TN", mma_operands<MmaSyncLayouts<1>>);
  add("m16n8k32.row.col.f32.e4m3.e4m3.f32", "SM89_16x8x32_F32E4M3E4M3F32_TN", mma_operands<MmaSyncLayouts<1>>);
  add("m8n8k4.row.col.f32.f16.f16.f32", "SM70_8x8x4_F32F16F16F32_TN", mma_operands<VoltaMmaLayouts<true, true>>);
  add("m8n8k4.col.row.f32.f16.f16.f32", "SM70_8x8x4_F32F16F16F32_NT", mma_operands<VoltaMmaLayouts<false, true>>);
  add("m8n8k4.row.col.f16.f16.f16.f16", "SM70_8x8x4_F16F16F16F16_TN", mma_operands<VoltaMmaLayouts<true, false>>);
  add("m8n8k4.col.row.f16.f16.f16.f16", "SM70_8x8x4_F16F16F16F16_NT", mma_operands<VoltaMmaLayouts<false, false>>);
  for (const auto& [ptx, cute] : {std::pair{"f16.f16", "F16F16"}, {"bf16.bf16", "BF16BF16"}}) {
    atoms.push_back({{fmt::format("mma.sp.sync.aligned.m16n8k32.row.col.f32.{}.f32", ptx),
                      fmt::format("SM80_SPARSE_16x8x32_F32{}F32_TN", cute)},
                     mma_operands<SparseMmaLayouts>});
  }
}

template <int kBytes>
void add_wgmma(std::vector<Atom>& atoms, std::string_view ptx_types, std::string_view cute_types) {
  constexpr int kDepth = 32 / kBytes;
  constexpr std::string_view kSuffix = kBytes == 2 ? "" : "_TN";
  for (int n = 8; n <= 256; n += 8) {
    const std::string cute = fmt::format("SM90_64x{}x{}_{}", n, kDepth, cute_types);
    atoms.push_back({{fmt::format("wgmma.mma_async.sync.aligned.m64n{}k{}.{}", n, kDepth, ptx_types),
                      fmt::format("{}_RS{}", cute, kSuffix)},
                     [n](int) { return widen_wgmma(mma_operands<WgmmaLayouts<8, kBytes, true>>(0), n); },
                     n == 64});
    atoms.push_back({{fmt::format("{}_SS{}", cute, kSuffix)},
                     [n](int) { return widen_wgmma(mma_operands<WgmmaLayouts<8, kBytes, false>>(0), n); },
                     n == 64});
  }
}

template <int kCount, bool kTranspose>
void add_matrix_moves(std::vector<Atom>& atoms) {
  const std::string ptx = fmt::format("sync.aligned.m8n8.x{}{}.shared.b16", kCount, kTranspose ? ".trans" : "");
  const std::string words = kTranspose ? fmt::format("U16x{}", 2 * kCount) : fmt::format("U32x{}", kCount);
  const char order = kTranspose ? 'T' : 'N';
  atoms.push_back({{"ldmatrix." + ptx, fmt::format("SM75_{}_LDSM_{}", words, order)},
                   copy_operands<LdmatrixLayouts<kCount, kTranspose>>({8, 8, kCount}, 16)});
  atoms.push_back({{"stmatrix." + ptx, fmt::format("SM90_{}_STSM_{}", words, order)},
                   copy_operands<StmatrixLayouts<kCount, kTranspose>>({8, 8, kCount}, 16)});
}

template <int kRepeats>
void add_tensor_memory_loads(std::vector<Atom>& atoms) {
  const auto names = [](int lanes, int bits) -> Words {
    return {fmt::format("tcgen05.ld.sync.aligned.{}x{}b.x{}.b32", lanes, bits, kRepeats),
            fmt::format("SM100_TMEM_LOAD_{}dp{}b{}x", lanes, bits, kRepeats)};
  };
  atoms.push_back({names(32, 32), copy_operands<TmemLoad32x32Layouts<kRepeats>>({kRepeats, 32}, 32), kRepeats == 1});
  if constexpr (kRepeats <= 32) {
    atoms.push_back(
        {names(16, 256), copy_operands<TmemLoad16x256Layouts<kRepeats>>({8 * kRepeats, 16}, 32), kRepeats == 1});
  }
  if constexpr (kRepeats < 128) add_tensor_memory_loads<2 * kRepeats>(atoms);
}

template <Major kMajor, int kRowBytes = 16>
void add_shared_memory_blocks(std::vector<Atom>& atoms) {
  const auto operands = [](int element_bytes) -> Operands {
    using OfBytes = SmemAtom<char, kMajor, kRowBytes>;
    using Sw = OfBytes::SwizzleType;
    Mapping block{.layout = value::upcast(value_v<decltype(OfBytes{}.plain())>, element_bytes),
                  .element_bytes = element_bytes};
    if (Sw::kBits > 0) block.swizzle = swizzle_on_elements({Sw::kBits, Sw::kBase, Sw::kShift}, element_bytes);
    return {{"elements", block}};
  };
  const std::string_view major = kMajor == Major::K ? "K" : "MN";
  const bool swizzled = kRowBytes > 16;
  atoms.push_back({{fmt::format("smem.{}.{}", major, swizzled ? fmt::format("{}B", kRowBytes) : "none"),
                    fmt::format("Layout_{}_{}_Atom", major, swizzled ? fmt::format("SW{}", kRowBytes) : "INTER")},
                   operands});
  if constexpr (kRowBytes < 128) add_shared_memory_blocks<kMajor, 2 * kRowBytes>(atoms);
}

std::vector<Atom> make_atoms() {
  std::vector<Atom> atoms;
  add_mma(atoms);
  add_matrix_moves<1, false>(atoms);
  add_matrix_moves<2, false>(atoms);
  add_matrix_moves<4, false>(atoms);
  add_matrix_moves<1, true>(atoms);
  add_matrix_moves<2, true>(atoms);
  add_matrix_moves<4, true>(atoms);
  add_shared_memory_blocks<Major::K>(atoms);
  add_shared_memory_blocks<Major::MN>(atoms);
  add_tensor_memory_loads<1>(atoms);
  add_wgmma<2>(atoms, "f32.f16.f16", "F32F16F16");
  add_wgmma<2>(atoms, "f16.f16.f16", "F16F16F16");
  add_wgmma<2>(atoms, "f32.bf16.bf16", "F32BF16BF16");
  add_wgmma<4>(atoms, "f32.tf32.tf32", "F32TF32TF32");
  add_wgmma<1>(atoms, "f32.e4m3.e4m3", "F32E4M3E4M3");
  return atoms;
}

const std::vector<Atom>& atoms() {
  static const std::vector<Atom> all = make_atoms();
  return all;
}

/// Lower-case words, each between dots: `.mma.m16n8k16.a.`
std::string dotted(const std::string& name) {
  std::string result = "." + name + ".";
  for (char& c : result) c = c == '_' || c == '-' ? '.' : static_cast<char>(std::tolower(c));
  return result;
}

/// Whether `typed` has the first word of `full` and at least one more, in the same order. Both are dotted.
bool abbreviates(std::string_view typed, std::string_view full) {
  int words = 0;
  for (; typed.size() > 1; ++words) {
    const std::string_view word = typed.substr(0, typed.find('.', 1) + 1);
    const std::size_t found = full.find(word);
    if (found == std::string_view::npos || (words == 0 && found != 0)) return false;
    full.remove_prefix(found + word.size() - 1);
    typed.remove_prefix(word.size() - 1);
  }
  return words > 1;
}

/// Takes the operand off the end of a dotted name, and returns it as Operand::name has it.
std::string take_operand(std::string& name) {
  constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {{".a.", "A"},
                                                                          {".alayout.", "A"},
                                                                          {".b.", "B"},
                                                                          {".blayout.", "B"},
                                                                          {".c.", "C"},
                                                                          {".clayout.", "C"},
                                                                          {".d.", "C"},
                                                                          {".e.", "E"},
                                                                          {".lanes.", "lanes"},
                                                                          {".thrid.", "lanes"},
                                                                          {".src.", "src"},
                                                                          {".src.bits.", "src-bits"},
                                                                          {".srclayout.", "src-bits"},
                                                                          {".dst.", "dst"},
                                                                          {".dst.bits.", "dst-bits"},
                                                                          {".dstlayout.", "dst-bits"},
                                                                          {".elements.", "elements"}};
  for (const auto& [spelling, operand] : kSpellings) {
    if (!name.ends_with(spelling)) continue;
    name.resize(name.size() - spelling.size() + 1);
    return std::string(operand);
  }
  return "";
}

int bytes_of(const std::string& element) {
  constexpr std::pair<std::string_view, int> kTypes[] = {
      {"half_t", 2}, {"half", 2},   {"bfloat16_t", 2}, {"float", 4},        {"tfloat32_t", 4},
      {"double", 8}, {"int8_t", 1}, {"uint8_t", 1},    {"float_e4m3_t", 1}, {"float_e5m2_t", 1}};
  if (element.empty()) return 2;
  for (const auto& [type, bytes] : kTypes) {
    if (type == element) return bytes;
  }
  throw Refusal("the element type must be half_t, bfloat16_t, float, tfloat32_t, double, int8_t or float_e4m3_t");
}

Mapping pick_operand(const Atom& atom, const std::string& wanted, const std::string& element) {
  const Operands operands = atom.operands(atom.names[0].starts_with("smem") ? bytes_of(element) : 0);
  Words names;
  for (const Operand& operand : operands) names.push_back(operand.name);
  const auto found = wanted.empty() ? names.end() - 1 : std::ranges::find(names, wanted);
  if (found == names.end()) {
    throw Refusal(fmt::format("{} has no operand {}, only {}", atom.names[0], wanted, join(names, ", ")));
  }
  Mapping result = operands[found - names.begin()].mapping;
  if (operands.size() == 1) {
    result.remark = fmt::format("{}, in {}-byte elements", atom.names.back(), result.element_bytes);
    return result;
  }
  result.remark = fmt::format("{} of {}", *found, atom.names[0]);
  if (result.tile) result.remark += ": (thread, value) to a column-major index into " + text_of(*result.tile);
  if (wanted.empty()) result.remark += "\nTo choose an operand, add ." + join(names, " or .");
  return result;
}

}  // namespace

std::optional<Mapping> find_atom(const std::string& name, const std::string& element) {
  std::string typed = dotted(name);
  const std::string operand = take_operand(typed);
  for (const std::string_view scope : {".gmma.", ".umma."}) {
    if (typed.starts_with(scope)) typed.erase(0, scope.size() - 1);
  }
  if (const std::size_t block = typed.find(".smem."); block != std::string::npos) typed.erase(0, block);
  for (const Atom& atom : atoms()) {
    for (const std::string& full : atom.names) {
      if (std::tolower(full[0]) == typed[1] && abbreviates(typed, dotted(full))) {
        return pick_operand(atom, operand, element);
      }
    }
  }
  return std::nullopt;
}

std::vector<std::string> atom_names() {
  Words names;
  for (const Atom& atom : atoms()) {
    if (atom.listed) names.insert(names.end(), atom.names.begin(), atom.names.end());
  }
  return names;
}

std::string list_atoms() {
  std::string text;
  for (const Atom& atom : atoms()) {
    if (atom.listed)
      text += fmt::format("  {:<54} {}\n", atom.names.size() > 1 ? atom.names[0] : "", atom.names.back());
  }
  return text;
}

}  // namespace tw::cli::calculator
