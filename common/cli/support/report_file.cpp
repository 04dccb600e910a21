#include "cli/support/report_file.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "cli/command.hpp"

namespace tw::cli {
namespace {

void write(const std::string& path, std::string_view text, std::ios::openmode mode) {
  std::ofstream file(path, mode);
  file << text;
  if (file) file.close();
  if (!file) throw Error("cannot write " + path + ": " + std::strerror(errno));
}

}  // namespace

void write_report(const std::string& path, std::string_view report) { write(path, report, std::ios::trunc); }

void require_writable(const std::string& path) {
  std::error_code ignored;  // Opening the file reports it.
  // Whoever reads a pipe would take its closing for the end of the report.
  if (!std::filesystem::is_fifo(path, ignored)) write(path, "", std::ios::app);
}

}  // namespace tw::cli
