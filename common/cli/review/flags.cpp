#include "cli/review/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/command.hpp"
#include "cli/support/files.hpp"
#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

constexpr int kOldestTarget = 75;  // Of CUDA 13.
constexpr int kNewestSimulated = 100;

bool is_among(std::string_view word, std::string_view list) {
  return contains(fmt::format(" {} ", list), fmt::format(" {} ", word));
}

// Each of these takes a value.
constexpr const char* kTargetFlags = "-arch --gpu-architecture -gencode --generate-code";
constexpr const char* kDroppedWithValue =
    "-o --output-file -odir --output-directory -cudart --cudart -keep-dir --keep-dir -code --gpu-code -run-args "
    "--run-args -MF --dependency-output -MT --dependency-target-name -time --time";
constexpr const char* kLinkFlags = "-l --library -L --library-path -Xlinker --linker-options";
constexpr const char* kOtherValueFlags =
    "-x --x -rdc --relocatable-device-code -include --pre-include -D --define-macro -U --undefine-macro -I "
    "--include-path -isystem --system-include -ccbin --compiler-bindir -O --optimize -Ofc --Ofast-compile -dopt --dopt "
    "-std --std -Xcompiler --compiler-options -Xptxas --ptxas-options -Xnvlink --nvlink-options -Xcudafe -Xfatbin "
    "-Xcicc -t --threads -split-compile --split-compile -maxrregcount --maxrregcount -Werror --Werror -diag-error "
    "--diag-error -diag-suppress --diag-suppress -diag-warn --diag-warn -optf --options-file -default-stream "
    "--default-stream -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad -cudadevrt --cudadevrt "
    "-ftemplate-depth --ftemplate-depth -ftemplate-backtrace-limit --ftemplate-backtrace-limit -compress-mode "
    "--compress-mode -static-global-template-stub --static-global-template-stub";

// These choose what nvcc makes, or link NVIDIA's runtime into the program.
constexpr const char* kDropped =
    "-c --compile -ptx --ptx -cubin --cubin -fatbin --fatbin -cuda --cuda -E --preprocess -M -MM -MD -MMD -MP "
    "--generate-dependencies-with-compile -shared --shared -lib --lib -link --link -dlink --device-link -run --run "
    "-keep --keep -save-temps --save-temps -v --verbose -dryrun --dryrun -lineinfo --generate-line-info -dw --device-w "
    "-lcudart_static -lcudart -lcuda -lcublas -lcublas_static -lcudadevrt";

/// The digits after the last `prefix`, and the letter after them.
std::optional<std::pair<int, std::string>> architecture_after(const std::string& text, const std::string& prefix) {
  const std::size_t at = text.rfind(prefix);
  if (at == std::string::npos) return {};
  const int number = leading_integer(text.substr(at + prefix.size()));
  if (number <= 0) return {};
  const std::string letter = text.substr(at + prefix.size() + std::to_string(number).size(), 1);
  return std::pair{number, letter == "a" || letter == "f" ? letter : ""};
}

void add_target(Flags& flags, const std::string& value) {
  if (is_among(value, "native all all-major")) return;
  const auto machine = architecture_after(value, "sm_");
  const auto ptx = contains(value, "compute_") ? architecture_after(value, "compute_") : machine;
  if (!ptx) throw Error(fmt::format("'{}' names no GPU architecture. Write, for example, -arch=sm_90a", value));
  Target target{ptx->first, ptx->second, machine.value_or(*ptx).first};
  if (target.suffix.empty() && machine && machine->first == target.ptx) target.suffix = machine->second;
  flags.targets.push_back(target);
}

void add_flag(Flags& flags, const std::string& name, const std::string& value, std::vector<std::string> words) {
  if (is_among(name, kTargetFlags)) {
    add_target(flags, value);
  } else if (is_among(name, "-x --x")) {
    flags.all_are_cuda = value == "cu";
  } else if (is_among(name, "-rdc --relocatable-device-code -dc --device-c -dlto --dlink-time-opt")) {
    flags.is_relocatable = value != "false";
  } else if (is_among(name, "-G --device-debug")) {
    flags.changes.emplace_back("-G is left out, so that registers and counters are those of optimised code.");
  } else if (!is_among(name, kDropped) && !is_among(name, kDroppedWithValue) && !is_among(name + value, kDropped)) {
    const bool links = is_among(name, kLinkFlags) || name.starts_with("-L") ||
                       (name.starts_with("-l") && !name.starts_with("-ldir") && !name.starts_with("-lto"));
    std::ranges::move(words, std::back_inserter(links ? flags.link : flags.compile));
  }
}

void add_file(Flags& flags, const std::string& word) {
  const bool is_binary = is_among(fs::path(word).extension().string(), ".o .a .so") || contains(word, ".so.");
  if (fs::is_directory(word)) throw Error(word + " is a folder; name the source files in it");
  if (!is_source(word) && !is_binary) {
    throw Error(fmt::format("'{}' is no source file, object or library. Arguments for the program go after --{}", word,
                            fs::exists(word) ? "; ./tw sim runs one that is already built" : ""));
  }
  if (!fs::exists(word)) throw Error("there is no file " + word);
  const std::string path = fs::absolute(word).lexically_normal();
  if (const std::size_t at = path.find_first_of("$`\"\\\n"); at != std::string::npos) {
    throw Error(fmt::format("the path {} holds '{}', which nvcc hands to a shell. Rename it", path, path[at]));
  }
  (is_binary ? flags.link : flags.sources).push_back(path);
}

}  // namespace

std::string Target::gencode() const {
  return fmt::format("--generate-code=arch=compute_{0}{1},code=[compute_{0}{1},sm_{2}{1}]", ptx, suffix, machine);
}

bool Flags::has(const std::string& short_name, const std::string& long_name) const {
  return std::ranges::any_of(
      compile, [&](const std::string& flag) { return flag.starts_with(short_name) || flag.starts_with(long_name); });
}

bool takes_value(const std::string& flag) {
  return is_among(flag, kTargetFlags) || is_among(flag, kDroppedWithValue) || is_among(flag, kLinkFlags) ||
         is_among(flag, kOtherValueFlags);
}

bool is_source(const std::string& word) {
  return is_among(fs::path(word).extension().string(), ".cu .cuh .cpp .cc .cxx .c .h .hpp");
}

Flags read_flags(const std::vector<std::string>& words) {
  Flags flags;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!word.starts_with('-')) {
      add_file(flags, word);
    } else if (!takes_value(word)) {
      const std::size_t equals = word.find('=');
      add_flag(flags, word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1), {word});
    } else if (++i < words.size()) {
      add_flag(flags, word, words[i], {word, words[i]});
    } else {
      throw Error(word + " needs a value");
    }
  }
  if (flags.sources.empty()) throw Error("name the file to review: ./tw review FILE.cu [nvcc flags] [-- ARG...]");
  return flags;
}

Target choose_target(const Flags& flags, const std::string& card) {
  const int newest = card.empty() ? 90 : leading_integer(card);
  if (flags.targets.empty()) return {newest, newest == 80 ? "" : "a", newest};
  // Of those that the card runs the newest is best, and of the others the oldest.
  Target target = std::ranges::max(flags.targets, {}, [newest](const Target& one) {
    return std::tuple(one.ptx <= newest ? one.ptx : -one.ptx, one.suffix == "a", one.machine);
  });
  target.ptx = std::max(target.ptx, kOldestTarget);
  target.machine = std::max(target.machine, target.ptx);
  if (target.suffix.empty()) target.ptx = std::min(target.ptx, kNewestSimulated);
  return target;
}

}  // namespace tw::cli::review
