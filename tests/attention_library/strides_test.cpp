// Tensors that neither TMA nor a 16-byte copy can address are served too.
#include <array>

#include "calling.hpp"

using namespace tw;
using namespace tw::test;

namespace {

using Bits = std::uint16_t;
using Modes = std::array<std::int64_t, 4>;  // Batch, head, row and feature.
constexpr Bits kPoison = 0xffff;

// A second home for one of a fixture's tensors, with any strides. It starts `offset` elements into its allocation.
class Relocated {
 public:
  template <class Void>
  Relocated(StridedHeads<Void>& tensor, Modes extents, Modes strides, std::int64_t offset)
      : home_(static_cast<Bits*>(const_cast<void*>(static_cast<const void*>(tensor.data)))),
        extents_(extents),
        home_strides_{tensor.batch_stride, tensor.head_stride, tensor.row_stride, 1},
        strides_(strides),
        origin_(offset) {
    std::int64_t home_size = 1, size = offset + 1;
    for (int mode = 0; mode < 4; ++mode) {
      home_size += (extents[mode] - 1) * home_strides_[mode];
      size += (extents[mode] - 1) * std::abs(strides[mode]);
      if (strides[mode] < 0) origin_ -= (extents[mode] - 1) * strides[mode];
    }
    at_home_.resize(home_size);
    REQUIRE(cudaMemcpy(at_home_.data(), home_, home_size * sizeof(Bits), cudaMemcpyDefault) == cudaSuccess);
    std::vector<Bits> moved(size, kPoison);
    for_each_element([&](std::int64_t home, std::int64_t away) { moved[away] = at_home_[home]; });
    away_ = harness::DeviceVector<Bits>(moved);
    tensor = {away_.data() + origin_, strides[0], strides[1], strides[2], strides[3]};
  }

  // Copies the elements back for the fixture to judge, and checks that nothing between them was written.
  void bring_home() {
    std::vector<Bits> moved = away_.to_host();
    for_each_element([&](std::int64_t home, std::int64_t away) { at_home_[home] = moved[away]; });
    REQUIRE(cudaMemcpy(home_, at_home_.data(), at_home_.size() * sizeof(Bits), cudaMemcpyDefault) == cudaSuccess);
    for_each_element([&](std::int64_t, std::int64_t away) { moved[away] = kPoison; });
    CHECK((moved == std::vector<Bits>(moved.size(), kPoison)));
  }

 private:
  template <class Visit>
  void for_each_element(Visit visit) const {
    for (std::int64_t index = 0; index < extents_[0] * extents_[1] * extents_[2] * extents_[3]; ++index) {
      std::int64_t rest = index, home = 0, away = origin_;
      for (int mode = 0; mode < 4; rest /= extents_[mode++]) {
        home += rest % extents_[mode] * home_strides_[mode];
        away += rest % extents_[mode] * strides_[mode];
      }
      visit(home, away);
    }
  }

  Bits* home_;
  Modes extents_, home_strides_, strides_;
  std::int64_t origin_;
  std::vector<Bits> at_home_;
  harness::DeviceVector<Bits> away_{0};
};

// Every tensor has these extents, so one set of strides fits them all.
constexpr Modes kExtents{2, 2, 20, 64};

void check_relocated(std::string_view names, Modes strides, int offset, int copies, bool lengths = true) {
  for (const AttentionFamily family : families()) {
    harness::AttentionCase sizes{.batch = 2, .heads = 2, .queries = 20, .keys = 20, .causal = true};
    if (lengths) sizes.query_lengths = {20, 7}, sizes.key_lengths = {13, 20};
    Trial trial(sizes, family, offset != 0 ? 2 : 1);
    AttentionArguments& p = trial.arguments;
    std::vector<Relocated> tensors;
    for (const char name : names) {
      tensors.push_back(name == 'o' ? Relocated(p.o, kExtents, strides, offset)
                                    : Relocated(name == 'q'   ? p.q
                                                : name == 'k' ? p.k
                                                              : p.v,
                                                kExtents, strides, offset));
    }
    CHECK(plan_of(p).copied_tensors == copies);
    CHECK(plan_of(p).family == family);
    run(p);
    for (Relocated& tensor : tensors) tensor.bring_home();
    CHECK(trial.fixture.fault() == "");
  }
}

}  // namespace

TEST_SUITE("strides") {
  TEST_CASE("aligned rows in any order are used where they are") { check_relocated("qkvo", {64, 2560, 128, 1}, 8, 0); }

  TEST_CASE("a tensor may start on any element") { check_relocated("qkvo", {2560, 1280, 64, 1}, 1, 4); }

  TEST_CASE("rows may be 100 elements apart") { check_relocated("ko", {4000, 2000, 100, 1}, 0, 2); }

  TEST_CASE("features need not be neighbours") { check_relocated("vo", {2560, 1280, 1, 20}, 0, 2); }

  TEST_CASE("strides may be negative") { check_relocated("qkvo", {-2560, 1280, -64, 1}, 0, 4); }

  TEST_CASE("a stride of 0 shares an input, with no copy") {
    check_relocated("kv", {0, 1280, 64, 1}, 0, 0, false);
    check_relocated("qk", {1280, 0, 64, 1}, 0, 0, false);
    check_relocated("qv", {128, 64, 0, 1}, 0, 0, false);
  }

  TEST_CASE("the stride of a mode with one element is ignored") {
    for (const AttentionFamily family : families()) {
      Trial trial({.queries = 1, .keys = 1}, family);
      AttentionArguments& p = trial.arguments;
      p.q.row_stride = p.k.head_stride = p.v.batch_stride = p.o.row_stride = -3;
      CHECK(plan_of(p).copied_tensors == 0);
      check(trial);
    }
  }

  TEST_CASE("strides too long for a kernel are copied too") {
    AttentionArguments p{.batch = 2, .queries = 2, .keys = 2, .head_size = 64, .o = {nullptr, 128, 0, 64}};
    p.k.row_stride = std::int64_t{1} << 31;
    p.v.batch_stride = std::int64_t{1} << 39;
    CHECK(plan_of(p).copied_tensors == 2);
  }
}
