#include "cli/support/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "cli/command.hpp"

namespace tw::cli {
namespace {

fs::path find_checkout_root() {
  const fs::path program = fs::read_symlink("/proc/self/exe");
  for (fs::path folder = program.parent_path(); folder != folder.root_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "environment.yml") && fs::exists(folder / "tw")) return folder;
  }
  throw Error(fmt::format("this command needs a Tilewright checkout, and {} is not inside one", program.string()));
}

bool is_source(const fs::path& file) {
  const std::string name = file.filename();
  const bool ignored = name.starts_with('.') || name.starts_with('#') || name.ends_with('~') || name.ends_with(".md");
  return !ignored && fs::is_regular_file(file);
}

}  // namespace

const fs::path& checkout_root() {
  static const fs::path root = find_checkout_root();
  return root;
}

std::string display_path(const fs::path& path) {
  const std::string relative = path.lexically_normal().lexically_relative(fs::current_path());
  return relative.empty() || relative.starts_with("..") ? path.lexically_normal().string() : relative;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error(fmt::format("cannot read {}: {}", display_path(path), std::strerror(errno)));
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

std::string read_file_or_empty(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) ? read_file(path) : "";
}

void write_file(const fs::path& path, std::string_view contents) {
  std::error_code ignored;  // Opening the file reports it.
  fs::create_directories(path.parent_path(), ignored);
  const fs::path draft = path.parent_path() / fmt::format(".{}.{}", path.filename().string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  file << contents;
  file.close();
  if (!file) {
    const std::string cause = std::strerror(errno);
    fs::remove(draft, ignored);
    throw Error(fmt::format("cannot write {}: {}", display_path(path), cause));
  }
  fs::rename(draft, path);
}

std::vector<fs::path> source_files(const fs::path& path) {
  if (!fs::is_directory(path)) return fs::exists(path) ? std::vector{path} : std::vector<fs::path>{};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (is_source(entry.path())) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string pattern = parent / "tw-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw Error(fmt::format("cannot create {}: {}", pattern, std::strerror(errno)));
  }
  path_ = fs::canonical(pattern);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace tw::cli
