#include "cli/layout/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "cli/layout/syntax.hpp"
#include "cli/layout/tiles.hpp"

namespace tw::cli::calculator {
namespace {

using PaintKind = Paint::Kind;
using Cells = std::vector<Cell>;
using Offsets = std::vector<std::int64_t>;

/// The extents of the inner block of a nested mode, and of the blocks of those.
std::vector<int> blocks_of(const IntTuple& mode) {
  std::vector<int> blocks;
  std::int64_t run = 1;
  for (int i = 0; i + 1 < mode.rank(); ++i) {
    run *= size(mode[i]);
    if (size(mode[i]) > 1 && run < size(mode)) blocks.push_back(static_cast<int>(run));
  }
  return blocks;
}

Axis axis_of(const IntTuple& mode) {
  constexpr int kMostNotes = 16;
  Axis axis{static_cast<int>(size(mode)), blocks_of(mode)};
  const bool noted = mode.leaf_count() == 2 && axis.count <= kMostNotes;
  for (int i = 0; i < axis.count; ++i) {
    axis.labels.push_back(std::to_string(i));
    if (noted) axis.notes.push_back(text_of(value::idx2crd(i, mode)));
  }
  return axis;
}

/// Mode 0 runs down and mode 1 across; later modes make further panels. A single mode is one row.
std::vector<Panel> arrange(const IntTuple& shape, const Cells& cells) {
  if (shape.rank() == 1) return {{"", {}, axis_of(shape[0]), cells}};
  const Axis rows = axis_of(shape[0]);
  const Axis columns = axis_of(shape[1]);
  const int area = rows.count * columns.count;
  if (std::ssize(cells) / area > kMaxPanels) {
    throw Refusal(fmt::format("too large to draw: the modes after the first two make more than {} grids", kMaxPanels));
  }
  std::vector<Panel> panels;
  for (auto first = cells.begin(); first != cells.end(); first += area) {
    std::string caption;
    auto rest = static_cast<std::int64_t>(panels.size());
    for (int i = 2; i < shape.rank(); ++i) {
      caption += fmt::format(",{}", rest % size(shape[i]));
      rest /= size(shape[i]);
    }
    panels.push_back({caption.empty() ? "" : "(_,_" + caption + ")", rows, columns, {first, first + area}});
  }
  return panels;
}

/// One extent for each top-level mode.
IntTuple outline(const IntTuple& shape) {
  IntTuple extents;
  for (int i = 0; i < shape.rank(); ++i) extents.append(size(shape[i]));
  return value::unwrap(extents);
}

Picture thread_value_picture(const Mapping& mapping) {
  if (mapping.layout.rank() != 2) throw Refusal("a thread-value layout has two modes: (thread, value)");
  const IntTuple& tile = *mapping.tile;
  value::require_not_empty(value::make_layout(tile));
  require_drawable(size(tile));
  // Threads that differ only in a mode of stride 0 hold the same elements, so the first stands for them all.
  const Layout threads = mapping.layout[0];
  const std::int64_t thread_count = size(threads);
  const std::int64_t value_count = size(mapping.layout[1]);
  const Layout distinct = threads.transform([](value::Mode m) { return m.stride == 0 ? value::Mode{} : m; });
  require_drawable(size(distinct) * value_count / 4);
  const Layout numbering = value::make_layout(shape(threads));
  Cells cells(size(tile));
  const bool repeated = size(distinct) < thread_count;
  bool shared = repeated;
  for (std::int64_t t = 0; t < size(distinct); ++t) {
    const std::int64_t thread = numbering(value::idx2crd(t, shape(distinct)));
    const std::string label = "T" + std::to_string(thread) + (repeated ? "+" : "");
    for (std::int64_t v = 0; v < value_count; ++v) {
      const std::int64_t index = mapping(thread + (v * thread_count));
      if (index < 0 || index >= std::ssize(cells)) {
        throw Refusal(
            fmt::format("value {} of thread {} has index {}, outside the tile {}", v, thread, index, text_of(tile)));
      }
      Cell& cell = cells[index];
      if (cell.label.empty()) {
        cell = {label, "V" + std::to_string(v), {PaintKind::kGroup, thread}};
      } else if (!cell.label.ends_with('+')) {
        cell.label += '+';
        shared = true;
      }
    }
  }
  return {text_of(mapping), fmt::format("T: thread, V: value{}", shared ? ", +: held more than once" : ""),
          arrange(tile, cells)};
}

/// Shows what makes the layout what it is: the chunks that a swizzle moves, the blocks of a nesting, or the order.
std::string paint_structure(const Mapping& mapping, const Offsets& offsets, Cells& cells) {
  if (mapping.swizzle && mapping.swizzle->bits > 0) {
    const auto [bits, base, shift] = *mapping.swizzle;
    const int changed = shift < 0 ? base - shift : base;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i].paint = {PaintKind::kGroup, (offsets[i] >> changed) & ((std::int64_t{1} << bits) - 1)};
    }
    return "colour: the bits of the offset that the swizzle changes";
  }
  const IntTuple extents = shape(mapping.layout);
  const auto block_of = [&](int mode) -> std::int64_t {
    const std::vector<int> blocks = mode < extents.rank() ? blocks_of(extents[mode]) : std::vector<int>{};
    return blocks.empty() ? 0 : blocks.front();
  };
  if (block_of(0) > 0 || block_of(1) > 0) {
    const std::int64_t rows = size(extents[0]);
    const std::int64_t height = block_of(0) > 0 ? block_of(0) : rows;
    const std::int64_t width = block_of(1) > 0 ? block_of(1) : size(extents[extents.rank() > 1 ? 1 : 0]);
    for (std::int64_t i = 0; i < std::ssize(cells); ++i) {
      cells[i].paint = {PaintKind::kGroup, (i % rows / height) + (i / rows / width * (rows / height))};
    }
    return "";
  }
  Offsets sorted = offsets;
  std::ranges::sort(sorted);
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::int64_t rank = std::ranges::lower_bound(sorted, offsets[i]) - sorted.begin();
    cells[i].paint = {PaintKind::kShade, rank * Paint::kDarkest / std::max<std::int64_t>(1, std::ssize(sorted) - 1)};
  }
  return "";
}

