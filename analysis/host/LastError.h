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
  /// A later call that clears the error without reading it.
  const clang::CallExpr *Clear = nullptr;
  /// What starts the thread that launches, or the OpenMP region that does.
  const clang::Stmt *Thread = nullptr;
  /// A function that is called later, and would check in another build.
  const clang::FunctionDecl *Helper = nullptr;
};

/// The functions of one translation unit, each analysed once.
class LastErrorFlow {
public:
  /// Whether a function of the user's would check a launch in another build.
  using HelperTest = std::function<bool(const clang::FunctionDecl &)>;

  explicit LastErrorFlow(clang::ASTContext &AST, HelperTest WouldCheck = {})
      : Bodies(AST), WouldCheck(std::move(WouldCheck)) {}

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

  /// What a call of a function does to an error that is pending.
  struct Summary {
    Effect First = Effect::None;
    /// It reads the last error somewhere, if only after clearing it.
    bool HasRead = false;
    /// All that it does with the error is to take it and return it.
    bool HandsBack = false;
  };

  Effect effectOf(const clang::Stmt *Statement, HostFunction &Function);
  Effect effectOfCall(const clang::CallExpr &Call, HostFunction &Function);
  Summary summaryOf(const clang::FunctionDecl &Function);
  Summary summarise(HostFunction &Body);
  bool reads(const clang::FunctionDecl &Function) {
    return summaryOf(Function).First == Effect::Reads;
  }
  bool hasReadingDestructor(HostFunction &Function);
  /// Only what runs in the team counts for a launch that \p IsInTeam.
  Effect effectOnLaunch(const clang::Stmt *Statement, HostFunction &Function,
                        bool IsInTeam);
  const clang::Stmt *clearAfter(const clang::Stmt *Start,
                                HostFunction &Function, bool IsInTeam);
  bool isReadAfter(const Site &From, UncheckedLaunch &Facts);
  Verdict follow(const Site &From, UncheckedLaunch &Facts,
                 llvm::DenseSet<const clang::FunctionDecl *> &Seen);

  FunctionBodies Bodies;
  HelperTest WouldCheck;
  llvm::DenseMap<const clang::FunctionDecl *, Summary> Summaries;
  /// Where each function is called or has its address taken.
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Site>> Uses;
};

/// Whether \p Call is a bare cudaGetLastError(), the way to clear the error.
bool clearsLastError(const clang::CallExpr &Call, HostFunction &Function);

} // namespace warptidy

#endif
