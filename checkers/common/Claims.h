// Turns a fault's witness into the claim of its finding.

#ifndef WARPTIDY_CHECKERS_COMMON_CLAIMS_H
#define WARPTIDY_CHECKERS_COMMON_CLAIMS_H

#include "analysis/KernelRun.h"
#include "checkers/common/Finding.h"

namespace warptidy {

void addClaim(Finding &Found, const KernelRun &Run, const Race &Fault);
void addClaim(Finding &Found, const KernelRun &Run, const Divergence &Fault);
void addClaim(Finding &Found, const KernelRun &Run, const BadMask &Fault);
void addClaim(Finding &Found, const KernelRun &Run, const BadShift &Fault);
void addClaim(Finding &Found, const KernelRun &Run, const GridRace &Fault);
void addClaim(Finding &Found, const KernelRun &Run, const Overrun &Fault);
void addClaim(Finding &Found, const KernelRun &Run, const UnwrittenRead &Fault);

/// "reads", "writes" or "atomically updates".
llvm::StringRef verb(const MemoryAccess &Access);

} // namespace warptidy

#endif
