#include "harness/host/layouts.hpp"

#include <random>
#include <utility>
#include <vector>

#include "harness/seed.hpp"

namespace tw::host {
namespace {

using value::Mode;

constexpr std::int64_t kMostIndices = 1 << 16;

/// Draws the same numbers with every standard library, which its distributions and std::shuffle do not.
class Dice {
 public:
  explicit Dice(int seed) : engine_(seed + harness::class_seed()) {}

  int below(std::size_t limit) { return static_cast<int>(engine_() % limit); }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::mt19937 engine_;
};

std::vector<int> random_factors(Dice& dice) {
  std::vector<int> factors(2 + dice.below(4));
  for (int& factor : factors) factor = dice.below(3) == 0 ? 3 : 2;
  return factors;
}

/// The column-major modes left after multiplying some neighbouring factors together.
std::vector<Mode> random_grouping(Dice& dice, const std::vector<int>& factors) {
  std::vector<Mode> modes;
  std::int64_t stride = 1;
  for (const int factor : factors) {
    if (modes.empty() || dice.below(3) != 0) modes.push_back({1, stride});
    modes.back().extent *= factor;
    stride *= factor;
  }
  return modes;
}

/// The modes in their order, with some neighbours bracketed together.
Layout random_nesting(Dice& dice, const std::vector<Mode>& modes) {
  Layout layout;
  for (std::size_t i = 0; i < modes.size(); ++i) {
    const bool pair = i + 1 < modes.size() && dice.below(4) == 0;
    layout.append(pair ? Layout{modes[i], modes[i + 1]} : Layout(modes[i]));
    if (pair) ++i;
  }
  return unwrap(layout);
}

}  // namespace

Layout random_layout(int seed) {
  Dice dice(seed);
  std::vector<Mode> modes(1 + dice.below(5));
  std::int64_t continuation = 1;
  for (Mode& mode : modes) {
    mode = {1 + dice.below(4), dice.below(2) == 0 ? continuation : dice.below(10)};
    if (mode.extent > 1) continuation = mode.extent * mode.stride;
  }
  return random_nesting(dice, modes);
}

Layout random_compact_layout(int seed) {
  Dice dice(seed);
  std::vector<Mode> modes = random_grouping(dice, random_factors(dice));
  dice.shuffle(modes);
  return random_nesting(dice, modes);
}

Tiling random_tiling(int seed) {
  Dice dice(seed);
  const std::vector<int> factors = random_factors(dice);

  std::vector<Mode> whole = random_grouping(dice, factors);
  std::vector<Mode*> fastest_first;
  fastest_first.reserve(whole.size());
  for (Mode& mode : whole) fastest_first.push_back(&mode);
  dice.shuffle(fastest_first);
  std::int64_t stride = 1;
  for (Mode* mode : fastest_first) {
    mode->stride = stride + dice.below(2);
    stride = mode->stride * mode->extent;
  }

  std::vector<Mode> tile = random_grouping(dice, factors);
  dice.shuffle(tile);
  tile.resize(1 + dice.below(tile.size()));
  return {random_nesting(dice, whole), random_nesting(dice, tile)};
}

Grid offsets_of(const Layout& layout) {
  return {1, size(layout), [&](int, int i) { return layout(i); }};
}

Grid table_of(const Layout& layout) {
  const std::int64_t rows = size(layout[0]);
  return {rows, size(layout) / rows, [&](int row, int col) { return layout(row + rows * col); }};
}

void expect_usable(const std::string& call, const Layout& layout) {
  expect(layout.rank() > 0, call, " returned a layout with no modes. The layout of a single element is 1:0.");
  for (const Mode& mode : layout) {
    expect(mode.extent >= 1, call, " returned ", layout, ", which has an extent of ", mode.extent,
           ". Did a division round down, or run the wrong way round?");
  }
  expect(size(layout) <= kMostIndices, call, " returned ", layout, ", which is far too large.");
}

void expect_rank(const std::string& call, const Layout& layout, int modes, const char* form) {
  expect(layout.rank() == modes, call, " returned ", layout, ", of rank ", layout.rank(), ". It needs ", modes,
         " top-level modes: ", form, ".");
}

Grid owners_of(const std::string& call, const Layout& tv, int rows, int cols) {
  expect_usable(call, tv);
  expect_rank(call, tv, 2, "(thread, value)");
  const int elements = rows * cols;
  std::vector<std::vector<std::string>> owners(elements);
  for (int thread = 0; thread < size(tv[0]); ++thread) {
    for (int value = 0; value < size(tv[1]); ++value) {
      const std::int64_t index = tv(thread, value);
      expect(index >= 0 && index < elements, call, " returned ", tv, ", which sends value ", value, " of thread ",
             thread, " to index ", index, ". The ", rows, " x ", cols, " tile ends at index ", elements - 1, ".");
      owners[index].push_back(text(thread, ".", value));
    }
  }
  int orphans = 0, duplicates = 0;
  std::string examples;
  for (int i = 0; i < elements; ++i) {
    const std::string element = text("\nElement (", i % rows, ",", i / rows, ")");
    if (owners[i].empty() && orphans++ == 0) examples += element + " has no owner.";
    if (owners[i].size() > 1 && duplicates++ == 0) {
      examples += text(element, " belongs to both ", owners[i][0], " and ", owners[i][1], ".");
    }
  }
  Grid map(rows, cols, [&](int row, int col) {
    const std::vector<std::string>& here = owners[row + rows * col];
    if (here.empty()) return text("-");
    return here.size() == 1 ? here[0] : text("x", here.size());
  });
  expect(examples.empty(), call, " returned ", tv, ", which leaves ", orphans, " orphans (-) and ", duplicates,
         " duplicates (x):", draw(map), examples);
  return map;
}

}  // namespace tw::host
