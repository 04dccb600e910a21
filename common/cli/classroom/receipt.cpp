// Linked around the main() of each check that is marked, so that printing a pass and exiting earns nothing. The grader
// leaves a password in the file that TW_RECEIPT names. This takes it out before any of the student's code runs, and
// puts it back only if doctest returns with success.
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace {

int receipt = -1;
char password[64];
ssize_t length = 0;

void take_password(int /*argc*/, char** /*argv*/, char** environment) {
  environ = environment;  // The C library has not set it yet.
  const char* path = std::getenv("TW_RECEIPT");
  if (path == nullptr) return;
  receipt = open(path, O_RDWR | O_CLOEXEC);
  length = read(receipt, password, sizeof password);
  if (length <= 0 || ftruncate(receipt, 0) != 0) _exit(EXIT_FAILURE);
}

// Runs before every constructor, whatever its priority.
[[gnu::used, gnu::section(".preinit_array")]] void (*const first_of_all)(int, char**, char**) = take_password;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
extern "C" int __real_main(int argc, char** argv);

extern "C" int __wrap_main(int argc, char** argv) {
  const int status = __real_main(argc, argv);
  return status == 0 && pwrite(receipt, password, length, 0) != length ? EXIT_FAILURE : status;
}
// NOLINTEND(bugprone-reserved-identifier)
