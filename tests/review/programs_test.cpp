// The report on programs with a main().
#include "reviewed.hpp"

using namespace tw::cli;

TEST_CASE("a sound sgemm that checks itself against cuBLAS is clean, and its costliest line is named") {
  const Reviewed review({subject("tiled_sgemm.cu"), "-arch=sm_80", "-lcublas", "--", "96"});
  CHECK_MESSAGE(review.status == 0, review.text);
  CHECK(review.json["verdict"] == "clean");
  CHECK(review.json["output"] == "96 rows: PASSED\n");
  CHECK(review.finding("host-blas")["severity"] == "note");

  const Json& kernel = review.kernel("sgemm");
  CHECK(kernel["static_shared_bytes"] == 8192);
  CHECK(kernel["occupancy"]["most_warps"] == 64);
  // 3 blocks of 32 warps take 3 steps of 32 terms, and all the lanes of each read are in one bank.
  const Json& worst = kernel["launch"]["costs"][0];
  CHECK(worst["line"] == marked_line("tiled_sgemm.cu", "product"));
  CHECK(worst["wasted"] == 3 * 32 * 3 * 32 * 31);
  CHECK(worst["lesson"]["chapter"] == "06");
  CHECK(kernel["launch"]["costs"].size() == 2);

  const Json& barriers = kernel["launch"]["barriers"];
  REQUIRE(barriers.size() == 2);
  CHECK(barriers[0]["count"] == 1024);
  CHECK(barriers[0]["waits"][0]["line"] == marked_line("tiled_sgemm.cu", "first barrier"));
  CHECK(barriers[0]["guards"] == Json{"waiters then read shared `As` and shared `Bs`"});
  CHECK(barriers[1]["guards"][0] == "waiters then write shared `As` and shared `Bs`");
}

TEST_CASE("a race is reported in every format, and its source line stays text") {
  const TemporaryFolder folder;
  const Reviewed review({subject("tiled_sgemm.cu"), "-DRACY", "--html", "page.html", "--sarif=log.sarif"},
                        {.folder = folder.path()});
  CHECK(review.status == 1);
  CHECK(review.error_kinds() == "race");
  CHECK_SAYS(review.text, "faulty: 1 launch");
  const std::string page = read_file(folder.path() / "page.html");
  CHECK_SAYS(page, "&lt;/td&gt;&lt;script&gt;alert(&quot;&amp;&quot;)");
  CHECK_FALSE(contains(page, "<script"));
  const Json results = Json::parse(read_file(folder.path() / "log.sarif"))["runs"][0]["results"];
  CHECK(results[0]["ruleId"] == "race");
  CHECK(results[0]["locations"][0]["physicalLocation"]["region"]["startLine"] == review.finding("race")["line"]);
}

TEST_CASE("a warp-specialised kernel's barriers, tensor maps and descriptors are put in words") {
  const Reviewed review({subject("hopper_gemm.cu")});
  CHECK_MESSAGE(review.status == 0, review.text);
  CHECK(review.kernel("matmul")["launches"] == 3);
  const Json& launch = review.kernel("matmul")["launch"];
  const auto line = [](const char* mark) { return marked_line("hopper_gemm.cu", mark); };
  REQUIRE(launch["barriers"].size() == 5);

  const Json& full = launch["barriers"][1];
  CHECK(full["name"] == "byte 8 of shared `full`");
  CHECK(full["count"] == 1);
  CHECK(full["phases"] == 2);
  CHECK(full["bytes"] == Json{16384});
  CHECK(full["arrivals"][0]["what"] == "lane 0 of warp 0");
  CHECK(full["arrivals"][0]["caller"]["line"] == line("expect"));
  CHECK(full["waits"][0]["what"] == "warps 4-7");
  CHECK(full["waits"][0]["caller"]["line"] == line("wait full"));
  CHECK(full["guards"] == Json{"copies fill bytes 8192-16383 of shared `sA` and bytes 8192-16383 of shared `sB`"});

  const Json& empty = launch["barriers"][2];
  CHECK(empty["count"] == 128);
  CHECK(empty["phases"] == 3);
  CHECK(empty["arrivals"][0]["caller"]["line"] == line("release"));
  CHECK(empty["waits"][0]["caller"]["line"] == line("wait empty"));
  CHECK(empty["guards"][0] == "waiters then write bytes 0-8191 of shared `sA` and bytes 0-8191 of shared `sB`");

  const std::string manual = read_file(checkout_root() / "docs/review.md");
  const std::size_t example = manual.find("Barrier      (1)");
  CHECK_SAYS(review.text, manual.substr(example, manual.find("```", example) - example));

  REQUIRE(launch["descriptors"].size() == 4);
  const std::string map = launch["descriptors"][0]["text"], operand = launch["descriptors"][3]["text"];
  CHECK_SAYS(map, "320 x 128 bf16");
  CHECK_SAYS(map, "rows 640 bytes apart. Each load moves a box of 64 x 64 (8192 bytes) with a 128-byte swizzle");
  CHECK_SAYS(
      operand,
      "Operand B: 64 x 16 (N x K) bf16, K-major, with a 128-byte swizzle. Groups of 8 rows lie 1024 bytes apart");
  CHECK_SAYS(operand, "byte 0 of shared `sB`, or at 7 later places");

  // Each store takes every second float of 8 rows.
  CHECK(launch["costs"][0]["kind"] == "wasted-sectors");
  CHECK(launch["costs"][0]["line"] == line("store"));
  CHECK(launch["costs"][0]["wasted"] == 2 * 4 * 32 * 4);
}

TEST_CASE("bad usage gets one message and exit code 2") {
  const std::string file = subject("misbehaving.cu");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "name the file"},
      {{"absent.cu"}, "there is no file absent.cu"},
      {{file, "256"}, "go after --"},
      {{file, "-I"}, "-I needs a value"},
      {{file, "--json", "--sarif"}, "only one of"},
      {{file, "--json=" + file}, "would overwrite the source"},
      {{file, "--html", "/absent/page.html"}, "cannot write /absent/page.html"},
      {{file, "--time-limit", "0"}, "--time-limit must be from 1"},
      {{file, "--as", "sort"}, "gemm"},
      {{file, "--htlm"}, "Unknown option '--htlm'"},
  };
  for (const auto& [arguments, message] : cases) {
    const ProcessResult result = run_review(arguments);
    CHECK(result.status == 2);
    CHECK_SAYS(result.output, message);
  }
}
