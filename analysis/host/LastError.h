// Who reads the runtime's last error, the only place where a launch reports
// that it failed: directly, or through helpers, destructors and callers.

#ifndef WARPTIDY_ANALYSIS_HOST_LASTERROR_H
#define WARPTIDY_ANALYSIS_HOST_LASTERROR_H

#include "analysis/host/Functions.h"

namespace warptidy {

struct UncheckedLaunch {
  const clang::CUDAKernelCallExpr *Launch;
  /// The launch, then the calls that lead to it, with the function of each.
  std::vector<std::pair<const clang::Stmt *, const clang::FunctionDecl *>>
      Chain;
  /// A later call that waits for the device, and succeeds if the launch fails.
  const clang::CallExpr *Wait = nullptr;
  /// A later cudaGetLastError() whose result is thrown away.
  const clang::CallExpr *Clear = nullptr;
};

/// The functions of one translation unit, each analysed once.
class LastErrorFlow {
public:
  explicit LastErrorFlow(clang::ASTContext &AST) : Bodies(AST) {}

  llvm::ArrayRef<const clang::FunctionDecl *> functions() const {
    return Bodies.functions();
  }
  HostFunction &bodyOf(const clang::FunctionDecl &Definition) {
    return Bodies.of(Definition);
  }

  enum class Reading : uint8_t { Never, AfterLaunch, Directly };
  /// When the function of \p Call next reads the last error.
  Reading readingAfter(const clang::CallExpr &Call, HostFunction &Function);

  /// The launches after which no path reads the last error, in their function
  /// or in a caller. Left out are those that an unseen caller is likely to
  /// check: nothing waits for them, and the outermost function returns nothing.
  std::vector<UncheckedLaunch> uncheckedLaunches();

private:
  enum class Effect : uint8_t { None, Reads, Clears };
  enum class Verdict : uint8_t { LeftToOthers, Unchecked, Checked };
  using Site = std::pair<const clang::Stmt *, const clang::FunctionDecl *>;

  Effect effectOf(const clang::Stmt *Statement, HostFunction &Function);
  bool reads(const clang::FunctionDecl &Function);
  bool hasReadingDestructor(HostFunction &Function);
  bool isReadAfter(const Site &From, UncheckedLaunch &Facts);
  Verdict follow(const Site &From, UncheckedLaunch &Facts,
                 llvm::DenseSet<const clang::FunctionDecl *> &Seen);

  FunctionBodies Bodies;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Readers;
  /// Where each function is called or has its address taken.
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Site>> Uses;
};

/// Whether \p Call is a bare cudaGetLastError(), the way to clear the error.
bool clearsLastError(const clang::CallExpr &Call, HostFunction &Function);

/// For code that cannot be seen: whether its name promises to check for errors.
bool soundsLikeErrorCheck(llvm::StringRef Name);

} // namespace warptidy

#endif
