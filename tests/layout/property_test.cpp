// Each operation of tw::value against its definition, index by index.

#include <doctest/doctest.h>

#include <numeric>
#include <set>

#include "random_layouts.hpp"
#include "tw/layout/value/algebra.hpp"
#include "tw/layout/value/to_string.hpp"

using namespace tw::value;

namespace {

using Offsets = std::vector<std::int64_t>;

constexpr int kRounds = 1000;

Offsets sorted(Offsets offsets) {
  std::ranges::sort(offsets);
  return offsets;
}

Offsets first_numbers(std::int64_t count) {
  Offsets numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::set<std::int64_t> image(const Layout& layout) {
  const Offsets offsets = offsets_of(layout);
  return {offsets.begin(), offsets.end()};
}

bool is_injective(const Layout& layout) { return std::ssize(image(layout)) == size(layout); }

Offsets one_after_other(const Layout& a, const Layout& b) {
  Offsets offsets = offsets_of(b);
  for (std::int64_t& offset : offsets) offset = a(offset);
  return offsets;
}

}  // namespace

TEST_CASE("an offset is the sum of coordinates times strides, however the coordinate is written") {
  RandomLayouts random;
  for (int round = 0; round < kRounds; ++round) {
    const Layout layout = random.any();
    INFO(to_string(layout));
    const int index = random.between(0, static_cast<int>(size(layout)) - 1);
    const IntTuple coordinate = idx2crd(index, shape(layout));
    std::int64_t sum = 0;
    for (int i = 0; i < layout.leaf_count(); ++i) sum += coordinate.leaf(i) * layout.leaf(i).stride;
    CHECK(layout(index) == sum);
    CHECK(layout(coordinate) == sum);
    CHECK(make_layout(shape(layout))(coordinate) == index);
    CHECK(cosize(layout) == *image(layout).rbegin() - *image(layout).begin() + 1);
  }
}

TEST_CASE("coalesce keeps the function with the fewest modes, and filter keeps the image") {
  RandomLayouts random;
  for (int round = 0; round < kRounds; ++round) {
    const Layout layout = random.either();
    INFO(to_string(layout));
    const Layout result = coalesce(layout);
    CHECK(offsets_of(result) == offsets_of(layout));
    CHECK(depth(result) <= 1);
    for (int i = 1; i < result.leaf_count(); ++i) {
      CHECK(result.leaf(i).extent > 1);
      CHECK(result.leaf(i).stride != result.leaf(i - 1).extent * result.leaf(i - 1).stride);
    }
    CHECK(offsets_of(flatten(layout)) == offsets_of(layout));
    CHECK(offsets_of(coalesce_by_mode(layout)) == offsets_of(layout));
    CHECK(coalesce_by_mode(layout).rank() == layout.rank());
    CHECK(image(filter(layout)) == image(layout));
    for (const Mode& mode : filter(layout)) CHECK((mode.stride != 0 || mode.extent == 1));
  }
}

TEST_CASE("a composition is A(B(i)), in the shape of B, or is refused") {
  RandomLayouts random;
  int answered = 0;
  for (int round = 0; round < 5 * kRounds; ++round) {
    const Layout a = random.either();
    const Layout b = random.either();
    INFO(to_string(a), " o ", to_string(b));
    const auto result = attempt([&] { return composition(a, b); });
    if (a.leaf_count() == 1) REQUIRE(result);
    if (!result) continue;
    ++answered;
    CHECK(offsets_of(*result) == one_after_other(a, b));
    for (int i = 0; !b.is_leaf() && i < b.rank(); ++i) CHECK(size((*result)[i]) == size(b[i]));
  }
  CHECK(answered > 2 * kRounds);
}

TEST_CASE("powers of two always compose, if B repeats no index") {
  RandomLayouts random;
  const auto all_powers = [](const Layout& layout, bool strides) {
    return std::ranges::all_of(layout, [&](Mode m) { return m.extent % 3 != 0 && (!strides || m.stride % 3 != 0); });
  };
  int tried = 0;
  for (int round = 0; round < 2 * kRounds; ++round) {
    const Layout a = random.any();
    const Layout b = random.injective();
    INFO(to_string(a), " o ", to_string(b));
    if (!all_powers(a, false) || !all_powers(b, true)) continue;
    ++tried;
    CHECK_NOTHROW(composition(a, b));
  }
  CHECK(tried > 100);
}

TEST_CASE("a layout and its complement cover the target with no overlap and no gap") {
  RandomLayouts random;
  for (int round = 0; round < kRounds; ++round) {
    const Layout layout = random.injective();
    const int target = random.between(1, 200);
    INFO(to_string(layout), " in ", target);
    const Layout rest = complement(layout, target);
    const Layout both = {layout, rest};
    CHECK(sorted(offsets_of(both)) == first_numbers(size(both)));
    CHECK(std::ranges::is_sorted(offsets_of(rest)));
    const std::int64_t span = size(layout) * size(complement(layout, 1));
    CHECK(size(both) == ceil_div(target, span) * span);
  }
}

TEST_CASE("the complement of any layout meets it nowhere, or is refused") {
  RandomLayouts random;
  int answered = 0;
  for (int round = 0; round < kRounds; ++round) {
    const Layout layout = random.any();
    INFO(to_string(layout));
    const auto rest = attempt([&] { return complement(layout, 64); });
    if (!rest) continue;
    ++answered;
    CHECK(is_injective({filter(layout), *rest}));
  }
  CHECK(answered > 100);
}

TEST_CASE("inverses undo a layout") {
  RandomLayouts random;
  for (int round = 0; round < kRounds; ++round) {
    const Layout layout = random.either();
    INFO(to_string(layout));
    const Layout right = right_inverse(layout);
    CHECK(one_after_other(layout, right) == first_numbers(size(right)));
    if (const auto left = attempt([&] { return left_inverse(layout); })) {
      for (const std::int64_t offset : image(layout)) CHECK(layout((*left)(offset)) == offset);
    }
    const Layout distinct = random.injective();
    INFO(to_string(distinct));
    CHECK(one_after_other(left_inverse(distinct), distinct) == first_numbers(size(distinct)));
    CHECK_FALSE(image(distinct).contains(size(right_inverse(distinct))));
  }
}

TEST_CASE("a divide puts each element in exactly one tile") {
  RandomLayouts random;
  int exact = 0;
  for (int round = 0; round < 2 * kRounds; ++round) {
    const Layout layout = random.either();
    const Layout tile = random.injective();
    INFO(to_string(layout), " / ", to_string(tile));
    const auto result = attempt([&] { return logical_divide(layout, tile); });
    if (!result) continue;
    CHECK(offsets_of((*result)[0]) == one_after_other(layout, tile));
    // Tiles that are rounded up overhang, and the last mode runs on.
    CHECK(size(*result) >= size(layout));
    CHECK(sorted(offsets_of(*result)) == sorted(one_after_other(layout, Mode{size(*result), 1})));
    exact += size(*result) == size(layout) ? 1 : 0;
  }
  CHECK(exact > 100);
}

TEST_CASE("the four forms of a by-mode divide hold the same tiles") {
  RandomLayouts random;
  int answered = 0;
  for (int round = 0; round < kRounds / 2; ++round) {
    const Layout layout = {random.any(), random.any(), Mode{2, 1000}};
    const IntTuple tile = {random.between(1, 4), random.between(1, 4)};
    INFO(to_string(layout), " / ", to_string(tile));
    const auto logical = attempt([&] { return logical_divide(layout, tile); });
    if (!logical) continue;
    ++answered;
    const int i = random.between(0, static_cast<int>(tile.leaf(0)) - 1);
    const int j = random.between(0, static_cast<int>(tile.leaf(1)) - 1);
    const int m = random.between(0, static_cast<int>(size((*logical)[0][1])) - 1);
    const int n = random.between(0, static_cast<int>(size((*logical)[1][1])) - 1);
    const std::int64_t expected = layout(i + (m * tile.leaf(0)), j + (n * tile.leaf(1)), 1);
    CHECK((*logical)(IntTuple{{i, m}, {j, n}, 1}) == expected);
    CHECK(zipped_divide(layout, tile)(IntTuple{{i, j}, {m, n, 1}}) == expected);
    CHECK(tiled_divide(layout, tile)(IntTuple{{i, j}, m, n, 1}) == expected);
    CHECK(flat_divide(layout, tile)(i, j, m, n, 1) == expected);
  }
  CHECK(answered > 100);
}

TEST_CASE("a product is copies of the block that never meet, in the tiler's order") {
  RandomLayouts random;
  int answered = 0;
  for (int round = 0; round < kRounds / 2; ++round) {
    const Layout block = random.injective();
    const Layout order = random.injective();
    INFO(to_string(block), " x ", to_string(order));
    const auto result = attempt([&] { return logical_product(block, order); });
    if (!result || size(*result) > 600) continue;
    ++answered;
    CHECK((*result)[0] == block);
    CHECK(is_injective(*result));
    CHECK(offsets_of((*result)[1]) == one_after_other(complement(block, size(block) * cosize(order)), order));
    for (const auto regroup : {zipped_product, tiled_product, flat_product}) {
      CHECK(offsets_of(regroup(block, order)) == offsets_of(*result));
    }
  }
  CHECK(answered > 100);
}

TEST_CASE("blocked copies lie side by side, and raked copies interleave") {
  RandomLayouts random;
  for (int round = 0; round < kRounds; ++round) {
    const auto matrix = [&] {
      const int rows = random.between(1, 5);
      const int columns = random.between(1, 5);
      return make_ordered_layout({rows, columns}, {random.between(0, 2), 1});
    };
    const Layout block = matrix();
    const Layout order = matrix();
    INFO(to_string(block), " x ", to_string(order));
    const auto pick = [&](const Layout& mode) { return random.between(0, static_cast<int>(size(mode)) - 1); };
    const int i = pick(block[0]), j = pick(block[1]), m = pick(order[0]), n = pick(order[1]);
    const std::int64_t expected = block(i, j) + (size(block) * order(m, n));
    const std::int64_t row = i + (m * size(block[0]));
    const std::int64_t column = j + (n * size(block[1]));
    CHECK(blocked_product(block, order)(row, column) == expected);
    CHECK(raked_product(block, order)(m + (i * size(order[0])), n + (j * size(order[1]))) == expected);
    const IntTuple whole = {size(block[0]) * size(order[0]), size(block[1]) * size(order[1])};
    CHECK(tile_to_shape(block, whole)(row, column) == block(i, j) + (size(block) * (m + (n * size(order[0])))));
  }
}

TEST_CASE("a recast layout covers the same memory") {
  RandomLayouts random;
  int answered = 0;
  for (int round = 0; round < kRounds; ++round) {
    const Layout layout = random.injective();
    const int factor = random.between(2, 4);
    INFO(to_string(layout), " by ", factor);
    std::set<std::int64_t> wide, narrow;
    for (const std::int64_t offset : image(layout)) {
      wide.insert(offset / factor);
      for (int piece = 0; piece < factor; ++piece) narrow.insert((offset * factor) + piece);
    }
    if (const auto up = attempt([&] { return upcast(layout, factor); })) CHECK(image(*up) == wide);
    if (const auto down = attempt([&] { return downcast(layout, factor); })) {
      CHECK(image(*down) == narrow);
      CHECK(offsets_of(upcast(*down, factor)) == offsets_of(layout));
      ++answered;
    }
  }
  CHECK(answered > 100);
}

TEST_CASE("a swizzle is its own inverse, and stays within its rounded span") {
  RandomLayouts random;
  for (int round = 0; round < kRounds; ++round) {
    const int bits = random.between(0, 3);
    const int distance = bits + random.between(0, 2);
    const Swizzle swizzle{bits, random.between(0, 4), round % 2 == 0 ? distance : -distance};
    const int offset = random.between(0, 5000);
    INFO(to_string(swizzle), " at ", offset);
    CHECK(swizzle(swizzle(offset)) == offset);
    CHECK(swizzle(offset) < swizzle.round_up(offset + 1));
    CHECK((swizzle(offset) - offset) % (1 << swizzle.base) == 0);
  }
}

TEST_CASE("whatever overflows is refused") {
  constexpr std::int64_t kBig = std::int64_t{1} << 40;
  const doctest::Contains overflow("does not fit in 64 bits");
  const Layout wide = Mode{kBig, kBig};
  CHECK(wide(std::int64_t{1} << 22) == std::int64_t{1} << 62);
  CHECK_THROWS_WITH(wide(std::int64_t{1} << 23), overflow);
  CHECK_THROWS_WITH(cosize(wide), overflow);
  CHECK_THROWS_WITH(size(Layout{wide, wide}), overflow);
  CHECK_THROWS_WITH(make_layout({kBig, kBig, 2}), overflow);
  CHECK_THROWS_WITH(coalesce(Layout{Mode{kBig, 1}, wide}), overflow);
  CHECK_THROWS_WITH(composition(wide, wide), overflow);
  CHECK_THROWS_WITH(complement(wide, 2), overflow);
  CHECK_THROWS_WITH(logical_product(Mode{kBig, 1}, kBig), overflow);
  CHECK_THROWS_WITH(downcast(Mode{kBig, 1}, kBig), overflow);
}
