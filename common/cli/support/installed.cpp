#include "cli/support/installed.hpp"

namespace tw::cli {

const fs::path& installed_folder() {
  static const fs::path folder = [] {
    const fs::path above = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
    return above.filename() == "tilewright" && fs::exists(above / "course/environment.yml") ? above : fs::path();
  }();
  return folder;
}

const fs::path& course_root() {
  static const fs::path root = is_installed() ? installed_folder() / "course" : checkout_root();
  return root;
}

}  // namespace tw::cli
