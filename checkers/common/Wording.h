// The words that the kernel checks share: threads, places in memory, and the
// circumstances of a witness.

#ifndef WARPTIDY_CHECKERS_COMMON_WORDING_H
#define WARPTIDY_CHECKERS_COMMON_WORDING_H

#include "checkers/common/Claims.h"

namespace warptidy {

clang::SourceLocation locationOf(const Event &Occurrence);
/// "thread 5", or "thread (5, 2)".
std::string threadName(const KernelRun &Run, unsigned Thread);
/// The element that the threads of \p Fault meet at, such as "tile[2][16]".
std::string elementName(const Race &Fault);
/// \p Variable may be null, and \p Offset the UnknownOffset.
std::string elementName(const clang::ValueDecl *Variable, int64_t Offset,
                        const MemoryAccess &Access);
/// "reading", "writing" or "updating".
llvm::StringRef gerund(const MemoryAccess &Access);

/// A finding at \p Where. Its message goes on to what the witness needs and
/// what was assumed.
Finding beginFinding(const KernelRun &Run, const Event &Where,
                     const Witness &By, const llvm::Twine &Message,
                     Severity Level);
/// Adds a note at \p Where, with the calls that lead there.
void addNote(Finding &Found, const Event &Where, const llvm::Twine &Message);
/// Adds the calls that lead to the finding, and the launch.
void endFinding(Finding &Found, const KernelRun &Run, const Event &Where);

/// A finding for the first of \p Races, which lists the places of the others.
Finding raceFinding(const KernelRun &Run, llvm::ArrayRef<const Race *> Races,
                    llvm::StringRef Relation, Severity Level);

} // namespace warptidy

#endif
