#include "bench/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "bench/report.hpp"
#include "harness/device.hpp"

namespace tw::bench {
namespace {

Provenance describe(const cudaDeviceProp& card, const std::string& commit) {
  int version = 0;
  harness::require_cuda(cudaRuntimeGetVersion(&version), "report its version");
  const std::time_t now = std::time(nullptr);
  char date[sizeof("2000-01-01")]{};
  std::strftime(date, sizeof(date), "%F", std::gmtime(&now));
  return {card.name, fmt::format("{}.{}", version / 1000, version % 1000 / 10), date, commit};
}

bool can_run(const cudaDeviceProp& card, Needs needs) {
  if (needs == Needs::kSm100a) return card.major == 10 && card.minor == 0;
  return needs == Needs::kSm90a ? card.major == 9 : card.major >= (needs == Needs::kSm90 ? 9 : 8);
}

const char* cards_of(Needs needs) {
  if (needs == Needs::kSm90a) return "a Hopper card";
  if (needs == Needs::kSm100a) return "compute capability 10.0, such as a B200's";
  return needs == Needs::kSm90 ? "SM90 or later" : "SM80 or later";
}

}  // namespace

cudaDeviceProp find_card() {
  cudaDeviceProp card{};
  if (harness::simulated()) throw UsageError("the simulator does not model time, so there is nothing to measure in it");
  if (const cudaError_t error = cudaGetDeviceProperties(&card, 0); error != cudaSuccess) {
    throw UsageError(fmt::format("timing needs a GPU, and CUDA finds none ({}). `./tw tour` works without one.",
                                 cudaGetErrorString(error)));
  }
  return card;
}

std::optional<std::string> take_option(std::vector<std::string>& words, const std::string& name) {
  const auto option = std::ranges::find(words, name);
  if (option == words.end()) return {};
  if (option + 1 == words.end()) throw UsageError(name + " needs a value");
  std::string value = option[1];
  words.erase(option, option + 2);
  return value;
}

Request take_request(std::vector<std::string>& words) {
  Request request;
  request.json = take_option(words, "--json").value_or("");
  request.commit = take_option(words, "--commit").value_or("unknown");
  request.named_rows = !words.empty();
  return request;
}

const Row& find_row(const std::vector<Row>& known, const std::string& id, const std::string& alternatives) {
  if (const auto row = std::ranges::find(known, id, &Row::id); row != known.end()) return *row;
  std::string ids;
  for (const Row& other : known) ids += " " + other.id;
  throw UsageError(fmt::format("there is no benchmark named '{}'. These exist:{}{}", id, ids, alternatives));
}

int run(const Request& request) {
  const cudaDeviceProp card = find_card();
  if (!request.json.empty() && !std::ofstream(request.json, std::ios::app)) {  // Not only after minutes of timing.
    throw UsageError(fmt::format("cannot write {}", request.json));
  }
  std::vector<Result> results;
  for (const Row& row : request.rows) {
    if (can_run(card, row.needs)) {
      fmt::print(stderr, "timing {}\n", row.id);
      try {
        results.push_back({row, row.run()});
      } catch (const MissingPeer& missing) {
        fmt::print(stderr, "skipped: {} needs {}\n", row.id, missing.what());
      }
      continue;
    }
    const std::string reason = fmt::format("{} needs {}, and this card is {}", row.id, cards_of(row.needs), card.name);
    if (request.named_rows) throw UsageError(reason);
    fmt::print(stderr, "skipped: {}\n", reason);
  }
  const Provenance provenance = describe(card, request.commit);
  fmt::print("{}", format_table(provenance, results));
  if (!request.json.empty() && !(std::ofstream(request.json) << format_json(provenance, results) << std::flush)) {
    throw UsageError(fmt::format("cannot write {}", request.json));
  }
  if (!std::ranges::all_of(results, [](const Result& result) { return result.outcome.fault.empty(); })) return 1;
  return request.named_rows && results.size() < request.rows.size() ? 3 : 0;
}

int guarded_main(int argc, char** argv, int (*body)(std::vector<std::string>)) {
  try {
    return body({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tw bench: %s\n", error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace tw::bench
