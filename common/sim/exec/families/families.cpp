#include "exec/families/families.hpp"

#include "exec/decoder.hpp"

namespace tw::sim {

Handler decode_hint(Decoder& decoder) {
  while (decoder.take_prefixed("")) {
  }
  return [](Warp&, const Instruction&) {};
}

bool take_whole_warp(Decoder& decoder) {
  decoder.set_flags(Instruction::kAligned | Instruction::kWholeWarp);
  return decoder.take("sync") && decoder.take("aligned");
}

}  // namespace tw::sim
