#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cli/review/document.hpp"
#include "cli/review/formats.hpp"
#include "cli/support/markup.hpp"
#include "cli/support/text.hpp"
#include "cli/support/unicode.hpp"

namespace tw::cli::review {
namespace {

using Kind = Block::Kind;

constexpr int kLongestWholeFile = 3000;  // Lines. Of a longer file, or one not under review, only excerpts are shown.
constexpr int kContextLines = 4;
constexpr std::size_t kLongestLine = 1000;

constexpr const char* kStyle = R"(
:root { color-scheme: light dark; --ink: #1c2128; --dim: #59636e; --paper: #fff; --panel: #f5f7f9; --rule: #d5dbe1;
        --error: #c2262e; --warning: #946200; --note: #0b62c4; --good: #1a7f37 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e2e8ee; --dim: #98a2ad; --paper: #12161b; --panel: #1b2128; --rule: #353d47;
          --error: #ff7b72; --warning: #e3b341; --note: #6cb6ff; --good: #56d364 } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 78rem;
       margin: 2rem auto; padding: 0 1.5rem; overflow-wrap: break-word }
h1 { font-size: 1.6rem; margin: 0 } h3 { font-size: 1rem; margin: 1.5rem 0 .5rem }
h2 { font-size: 1.2rem; margin-top: 2.2rem; padding-bottom: .2rem; border-bottom: 1px solid var(--rule) }
a { color: var(--note); text-decoration: none } a:hover { text-decoration: underline }
p { margin: .5rem 0 } .detail { margin: .15rem 0; color: var(--dim) } body > .detail { margin-left: 1.2rem }
.error { --tone: var(--error) } .warning { --tone: var(--warning) } .note { --tone: var(--note) } .good { --tone: var(--good) }
.verdict { color: var(--tone); font-size: 1.15rem; font-weight: 600 }
.finding { border-left: 4px solid var(--tone); background: var(--panel); padding: .4rem 1rem .6rem; margin: .8rem 0 }
.finding > :first-child { font-weight: 600 } .finding pre { background: var(--paper) }
pre, .source { font: 13px/1.45 ui-monospace, monospace; tab-size: 4 }
pre { background: var(--panel); padding: .4rem .6rem; margin: .4rem 0; overflow-x: auto }
.wide { overflow-x: auto } table { border-collapse: collapse; margin: .5rem 0; font-size: 14px }
th, td { text-align: left; vertical-align: top; padding: .3rem .7rem; border-bottom: 1px solid var(--rule) }
th { background: var(--panel); white-space: nowrap } td div + div { margin-top: .25rem }
.number { text-align: right; font-variant-numeric: tabular-nums }
.source { width: 100% } .source td { border: 0; padding: 0 .7rem; white-space: pre-wrap; overflow-wrap: anywhere }
.source td:first-child { width: 1%; white-space: nowrap; text-align: right; color: var(--dim); user-select: none }
.source tr[class] { background: color-mix(in srgb, var(--tone) 13%, transparent) }
.source tr:target { outline: 2px solid var(--note) } .source tr { scroll-margin-top: 30vh }
.remark { font: 13px/1.4 system-ui, sans-serif; white-space: normal; border-left: 3px solid var(--tone);
          background: var(--panel); padding: .1rem .6rem; margin: .15rem 0 }
)";

std::string escaped(std::string_view text) { return escape_markup(printable(text)); }

/// What is written under a line of source.
struct Remark {
  Severity severity;
  std::string text;
  auto operator<=>(const Remark&) const = default;
};

class Page {
 public:
  Page(const Review& review, fs::path chapters) : review_(review), chapters_(std::move(chapters)) {
    for (const std::string& file : review.files) number_of(file);
    for (const Finding& finding : review.findings) annotate(finding);
    for (const Kernel& kernel : review.kernels) {
      if (kernel.launch) annotate(*kernel.launch);
    }
  }

  std::string write() {
    const std::vector<Block> blocks = document_of(review_);
    std::string html = fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>{}</title>\n<style>{}</style>\n</head>\n<body>\n",
        escaped(blocks[0].line[0].text), kStyle);
    bool is_in_finding = false;
    for (const Block& block : blocks) {
      if (block.kind != Kind::kDetail && block.kind != Kind::kCode) {
        if (is_in_finding) html += "</div>\n";
        is_in_finding = block.kind == Kind::kFinding;
      }
      html += block_html(block) + "\n";
    }
    if (is_in_finding) html += "</div>\n";
    for (const std::string& file : files_) html += source_html(file);
    return html + "</body>\n</html>\n";
  }

 private:
  std::size_t number_of(const std::string& file) {
    const std::size_t number = std::ranges::find(files_, file) - files_.begin();
    if (number == files_.size()) files_.push_back(file);
    return number;
  }

  void remark(const SourceLine& source, Severity severity, const std::string& text) {
    if (source.file.empty()) return;
    number_of(source.file);
    remarks_[source].insert({severity, text});
  }

  /// A wrapper of one instruction says less than the line that calls it, so both are marked.
  void remark(const Site& site, Severity severity, const std::string& text) {
    remark(site.source, severity, text);
    remark(site.caller, severity, text);
  }

  void annotate(const Finding& finding) {
    remark(finding.source, finding.severity, fmt::format("{}: {}", finding.kind, finding.message));
    for (const Site& site : finding.sites)
      remark(site, finding.severity, fmt::format("{}: {}", finding.kind, site.what));
  }

