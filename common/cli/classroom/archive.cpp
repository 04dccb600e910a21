#include "cli/classroom/archive.hpp"

#include <fmt/format.h>
#define MINIZ_NO_ZLIB_COMPATIBLE_NAMES
#include <miniz/miniz.h>
#include <sys/stat.h>

#include <memory>

#include "cli/command.hpp"

namespace tw::cli {
namespace {

class Zip {
 public:
  Zip() = default;
  Zip(const Zip&) = delete;
  Zip& operator=(const Zip&) = delete;
  ~Zip() { mz_zip_end(&archive_); }

  mz_zip_archive* get() { return &archive_; }

  void require(mz_bool succeeded, const std::string& what) {
    if (!succeeded) throw Error(fmt::format("{} ({})", what, mz_zip_get_error_string(mz_zip_get_last_error(get()))));
  }

  void visit_entries(const EntryVisitor& visit) {
    for (mz_uint index = 0; index < mz_zip_reader_get_num_files(get()); ++index) {
      mz_zip_archive_file_stat entry;
      require(mz_zip_reader_file_stat(get(), index, &entry), "the zip file is damaged");
      const auto read = [&] {
        std::string bytes(entry.m_uncomp_size, '\0');  // An entry that is longer than it claims fails.
        require(mz_zip_reader_extract_to_mem(get(), index, bytes.data(), bytes.size(), 0),
                fmt::format("{} cannot be unpacked", entry.m_filename));
        return bytes;
      };
      visit({entry.m_filename, entry.m_uncomp_size, !entry.m_is_directory && !S_ISLNK(entry.m_external_attr >> 16),
             read});
    }
  }

 private:
  mz_zip_archive archive_{};
};

constexpr const char* kNoZip = "it is not a zip file, or not a whole one";

}  // namespace

void visit_zip_file(const fs::path& file, const EntryVisitor& visit) {
  Zip zip;
  zip.require(mz_zip_reader_init_file(zip.get(), file.c_str(), 0), kNoZip);
  zip.visit_entries(visit);
}

void visit_zip_bytes(const std::string& bytes, const EntryVisitor& visit) {
  Zip zip;
  zip.require(mz_zip_reader_init_mem(zip.get(), bytes.data(), bytes.size(), 0), kNoZip);
  zip.visit_entries(visit);
}

std::string zip_bytes(const Files& files) {
  Zip zip;
  zip.require(mz_zip_writer_init_heap(zip.get(), 0, 0), "cannot begin a zip file");
  for (const auto& [path, text] : files) {
    zip.require(mz_zip_writer_add_mem(zip.get(), path.c_str(), text.data(), text.size(), MZ_DEFAULT_LEVEL),
                "cannot pack " + path);
  }
  void* bytes = nullptr;
  std::size_t size = 0;
  zip.require(mz_zip_writer_finalize_heap_archive(zip.get(), &bytes, &size), "cannot finish a zip file");
  const std::unique_ptr<void, decltype(&mz_free)> owner(bytes, &mz_free);
  return {static_cast<const char*>(bytes), size};
}

}  // namespace tw::cli
