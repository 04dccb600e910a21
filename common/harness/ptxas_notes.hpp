/// @file
/// What ptxas said while it compiled the learner's kernel. The simulator runs PTX, so it cannot see these faults.
#pragma once

#include <initializer_list>

namespace tw::harness {

/// Fails the test case if a note in `file` contains `words`. `advice` says, in a sentence, what to do about it.
void require_no_note_in(const char* file, const char* words, const char* advice);

/// The same for the notes on the kernel that is being checked.
///
/// The build keeps the notes for a learner's SM90a kernel. It refuses to build a solution that has any.
/// They are read from where they were written, so a check copied to another machine judges the numbers alone.
inline void require_no_ptxas_note([[maybe_unused]] const char* words, [[maybe_unused]] const char* advice) {
#ifdef TW_PTXAS_NOTES
  require_no_note_in(TW_PTXAS_NOTES, words, advice);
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
