/// @file
/// What ptxas said while it compiled the learner's kernel. The simulator runs PTX, so it cannot see these faults.
#pragma once

#include <doctest/doctest.h>

#include <fstream>
#include <string>

namespace tw::harness {

/// Fails the test case if a note of ptxas contains `words`. `advice` says, in a sentence, what to do about it.
///
/// The build keeps the notes for a learner's SM90a kernel. It refuses to build a solution that has any.
/// They are read from where they were written, so a check copied to another machine judges the numbers alone.
inline void require_no_ptxas_note([[maybe_unused]] const char* words, [[maybe_unused]] const char* advice) {
#ifdef TW_PTXAS_NOTES
  std::ifstream notes(TW_PTXAS_NOTES);
  for (std::string line; std::getline(notes, line);) {
    if (line.find(words) == std::string::npos) continue;
    if (const std::size_t open = line.find(" '_Z"); open != std::string::npos) {
      line.erase(open, line.find('\'', open + 2) + 1 - open);  // The kernel's mangled name runs to hundreds of letters.
    }
    const bool ptxas_is_content = false;
    REQUIRE_MESSAGE(ptxas_is_content,
                    ("The numbers are right, but the machine code is slow.\n" + line + "\n" + advice));
  }
#endif
}

/// Fails the test case if ptxas made a wgmma wait that the program does not.
inline void require_asynchronous_products() {
  for (const char* note : {"serialized", "is injected"}) {
    require_no_ptxas_note(note,
                          "ptxas added waits of its own. From the start of a batch to its wait, nothing may touch its "
                          "sums or its weights.");
  }
}

}  // namespace tw::harness
