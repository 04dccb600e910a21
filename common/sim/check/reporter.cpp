#include "check/reporter.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "check/source_lines.hpp"
#include "exec/address.hpp"
#include "exec/launch.hpp"

namespace tw::sim {
namespace {

std::string position_name(Dim3 position, Dim3 extent) {
  if (extent.y == 1 && extent.z == 1) return std::to_string(position.x);
  return "(" + std::to_string(position.x) + "," + std::to_string(position.y) + "," + std::to_string(position.z) + ")";
}

std::string action_of(AccessKind kind) {
  const std::string action = std::array{"read", "write", "update"}[static_cast<size_t>(kind.effect)];
  return kind.is_async() ? "asynchronous " + action + " issued by " : action + " by ";
}

}  // namespace

Finding* Reporter::open(std::string_view kind, uint32_t instruction, uint32_t other, int weight) {
  const Program& program = launch_.program();
  const uint32_t line = program.code[instruction].line;
  const uint32_t other_line = program.code[other].line;
  const auto [found, is_new] = entries_.try_emplace({std::min(line, other_line), std::max(line, other_line), kind},
                                                    Entry{findings_.size(), weight});
  Entry& entry = found->second;
  Finding& finding = is_new ? findings_.emplace_back() : findings_[entry.number];
  if (!is_new) {
    ++finding.count;
    if (weight <= entry.weight) return nullptr;
    entry.weight = weight;
  }
  finding.kind = kind;
  finding.kernel = launch_.kernel().function->name;
  finding.source = program.lines[line];
  return &finding;
}

bool Reporter::has_error() const { return std::ranges::count(findings_, Severity::kError, &Finding::severity) != 0; }

Site Reporter::site(uint32_t instruction, std::string what) const {
  const Program& program = launch_.program();
  const ptx::Statement& statement = *program.origins[instruction].statement;
  return {std::move(what), statement.opcode, program.lines[program.code[instruction].line],
          inline_chain(*program.module, statement)};
}

Site Reporter::site(const Event& event, unsigned lane) const {
  return site(event.instruction, action_of(event.kind) + thread_name(event.actor, lane));
}

std::string Reporter::block_name(uint32_t cta_number) const {
  return "block " + position_name(launch_.position_of(cta_number), launch_.config().grid);
}

std::string Reporter::thread_name(Actor actor, unsigned lane) const {
  const unsigned warp = actor % kActorsPerCta;
  const Dim3 block = launch_.config().block;
  return "thread " + position_name(position_in(block, warp * kWarpSize + lane), block) + " (warp " +
         std::to_string(warp) + ", lane " + std::to_string(lane) + ") of " + block_name(actor / kActorsPerCta);
}

std::string Reporter::line_name(uint32_t instruction) const {
  const SourceLine& line = launch_.program().lines[launch_.program().code[instruction].line];
  return line.file.substr(line.file.find_last_of('/') + 1) + ":" + std::to_string(line.line);
}

std::string Reporter::place(const Buffer& buffer, uint64_t address) {
  if (buffer.address == kTensorWindow) {
    const auto cell = static_cast<uint32_t>(address);
    return "lane " + std::to_string(cell >> 16) + ", column " + std::to_string(cell & 0xffff) + " of " + buffer.name;
  }
  return "byte " + std::to_string(static_cast<int64_t>(address - buffer.address)) + " of " + buffer.name;
}

std::string variable_name(const std::string& mangled) {
  const std::unique_ptr<char, decltype(&std::free)> plain(
      mangled.starts_with("_Z") ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
  const std::string name = plain ? plain.get() : mangled;
  return "`" + name.substr(name.find_last_of(':') + 1) + "`";
}

std::string hex(uint64_t value) {
  std::array<char, 16> digits{};
  return "0x" + std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr);
}

std::string counted(int64_t count, const char* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace tw::sim
