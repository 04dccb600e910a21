// --as gemm and --as attention.
#include "reviewed.hpp"

using namespace tw::cli;

namespace {

Reviewed sweep_with(const std::string& fault) {
  return Reviewed({"--as", "gemm", subject("blas_style_adapter.cu")}, {.environment = {{"FAULT", fault}}});
}

std::string result_of(const Reviewed& review, const std::string& problem) {
  for (const Json& trial : review.json["sweep"]) {
    if (contains(trial["problem"].get<std::string>(), problem)) return trial["result"];
  }
  return "no such problem";
}

}  // namespace

TEST_CASE("a sound column-major sgemm is right wherever it does not refuse") {
  const Reviewed review = sweep_with("");
  CHECK_MESSAGE(review.status == 0, review.text);
  for (const char* problem : {"M=35 N=79 K=19", "gaps", "alpha=2", "random", "K=0", "then"})
    CHECK(result_of(review, problem) == "right");
  CHECK(result_of(review, "M=256") == "refused");
}

TEST_CASE("unwritten output is mapped, as its author sees it") {
  const Reviewed review = sweep_with("rounds down");
  CHECK(review.status == 1);
  CHECK(result_of(review, "M=10 N=8") == "right");
  CHECK_SAYS(review.text, "Of the 2765 elements of C, 0 are wrong and 237 are NaN. The first is C(32,0)");
  CHECK_SAYS(review.text, "     28 " + std::string(40, '.') + "\n");
  CHECK_SAYS(review.text, "     32 " + std::string(40, '?') + "\n");
}

TEST_CASE("each way of failing a sweep has its own kind") {
  CHECK(sweep_with("reads C").error_kinds() == "reads-old-output");
  CHECK(sweep_with("imprecise").error_kinds() == "imprecise-result");
  const Reviewed exits = sweep_with("exits");
  CHECK(result_of(exits, "M=1 N=1") == "program-failed");
  CHECK(result_of(exits, "M=10 N=8") == "right");
  const Reviewed refuses = sweep_with("refuses");
  CHECK(refuses.status == 3);
  CHECK(refuses.error_kinds() == "all-refused");
}

TEST_CASE("a cached tensor map fails on the second call, and counters stand beside chapter 15's") {
  const Reviewed review({"--as=gemm", subject("hopper_adapter.cu"), "-DCACHED_MAPS", "-std=c++14"});
  CHECK(review.error_kinds() == "wrong-second-call");
  CHECK(result_of(review, "M=256") == "right");
  const Json& comparison = review.json["comparison"];
  CHECK_SAYS(comparison["capstone"].get<std::string>(), "chapter 15");
  CHECK(comparison["theirs"]["mma_flops"] == 2 * 256 * 256 * 256);
  CHECK(comparison["ours"]["mma_flops"] == 2 * 256 * 256 * 256);
  CHECK(comparison["theirs"]["global_load_bytes"] == 16 * 4 * 16384);
  CHECK(comparison["ours"]["global_load_bytes"] < comparison["theirs"]["global_load_bytes"]);
}

TEST_CASE("attention passes with its running maximum, and fails on large scores without") {
  const Reviewed sound({"--as", "attention", subject("attention_adapter.cu")});
  CHECK_MESSAGE(sound.status == 0, sound.text);
  CHECK(result_of(sound, "queries=150 keys=20") == "right");
  CHECK(sound.json["comparison"]["ours"]["mma_flops"] > 0);

  const Reviewed overflows({"--as", "attention", subject("attention_adapter.cu"), "-DNO_MAXIMUM"});
  CHECK(result_of(overflows, "large scores") == "wrong-attention");
  CHECK(result_of(overflows, "queries=129") == "right");
}

TEST_CASE("attention on Hopper stands beside chapter 16's, which passes the sweep") {
  const fs::path& root = checkout_root();
  const Reviewed review({"--as", "attention", root / "common/review/capstones/hopper_attention.cu", "-I",
                         root / "solutions", "-I", root / "common"});
  CHECK_MESSAGE(review.status == 0, review.text);
  const Json& comparison = review.json["comparison"];
  CHECK_SAYS(comparison["capstone"].get<std::string>(), "chapter 16");
  CHECK(comparison["ours"]["mma_flops"] == comparison["theirs"]["mma_flops"]);
}

TEST_CASE("the printed adapters compile, and a launcher that does nothing fails") {
  const TemporaryFolder folder;
  for (const std::string operation : {"gemm", "attention"}) {
    const std::string launcher = "their_" + operation;
    write_file(folder.path() / (launcher + ".cu"), "void " + launcher + "(...) {}\nint main() {}\n");
    write_file(folder.path() / "adapter.cu", run_review({"--as", operation}).output);
    const Reviewed review({"--as", operation, "adapter.cu"}, {.folder = folder.path()});
    CHECK(review.status == 1);
    CHECK(review.error_kinds() == (operation == "gemm" ? "wrong-result" : "wrong-attention"));
  }
}

TEST_CASE("a file with no adapter is bad input") {
  const Reviewed review({"--as", "gemm", subject("misbehaving.cu")});
  CHECK(review.status == 2);
  CHECK_SAYS(review.text, "No file defines review_gemm()");
}
