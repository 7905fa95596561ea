#include "pipeline/unit/OtherTargets.h"
#include "analysis/convergence/SourceWords.h"
#include "pipeline/unit/Conditions.h"
#include <deque>

using namespace clang;
using namespace llvm;

namespace warptidy {
namespace {

/// Where the user's files depend on the architecture.
class Dependence {
public:
  Dependence(const SkippedRanges &Files, const ASTContext &AST) {
    const SourceManager &SM = AST.getSourceManager();
    for (const FileID File : make_first_range(Files))
      append_range(Directives, directivesOf(Texts.emplace_back(
                                   tokensOf({SM.getLocForStartOfFile(File),
                                             SM.getLocForEndOfFile(File)},
                                            AST))));
    for (bool Grew = true; Grew;) {
      Grew = false;
      for (const ArrayRef<Token> Each : Directives)
        if (Each.size() > 2 && wordOf(Each[0]) == "define" &&
            depends(Each.drop_front(2)))
          Grew |= Derived.insert(wordOf(Each[1])).second;
    }
  }

  /// As in `if constexpr (__CUDA_ARCH__ < 800)`.
  bool reachesCode() const {
    bool InDirective = false;
    for (const std::vector<Token> &Text : Texts)
      for (const Token &Each : Text) {
        if (Each.isAtStartOfLine())
          InDirective = Each.is(tok::hash);
        if (!InDirective && depends(Each))
          return true;
      }
    return false;
  }

  /// Empty if one of them cannot be told.
  std::optional<std::vector<bool>> outcomesFor(Architecture Target,
                                               Preprocessor &PP) const {
    std::vector<bool> Outcomes;
    for (const ArrayRef<Token> Each : Directives) {
      if (!depends(Each) || !(wordOf(Each[0]).starts_with("if") ||
                              wordOf(Each[0]).starts_with("elif")))
        continue;
      const std::optional<bool> Outcome = outcomeFor(Target, Each, PP);
      if (!Outcome)
        return std::nullopt;
      Outcomes.push_back(*Outcome);
    }
    return Outcomes;
  }

private:
  bool depends(ArrayRef<Token> Tokens) const {
    return any_of(Tokens, [&](const Token &Each) {
      const StringRef Word = wordOf(Each);
      return describesArchitecture(Word) || Derived.contains(Word) ||
             isLibraryTest(Word);
    });
  }

  /// The toolkit's own macros that follow the architecture.
  static bool isLibraryTest(StringRef Word) {
    return Word.starts_with("NV_PROVIDES_SM_") ||
           Word.starts_with("NV_IS_EXACTLY_SM_") ||
           Word.starts_with("NV_HAS_FEATURE_SM_") ||
           Word.starts_with("__CUDA_HAS_ARCH_") || Word == "CUB_PTX_ARCH";
  }

  std::deque<std::vector<Token>> Texts;
  std::vector<ArrayRef<Token>> Directives;
  /// The macros that are defined in terms of it.
  StringSet<> Derived;
};

} // namespace

std::vector<std::string> targetsThatDiffer(const Architectures &Targets,
                                           const SkippedRanges &Files,
                                           const ASTContext &AST,
                                           Preprocessor &PP) {
  if (Targets.size() < 2)
    return {};
  const Dependence Tests(Files, AST);
  const bool AllDiffer = Tests.reachesCode();
  std::set<std::vector<bool>> Seen;
  std::vector<std::string> Others;
  for (const Architecture &Target : Targets) {
    const auto Outcomes = Tests.outcomesFor(Target, PP);
    const bool IsNew = !Outcomes || Seen.insert(*Outcomes).second || AllDiffer;
    if (IsNew && Target.isChecked() && Target != *Targets.begin())
      Others.push_back(Target.str());
  }
  return Others;
}

} // namespace warptidy
