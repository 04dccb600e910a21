// The page shows through, so only two things ever touch it: opaque pale cells, which carry dark text, and one grey
// that contrasts equally with white and with near-black. All arithmetic is in integers, so a figure is the same on
// every machine.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "cli/layout/characters.hpp"
#include "cli/layout/picture.hpp"
#include "cli/support/markup.hpp"

namespace tw::cli::calculator {
namespace {

constexpr std::string_view kGrey = "#737d8c";
constexpr std::string_view kInk = "#18212e";
constexpr std::string_view kArrow = "#e5584f";
constexpr std::string_view kFonts = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace";

constexpr int kTitleSize = 15;
constexpr int kLabelSize = 14;
constexpr int kAxisSize = 12;
constexpr int kNoteSize = 10;
constexpr int kMargin = 8;
constexpr int kBlockGap = 5;
constexpr int kPanelGap = 20;
constexpr int kPageWidth = 760;

/// Once round the colour wheel, all about equally light.
constexpr std::array<int, 8> kWheel = {0x9CC7F5, 0x8FDDE0, 0xA5DFA0, 0xF3E383, 0xFBC48A, 0xF7A8A1, 0xF1AEDA, 0xC3B3F5};
constexpr int kWhite = 0xFFFFFF;

/// `part` parts in `whole` of the way from one colour to another.
int mix(int from, int to, int part, int whole) {
  int mixed = 0;
  for (const int shift : {16, 8, 0}) {
    mixed |= (((((from >> shift) & 0xFF) * (whole - part)) + (((to >> shift) & 0xFF) * part)) / whole) << shift;
  }
  return mixed;
}

int colour_of(Paint paint) {
  const int number = static_cast<int>(paint.number % 1024);
  if (paint.kind == Paint::Kind::kShade) {
    constexpr int kHalf = Paint::kDarkest / 2;
    return number < kHalf ? mix(0xF6F0BE, 0xA8E0CC, number, kHalf) : mix(0xA8E0CC, 0x82B1EE, number - kHalf, kHalf);
  }
  // Neighbouring groups lie far apart on the wheel, and every second eight are paler.
  constexpr std::array<int, 8> kOrder = {0, 4, 2, 6, 3, 7, 1, 5};
  if (paint.kind == Paint::Kind::kGroup) return mix(kWheel[kOrder[number % 8]], kWhite, number / 8 % 2, 2);
  // The four banks of a 16-byte chunk share a hue.
  return mix(kWheel[kOrder[number / 4]], kWhite, number % 4, 6);
}

int text_width(std::string_view text, int size) {
  int cells = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 || byte >= 0xC0) cells += byte >= 0xE3 ? 2 : 1;
  }
  return (cells * size * 61 / 100) + 1;
}

int widest(const std::vector<std::string>& texts, int size) {
  int width = 0;
  for (const std::string& text : texts) width = std::max(width, text_width(text, size));
  return width;
}

std::string escaped(std::string_view text) { return escape_markup(on_one_line(text)); }

/// Starts an element at a position. This runs for every cell, and is several times quicker than formatting.
std::string& add_element(std::string& svg, const char* opening, int x, int y) {
  return svg.append(opening).append(" x=\"").append(std::to_string(x)).append("\" y=\"").append(std::to_string(y)) +=
         '"';
}

std::string fill_of(Paint paint) {
  char attribute[20];
  std::snprintf(attribute, sizeof attribute, " fill=\"#%06x\"", colour_of(paint) & kWhite);
  return attribute;
}

std::string text_at(int x, int y, std::string_view text) {
  if (text.empty()) return "";
  std::string element;
  add_element(element, "<text", x, y) += '>';
  if (text.find_first_of("<>&") == std::string_view::npos) return element.append(text).append("</text>");
  return element + escaped(text) + "</text>";
}

std::string group(std::string_view attributes, const std::string& content) {
  return content.empty() ? "" : fmt::format("<g {}>{}</g>\n", attributes, content);
}

