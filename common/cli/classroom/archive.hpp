#pragma once

#include <cstdint>
#include <functional>

#include "cli/classroom/course_files.hpp"

/// Zip files. Nothing is ever unpacked to disk, so no name in an archive can become a path.
namespace tw::cli {

struct ArchiveEntry {
  std::string name;
  std::uint64_t bytes = 0;
  bool is_file = true;                ///< Not a folder or a link.
  std::function<std::string()> read;  ///< Valid during the visit. Throws Error if it is encrypted or damaged.
};

using EntryVisitor = std::function<void(const ArchiveEntry&)>;

/// Throws Error if it is no zip file.
void visit_zip_file(const fs::path& file, const EntryVisitor& visit);
void visit_zip_bytes(const std::string& bytes, const EntryVisitor& visit);

std::string zip_bytes(const Files& files);

}  // namespace tw::cli
