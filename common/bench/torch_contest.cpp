#include "bench/torch_contest.hpp"

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <reproc++/reproc.hpp>
#include <tuple>

namespace tw::bench {
namespace {

// A script from beside this program, running on libtilewright.so. What it has to complain of goes to our stderr.
class Script {
 public:
  Script(const char* name, const std::vector<std::string>& arguments) : name_(name) {
    const std::filesystem::path folder = std::filesystem::canonical("/proc/self/exe").parent_path();
    const char* python = std::getenv("PYTHON");
    std::vector<std::string> command = {python != nullptr ? python : "python3", folder / name,
                                        folder / "libtilewright.so"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    reproc::options options;
    options.redirect.err.type = reproc::redirect::parent;
    started_ = !process_.start(command, options);
  }
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script() { std::ignore = process_.close(reproc::stream::in); }  // That ends it.

  void write_line(std::string line) {
    line += '\n';
    process_.write(reinterpret_cast<const std::uint8_t*>(line.data()), line.size());
  }

  std::string read_line() {
    constexpr int kNoPeer = 3;
    std::string line;
    for (std::uint8_t byte = 0; started_ && !process_.read(reproc::stream::out, &byte, 1).second;) {
      if (byte == '\n') return line;
      line += static_cast<char>(byte);
    }
    if (started_ && process_.wait(reproc::infinite).first != kNoPeer) throw std::runtime_error(name_ + " failed");
    throw MissingPeer("PyTorch 2.8 or later for CUDA, in python3 or in the interpreter that PYTHON names");
  }

 private:
  std::string name_;
  reproc::process process_;
  bool started_ = false;
};

Outcome parse_outcome(const std::string& line) {
  const auto answer = nlohmann::json::parse(line);
  Outcome outcome;
  outcome.fault = answer.at("fault");
  if (answer.contains("missing")) throw MissingPeer(outcome.fault);
  const auto errors_of = [](const nlohmann::json& side) { return Errors{side.at("rms"), side.at("max")}; };
  for (const auto& one : answer.value("errors", nlohmann::json::array())) {
    outcome.errors.push_back({one.at("kernel"), one.at("work"), one.at("form"), one.at("deviation"),
                              errors_of(one.at("ours")), errors_of(one.at("peer"))});
  }
  if (!outcome.timed()) return outcome;
  outcome.ours = summarise(answer.at("ours_us"));
  outcome.peer = summarise(answer.at("peer_us"));
  outcome.flops = answer.at("flops");
  outcome.bytes = answer.value("bytes", 0.0);
  return outcome;
}

}  // namespace

Outcome torch_contest(const std::vector<std::string>& arguments) {
  return parse_outcome(Script("torch_contest.py", arguments).read_line());
}

Outcome attention_contest(const std::string& row) {
  static Script script("attention_contest.py", {});
  // If there is no PyTorch this throws, and does so again for each later row.
  [[maybe_unused]] static const std::string kReady = script.read_line();
  script.write_line(row);
  return parse_outcome(script.read_line());
}

}  // namespace tw::bench
