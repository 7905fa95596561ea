// A fault in words. It holds more than a clang-tidy diagnostic can carry.

#ifndef WARPTIDY_CHECKERS_COMMON_FINDING_H
#define WARPTIDY_CHECKERS_COMMON_FINDING_H

#include "checkers/common/Claim.h"
#include "cuda/Severity.h"
#include "rewriters/Repair.h"
#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace warptidy {

struct Note {
  clang::SourceLocation Loc;
  std::string Message;
};

struct Finding {
  clang::SourceLocation Loc;
  /// Plain text, not a diagnostic format string.
  std::string Message;
  Severity Level = Severity::Medium;
  /// The function in which the fault lies, if any.
  std::string Function;
  std::vector<Note> Notes;
  Repair Fix;
  Claim Claims;
  /// The code that the claim is about: both accesses, the barrier, the call.
  std::vector<clang::SourceRange> Sites;
  /// The two accesses of every race that the finding stands for.
  std::vector<std::pair<Note, Note>> Races;
  /// It is about a call that only frees or times, of which a file has many.
  bool IsRoutine = false;
};

} // namespace warptidy

#endif