void paint_tiles(const Tiling& tiling, Cells& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Place place = tiling.places[i];
    if (place.tile < 0) continue;
    cells[i].paint = {PaintKind::kGroup, place.tile};
    if (tiling.picks) {
      cells[i].note = fmt::format("#{}", place.within);
    } else {
      cells[i].detail = fmt::format("t{}", place.tile);
    }
  }
}

void paint_banks(const Offsets& offsets, int element_bytes, Cells& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::int64_t bank = (value::times(offsets[i], element_bytes) & ((kBanks * kBankBytes) - 1)) / kBankBytes;
    cells[i].paint = {PaintKind::kBank, bank};
    cells[i].note = fmt::format("b{}", bank);
  }
}

/// Leaves colour only on the elements that the warp touches.
std::string paint_access(const Access& access, const Offsets& offsets, Cells& cells) {
  const bool global = access.instruction.kind == Instruction::Kind::kGlobal;
  Cells lit = cells;
  paint_banks(offsets, access.element_bytes, lit);
  for (auto lane = std::ssize(access.indices) - 1; lane >= 0; --lane) {
    for (const std::int64_t i : access.indices[lane]) {
      cells[i] = lit[i];
      if (global) {
        const std::int64_t sector = offsets[i] * access.element_bytes / kSectorBytes;
        cells[i].paint = {PaintKind::kGroup, sector};
        cells[i].note = fmt::format("s{}", sector);
      }
      cells[i].label = fmt::format("T{}", lane);
    }
  }
  return summary_of(access) + (global ? ". T: lane, s: sector" : ". T: lane, b: bank");
}