  void annotate(const Launch& launch) {
    for (const Cost& cost : shown_costs(launch)) remark(cost.site, Severity::kWarning, waste_of(cost));
    const auto mark = [this](const std::vector<Site>& parties, const char* verb) {
      for (const Site& party : parties)
        remark(party.caller.file.empty() ? party.source : party.caller, Severity::kNote, verb + party.what);
    };
    for (const Barrier& barrier : launch.barriers) {
      if (barrier.kind != "mbarrier") continue;
      mark(barrier.arrivals, "Arrival by ");
      mark(barrier.waits, "Wait by ");
    }
    for (const Descriptor& descriptor : launch.descriptors) {
      for (const Site& use : descriptor.uses)
        remark(use.caller.file.empty() ? use.source : use.caller, Severity::kNote, descriptor.text);
    }
  }

  std::string line_html(const Line& line) {
    std::string html;
    for (const Span& span : line) {
      std::string target;
      if (span.lesson) target = "file://" + uri_path(span.lesson->file(chapters_).string()) + span.lesson->anchor();
      if (span.source.line > 0 && fs::is_regular_file(span.source.file)) {
        remarks_.try_emplace(span.source);
        target = fmt::format("#f{}-{}", number_of(span.source.file), span.source.line);
      }
      html += target.empty() ? escaped(span.text) : fmt::format("<a href=\"{}\">{}</a>", target, escaped(span.text));
    }
    return html;
  }

  std::string table_html(const Block& table) {
    std::string html = "<div class=\"wide\"><table>\n";
    for (const std::vector<Cell>& cells : table.rows) {
      const char* tag = &cells == table.rows.data() ? "th" : "td";
      html += "<tr>";
      for (std::size_t i = 0; i < cells.size(); ++i) {
        html +=
            fmt::format("<{}{}>", tag, i >= table.first_number && i < table.end_of_numbers ? " class=\"number\"" : "");
        for (const Line& line : cells[i]) html += "<div>" + line_html(line) + "</div>";
        html += fmt::format("</{}>", tag);
      }
      html += "</tr>\n";
    }
    return html + "</table></div>";
  }

  std::string block_html(const Block& block) {
    const std::string line = line_html(block.line);
    switch (block.kind) {
      case Kind::kTitle:
        return fmt::format("<h1>{}</h1>\n<p class=\"verdict {}\">{}</p>", line,
                           review_.exit_code() == kGood ? "good" : "error", summary_of(review_));
      case Kind::kHeading: return "<h2>" + line + "</h2>";
      case Kind::kSubheading: return "<h3>" + line + "</h3>";
      case Kind::kParagraph: return "<p>" + line + "</p>";
      case Kind::kFinding: return fmt::format("<div class=\"finding {}\"><p>{}</p>", name_of(block.severity), line);
      case Kind::kDetail: return "<p class=\"detail\">" + line + "</p>";
      case Kind::kCode: return "<pre>" + line + "</pre>";
      case Kind::kTable: return table_html(block);
    }
    return "";
  }

  bool is_near_remark(const std::string& file, int line) const {
    const auto next = remarks_.lower_bound({file, line - kContextLines});
    return next != remarks_.end() && next->first <= SourceLine{file, line + kContextLines};
  }

  /// The author's headers usually lie beside a source file, or below it.
  bool is_under_review(const std::string& file) const {
    return std::ranges::any_of(review_.files, [&](const std::string& source) {
      return file.starts_with((fs::path(source).parent_path() / "").string());
    });
  }

  std::string source_html(const std::string& file) {
    const std::vector<std::string> lines = split_lines(normalise_newlines(read_file_or_empty(file)));
    if (lines.empty()) return "";
    const bool is_whole = is_under_review(file) && std::ssize(lines) <= kLongestWholeFile;
    const std::size_t number = number_of(file);
    std::string html = fmt::format("<h2>{} of {}</h2>\n<table class=\"source\">\n", is_whole ? "Source" : "Excerpts",
                                   escaped(display_path(file)));
    for (int line = 1, last_shown = 0; line <= std::ssize(lines); ++line) {
      if (!is_whole && !is_near_remark(file, line)) continue;
      if (std::exchange(last_shown, line) != line - 1) html += "<tr><td>&vellip;</td><td></td></tr>\n";
      std::string tone, below;
      if (const auto remarks = remarks_.find({file, line}); remarks != remarks_.end()) {
        for (const auto& [severity, text] : remarks->second) {
          if (tone.empty()) tone = fmt::format(" class=\"{}\"", name_of(severity));
          below += fmt::format("<div class=\"remark {}\">{}</div>", name_of(severity), escaped(text));
        }
      }
      html += fmt::format("<tr id=\"f{0}-{1}\"{2}><td>{1}</td><td>{3}{4}</td></tr>\n", number, line, tone,
                          escaped(lines[line - 1].substr(0, kLongestLine)), below);
    }
    return html + "</table>\n";
  }

  const Review& review_;
  fs::path chapters_;
  std::vector<std::string> files_;
  std::map<SourceLine, std::set<Remark>> remarks_;  // Also has, with none, each line that is linked to.
};

}  // namespace

std::string as_html(const Review& review, const fs::path& chapters) { return Page(review, chapters).write(); }

}  // namespace tw::cli::review
