// What the first block of a launch surely does through each pointer argument.

#ifndef WARPTIDY_ANALYSIS_STREAMS_KERNELFOOTPRINT_H
#define WARPTIDY_ANALYSIS_STREAMS_KERNELFOOTPRINT_H

#include "analysis/launches/Launch.h"
#include "analysis/values/Arithmetic.h"
#include "clang/AST/Decl.h"

namespace warptidy {

struct ArgumentUse {
  unsigned Argument;
  /// From where it points; nothing if they are not known.
  std::optional<Interval> Bytes;
  bool Writes, IsStrong;
  const clang::Stmt *Where;
};

/// Empty for a kernel that waits for someone, since that orders its accesses.
std::vector<ArgumentUse> footprintOf(const clang::FunctionDecl &Kernel,
                                     const Launch &Start);

} // namespace warptidy

#endif
