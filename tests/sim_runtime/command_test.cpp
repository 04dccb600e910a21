// `tw sim` as a user meets it: exit codes, messages and the report.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "../support/check_says.hpp"
#include "cli/support/files.hpp"
#include "cli/support/process.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

const fs::path kBin = TW_BIN;

/// Runs a bash script in an empty folder, with `tw` and the subject programs on the path.
struct Run {
  explicit Run(const std::string& script) {
    const TemporaryFolder folder;
    const ProcessResult result = run_process({"bash", "-c", "PATH=$BIN:$PATH; {\n" + script + "\n} 2>stderr"},
                                             {.environment = {{"BIN", kBin}}, .folder = folder.path()});
    status = result.status;
    out = result.output;
    err = read_file(folder.path() / "stderr");
    if (fs::exists(folder.path() / "r.json"))
      report = nlohmann::json::parse(read_file(folder.path() / "r.json"), nullptr, false);
  }

  int status = 0;
  std::string out, err;
  nlohmann::json report;
};

Run simulate(const std::string& program, const std::string& options = "") {
  return Run("tw sim --report r.json " + options + " -- " + program);
}

void check_stopped(const Run& run, const std::string& kind, const std::string& message) {
  CHECK(run.status == 3);
  CHECK_SAYS(run.err, message);
  CHECK(run.report.at("verdict") == "incomplete");
  CHECK(run.report.at("findings").at(0).at("kind") == kind);
  CHECK_FALSE(contains(run.out, "cudaSuccess"));  // The program must not go on to print that all is well.
}

TEST_CASE("a sound program is clean, keeps its stdout and gets its counters") {
  const Run run = simulate("subject");
  CHECK(run.status == 0);
  CHECK(run.out == "31 on sm_90 with 132 SMs\ncudaSuccess\n");
  CHECK(run.err == "tw sim: clean: 1 launch, 0 errors, 0 warnings\n");
  CHECK(run.report.at("version") == 1);
  CHECK(run.report.at("verdict") == "clean");
  CHECK(run.report.at("findings").empty());
  const auto& launch = run.report.at("launches").at(0);
  CHECK(launch.at("kernel") == "fill(int*, int)");
  CHECK(launch.at("counters").at("shared_load_wavefronts") == 1);
  CHECK(launch.at("counters").at("global_store_sectors") == 4);
}

TEST_CASE("--counters prints those above zero, added up over the launches") {
  const Run run = Run("tw sim --counters -- sh -c 'subject; subject' 2>&1 | tr -s ' '");
  CHECK_SAYS(run.out, "\nglobal_store_sectors 8\n");
  CHECK_FALSE(contains(run.out, "mma_flops"));
}

TEST_CASE("stdin, other open files and awkward arguments reach the program untouched") {
  CHECK(Run("printf 'a\\0b' | tw sim -- od -An -tx1").out == " 61 00 62\n");
  CHECK(Run("tw sim -- sh -c 'echo x >&5' 5>&1").out == "x\n");
  CHECK(Run("tw sim -- printf '<%s>' '[a,b]' '' --seed -- 'a b'").out == "<[a,b]><><--seed><--><a b>");
}

TEST_CASE("the options choose the card") {
  CHECK_SAYS(simulate("subject", "--arch 80").out, "sm_80 with 108 SMs");
  CHECK_SAYS(simulate("subject", "--arch 100 --sms 3").out, "sm_100 with 3 SMs");
  CHECK(simulate("subject stray", "--quiet").err.empty());
}

TEST_CASE("code for Blackwell chooses that card, and is refused on another") {
  CHECK_SAYS(simulate("subject_blackwell").out, "31 on sm_100");
  const Run run = simulate("subject_blackwell", "--arch 90");
  CHECK(run.status == 1);
  CHECK_SAYS(run.err, "sm_100a cannot run on an sm_90 GPU");
  CHECK_SAYS(run.err, "--arch 100");
}

TEST_CASE("a program with code for each of the two gets Hopper, unless it is told otherwise") {
  CHECK_SAYS(simulate("subject_for_both").err, "sm_100a cannot run on an sm_90 GPU");
  CHECK_SAYS(simulate("subject_for_both", "--arch 100").out, "31 on sm_100");
}

TEST_CASE("a fault is reported once, with its line, even if the program then dies") {
  for (const char* mode : {"stray", "stray-abort"}) {
    const Run run = simulate(std::string("subject ") + mode);
    CHECK(run.status == 1);
    CHECK(run.report.at("verdict") == "faulty");
    REQUIRE(run.report.at("findings").size() == 1);
    const auto& finding = run.report.at("findings").at(0);
    CHECK(finding.at("severity") == "error");
    CHECK_SAYS(run.err, "subject.cu:" + finding.at("line").dump() + ": error: ");
    CHECK_SAYS(Run("sed -n " + finding.at("line").dump() + "p '" TW_SUBJECT_SOURCE "'").out, "values[i] = ");
  }
}