std::string grey_text(int size, std::string_view anchor, const std::string& content) {
  return group(fmt::format(R"(fill="{}" font-size="{}" text-anchor="{}")", kGrey, size, anchor), content);
}

/// One panel, drawn with its top left corner at the origin.
class PanelDrawing {
 public:
  explicit PanelDrawing(const Panel& panel) : panel_(panel), gap_(panel.path.empty() ? 2 : 14) {
    for (const Cell& cell : panel.cells) {
      cell_width_ =
          std::max({cell_width_, text_width(cell.label, kLabelSize) + 8, text_width(cell.note, kNoteSize) + 6});
      if (!cell.note.empty()) cell_height_ = 36;
    }
    cell_width_ = std::max(cell_width_, widest(panel.columns.notes, kNoteSize) + 2);
    left_ = panel.rows.labels.empty() ? 0 : widest(panel.rows.labels, kAxisSize) + 8;
    if (!panel.rows.notes.empty()) left_ += widest(panel.rows.notes, kNoteSize) + 6;
    top_ = (panel.caption.empty() ? 0 : 20) + (panel.columns.labels.empty() ? 0 : 18) +
           (panel.columns.notes.empty() ? 0 : 13);
  }

  int width() const {
    return std::max(x_of(panel_.columns.count - 1) + cell_width_, text_width(panel_.caption, kAxisSize));
  }
  int height() const { return y_of(panel_.rows.count - 1) + cell_height_; }
  std::string svg() const { return axes() + cells() + arrows(); }

 private:
  int position(const Axis& axis, int index, int extent) const {
    int result = index * (extent + gap_);
    for (const int block : axis.blocks) result += index / block * kBlockGap;
    return result;
  }
  int x_of(int column) const { return left_ + position(panel_.columns, column, cell_width_); }
  int y_of(int row) const { return top_ + position(panel_.rows, row, cell_height_); }

  std::string axes() const {
    std::string column_labels, column_notes, row_labels, row_notes;
    for (int i = 0; i < std::ssize(panel_.columns.labels); ++i) {
      const int x = x_of(i) + (cell_width_ / 2);
      column_labels += text_at(x, top_ - 6, panel_.columns.labels[i]);
      if (!panel_.columns.notes.empty()) column_notes += text_at(x, top_ - 21, panel_.columns.notes[i]);
    }
    const int notes_end = left_ - widest(panel_.rows.labels, kAxisSize) - 13;
    for (int i = 0; i < std::ssize(panel_.rows.labels); ++i) {
      const int y = y_of(i) + (cell_height_ / 2) + 4;
      row_labels += text_at(left_ - 7, y, panel_.rows.labels[i]);
      if (!panel_.rows.notes.empty()) row_notes += text_at(notes_end, y, panel_.rows.notes[i]);
    }
    return grey_text(kAxisSize, "start", text_at(0, 12, panel_.caption)) +
           grey_text(kAxisSize, "middle", column_labels) + grey_text(kNoteSize, "middle", column_notes) +
           grey_text(kAxisSize, "end", row_labels) + grey_text(kNoteSize, "end", row_notes);
  }

  std::string cells() const {
    const std::string box = fmt::format(R"( width="{}" height="{}" rx="4")", cell_width_, cell_height_);
    std::string filled, empty, labels, empty_labels, notes, empty_notes;
    for (int i = 0; i < std::ssize(panel_.cells); ++i) {
      const Cell& cell = panel_.cells[i];
      const int x = x_of(i / panel_.rows.count);
      const int y = y_of(i % panel_.rows.count);
      const bool blank = cell.paint.kind == Paint::Kind::kEmpty;
      if (!blank) {
        add_element(filled, "\n<rect", x, y).append(box).append(fill_of(cell.paint)).append("/>");
      } else if (!cell.label.empty() || !panel_.own_line) {
        add_element(empty, "\n<rect", x, y).append(box).append("/>");
      }
      const int middle = x + (cell_width_ / 2);
      (blank ? empty_labels : labels) +=
          text_at(middle, y + (cell.note.empty() ? (cell_height_ / 2) + 5 : 17), cell.label);
      (blank ? empty_notes : notes) += text_at(middle, y + 30, cell.note);
    }
    return group(fmt::format(R"(fill="{}" fill-opacity=".12")", kGrey), empty) + group(R"(stroke="none")", filled) +
           grey_text(kAxisSize, "middle", empty_labels) + grey_text(kNoteSize, "middle", empty_notes) +
           group(fmt::format(R"(fill="{}" font-size="{}" text-anchor="middle")", kInk, kLabelSize), labels) +
           group(fmt::format(R"(fill="{}" fill-opacity=".78" font-size="{}" text-anchor="middle")", kInk, kNoteSize),
                 notes);
  }

