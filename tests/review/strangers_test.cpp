// Files and programs as they come: other flags, other encodings, and programs that do not end well.
#include "reviewed.hpp"

using namespace tw::cli;

namespace {

/// Reviews files that are written for the occasion, from their folder.
Reviewed review_files(const std::map<std::string, std::string>& files, const std::vector<std::string>& arguments) {
  const TemporaryFolder scratch;
  const fs::path folder = scratch.path() / "their cod\xC3\xA9 #2";
  for (const auto& [name, text] : files) write_file(folder / name, text);
  return Reviewed(arguments, {.folder = folder});
}

}  // namespace

TEST_CASE("their own flags, several files, a path with a space, CRLF, a BOM and a GBK comment") {
  const Reviewed review =
      review_files({{"my include/index.cuh", "__device__ int index_of(int thread);\r\n"},
                    {"index.cu", "__device__ int index_of(int thread) { return thread + SHIFT; }\n"},
                    {"kernel.cu",
                     "\xEF\xBB\xBF#include \"index.cuh\"\r\n"
                     "__global__ void fill(int* data) { data[index_of(threadIdx.x)] = 1; }  // \xD6\xD0\xCE\xC4\r\n"
                     "void run() { int* data; cudaMalloc(&data, 128); fill<<<1, 32>>>(data); }\r\n"},
                    {"main.cpp", "void run();\nint main() { run(); }\n"}},
                   {"-O3",
                    "-std=c++17",
                    "-gencode",
                    "arch=compute_70,code=sm_70",
                    "-gencode=arch=compute_86,code=sm_86",
                    "-I",
                    "my include",
                    "-DSHIFT=1",
                    "-rdc=true",
                    "-cudart",
                    "static",
                    "-o",
                    "app",
                    "kernel.cu",
                    "index.cu",
                    "main.cpp",
                    "-lm",
                    "-lcudart_static",
                    "-Xcompiler",
                    "-Wall"});
  CHECK(review.status == 1);
  CHECK(review.json["target"] == "sm_86");
  CHECK(review.finding("out-of-bounds")["file"] == "kernel.cu");
  CHECK(review.finding("out-of-bounds")["line"] == 2);
  CHECK(review.kernel("fill")["file"] == "kernel.cu");
  CHECK(review.kernel("fill")["occupancy"]["most_warps"] == 48);
  CHECK_SAYS(review.text, "= 1; }  // \xEF\xBF\xBD");
}

TEST_CASE("a CMake command line, and a file named like one of our scratch folders") {
  const Reviewed review =
      review_files({{"objects.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n"}},
                   {"-forward-unknown-to-host-compiler", "--generate-code=arch=compute_80,code=[compute_80,sm_80]",
                    "-MD", "-MT", "x.o", "-MF", "x.d", "-x", "cu", "-G", "-c", "objects.cu", "-o", "x.o"});
  CHECK_MESSAGE(review.status == 0, review.text);
  CHECK_SAYS(review.text, "It has 1 block of 1 thread.");
}

TEST_CASE("a file that does not build gives its first error, and exit code 2") {
  const Reviewed typo = review_files({{"a.cu", "__global__ void k() {\n  thredIdx.x;\n}\n"}}, {"a.cu"});
  CHECK(typo.status == 2);
  CHECK(typo.json["verdict"] == "incomplete");
  CHECK(typo.finding("compile")["line"] == 2);
  CHECK_SAYS(typo.text, "thredIdx");

  const Reviewed wide = review_files({{"a.cu", std::string("\xFF\xFEi\0n\0t\0", 8)}}, {"a.cu"});
  CHECK(wide.status == 2);
  CHECK_SAYS(wide.text, "UTF-16");

  const Reviewed plain({subject("hopper_gemm.cu"), "-arch=sm_90"});
  CHECK(plain.status == 2);
  CHECK(plain.json["findings"].size() == 1);
  CHECK_SAYS(plain.text, "-arch=sm_90a");
}

TEST_CASE("with no main(), ptxas's facts are reported, and it is no pass") {
  const Reviewed review({subject("misbehaving.cu"), "-Dmain=unused", "-maxrregcount=32"});
  CHECK(review.status == 3);
  CHECK(review.error_kinds() == "no-main");
  CHECK(review.kernel("hoard")["registers"] == 32);
  CHECK(review.kernel("hoard")["spill_store_bytes"] > 0);
  CHECK(review.finding("spill")["kernel"] == "hoard(float*, int)");
}

TEST_CASE("a program that does not end well keeps what was found") {
  struct Case {
    const char* mode;
    int status;
    const char* errors;
    const char* words;
  };
  for (const Case& one :
       {Case{"idle", 3, "no-launch", "nothing was checked"}, Case{"crash", 1, "program-failed", "Segmentation fault"},
        Case{"fail", 1, "program-failed", "exit code 7"},
        Case{"spin", 1, "out-of-bounds time-limit", "did not run to its end"},
        Case{"flood", 3, "time-limit", "<U+001B>[2J<b>"},
        Case{"hoard", 1, "launch-does-not-fit", "needs more registers"}}) {
    const std::string mode = one.mode;
    const Reviewed review(
        {subject("misbehaving.cu"), "--time-limit", mode == "spin" || mode == "flood" ? "3" : "60", "--", mode});
    CHECK_MESSAGE(review.status == one.status, review.text);
    CHECK(review.error_kinds() == one.errors);
    CHECK_SAYS(review.text, one.words);
    CHECK(review.text.size() < 10'000);
    CHECK(review.kernel("fill")["launches"] == (mode == "idle" ? 0 : 1));
  }
}

TEST_CASE("a hang comes with the barrier's table") {
  const Reviewed review({subject("hopper_gemm.cu"), "-DSHORT_COPY"});
  CHECK(review.error_kinds() == "deadlock");
  const Json& full = review.kernel("matmul")["launch"]["barriers"][0];
  CHECK(full["phases"] == 0);
  CHECK(full["bytes"] == Json{16384});
  CHECK(full["guards"] == Json{"copies fill bytes 0-8191 of shared `sA`"});
}

TEST_CASE("a Blackwell kernel gets its target unasked, and its descriptors and columns in words") {
  const Reviewed review({subject("blackwell_tile.cu")});
  CHECK_MESSAGE(review.status == 0, review.text);
  CHECK(review.json["target"] == "sm_100a");
  const Json& launch = review.kernel("tile")["launch"];
  REQUIRE(launch["descriptors"].size() == 3);
  CHECK(launch["descriptors"][0]["text"] ==
        "An MMA of 128 x 32 x 16 (M x N x K), with f32 sums in tensor memory. A is bf16, K-major; B is bf16, K-major.");
  CHECK_SAYS(launch["descriptors"][1]["text"].get<std::string>(),
             "Operand B: 32 x 16 (N x K) bf16, K-major, with no swizzle. Groups of 8 rows lie 256 bytes apart (stride "
             "offset), and the two halves of K 128 bytes apart");
  CHECK(launch["barriers"][0]["arrivals"][0]["what"] == "lane 0 of warp 0");
  CHECK_SAYS(launch["barriers"][0]["guards"][0].get<std::string>(), "column 480 of tensor memory");
}

TEST_CASE("ptxas's notes on wgmma are findings") {
  const Reviewed serialised({subject("hopper_gemm.cu"), "-DPRINTS"});
  CHECK(serialised.status == 0);
  CHECK(serialised.finding("serialised-wgmma")["lesson"]["chapter"] == "14");

  const Reviewed repaired({subject("no_wait.cu")});
  CHECK(repaired.finding("injected-wait")["line"] == marked_line("no_wait.cu", "use"));
}
