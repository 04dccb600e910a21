#include "cli/classroom/sandbox.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <sstream>

#include "cli/running/build.hpp"
#include "cli/running/launcher.hpp"
#include "cli/support/environment.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t kKeptOutput = 256 << 10;
constexpr std::uint64_t kWallPerCpuSecond = 10;  // So that a busy machine fails nobody.
constexpr int kMostCards = 16;

// Output goes to a file, whose size the kernel limits, and which no stray child can hold open against us. timeout(1)
// leads a process group, which is killed afterwards. The status is printed, since a launcher may not pass it on.
constexpr const char* kSupervisor = R"(output=$1 seconds=$2
shift 2
timeout --kill-after=1 "$seconds" env -i ${LD_LIBRARY_PATH:+"LD_LIBRARY_PATH=$LD_LIBRARY_PATH"} \
  ${CUDA_VISIBLE_DEVICES+"CUDA_VISIBLE_DEVICES=$CUDA_VISIBLE_DEVICES"} "$@" >"$output" 2>&1 </dev/null &
trap 'kill -s KILL -- "-$!"; exit 1' INT TERM HUP
wait "$!"
status=$?
kill -s KILL -- "-$!" 2>/dev/null
echo "ended with $status")";

enum class Sight { kHidden, kReadable, kWritable };

/// Sorted, so that a folder comes before what is in it.
std::map<fs::path, Sight> sights(const Confined& program, const std::vector<fs::path>& hidden) {
  std::vector<fs::path> readable = {
      "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"};
  readable.insert(readable.end(), program.readable.begin(), program.readable.end());
  if (program.on_gpu) readable.emplace_back("/sys");
  std::istringstream libraries(environment_variable("LD_LIBRARY_PATH"));  // A cluster's compiler may need these.
  for (std::string folder; std::getline(libraries, folder, ':');) readable.emplace_back(folder);

  std::map<fs::path, Sight> all;
  for (const fs::path& path : readable) {
    std::error_code ignored;
    if (!path.is_absolute() || !fs::exists(path, ignored) || fs::canonical(path) == "/") continue;
    all[path.lexically_normal()] = all[fs::canonical(path)] = Sight::kReadable;
  }
  for (const fs::path& path : hidden) all[fs::weakly_canonical(path)] = Sight::kHidden;
  for (const fs::path& path : program.writable) all[path] = Sight::kWritable;
  return all;
}

Words user_words(const std::string& name) {
  static std::mutex one_lookup;
  const std::scoped_lock lock(one_lookup);
  const passwd* user = getpwnam(name.c_str());
  if (user == nullptr || user->pw_uid == 0)
    throw Error(fmt::format("--user must name a user other than root, and '{}' is none", name));
  return {"setpriv", fmt::format("--reuid={}", user->pw_uid), fmt::format("--regid={}", user->pw_gid), "--clear-groups",
          "--no-new-privs"};
}

}  // namespace

Sandbox::Sandbox(SandboxOptions options) : options_(std::move(options)) {
  const bool wanted = options_.mode != "off" && options_.user.empty();
  if (options_.mode == "require" && !wanted) throw Error("give either --sandbox require or --user");
  if (const std::string failure = trial(); !failure.empty())
    throw Error("cannot run a program under limits: " + failure);
  why_not_ = "--sandbox off was given";
  if (!wanted) return;

  for (const std::string& candidate : {std::string("bwrap"), (checkout_root() / ".tw/sandbox/bin/bwrap").string()}) {
    try {
      if (candidate != "bwrap" && !fs::exists(candidate)) set_up({"sandbox"});
    } catch (const Error&) {
      break;  // It has said why. The system's failure stands as the cause.
    }
    bubblewrap_ = candidate;
    const std::string failure = trial();
    if (failure.empty()) return;
    why_not_ = fmt::format("bubblewrap does not work here ({})", failure);
    bubblewrap_.clear();
  }
  if (options_.mode == "require") throw Error(why_not_);
}

std::string Sandbox::trial() const {
  const TemporaryFolder scratch;
  const Ending ending = run({.command = {"true"}, .output = scratch.path() / "output"});
  return ending.status == 0 ? "" : fmt::format("exit code {}: {}", ending.status, trim(ending.output));
}

std::string Sandbox::description() const {
  if (has_bubblewrap()) return "submissions run in bubblewrap, with no network and no sight of your files";
  if (switches_user()) {
    return fmt::format("no sandbox: submissions run as {}, with the network and whatever that user may read",
                       options_.user);
  }
  return fmt::format("NO SANDBOX: {}. Submissions can read and change your files, and use the network", why_not_);
}

