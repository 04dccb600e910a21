#include "harness/ptxas_notes.hpp"

#include <doctest/doctest.h>

#include <fstream>
#include <string>

namespace tw::harness {

void require_no_note_in(const char* file, const char* words, const char* advice) {
  std::ifstream notes(file);
  for (std::string line; std::getline(notes, line);) {
    if (line.find(words) == std::string::npos) continue;
    if (const std::size_t open = line.find(" '_Z"); open != std::string::npos) {
      line.erase(open, line.find('\'', open + 2) + 1 - open);  // The kernel's mangled name runs to hundreds of letters.
    }
    const bool ptxas_is_content = false;
    REQUIRE_MESSAGE(ptxas_is_content,
                    ("The numbers are right, but the machine code is slow.\n" + line + "\n" + advice));
  }
}

}  // namespace tw::harness