  /// Each arrow runs from the edge of one cell to the edge of the next. Long jumps are faint, to spare the numbers.
  std::string arrows() const {
    std::string steps, jumps;
    const int rows = panel_.rows.count;
    for (std::size_t i = 1; i < panel_.path.size(); ++i) {
      const int from = panel_.path[i - 1];
      const int to = panel_.path[i];
      const int across = (to / rows) - (from / rows);
      const int down = (to % rows) - (from % rows);
      const int dx = std::clamp(across, -1, 1) * ((cell_width_ / 2) - 1);
      const int dy = std::clamp(down, -1, 1) * ((cell_height_ / 2) - 1);
      (std::abs(across) + std::abs(down) == 1 ? steps : jumps) +=
          fmt::format(R"(<path d="M{} {}L{} {}"/>)", x_of(from / rows) + (cell_width_ / 2) + dx,
                      y_of(from % rows) + (cell_height_ / 2) + dy, x_of(to / rows) + (cell_width_ / 2) - dx,
                      y_of(to % rows) + (cell_height_ / 2) - dy);
    }
    const std::string pen = fmt::format(R"svg(fill="none" stroke="{}" marker-end="url(#head)")svg", kArrow);
    return group(pen + R"( stroke-width="1.5")", steps) + group(pen + R"( opacity=".85")", jumps);
  }

  const Panel& panel_;
  int gap_;
  int cell_width_ = 30;
  int cell_height_ = 28;
  int left_ = 0;
  int top_ = 0;
};

}  // namespace

std::string to_svg(const Picture& picture) {
  std::string body = group(fmt::format(R"(fill="{}" font-size="{}" font-weight="bold")", kGrey, kTitleSize),
                           text_at(kMargin, kMargin + 13, on_one_line(picture.title)));
  int right = kMargin + std::max(text_width(picture.title, kTitleSize), text_width(picture.legend, kAxisSize));
  int x = kMargin;
  int y = kMargin + 26;
  int bottom = y;
  for (const Panel& panel : picture.panels) {
    const PanelDrawing drawing(panel);
    if (x > kMargin && (panel.own_line || x + drawing.width() > kPageWidth)) {
      x = kMargin;
      y = bottom + kPanelGap;
    }
    body += group(fmt::format(R"svg(transform="translate({} {})")svg", x, y), drawing.svg());
    right = std::max(right, x + drawing.width());
    bottom = std::max(bottom, y + drawing.height());
    x += drawing.width() + kPanelGap;
  }
  if (!picture.legend.empty()) bottom += 24;
  body += grey_text(kAxisSize, "start", text_at(kMargin, bottom - 3, picture.legend));
  const std::string arrowhead = fmt::format(
      R"(<defs><marker id="head" markerUnits="userSpaceOnUse" markerWidth="7" markerHeight="7" refX="6" refY="3.5" )"
      R"(orient="auto"><path d="M0 0L7 3.5L0 7z" fill="{}"/></marker></defs>)"
      "\n",
      kArrow);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
      "font-family=\"{2}\">\n<title>{3}</title>\n{4}{5}</svg>\n",
      right + kMargin, bottom + kMargin, kFonts, escaped(picture.title),
      picture.panels.front().path.empty() ? "" : arrowhead, body);
}

}  // namespace tw::cli::calculator
