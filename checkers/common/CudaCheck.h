// The base of every check: it turns findings into clang-tidy diagnostics.

#ifndef WARPTIDY_CHECKERS_COMMON_CUDACHECK_H
#define WARPTIDY_CHECKERS_COMMON_CUDACHECK_H

#include "checkers/common/Finding.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

namespace warptidy {

class CudaCheck : public clang::tidy::ClangTidyCheck {
public:
  CudaCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

protected:
  /// Emits the first finding at each source location: instantiations of one
  /// template would otherwise repeat it, and its repair.
  void report(Finding Found, const clang::ASTContext &AST);

  /// Saves working out a repair that report() would drop.
  bool isReported(clang::SourceLocation Loc,
                  const clang::ASTContext &AST) const {
    return Reported.contains(AST.getSourceManager().getFileLoc(Loc));
  }

private:
  std::string Name;
  clang::tidy::ClangTidyContext &Context;
  llvm::DenseSet<clang::SourceLocation> Reported;
  /// clang-tidy would apply an edit as often as it is offered.
  std::set<std::pair<clang::SourceLocation, std::string>> Offered;
  /// It also applies all repairs at once. These are of all checks of the unit.
  std::shared_ptr<std::vector<Territory>> Claimed;
};

} // namespace warptidy

#endif
