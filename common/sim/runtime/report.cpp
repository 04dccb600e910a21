#include "runtime/report.hpp"

#include <cxxabi.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "runtime/text.hpp"

namespace tw::sim {
namespace {

/// A longer name is mostly template arguments; the JSON has all of it.
constexpr std::size_t kLongestPrintedName = 120;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string place(const SourceLine& source) { return text(source.file, ":", source.line); }

/// One system call, so that the lines of several processes do not mix.
void write_file(const std::string& path, const std::string& bytes, int mode) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | mode, 0666);
  if (file < 0 || write(file, bytes.data(), bytes.size()) != std::ssize(bytes)) {
    std::fputs(text("tw sim: cannot write ", path, ": ", std::strerror(errno), "\n").c_str(), stderr);
    _exit(2);
  }
  close(file);
}

}  // namespace

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                          &std::free);
  return plain ? plain.get() : name;
}

Finding host_finding(std::string kind, std::string message, std::string cure, Severity severity) {
  Finding finding;
  finding.kind = std::move(kind);
  finding.severity = severity;
  finding.message = std::move(message);
  finding.cure = std::move(cure);
  return finding;
}

std::string finding_text(const Finding& finding) {
  std::string result = text(finding.source.file.empty() ? "tw sim" : place(finding.source),
                            finding.severity == Severity::kError ? ": error: " : ": warning: ", finding.message, " [",
                            finding.kind, "]\n");
  if (!finding.kernel.empty()) {
    std::string name = demangled(finding.kernel);
    if (name.size() > kLongestPrintedName) name = name.substr(0, kLongestPrintedName) + "...";
    result += text("  in kernel ", name, finding.count > 1 ? text(", seen ", finding.count, " times") : "", "\n");
  }
  for (const Site& site : finding.sites) {
    result +=
        text("  ", place(site.source), ": ", site.what, site.instruction.empty() ? "" : ": ", site.instruction, "\n");
    for (const SourceLine& frame : site.frames) {
      if (frame != site.source) result += text("      through ", place(frame), "\n");
    }
  }
  if (!finding.cure.empty()) result += text("  ", finding.cure, "\n");
  return result;
}

Report::Report()
    : report_path_(environment("TW_SIM_REPORT")),
      journal_path_(environment("TW_SIM_JOURNAL")),
      quiet_(environment("TW_SIM_QUIET") == "1"),
      lists_waits_(environment("TW_SIM_LIST_WAITS") == "1"),
      stops_at_first_error_(environment("TW_SIM_FIRST_ERROR") == "1"),
      has_anatomies_(environment("TW_SIM_ANATOMY") == "1") {}

void Report::add(const Finding& finding) {
  std::set<std::string> places;  // Which of two accesses comes first depends on the schedule.
  if (!finding.source.file.empty()) places.insert(place(finding.source));
  for (const Site& site : finding.sites) places.insert(place(site.source));
  std::string key = text(finding.kind, finding.severity, finding.kernel, places.empty() ? finding.message : "");
  for (const std::string& line : places) key += text("\n", line);
  if (!seen_.insert(key).second) return;

  if (stops_at_first_error_ && finding.severity == Severity::kError) stop(Journal::Event::kError, finding, 1);
  record(finding.severity == Severity::kError ? Journal::Event::kError : Journal::Event::kWarning,
         finding_json(finding));
  print(finding_text(finding));
  save();  // A program that meets a fault often aborts.
}

bool Report::wants_anatomy(const std::string& kernel, const LaunchConfig& config) {
  return has_anatomies_ && seen_.insert(brief_launch_json(kernel, config, {})).second;
}

void Report::end_launch(const std::string& kernel, const LaunchConfig& config, const LaunchResult& result,
                        const AnatomySummary* anatomy) {
  record(Journal::Event::kLaunch, has_anatomies_ && anatomy == nullptr ? brief_launch_json(kernel, config, result)
                                                                       : launch_json(kernel, config, result, anatomy));
  for (const auto& [line, opcodes] : result.waits) {
    for (const std::string& opcode : opcodes) {
      const std::string entry = text(place(line), ": ", opcode, "\n");
      if (lists_waits_ && seen_.insert(entry).second) std::fputs(entry.c_str(), stderr);
    }
  }
  for (const Finding& finding : result.findings) add(finding);
}

void Report::note(const std::string& message) {
  if (seen_.insert(message).second) print(text("tw sim: note: ", message, "\n"));
}

void Report::save() const {
  if (!report_path_.empty()) write_file(report_path_, json(), O_TRUNC);
}

void Report::record(Journal::Event event, const std::string& json) {
  journal_.add(event, json);
  if (!journal_path_.empty()) write_file(journal_path_, Journal::line(event, json), O_APPEND);
}

void Report::print(const std::string& message) const {
  if (!quiet_) std::fputs(message.c_str(), stderr);
}

void Report::stop(Journal::Event event, const Finding& reason, int exit_code) {
  std::cout.flush();
  std::fflush(nullptr);
  record(event, finding_json(reason));
  print(finding_text(reason));
  save();
  _exit(exit_code);  // The program's destructors would call back into a runtime that has given up.
}

}  // namespace tw::sim