Words Sandbox::bubblewrap_words(const Confined& program) const {
  Words words = {
      bubblewrap_, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--proc", "/proc",
      "--dev",     "/dev"};
  append(words, {"--size", std::to_string(kMostFileBytes), "--tmpfs", "/tmp"});
  std::vector<std::pair<fs::path, Sight>> enclosing;
  Words sealed = {"/", "/dev"};
  for (const auto& [path, sight] : sights(program, options_.hidden)) {
    while (!enclosing.empty() && !is_within(path, enclosing.back().first)) enclosing.pop_back();
    if (sight == (enclosing.empty() ? Sight::kHidden : enclosing.back().second)) continue;
    enclosing.emplace_back(path, sight);
    if (sight == Sight::kHidden) {
      append(words, {"--tmpfs", path});
      sealed.push_back(path);
    } else {
      append(words, {sight == Sight::kReadable ? "--ro-bind-try" : "--bind", path, path});
    }
  }
  if (program.on_gpu) {
    Words devices = {"nvidiactl", "nvidia-uvm", "nvidia-uvm-tools", "nvidia-caps", "dxg"};
    for (int card = 0; card < kMostCards; ++card) devices.push_back(fmt::format("nvidia{}", card));
    for (const std::string& device : devices) append(words, {"--dev-bind-try", "/dev/" + device, "/dev/" + device});
  }
  for (const std::string& folder : sealed) append(words, {"--remount-ro", folder});  // Or they would hold any amount.
  return words;
}

Ending Sandbox::run(const Confined& program) const {
  const std::uint64_t wall_seconds = kWallPerCpuSecond * program.cpu_seconds;
  Words words = {"sh", "-c", kSupervisor, "supervisor", program.output, std::to_string(wall_seconds)};
  append(words, {"PATH=" + join_search_paths(environment_variable("PATH"), "/usr/bin:/bin"), "LC_ALL=C"});
  for (const auto& [name, value] : program.environment) words.push_back(fmt::format("{}={}", name, value));
  if (has_bubblewrap()) append(words, bubblewrap_words(program));
  if (switches_user()) append(words, user_words(options_.user));
  append(words, {"env", "--chdir=/", "prlimit", "--core=0", fmt::format("--fsize={}", kMostFileBytes),
                 fmt::format("--cpu={}:{}", program.cpu_seconds, program.cpu_seconds + 1)});
  // NVIDIA's driver reserves more addresses than any limit allows, and starts threads.
  if (!program.on_gpu) words.push_back(fmt::format("--as={}", options_.memory_mib << 20));
  if (!program.on_gpu && !program.may_fork) words.emplace_back("--nproc=0");
  words.emplace_back("--");
  append(words, program.command);

  const std::string said = (program.on_gpu ? run_beside_gpu(words) : run_process(words)).output;
  const std::string_view label = "ended with ";
  const std::size_t at = said.rfind(label);
  if (at == std::string::npos) throw Error("the run was cut short: " + said, kCannotTell);

  Ending ending{leading_integer(said.substr(at + label.size())), "", read_untrusted(program.output, kKeptOutput)};
  const std::map<int, std::string> limits = {
      {kTimedOut, fmt::format("the limit of {} s. Does it wait for something that never comes?", wall_seconds)},
      {kSignalled + SIGXCPU,
       fmt::format("the limit of {} s of CPU time. Is there a loop that never ends?", program.cpu_seconds)},
      {kSignalled + SIGXFSZ,
       fmt::format("the limit of {} MiB of output. Does it print in a loop?", kMostFileBytes >> 20)},
      {kSignalled + SIGKILL, "the limit of time or of memory."}};
  if (limits.contains(ending.status)) ending.limit = limits.at(ending.status);
  return ending;
}

std::string read_untrusted(const fs::path& file, std::size_t most_bytes) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return "";
  const auto part = [&](std::size_t start, std::size_t count) {
    std::string bytes(count, '\0');
    bytes.resize(std::max<ssize_t>(0, pread(descriptor, bytes.data(), count, static_cast<off_t>(start))));
    return bytes;
  };
  struct stat facts{};
  std::string text;
  if (fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode)) {
    const auto size = static_cast<std::size_t>(facts.st_size), half = most_bytes / 2;
    text = size <= most_bytes ? part(0, size) : part(0, half) + "\n[...]\n" + part(size - half, half);
  }
  close(descriptor);
  return text;
}

}  // namespace tw::cli
