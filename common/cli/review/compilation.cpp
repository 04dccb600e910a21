#include "cli/review/compilation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/review/ptxas.hpp"
#include "cli/running/diagnosis.hpp"
#include "cli/support/parallel.hpp"
#include "cli/support/process.hpp"
#include "cli/support/text.hpp"

namespace tw::cli::review {
namespace {

using Words = std::vector<std::string>;

Finding note(std::string kind, std::string message) {
  return {.kind = std::move(kind), .severity = Severity::kNote, .message = std::move(message)};
}

Finding obstacle_for(const Problem& problem, std::string cure = "") {
  Finding finding = obstacle(problem.kind, problem.message.substr(0, problem.message.find('\n')), std::move(cure));
  if (contains(problem.message, "\n")) finding.detail = problem.message.substr(problem.message.find('\n') + 1);
  finding.source = {problem.file, problem.line};
  return finding;
}

/// The target that would accept the instruction that ptxas has just refused.
std::optional<Target> target_needed(const std::string& output) {
  for (const std::string& line : split_lines(output)) {
    if (!line.starts_with("ptxas") || !contains(line, ".target")) continue;
    if (contains(line, "tcgen05") || contains(line, "cta_group") || contains(line, "sm_100")) return {{100, "a", 100}};
    if (contains(line, "wgmma") || contains(line, "setmaxnreg") || contains(line, "sm_90 or higher"))
      return {{90, "a", 90}};
  }
  return {};
}

class Builder {
 public:
  Builder(Review& review, const Installation& installation, const Flags& flags, Product product, fs::path folder)
      : review_(review), installation_(installation), flags_(flags), product_(product), folder_(std::move(folder)) {}

  bool compile(const Target& target) {
    target_ = target;
    sources_ = flags_.sources;
    compile_all();
    if (const auto needed = target_needed(failure()); needed && flags_.targets.empty() && needed != target_) {
      target_ = *needed;
      compile_all();
    }
    if (flags_.is_relocatable && contains(failure(), "Unresolved extern")) {
      join_cuda_sources();
      compile_all();
    }
    review_.target = target_.name();
    if (std::ranges::any_of(results_, &ProcessResult::status)) {
      review_.add(compile_error());
      return false;
    }
    for (std::size_t i = 0; i < sources_.size(); ++i) read_compiler_output(review_, results_[i].output, ptx_of(i));
    return true;
  }

  std::optional<fs::path> link() {
    fs::path product = folder_ / "bin" / fs::path(flags_.sources.front()).stem();
    fs::create_directories(product.parent_path());
    ProcessResult result = link_with(product, {});
    if (lacks(result, "cublas")) {
      const std::string tools = installation_.tools;
      result = link_with(product, {installation_.tools / "libtw_host_blas.so", "-Xlinker", "-rpath=\"" + tools + "\""});
      if (result.status == 0)
        review_.add(note("host-blas", "cuBLAS needs a GPU, so plain loops on the host stand in for its products."));
      if (lacks(result, "cublas")) result = link_with(product, {"-lcublas"});
    }
    review_.is_built = result.status == 0 || lacks(result, "main'");
    if (result.status == 0) return product;
    review_.add(review_.is_built
                    ? obstacle("no-main", "There is no main(), so the kernels were compiled, but none was run.",
                               "Name the file that has one too, or write an adapter for --as gemm or --as attention. "
                               "`./tw review --as gemm` alone prints one to start from.")
                    : obstacle_for(compiler_problem(result.output, {}, fs::current_path()),
                                   "Name every source file and library of the program."));
    return {};
  }

  const Target& target() const { return target_; }

 private:
  static bool lacks(const ProcessResult& result, const std::string& symbol) {
    return result.status != 0 && contains(result.output, "undefined reference to `" + symbol);
  }

  ProcessResult run_nvcc(const Words& step) const {
    Words words{installation_.nvcc, target_.gencode(), "-cudart=shared"};
    if (!installation_.host_compiler.empty() && !flags_.has("-ccbin", "--compiler-bindir"))
      append(words, {"-ccbin", installation_.host_compiler});
    append(words, flags_.compile);
    append(words, step);
    return run_process(words, {.environment = {{"LC_ALL", "C"}, {"TMPDIR", folder_}}});
  }

  fs::path folder_of(std::size_t source) const { return folder_ / "objects" / std::to_string(source); }

  bool is_cuda(const std::string& source) const {
    return flags_.all_are_cuda || source.ends_with(".cu") ||
           fs::path(source).extension().string().find('h') != std::string::npos;
  }

