#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tw::cli {

namespace fs = std::filesystem;

/// The checkout that this program was built in, or was copied into.
const fs::path& checkout_root();

inline fs::path build_folder() { return checkout_root() / "build"; }

/// A path as the reader would type it: relative to the current folder if it lies below it.
std::string display_path(const fs::path& path);

/// Whether `path` is `folder` or lies below it, by their spelling alone.
bool is_within(const fs::path& path, const fs::path& folder);

/// Throws Error if the file cannot be read.
std::string read_file(const fs::path& path);

std::string read_file_or_empty(const fs::path& path);

/// Replaces the file in one step, so that an interruption leaves the old contents or the new. Creates its folder.
void write_file(const fs::path& path, std::string_view contents);

/// The files at or below `path`, sorted, but for Markdown and editors' hidden and backup files.
std::vector<fs::path> source_files(const fs::path& path);

/// A new, empty folder that is deleted with this object.
class TemporaryFolder {
 public:
  TemporaryFolder() : TemporaryFolder(fs::temp_directory_path()) {}
  explicit TemporaryFolder(const fs::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace tw::cli
