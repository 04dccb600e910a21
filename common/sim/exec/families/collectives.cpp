// Instructions through which the lanes of a warp exchange values. Each handler runs once its members have arrived.
#include <algorithm>
#include <array>

#include "exec/families/families.hpp"
#include "exec/scalar.hpp"
#include "exec/warp.hpp"

namespace tw::sim {
namespace {

enum class Shuffle : uint8_t { kUp, kDown, kButterfly, kIndex };
enum class Vote : uint8_t { kAll, kAny, kUniform, kBallot };
enum class Reduction : uint8_t { kAdd, kMin, kMax, kAnd, kOr, kXor };

/// The lanes that take part together with `lane`. Different lanes may have given different masks.
LaneMask members_of(const Warp& warp, const Instruction& in, unsigned lane) {
  return warp.read<uint32_t>(in.operands.back())[lane] & warp.active();
}

/// Operands: d, p, value, lane, segment mask and clamp, members.
template <Shuffle kShuffle>
void run_shuffle(Warp& warp, const Instruction& in) {
  const uint32_t* values = warp.read<uint32_t>(in.operands[2]);
  const uint32_t* offsets = warp.read<uint32_t>(in.operands[3]);
  const uint32_t* bounds = warp.read<uint32_t>(in.operands[4]);
  PerLane<uint32_t> sources;
  PerLane<uint32_t> in_range;
  for (int lane = 0; lane < 32; ++lane) {
    const auto offset = static_cast<int>(offsets[lane] % kWarpSize);
    const auto segment = static_cast<int>((bounds[lane] >> 8) % kWarpSize);
    const int limit = (lane & segment) | (static_cast<int>(bounds[lane] % kWarpSize) & ~segment);
    int source = (lane & segment) | (offset & ~segment);
    if (kShuffle == Shuffle::kUp) source = lane - offset;
    if (kShuffle == Shuffle::kDown) source = lane + offset;
    if (kShuffle == Shuffle::kButterfly) source = lane ^ offset;
    in_range[lane] = kShuffle == Shuffle::kUp ? source >= limit : source <= limit;
    sources[lane] = in_range[lane] ? source : lane;
  }
  warp.write<uint32_t>(in.operands[0], [&](unsigned lane) { return values[sources[lane]]; });
  warp.write<uint32_t>(in.operands[1], [&](unsigned lane) { return in_range[lane]; });
}

void run_vote(Warp& warp, const Instruction& in) {
  const auto vote = in.options<Vote>();
  const LaneMask ayes = warp.predicate(in.operands[1]);
  warp.write<uint32_t>(in.operands[0], [&](unsigned lane) -> uint32_t {
    const LaneMask members = members_of(warp, in, lane);
    const LaneMask ballot = ayes & members;
    switch (vote) {
      case Vote::kAll: return ballot == members;
      case Vote::kAny: return ballot != 0;
      case Vote::kUniform: return ballot == 0 || ballot == members;
      default: return ballot;
    }
  });
}

/// Operands: d, p, value, members. The option is true for `.all`.
void run_match(Warp& warp, const Instruction& in) {
  PerLane<LaneMask> matches{};
  for (const unsigned lane : LanesOf(warp.active())) {
    const LaneMask members = members_of(warp, in, lane);
    const uint64_t own = warp.value(in.operands[2], lane);
    const LaneMask alike =
        members & lanes_where([&](unsigned other) { return warp.value(in.operands[2], other) == own; });
    matches[lane] = in.options<bool>() && alike != members ? 0 : alike;
  }
  for (const unsigned lane : LanesOf(warp.active())) {
    warp.set(in.operands[0], lane, matches[lane]);
    warp.set(in.operands[1], lane, matches[lane] != 0);
  }
}

uint64_t reduce(const Form& form, uint64_t a, uint64_t b) {
  switch (static_cast<Reduction>(form.mode)) {
    case Reduction::kAdd: return a + b;
    case Reduction::kMin: return form.type.less(a, b) ? a : b;
    case Reduction::kMax: return form.type.less(a, b) ? b : a;
    case Reduction::kAnd: return a & b;
    case Reduction::kOr: return a | b;
    default: return a ^ b;
  }
}

void run_redux(Warp& warp, const Instruction& in) {
  const auto form = in.options<Form>();
  const auto value = [&](unsigned lane) { return form.type.extend(warp.value(in.operands[1], lane)); };
  warp.write<uint32_t>(in.operands[0], [&](unsigned lane) {
    uint64_t total = value(lane);
    for (const unsigned other : LanesOf(members_of(warp, in, lane) & ~lane_bit(lane)))
      total = reduce(form, total, value(other));
    return total;
  });
}

void run_elect(Warp& warp, const Instruction& in) {
  PerLane<uint32_t> leaders;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) leaders[lane] = first_lane(members_of(warp, in, lane));
  warp.write<uint32_t>(in.operands[0], [&](unsigned lane) { return leaders[lane]; });
  warp.write<bool>(in.operands[1], [&](unsigned lane) { return leaders[lane] == lane; });
}

void run_activemask(Warp& warp, const Instruction& in) {
  warp.write<uint32_t>(in.operands[0], [&](unsigned) { return warp.active(); });
}

Handler decode_shuffle(Decoder& decoder) {
  const auto mode = decoder.take_one_of({"up", "down", "bfly", "idx"});
  if (!mode || !decoder.take("sync") || !decoder.take("b32")) return nullptr;
  decoder.destination_pair(0, Type::kB32, Type::kPred);
  for (size_t i = 1; i <= 3; ++i) decoder.source(i, Type::kB32);
  decoder.members(4);
  return std::array{run_shuffle<Shuffle::kUp>, run_shuffle<Shuffle::kDown>, run_shuffle<Shuffle::kButterfly>,
                    run_shuffle<Shuffle::kIndex>}[*mode];
}

Handler decode_vote(Decoder& decoder) {
  const auto mode = decoder.take_one_of({"all", "any", "uni", "ballot"});
  const auto type = take_type_among(decoder, {Type::kPred, Type::kB32});
  if (!mode || !type || !decoder.take("sync")) return nullptr;
  decoder.destination(0, *type);
  decoder.source(1, Type::kPred);
  decoder.members(2);
  decoder.set_options(static_cast<Vote>(*mode));
  return run_vote;
}

Handler decode_match(Decoder& decoder) {
  const auto mode = decoder.take_one_of({"any", "all"});
  const auto type = take_type_among(decoder, {Type::kB32, Type::kB64});
  if (!mode || !type || !decoder.take("sync")) return nullptr;
  decoder.destination_pair(0, Type::kB32, Type::kPred);
  decoder.source(1, *type);
  decoder.members(2);
  decoder.set_options(*mode == 1);
  return run_match;
}

Handler decode_redux(Decoder& decoder) {
  const auto mode = decoder.take_one_of({"add", "min", "max", "and", "or", "xor"});
  const auto type = take_type_among(decoder, {Type::kB32, Type::kU32, Type::kS32});
  if (!mode || !type || !decoder.take("sync")) return nullptr;
  decoder.destination(0, *type);
  decoder.source(1, *type);
  decoder.members(2);
  decoder.set_options(Form{.type = *type, .mode = static_cast<uint8_t>(*mode)});
  return run_redux;
}

Handler decode_elect(Decoder& decoder) {
  if (!decoder.take("sync")) return nullptr;
  decoder.destination_pair(0, Type::kB32, Type::kPred);
  decoder.members(1);
  return run_elect;
}

Handler decode_activemask(Decoder& decoder) {
  if (!decoder.take("b32")) return nullptr;
  decoder.destination(0, Type::kB32);
  return run_activemask;
}

constexpr auto kEntries = std::to_array<InstructionEntry>({
    {"shfl", "`.sync` with `.up`, `.down`, `.bfly`, `.idx`", decode_shuffle},
    {"vote", "`.sync` with `.all`, `.any`, `.uni`, `.ballot`", decode_vote},
    {"match", "`.any`, `.all`; 32 and 64 bits", decode_match},
    {"redux", "`.add`, `.min`, `.max`, `.and`, `.or`, `.xor` on integers", decode_redux},
    {"elect", "elects the lowest member", decode_elect},
    {"activemask", "`.b32`", decode_activemask},
});

}  // namespace

Family collectives_family() { return {"Warp collectives", kEntries}; }

}  // namespace tw::sim
