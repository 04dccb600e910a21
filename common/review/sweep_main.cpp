// tw-sweep ANSWER gemm|attention MODULE list
// tw-sweep ANSWER gemm|attention MODULE NUMBER [CAPSTONE]
//
// `tw review --as` runs this in the simulator. MODULE and CAPSTONE are shared libraries with an adapter each. It writes
// to the file ANSWER, since a launcher may print anything.
//   list     A line with "fp32" or "16-bit"; then for each problem a line with its SMs (or 0) and its name.
//   NUMBER   Runs that problem of MODULE's, on CAPSTONE if given. A line each for the Result's kind, message and cure,
//            then its detail.
// If the adapter is at fault, the first line is "bad-adapter", and the rest says why.
#include <dlfcn.h>
#include <fmt/format.h>

#include <fstream>
#include <stdexcept>

#include "review/problems.hpp"

namespace tw::review {
namespace {

template <class Adapter>
Adapter load(const std::string& module, const std::string& function) {
  void* library = dlopen(module.c_str(), RTLD_NOW);
  if (library == nullptr) throw std::invalid_argument(fmt::format("The adapter cannot be loaded: {}", dlerror()));
  void* make = dlsym(library, function.c_str());
  if (make == nullptr) throw std::invalid_argument(fmt::format("No file defines {}(), the adapter.", function));
  return reinterpret_cast<Adapter (*)()>(make)();
}

Type input_of(const GemmAdapter& adapter) { return adapter.input; }
Type input_of(const AttentionAdapter& adapter) { return adapter.element; }

template <class Adapter>
std::string answer(const std::vector<std::string>& words) {
  const std::string function = "review_" + words[2];
  const auto adapter = load<Adapter>(words[3], function);
  const auto problems = problems_for(adapter);
  if (words[4] == "list") {
    std::string list = input_of(adapter) == Type::kF32 ? "fp32\n" : "16-bit\n";
    for (const auto& problem : problems) list += fmt::format("{} {}\n", problem.sms, problem.name);
    return list;
  }
  const Result result =
      problems.at(std::stoul(words[4])).run(words.size() > 5 ? load<Adapter>(words[5], function) : adapter);
  return fmt::format("{}\n{}\n{}\n{}", result.kind, result.message, result.cure, result.detail);
}

}  // namespace
}  // namespace tw::review

int main(int argc, char** argv) {
  using namespace tw::review;
  if (argc < 5) {
    std::fputs("tw-sweep is a part of `tw review --as`.\n", stderr);
    return 2;
  }
  try {
    const std::vector<std::string> words(argv, argv + argc);
    const std::string text = words[2] == "gemm" ? answer<GemmAdapter>(words) : answer<AttentionAdapter>(words);
    return std::ofstream(argv[1]) << text << std::flush ? 0 : 2;
  } catch (const std::invalid_argument& error) {
    std::ofstream(argv[1]) << "bad-adapter\n" << error.what();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return 2;
}
