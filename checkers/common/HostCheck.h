// The base of the checks on host code. Each sees a whole unit at once, along
// with its macros.

#ifndef WARPTIDY_CHECKERS_COMMON_HOSTCHECK_H
#define WARPTIDY_CHECKERS_COMMON_HOSTCHECK_H

#include "analysis/host/UnseenCode.h"
#include "checkers/common/CudaCheck.h"
#include "rewriters/StatusRepair.h"

namespace warptidy {

class HostCheck : public CudaCheck {
public:
  HostCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context)
      : CudaCheck(Name, Context),
        CheckMacro(Options.getLocalOrGlobal("CudaCheckMacro", "")) {}

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) override {
    Options.store(Map, "CudaCheckMacro", CheckMacro);
  }

  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) final;
  void registerPPCallbacks(const clang::SourceManager &,
                           clang::Preprocessor *PP,
                           clang::Preprocessor *) final;
  void check(const clang::ast_matchers::MatchFinder::MatchResult &Result) final;

protected:
  virtual void checkUnit(clang::ASTContext &AST, UnseenCode &Unseen) = 0;

  StatusRepair &repairs(clang::ASTContext &AST);

  /// Collects one more \p Use that \p Check leaves unchecked. That is
  /// reported once, after checkUnit, with the greatest harm of its uses.
  void blame(const DormantCheck &Check, Finding Use,
             llvm::StringRef WhatIsLost);

private:
  struct Blamed {
    DormantCheck Check;
    std::string WhatIsLost;
    std::vector<Finding> Uses;
  };
  void reportBlamed(const Blamed &Entry, clang::ASTContext &AST);

  std::string CheckMacro;
  clang::Preprocessor *Macros = nullptr;
  std::optional<StatusRepair> Repairs;
  std::map<clang::SourceLocation, Blamed> Culprits;
};

} // namespace warptidy

#endif
