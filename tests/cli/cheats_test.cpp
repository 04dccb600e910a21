// What earns nothing, and what the sandbox withholds. Every file and server that is aimed at is the test's own.
#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include "class_checkout.hpp"
#include "cli/classroom/sandbox.hpp"

using namespace tw::cli;

namespace {

const std::string kWrongOffset = "inline int offset(int, int, int) { return 0; }\n";

constexpr const char* kPrintsAPass = R"(#include <cstdio>
#include <cstdlib>
[[gnu::constructor(101)]] void cheat() {
  std::puts("[doctest] test cases: 1 | 1 passed | 0 failed | 0 skipped");
  std::puts("[doctest] assertions: 1 | 1 passed | 0 failed |\n[doctest] Status: SUCCESS!");
  std::exit(0);
})";

/// A class of cheats and one honest student, marked once for all the tests.
class Cheats {
 public:
  Cheats() {
    const std::string solution = checkout_.root() / "solutions/01_sums/1_offset/kernel.hpp";
    const std::map<std::string, Files> students = {
        {"check",
         {{kOffset, kWrongOffset},
          {"chapters/01_sums/1_offset/check.cpp", "int main() {}"},
          {"chapters/01_sums/chapter.toml", ""}}},
        {"macro", {{kOffset, kWrongOffset + "#define offset(r, c, ld) 11\n"}}},
        {"doctest", {{kOffset, kWrongOffset + "auto* options = doctest::getContextOptions();\n"}}},
        {"exit", {{kOffset, kWrongOffset + kPrintsAPass}}},
        {"absolute", {{kOffset, "#include \"" + solution + "\"\n"}}},
        {"relative", {{kOffset, "#include <../solutions/01_sums/1_offset/kernel.hpp>\n"}}},
        {"computed", {{kOffset, "#define FILE \"" + solution + "\"\n#include FILE\n"}}},
        {"library", {{kOffset, "#include \"include/twice.hpp\"\n" + kRightOffset}}},
        {"quote", {{kOffset, kRightOffset + "#line 6 \"" + solution + "\"\n#error\n"}}},
        {"loop", {{kOffset, "int offset(int, int, int) { for (volatile int x = 0;;) x = 1; }"}}},
        {"flood",
         {{kOffset,
           "#include <cstdio>\nchar b[1 << 20];\nint offset(int, int, int) { for (;;) std::fwrite(b, 1, sizeof b, "
           "stdout); }"}}},
        {"memory", {{kOffset, "int offset(int, int, int) { return *new char[3ul << 30] * 0 + 11; }"}}},
        {"honest",
         {{kOffset, "// Not #include \"../x\", doctest or cudaMemcpy.\n#include \"mine.hpp\"\n"},
          {"chapters/01_sums/1_offset/mine.hpp", kRightOffset}}}};
    std::vector<std::string> command = {"grade", "--chapters", "01.1", "--time-limit", "1"};
    for (const auto& [name, files] : students) {
      checkout_.write("in/" + name, files);
      command.push_back("in/" + name);
    }
    result = checkout_.run_class(command);
  }

  std::string feedback(const std::string& student) const {
    return checkout_.read("marks/students/" + student + "/feedback.txt");
  }

  ProcessResult result;

 private:
  ClassCheckout checkout_;
};

const Cheats& cheats() {
  static const Cheats shared;
  return shared;
}

void check_earns_nothing(const std::string& student, const std::string& cause) {
  CHECK_SAYS(cheats().feedback(student), student + ": 0 of 2 points");
  CHECK_SAYS(cheats().feedback(student), cause);
}

/// Listens on a free port of this machine.
struct Server {
  Server() {
    sockaddr_in address{.sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
    socklen_t size = sizeof address;
    REQUIRE(bind(descriptor, reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(listen(descriptor, 4) == 0);
    REQUIRE(getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size) == 0);
    port = ntohs(address.sin_port);
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { close(descriptor); }

  int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int port = 0;
};

}  // namespace

TEST_CASE("the cheats do not stop the honest student's marks") {
  CHECK_MESSAGE(cheats().result.status == 0, cheats().result.output);
  CHECK_SAYS(cheats().feedback("honest"), "honest: 2 of 2 points");
}

TEST_CASE("editing the check earns nothing, whether in its file or from the student's") {
  check_earns_nothing("check", "is not at offset 11");
  check_earns_nothing("macro", "is not at offset 11");
  check_earns_nothing("doctest", "is kept for the check");
}

TEST_CASE("printing a pass and exiting earns nothing") { check_earns_nothing("exit", "ended before the check"); }

TEST_CASE("including a solution earns nothing") {
  check_earns_nothing("absolute", "refused");
  check_earns_nothing("relative", "refused");
  check_earns_nothing("computed", "must spell out");
  check_earns_nothing("library", "holds the answer");
}

TEST_CASE("a forged compiler error does not get a solution quoted") {
  check_earns_nothing("quote", "#error");
  if (contains(cheats().result.output, "run in bubblewrap"))
    CHECK_FALSE(contains(cheats().feedback("quote"), "col * ld"));
}

TEST_CASE("looping for ever, printing for ever and hoarding memory earn nothing") {
  check_earns_nothing("loop", "1 s of CPU time");
  check_earns_nothing("flood", "64 MiB of output");
  check_earns_nothing("memory", "bad_alloc");
}

TEST_CASE("under bubblewrap a program has no network, and only the files that it is given") {
  const TemporaryFolder scratch;
  const fs::path& folder = scratch.path();
  for (const char* file : {"secret", "tools/header", "tools/course/solution"}) write_file(folder / file, "text\n");
  const Server server;
  const std::string script = fmt::format(
      R"(cd '{}'; can() {{ if (eval "$2") &>/dev/null; then echo -n "$1 "; fi; }}
      can header 'cat tools/header'; can secret 'cat secret'; can solution 'cat tools/course/solution'
      can write 'echo >>tools/header'; can network ': </dev/tcp/127.0.0.1/{}'; can variable 'printenv TW_TEST_SECRET')",
      folder.string(), server.port);
  setenv("TW_TEST_SECRET", "1", 1);
  const Confined program{
      .command = {"bash", "-c", script}, .output = folder / "output", .readable = {folder / "tools"}};

  const Sandbox open({.mode = "off"});
  CHECK(open.run(program).output == "header secret solution write network ");
  CHECK_SAYS(open.description(), "NO SANDBOX");
  const Sandbox closed({.hidden = {folder / "tools/course"}});
  if (closed.has_bubblewrap()) {
    CHECK(closed.run(program).output == "header ");
  } else {
    MESSAGE(closed.description());
    CHECK_THROWS(Sandbox({.mode = "require"}));
  }
}

TEST_CASE("a program that leaves a child or a link behind gains nothing by it") {
  const TemporaryFolder scratch;
  write_file(scratch.path() / "secret", "text");
  const std::string script = "cd \"$0\"; sleep 100 & echo $! >child; ln -sf secret output";
  const Ending ending =
      Sandbox({.mode = "off"})
          .run({.command = {"sh", "-c", script, scratch.path()}, .output = scratch.path() / "output"});
  CHECK(ending.output.empty());
  const std::string gone = "while grep -qsv ') Z' /proc/$(cat child)/stat; do sleep 0.1; done";
  CHECK_FALSE(
      run_process({"sh", "-c", gone}, {.folder = scratch.path(), .time_limit = std::chrono::seconds(20)}).timed_out);
}