/// Memory from the lowest offset to the highest, and the coordinate that lies at each.
Panel memory_strip(const IntTuple& shape, const Offsets& offsets, const Cells& cells) {
  const std::int64_t lowest = std::min<std::int64_t>(0, std::ranges::min(offsets));
  const std::int64_t span = value::plus(std::ranges::max(offsets), 1 - lowest);
  require_drawable(span);
  const int columns = static_cast<int>(span <= 20 ? span : 16);
  const int rows = static_cast<int>(value::ceil_div(span, columns));
  Panel strip{"memory: the coordinate at each offset", {rows}, {columns}, Cells(rows * columns), {}, true};
  const auto cell_at = [&](std::int64_t i) -> Cell& { return strip.cells[(i / columns) + (i % columns * rows)]; };
  for (std::int64_t i = 0; i < span; ++i) cell_at(i).label = std::to_string(lowest + i);
  const IntTuple extents = outline(shape);
  for (std::int64_t i = 0; i < std::ssize(offsets); ++i) {
    Cell& cell = cell_at(offsets[i] - lowest);
    if (cell.note.empty()) {
      cell.note = text_of(value::idx2crd(i, extents));
      cell.paint = cells[i].paint;
    } else if (!cell.note.ends_with('+')) {
      cell.note += '+';
    }
  }
  return strip;
}

void add_paths(const Offsets& offsets, std::vector<Panel>& panels) {
  const std::int64_t* first = offsets.data();
  for (Panel& panel : panels) {
    panel.path.resize(panel.cells.size());
    std::iota(panel.path.begin(), panel.path.end(), 0);
    std::ranges::sort(panel.path, {}, [first](int cell) { return std::pair(first[cell], cell); });
    first += panel.cells.size();
  }
}

}  // namespace

void require_drawable(std::int64_t cells) {
  if (cells > kMaxCells) throw Refusal(fmt::format("too large to draw: a picture has {} cells at most", kMaxCells));
}

Picture make_picture(const Mapping& mapping, const Step* last, const PictureOptions& options) {
  if (size(mapping.layout) == 0) throw Refusal("the layout is empty, so there is nothing to draw");
  const bool wants_grid = options.tiles || options.banks || options.path || options.memory || options.access;
  if (mapping.tile && !wants_grid && options.note.empty()) return thread_value_picture(mapping);

  std::optional<Tiling> tiling;
  if (options.tiles) tiling = tiling_of(last != nullptr ? *last : Step{"", {mapping}, mapping});
  const Mapping& canvas = tiling ? tiling->canvas : mapping;
  require_drawable(size(canvas.layout));
  const IntTuple extents = shape(canvas.layout);
  Offsets offsets(size(extents));
  Cells cells(offsets.size());
  for (std::int64_t i = 0; i < std::ssize(cells); ++i) {
    offsets[i] = canvas(i);
    cells[i].label = std::to_string(offsets[i]);
  }

  std::string legend;
  if (tiling) {
    paint_tiles(*tiling, cells);
    legend = tiling->legend;
  } else if (options.access) {
    legend = paint_access(*options.access, offsets, cells);
  } else if (options.banks) {
    paint_banks(offsets, options.element_bytes, cells);
    legend = fmt::format("b: the bank of each {}-byte element", options.element_bytes);
  } else {
    legend = paint_structure(canvas, offsets, cells);
  }
  for (std::int64_t i = 0; i < std::ssize(cells) && !options.note.empty(); ++i) {
    cells[i].note = options.note == "index" ? fmt::format("#{}", i) : text_of(value::idx2crd(i, extents));
  }

  Picture picture{text_of(canvas), legend, arrange(extents, cells)};
  if (options.path) add_paths(offsets, picture.panels);
  if (options.memory) picture.panels.push_back(memory_strip(extents, offsets, cells));
  return picture;
}

}  // namespace tw::cli::calculator
