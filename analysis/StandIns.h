// Instantiates a template that the unit never does. Its arguments come from the
// launchers and the launches that name it, and are guessed where those are
// silent. The result has every call and conversion resolved, which a pattern
// has not.

#ifndef WARPTIDY_ANALYSIS_STANDINS_H
#define WARPTIDY_ANALYSIS_STANDINS_H

#include "clang/AST/DeclTemplate.h"

namespace clang {
class OverloadExpr;
class Sema;
} // namespace clang

namespace warptidy {

struct StandIn {
  clang::FunctionDecl *Function;
  /// Such as "T = float, N = 256".
  std::string Arguments;
  /// If not, the code has written all of them.
  bool IsGuess = true;
  /// What integer parameters are, unless their names say better; if any is
  /// guessed.
  std::optional<int64_t> Number;
  unsigned GuessedNumbers = 0;
  unsigned Variant = 0;
};

/// It emits no diagnostics.
class StandIns {
public:
  explicit StandIns(clang::Sema &Semantics) : Semantics(Semantics) {}

  /// Empty if no likely arguments compile.
  std::vector<StandIn> instantiate(clang::FunctionTemplateDecl &Template);
  /// Instantiations with other numbers than those of \p First.
  std::vector<StandIn> others(const StandIn &First);
  /// Gives a body to an instantiation that the parse has put off. False if it
  /// does not compile.
  bool complete(clang::FunctionDecl &Instance);

private:
  /// A place where a template is named and not resolved.
  struct Mention {
    const clang::OverloadExpr *Name;
    /// The template in which that is, if any.
    clang::FunctionTemplateDecl *Within;
  };
  class MentionFinder;

  std::vector<StandIn> instantiate(clang::FunctionTemplateDecl &Template,
                                   unsigned Variant, unsigned Depth);
  std::vector<StandIn> throughLauncher(clang::FunctionTemplateDecl &Template,
                                       clang::FunctionTemplateDecl &Launcher,
                                       unsigned Variant, unsigned Depth);
  std::optional<StandIn> guess(clang::FunctionTemplateDecl &Template,
                               const clang::OverloadExpr *Written,
                               unsigned Variant);
  bool define(clang::FunctionDecl &Function);

  clang::Sema &Semantics;
  std::optional<llvm::DenseMap<const clang::Decl *, llvm::SmallVector<Mention>>>
      Mentions;
  llvm::DenseMap<std::pair<const clang::Decl *, unsigned>, std::vector<StandIn>>
      Made;
};

} // namespace warptidy

#endif
