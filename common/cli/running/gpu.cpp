#include "cli/running/gpu.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>

#include "cli/running/launcher.hpp"
#include "cli/support/files.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

// From cuda.h, which a reader of chapters 01 to 03 need not have.
constexpr int kCapabilityMajor = 75;
constexpr int kCapabilityMinor = 76;
constexpr int kErrorStubLibrary = 34;
constexpr int kErrorNoDevice = 100;
constexpr int kErrorNotFound = 500;
constexpr int kOldestDriver = 13000;

template <class... Arguments>
int call(void* driver, const char* name, Arguments... arguments) {
  auto* function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  return function == nullptr ? kErrorNotFound : function(arguments...);
}

GpuSearch search() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  int device = 0, major = 0, minor = 0, version = 0;
  std::array<char, 256> name{};
  int status = driver == nullptr ? kErrorStubLibrary : call(driver, "cuInit", 0U);
  if (status == 0) status = call(driver, "cuDeviceGet", &device, 0);
  if (status == 0) status = call(driver, "cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
  if (status == 0) status = call(driver, "cuDeviceGetAttribute", &major, kCapabilityMajor, device);
  if (status == 0) status = call(driver, "cuDeviceGetAttribute", &minor, kCapabilityMinor, device);
  if (status == 0) status = call(driver, "cuDriverGetVersion", &version);
  if (status == kErrorStubLibrary) return {{}, "no NVIDIA driver is installed"};
  if (status == kErrorNoDevice) return {{}, "the NVIDIA driver sees no card"};
  if (status != 0) return {{}, fmt::format("the NVIDIA driver failed with error {} (try nvidia-smi)", status)};
  if (version < kOldestDriver) {
    return {{},
            fmt::format("the driver of the {} is for CUDA {}.{}, and CUDA 13 needs release 580 or later", name.data(),
                        version / 1000, version % 1000 / 10)};
  }
  return {Gpu{name.data(), 10 * major + minor}, ""};
}

constexpr std::string_view kCardLabel = "card: ";

GpuSearch search_through_launcher() {
  fmt::print(stderr, "tw: asking the launcher for a GPU\n");
  const ProcessResult result = run_beside_gpu({build_folder() / "bin/tw", "doctor", "--card"});
  for (const std::string& line : split_lines(result.output)) {
    const std::size_t label = line.find(kCardLabel);
    if (label == std::string::npos) continue;
    const std::string answer = line.substr(label + kCardLabel.size()), words = answer.substr(answer.find(' ') + 1);
    if (const int capability = leading_integer(answer); capability > 0) return {Gpu{words, capability}, ""};
    throw Error(fmt::format("where the launcher '{}' runs programs, {}", launcher(), words), kCannotTell);
  }
  throw Error("the launcher's node cannot run this checkout's programs. Does it share this folder?\n" +
                  indent(result.output, 4),
              kCannotTell);
}

}  // namespace

bool Gpu::can_run(const std::string& arch) const {
  if (arch == "host") return false;
  return arch.ends_with('a') ? capability == std::stoi(arch) : capability >= std::stoi(arch);
}

const GpuSearch& find_gpu() {
  static const GpuSearch result = launcher().empty() ? search() : search_through_launcher();
  return result;
}

std::string card_line(const GpuSearch& search) {
  const Gpu gpu = search.gpu.value_or(Gpu{search.why_none, 0});
  return fmt::format("{}{} {}\n", kCardLabel, gpu.capability, gpu.name);
}

}  // namespace tw::cli
