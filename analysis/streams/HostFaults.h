// Host code that races with queued work, or uses memory of the wrong side.
//
// Each function that allocates or enqueues is run abstractly, with the calls
// that it makes. Where paths join, only what holds on both is kept. So a fault
// is reported only if its allocation, its work and its use are all plain to
// see, and code that is not followed is taken to wait for the device.

#ifndef WARPTIDY_ANALYSIS_STREAMS_HOSTFAULTS_H
#define WARPTIDY_ANALYSIS_STREAMS_HOSTFAULTS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace warptidy {

/// Who touches some bytes: the host, or the work that a call has enqueued.
struct Toucher {
  const clang::Expr *Where = nullptr;
  /// Null for the host itself; else the kernel, or the runtime's function.
  const clang::FunctionDecl *Work = nullptr;
  bool Writes = false;
  /// The statement of the kernel.
  const clang::Stmt *Within = nullptr;
};

struct HostFault {
  enum KindTy : uint8_t {
    StreamRace,
    HostUsesDeviceMemory,
    KernelUsesHostMemory,
  };
  KindTy Kind;
  Toucher By;
  const clang::FunctionDecl *Enclosing;
  /// Where the memory comes from, and the variable that was given it, if any.
  clang::SourceLocation Origin;
  std::string Name;
  /// The byte of a race, if it is known; or the kernel's argument, from 0.
  std::optional<int64_t> Number;
  /// The queued work of a race.
  Toucher Earlier = {};
};

std::vector<HostFault> findHostFaults(clang::ASTContext &AST);

} // namespace warptidy

#endif
