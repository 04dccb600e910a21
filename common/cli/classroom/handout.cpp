#include "cli/classroom/handout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/classroom/records.hpp"
#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

constexpr int kMostHints = 3;

/// Git may have changed the line ends, which is no edit.
std::string content_digest(std::string_view text) { return stable_digest(normalise_newlines(text)); }

HandoutRecord open_folder(const fs::path& folder, const CourseFiles& course) {
  for (const char* part : {"chapters", "solutions", "common", "docs"}) {
    if (is_within(folder, course.root() / part))
      throw Error(fmt::format("a hand-out cannot be made inside the course's own {}/", part));
  }
  if (is_handout(folder)) return read_handout_record(folder / kHandoutRecord);
  if (fs::exists(folder) && !fs::is_directory(folder)) throw Error(display_path(folder) + " is a file, not a folder");
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().filename().string().starts_with('.')) continue;  // Such as the .git of a new repository.
    throw Error(display_path(folder) + " is neither empty nor a hand-out. Name a new folder.");
  }
  return {};
}

void add_options(HandoutChoices& choices, const HandoutOptions& options, const Course& course) {
  if (options.hints > kMostHints) throw Error("--hints must be from 0 to 3");
  const bool everything = options.chapters.empty() && choices.wanted.empty();
  for (const Exercise* exercise : everything ? course.all() : select_list(course, options.chapters))
    choices.wanted.insert(exercise->id);
  for (const Exercise* exercise : select_list(course, options.release)) choices.released.insert(exercise->id);
  if (options.hints) choices.hints = static_cast<int>(*options.hints);
  choices.whole = choices.whole || options.whole;
}

/// Brings a folder up to date. A file is ours to replace or delete only while it is as we left it.
class Update {
 public:
  Update(fs::path folder, Files& digests) : folder_(std::move(folder)), digests_(digests) {}

  void write(const std::string& path, const std::string& text) {
    const std::string wanted = content_digest(text), found = digest_now(path);
    if (found != wanted && !found.empty() && !untouched(path)) {
      if (!digests_.contains(path) || digests_[path] != wanted) kept.push_back(path);
      return;
    }
    if (found != wanted) {
      write_file(folder_ / path, text);
      ++written;
    }
    if (text.starts_with("#!")) {
      fs::permissions(folder_ / path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                      fs::perm_options::add);
    }
    digests_[path] = wanted;
  }

  void remove_all_but(const Files& files) {
    std::erase_if(digests_, [&](const auto& entry) {
      const bool stale =
          !files.contains(entry.first) && is_within(folder_ / entry.first, folder_) && untouched(entry.first);
      return stale && fs::remove(folder_ / entry.first);
    });
  }

  std::size_t written = 0;
  std::vector<std::string> kept;  ///< Edited files of which there is a newer version.

 private:
  std::string digest_now(const std::string& path) const {
    return fs::exists(fs::symlink_status(folder_ / path)) ? content_digest(read_file_or_empty(folder_ / path)) : "";
  }
  bool untouched(const std::string& path) const {
    return digests_.contains(path) && digests_.at(path) == digest_now(path);
  }

  fs::path folder_;
  Files& digests_;
};

}  // namespace

int make_handout(const HandoutOptions& options) {
  CourseFiles course;
  const fs::path folder = fs::weakly_canonical(fs::absolute(options.folder));
  HandoutRecord record = open_folder(folder, course);
  add_options(record.choices, options, course.course());
  HandoutPlan plan = plan_handout(course, record.choices);
  if (plan.exercises.empty()) throw Error("the course has none of the exercises that are wanted");

  write_handout_record(folder / kHandoutRecord, record);  // First too, so that an interrupted run can be repeated.
  Update update(folder, record.digests);
  for (const auto& [path, text] : plan.files) update.write(path, text);
  update.remove_all_but(plan.files);
  std::size_t added = 0;
  for (const Exercise* exercise : plan.exercises)
    added += record.choices.handed_out.insert(exercise->id).second ? 1 : 0;
  write_handout_record(folder / kHandoutRecord, record);

  fmt::print("{} has {}, {} of them new; {} written.\n", display_path(folder),
             count_of(plan.exercises.size(), "exercise"), added, count_of(update.written, "file"));
  for (const std::string& path : update.kept)
    plan.notes.push_back(path + " has been edited, so it was kept although ours is newer.");
  for (const std::string& note : plan.notes) fmt::print("{}", indent(wrap(note), 2).replace(0, 1, "-"));
  return kGood;
}

}  // namespace tw::cli
