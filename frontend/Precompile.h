// Writes a precompiled header that costs a unit next to nothing to load.
// Where it is kept, and for how long, is the cache's affair.

#ifndef WARPTIDY_FRONTEND_PRECOMPILE_H
#define WARPTIDY_FRONTEND_PRECOMPILE_H

#include "frontend/Libraries.h"

namespace warptidy {

/// Compiles what \p Args include, and then \p Headers. Gives the files that
/// were read. \p Output is written whole or not at all.
llvm::Expected<std::vector<std::string>> precompile(const Arguments &Args,
                                                    const Libraries &Headers,
                                                    llvm::StringRef Output);

} // namespace warptidy

#endif
