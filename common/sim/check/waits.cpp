#include "check/waits.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "check/source_lines.hpp"

namespace tw::sim {
namespace {

using OperandKind = ptx::Operand::Kind;

ptx::Operand operand_of(OperandKind kind, uint32_t index, int64_t value) {
  return {.kind = kind, .index = index, .value = value, .name = {}, .items = {}};
}

/// What is left of the statement at `index` without its synchronisation. Nothing if it has none.
std::optional<ptx::Statement> without_wait(const ptx::Statement& statement, uint32_t index) {
  const std::string& opcode = statement.opcode;
  const auto is_any = [&opcode](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&opcode](std::string_view prefix) { return opcode.starts_with(prefix); });
  };
  const auto replacement = [&statement](std::string name, std::vector<ptx::Operand> operands) {
    return ptx::Statement{std::move(name), statement.guard, std::move(operands), statement.location,
                          statement.ptx_line};
  };
  if (is_any({"mbarrier.try_wait", "mbarrier.test_wait"}) && !statement.operands.empty()) {
    return replacement("mov.pred", {statement.operands[0], operand_of(OperandKind::kInteger, 0, 1)});
  }
  if (is_any({"cp.async.wait_all"})) return replacement("cp.async.commit_group", {});
  // A barrier that also reduces has a result, which nothing could stand in for.
  const bool is_barrier = is_any({"bar.", "barrier."}) && opcode.find(".red.") == std::string::npos;
  if (is_barrier || is_any({"fence", "membar", "cp.async.wait_group", "cp.async.bulk.wait_group", "wgmma.fence",
                            "wgmma.wait_group", "tcgen05.wait", "tcgen05.fence", "griddepcontrol.wait"})) {
    return replacement("bra",
                       {operand_of(OperandKind::kLabel, index + 1, 0)});  // Labels count statements, so one must stay.
  }
  if (!is_any({"ld.", "st.", "atom.", "red."})) return {};
  for (const std::string_view order : {".acquire", ".release", ".acq_rel"}) {
    if (const size_t at = opcode.find(order); at != std::string::npos) {
      return replacement(std::string(opcode).replace(at, order.size(), ".relaxed"), statement.operands);
    }
  }
  return {};
}

}  // namespace

bool is_wait(const ptx::Statement& statement) { return without_wait(statement, 0).has_value(); }

size_t delete_waits(ptx::Module& module, const SourceLine& line) {
  const auto is_named = [&line](const SourceLine& frame) {
    return frame.line == line.line && (frame.file == line.file || frame.file.ends_with("/" + line.file));
  };
  size_t count = 0;
  for (ptx::Function& function : module.functions) {
    for (uint32_t index = 0; index < function.body.size(); ++index) {
      std::optional<ptx::Statement> rest = without_wait(function.body[index], index);
      if (!rest || std::ranges::none_of(inline_chain(module, *rest), is_named)) continue;
      function.body[index] = std::move(*rest);
      ++count;
    }
  }
  return count;
}

}  // namespace tw::sim