TEST_CASE("a wait can be listed, and then skipped by its line") {
  const Run listed = simulate("subject", "--list-waits");
  const std::string line = "subject.cu:" + listed.report.at("launches").at(0).at("waits").at(0).at("line").dump();
  CHECK_SAYS(listed.err, line + ": bar.");
  const Run skipped = simulate("subject", "--first-error --skip-wait " + line);
  CHECK(skipped.status == 1);
  CHECK(skipped.report.at("findings").size() == 1);
  CHECK_SAYS(skipped.err, "[race]");
}

TEST_CASE("a program that fails by itself gives exit code 1") {
  CHECK(simulate("subject exit-3").status == 1);
  const Run run = simulate("subject abort");
  CHECK(run.status == 1);
  CHECK_SAYS(run.err, "the program died");
}

TEST_CASE("a refused call is an error although the program ignores it") {
  const Run launch = simulate("subject big-block");
  CHECK(launch.status == 1);
  CHECK_SAYS(launch.err, "the block is (2048,1,1)");
  const Run copy = simulate("subject long-copy");
  CHECK(copy.status == 1);
  CHECK_SAYS(copy.err, "spans 129 bytes");
}

TEST_CASE("a refused tensor map names its numbers") {
  CHECK_SAYS(simulate("subject odd-rows").err, "200 bytes, which is not a multiple of 16");
  const Run run = simulate("subject wide-box");
  CHECK_SAYS(run.err, "96 bytes, but the swizzle spans 32");
  CHECK_SAYS(run.out, "\n1\n");
}

TEST_CASE("printf and assert work in device code") {
  CHECK_SAYS(simulate("subject printf").out,
             "SMs\n0: ab  |-0007 10000000000 x 1.50 1.000000e+100 -2 %\n1: ab  |-0007 10000000000 x 1.50 1.000000e+100 "
             "-2 %\ncudaSuccess");
  const Run run = simulate("subject assert");
  CHECK(run.status == 1);
  CHECK_SAYS(run.err, "assertion `count >= 0` failed");
  CHECK_SAYS(run.out, "cudaErrorAssert");
}

TEST_CASE("what the simulator cannot judge is named and is never a pass") {
  check_stopped(simulate("subject texture"), "unsupported", "tex.1d");
  check_stopped(simulate("subject ipc"), "unsupported", "cudaIpcCloseMemHandle");
  check_stopped(simulate("subject forever", "--step-limit 100000"), "step-limit", "--step-limit");
  check_stopped(simulate("subject large", "--memory-limit 2"), "memory-limit", "limit of 2 MiB");
}

TEST_CASE("a program that cannot be simulated gets the remedy") {
  check_stopped(simulate("subject_static"), "static-cudart", "-cudart shared");
  check_stopped(simulate("subject_without_ptx"), "no-ptx", "code=compute_");
#ifdef TW_HAVE_CUBLAS
  check_stopped(simulate("subject_cublas cublas"), "closed-library", "calls cuBLAS");
  CHECK(simulate("subject_cublas").status == 0);
#endif
}

TEST_CASE("a run that is ended from outside cannot tell") {
  const Run run(
      "export TMPDIR=$PWD; tw sim --report r.json -- subject forever &\n"
      "until [[ $(cat ./*/journal | grep -c ^S) == 2 ]]; do sleep 0.01; done; kill $!; wait $!");
  CHECK(run.status == 3);
  CHECK(run.report.at("verdict") == "incomplete");
}

TEST_CASE("per-thread streams, a host that flushes subnormals and a device reset change nothing") {
  CHECK(simulate("subject_unusual subnormal").out == "31 on sm_90 with 132 SMs\n00200000\ncudaSuccess\n");
  CHECK(simulate("subject reset").report.at("launches").size() == 2);
}

TEST_CASE("the report covers every process that a script starts") {
  const Run run = simulate("sh -c 'subject stray; subject'");
  CHECK(run.status == 1);
  CHECK(run.report.at("findings").size() == 1);
}

TEST_CASE("the libraries work without the command, and from a copy of the build") {
  CHECK(Run("LD_LIBRARY_PATH=$BIN/../sim TW_SIM_REPORT=r.json subject").report.at("launches").size() == 1);
  CHECK(Run("mkdir -p 'a b:c/bin' && cp -r \"$BIN\"/../sim 'a b:c' && cp \"$BIN\"/{tw,subject} 'a b:c/bin' &&\n"
            "LD_LIBRARY_PATH=$BIN/lib 'a b:c/bin/tw' sim -- 'a b:c/bin/subject'")
            .status == 0);
}

TEST_CASE("bad usage gives exit code 2 and the cause") {
  const auto check_refused = [](const Run& run, const std::string& cause) {
    CHECK(run.status == 2);
    CHECK_SAYS(run.err, cause);
    CHECK(run.out.empty());
  };
  check_refused(Run("tw sim"), "PROGRAM");
  check_refused(Run("tw sim -- ./missing"), "cannot run ./missing");
  check_refused(Run("tw sim -- kernel.cu"), "review");
  check_refused(Run("tw sim --arch 75 -- subject"), "75");
  check_refused(Run("tw sim --sms 0 -- subject"), "from 1 to");
  check_refused(Run("tw sim --report missing/r.json -- subject"), "cannot write missing/r.json");
  check_refused(Run("TW_SIM_SEED=x tw sim -- subject"), "TW_SIM_SEED is 'x'");
}

}  // namespace
}  // namespace tw::cli
