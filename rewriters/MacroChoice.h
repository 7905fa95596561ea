// Chooses the macro that checks a status at one place: the configured one, one
// of the project's own, or one that is added.

#ifndef WARPTIDY_REWRITERS_MACROCHOICE_H
#define WARPTIDY_REWRITERS_MACROCHOICE_H

#include "rewriters/CheckingMacro.h"
#include "rewriters/Repair.h"
#include "clang/Lex/Preprocessor.h"

namespace warptidy {

/// Where a check is to stand, and what that place allows.
struct CheckSite {
  clang::SourceLocation Loc;
  const clang::FunctionDecl &Function;
  /// Null if the argument is a plain number, or its type is not known.
  const clang::EnumDecl *Status = nullptr;
  /// The variables and functions that the argument names.
  llvm::StringSet<> Names = {};
  bool MustGoOn = false, MayThrow = false, NeedsOneStatement = false;
  /// Every status that gets there is a `cudaError_t`, and so has a name.
  bool IsOfRuntime = false;
};

class MacroChoice {
public:
  /// \p Configured names the macro for the runtime's statuses, or is empty.
  MacroChoice(const clang::ASTContext &AST, clang::Preprocessor &Macros,
              Outlines &Files, std::string Configured)
      : AST(AST), Macros(Macros), Files(Files),
        Configured(std::move(Configured)) {}

  /// \p Write gives the edits that use the macro which it is told.
  Repair
  check(const CheckSite &Site,
        llvm::function_ref<std::vector<clang::FixItHint>(llvm::StringRef Macro)>
            Write);

private:
  const clang::MacroInfo *definitionAt(llvm::StringRef Name,
                                       clang::SourceLocation Use) const;
  const CheckingMacro &read(llvm::StringRef Name,
                            const clang::EnumDecl &Status);
  bool isDefinedInEveryBuild(llvm::StringRef Name, clang::SourceLocation Use);
  bool isVisible(llvm::StringRef Name, clang::SourceLocation Use) const;
  bool hides(const clang::FunctionDecl &Function, llvm::StringRef Name);
  bool fits(const CheckingMacro &Macro, const CheckSite &Site);
  llvm::ArrayRef<llvm::StringRef> candidatesIn(clang::FileID File);
  llvm::StringRef ownMacro(const CheckSite &Site);

  const clang::ASTContext &AST;
  clang::Preprocessor &Macros;
  Outlines &Files;
  std::string Configured;
  std::map<std::pair<llvm::StringRef, const clang::EnumDecl *>, CheckingMacro>
      Known;
  std::map<clang::FileID, std::vector<llvm::StringRef>> Candidates;
  std::map<const clang::DeclContext *, llvm::StringMap<bool>> Hidden;
};

} // namespace warptidy

#endif