  /// Our additions only make nvcc accept more, and their folders come after the author's own.
  ProcessResult compile_one(std::size_t source) const {
    fs::create_directories(folder_of(source));
    Words words{"-lineinfo", "-Xptxas=-v", "--expt-relaxed-constexpr", "--extended-lambda", "--keep"};
    append(words, {"--keep-dir", folder_of(source), "-o", folder_of(source) / "unit.o", "-c", sources_[source]});
    if (is_cuda(sources_[source])) words.emplace_back("--x=cu");
    if (!flags_.has("-std", "--std")) words.emplace_back("-std=c++20");
    if (!flags_.has("-O", "--optimize")) words.emplace_back("-O1");
    if (product_ == Product::kModule) words.emplace_back("-Xcompiler=-fPIC");
    for (const fs::path& include : installation_.includes) append(words, {"-isystem", include});
    return run_nvcc(words);
  }

  void compile_all() {
    fs::remove_all(folder_ / "objects");
    results_.assign(sources_.size(), {});
    parallel_for(sources_.size(), [this](std::size_t source) { results_[source] = compile_one(source); });
  }

  /// The simulator cannot link device code, so files that call each other's become one.
  void join_cuda_sources() {
    std::string includes;
    for (const std::string& source : sources_) {
      if (is_cuda(source)) includes += fmt::format("#include \"{}\"\n", source);
    }
    std::erase_if(sources_, [this](const std::string& source) { return is_cuda(source); });
    write_file(sources_.emplace_back(folder_ / "joined.cu"), includes);
    review_.add(note("flags", "In place of -rdc, the CUDA files are compiled as one."));
  }

  std::string failure() const {
    const auto failed = std::ranges::find_if(results_, &ProcessResult::status);
    return failed == results_.end() ? "" : failed->output;
  }

  Finding compile_error() const {
    const std::string output = failure();
    if (const auto needed = target_needed(output); needed && needed != target_) {
      return obstacle("compile", fmt::format("This code uses instructions that {} does not have.", target_.name()),
                      fmt::format("Build it with -arch={}.", needed->name()));
    }
    const fs::path source = sources_[std::ranges::find_if(results_, &ProcessResult::status) - results_.begin()];
    std::string cure;
    if (contains(output, "No such file")) cure = "Pass the -I flags that its author builds it with.";
    if (contains(output, "Unresolved extern")) cure = "Name the file that defines it too, with -rdc=true.";
    if (contains(output, "Unknown option")) cure = "Whatever ./tw review --help does not list goes to nvcc.";
    if (contains(output, "fatal error: cut")) cure = "Pass -I with CUTLASS's headers, or run ./tw setup cutlass.";
    if (contains(output, "fatal error: torch/") || contains(output, "fatal error: ATen/"))
      cure = "PyTorch needs a GPU. Leave out the binding, and call the kernel's launcher from a main() or an adapter.";
    return obstacle_for(compiler_problem(output, source, fs::current_path()), cure);
  }

  std::string ptx_of(std::size_t source) const {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(source))) {
      if (entry.path().extension() == ".ptx") return read_file(entry.path());
    }
    return "";
  }

  ProcessResult link_with(const fs::path& product, const Words& libraries) const {
    Words words{"--no-device-link", "-Xlinker=--enable-new-dtags,--as-needed", "-o", product};
    if (product_ == Product::kModule) append(words, {"-shared", "-Xlinker=--no-undefined"});
    for (std::size_t source = 0; source < sources_.size(); ++source) words.push_back(folder_of(source) / "unit.o");
    append(words, flags_.link);
    append(words, libraries);
    words.emplace_back("-lcuda");
    return run_nvcc(words);
  }

  Review& review_;
  const Installation& installation_;
  const Flags& flags_;
  Product product_;
  fs::path folder_;
  Target target_;
  Words sources_;
  std::vector<ProcessResult> results_;  // One for each source.
};

/// A file that nvcc cannot read ends the review. One that it reads wrongly does so on the author's machine too.
bool is_readable(Review& review, const std::string& source) {
  const std::optional<Problem> problem = encoding_problem(read_file(source), source);
  if (!problem) return true;
  Finding finding = obstacle_for(*problem);
  if (problem->line > 0) {
    finding.severity = Severity::kWarning;
    finding.stops_review = false;
  }
  review.add(finding);
  return !finding.stops_review;
}

}  // namespace

std::optional<fs::path> build(Review& review, const Installation& installation, const Flags& flags,
                              const std::string& card, Product product, const fs::path& folder) {
  const Target target = choose_target(flags, card);
  review.target = target.name();
  for (const std::string& source : flags.sources) {
    if (!is_readable(review, source)) return {};
  }
  for (const std::string& change : flags.changes) review.add(note("flags", change));
  if (!flags.targets.empty() && std::ranges::count(flags.targets, target) == 0) {
    review.add(note("flags", fmt::format("The PTX is built for compute_{}, the nearest target that both nvcc 13 and "
                                         "the simulator know.",
                                         target.ptx)));
  }
  Builder builder(review, installation, flags, product, folder);
  if (!builder.compile(target)) return {};
  review.card = card.empty() ? builder.target().card() : card;
  return builder.link();
}

}  // namespace tw::cli::review
