#include "pipeline/unit/HiddenCode.h"
#include "analysis/Syntax.h"
#include "analysis/convergence/SourceWords.h"
#include "analysis/host/Functions.h"
#include "cuda/Barriers.h"
#include "cuda/SourceScan.h"
#include "pipeline/unit/Conditions.h"
#include "clang/Basic/OperatorPrecedence.h"
#include <deque>

using namespace clang;
using namespace llvm;

namespace warptidy {
namespace {

/// A file of deeply nested or endless branches would take quadratic time.
constexpr size_t MaxConditions = 32;

/// What a piece of code does, the most promising first.
enum class Interest : uint8_t { Kernel, Waits, Writes, None };

/// One branch of an `#if` that the parse skipped.
struct HiddenBranch {
  FileID File;
  /// What it takes to get there from the code that was parsed.
  std::vector<BranchTest> Path;
  /// Its tokens, less directives and the branches within it.
  std::vector<Token> Code = {};
  const HiddenBranch *Outer = nullptr;
};

bool synchronises(StringRef Word) {
  return Word == "sync" ||
         (Word.starts_with("__") && Word.ends_with("_sync")) ||
         Word.starts_with("__shfl") || Word.starts_with("shfl") ||
         is_contained({"__ballot", "__any", "__all", "__activemask"}, Word) ||
         any_of(barrierFunctions(),
                [&](const BarrierFunction &Each) { return Each.Name == Word; });
}

bool isDefaultOf(StringRef Macro, ArrayRef<Token> Directive) {
  SmallVector<StringRef> Words;
  for (const Token &Each : Directive)
    if (!Each.isOneOf(tok::l_paren, tok::r_paren))
      Words.push_back(Each.is(tok::exclaim) ? "!" : wordOf(Each));
  return equal(Words, ArrayRef<StringRef>{"ifndef", Macro}) ||
         equal(Words, ArrayRef<StringRef>{"if", "!", "defined", Macro});
}

class Survey {
public:
  Survey(const SkippedRanges &Skipped, ASTContext &AST)
      : Skipped(Skipped), AST(AST), SM(AST.getSourceManager()) {
    for (const FileID File : make_first_range(Skipped))
      read(File);
    for (const FunctionDecl *Function : userFunctions(AST))
      if (isDeviceCode(*Function))
        addFunction(*Function);
    // Helpers are mostly defined before their users, so few rounds will do.
    for (unsigned Round = 0; Round < 2; ++Round)
      for (const auto &[Name, Body] : Definitions)
        if (const Interest Kind = interestOf(Body); Kind != Interest::None)
          Helpers[Name] = Kind;
  }

  std::vector<Switches> switches(std::vector<Architecture> Targets,
                                 Preprocessor &PP) const {
    std::multimap<std::pair<Interest, bool>, const HiddenBranch *> Ranked;
    for (const HiddenBranch &Branch : Branches)
      if (const Interest Kind = interestOf(Branch); Kind != Interest::None)
        Ranked.insert({{Kind, Branch.File != SM.getMainFileID()}, &Branch});
    std::vector<Switches> Found;
    for (const HiddenBranch *Branch : make_second_range(Ranked)) {
      Switches Flags = switchesFor(Branch->Path, Roles, Targets, PP);
      if (Flags.empty() || is_contained(Found, Flags))
        continue;
      // One architecture serves as many branches as it can.
      if (!definesMacro(Flags.back())) {
        const Architecture Taken = *architecturesIn(Flags.back()).begin();
        erase(Targets, Taken);
        Targets.insert(Targets.begin(), Taken);
      }
      Found.push_back(std::move(Flags));
    }
    return Found;
  }

private:
  /// An `#if` whose `#endif` is still to come.
  struct Group {
    std::vector<BranchTest> Earlier;
    /// Of the branch that is being read, which is null if it was parsed.
    ArrayRef<Token> Directive;
    HiddenBranch *Branch = nullptr;
  };

  void read(FileID File) {
    ArrayRef<Token> Rest = Files.emplace_back(tokensOf(
        {SM.getLocForStartOfFile(File), SM.getLocForEndOfFile(File)}, AST));
    std::vector<Group> Open(1);
    bool DeclaresShared = false;
    while (!Rest.empty()) {
      const Token &Next = Rest.consume_front();
      if (Next.is(tok::hash) && Next.isAtStartOfLine()) {
        const ArrayRef<Token> Directive = Rest.take_until(
            [](const Token &Each) { return Each.isAtStartOfLine(); });
        Rest = Rest.drop_front(Directive.size());
        if (!Directive.empty() && !Rest.empty())
          readDirective(Directive, Rest.front().getLocation(), Open);
        continue;
      }
      Roles.Expanded.insert(wordOf(Next));
      DeclaresShared = (DeclaresShared && Next.isNot(tok::semi)) ||
                       wordOf(Next) == "__shared__";
      if (DeclaresShared)
        Shared.insert(wordOf(Next));
      if (HiddenBranch *Branch = Open.back().Branch)
        Branch->Code.push_back(Next);
    }
  }

  void readDirective(ArrayRef<Token> Directive, SourceLocation After,
                     std::vector<Group> &Open) {
    const StringRef Kind = wordOf(Directive.front());
    if (Kind.starts_with("if"))
      Open.emplace_back();
    if (Kind == "endif" && Open.size() > 1)
      Open.pop_back();
    else if ((Kind.starts_with("if") || Kind.starts_with("el")) &&
             Open.size() > 1)
      enterBranch(Directive, After, Open.back(), Open.end()[-2].Branch);
    if (Directive.size() < 2 || (Kind != "define" && Kind != "undef"))
      return;
    const StringRef Macro = wordOf(Directive[1]);
    const ArrayRef<Token> Body = Directive.drop_front(2);
    // A default that is computed follows other macros, often the platform's.
    const bool IsPlain = count_if(Body, [](const Token &Each) {
                           return !Each.isOneOf(tok::l_paren, tok::r_paren);
                         }) == 1;
    if (!IsPlain || !isDefaultOf(Macro, Open.back().Directive))
      Roles.Fixed.insert(Macro);
    for (const Token &Each : Body)
      Roles.Expanded.insert(wordOf(Each));
    Definitions.emplace_back(Macro, Body.vec());
    if (Kind == "define")
      noteArchitecture(Macro, Body, ArrayRef(Open).drop_front());
  }

  void noteArchitecture(StringRef Macro, ArrayRef<Token> Body,
                        ArrayRef<Group> Open) {
    std::vector<BranchTest> Path;
    for (const Group &Each : Open) {
      if (Path.size() + Each.Earlier.size() >= MaxConditions)
        return;
      append_range(Path, Each.Earlier);
      if (wordOf(Each.Directive.front()) != "else")
        Path.back().Wanted = true;
    }
    if (any_of(Path, [](const BranchTest &Test) {
          return any_of(Test.Directive, [](const Token &Each) {
            return describesArchitecture(wordOf(Each));
          });
        }))
      Roles.ByArchitecture[Macro].push_back({std::move(Path), Body});
  }

  void enterBranch(ArrayRef<Token> Directive, SourceLocation First, Group &In,
                   const HiddenBranch *Outer) {
    const auto [File, Offset] = SM.getDecomposedLoc(First);
    const unsigned Begin = SM.getFileOffset(Directive.front().getLocation());
    const bool IsElse = wordOf(Directive.front()) == "else";
    In.Directive = Directive;
    In.Branch = nullptr;
    if (any_of(Skipped.at(File), [&](const auto &Range) {
          return Range.first <= Begin && Offset < Range.second;
        })) {
      In.Branch = &Branches.emplace_back(HiddenBranch{
          File, Outer ? Outer->Path : std::vector<BranchTest>(), {}, Outer});
      std::vector<BranchTest> &Path = In.Branch->Path;
      if (Path.size() + In.Earlier.size() < MaxConditions) {
        append_range(Path, In.Earlier);
        if (!IsElse)
          Path.push_back({Directive, true});
      }
    }
    if (!IsElse)
      In.Earlier.push_back({Directive, false});
  }

  void addFunction(const FunctionDecl &Function) {
    const CharSourceRange Body =
        SM.getExpansionRange(Function.getBody()->getSourceRange());
    if (!Seen.insert(Body.getBegin()).second)
      return;
    if (Function.getIdentifier())
      Definitions.emplace_back(Function.getName(),
                               tokensOf(Body.getAsRange(), AST));
    // A header's other functions are left to the units that use them.
    if (SM.isInMainFile(Body.getBegin()) || Function.isReferenced() ||
        (Function.hasAttr<CUDAGlobalAttr>() && !Function.isDependentContext()))
      DeviceBodies.push_back(Body.getAsRange());
  }

  /// Whether \p Before ends in an element, a pointee or a shared variable.
  bool endsInMemory(ArrayRef<Token> Before) const {
    while (Before.size() > 2 && Before.end()[-2].is(tok::period))
      Before = Before.drop_back(2);
    if (Before.empty())
      return false;
    const Token &Last = Before.consume_back();
    if (Last.isOneOf(tok::r_square, tok::r_paren))
      return true;
    if (!Before.empty() && Before.back().is(tok::star))
      // After a type, this declares a pointer.
      return Before.size() == 1 || wordOf(Before.end()[-2]).empty();
    return (!Before.empty() && Before.back().is(tok::arrow)) ||
           (!wordOf(Last).empty() && Shared.contains(wordOf(Last)));
  }

  Interest interestOf(ArrayRef<Token> Code) const {
    Interest Best = Interest::None;
    for (const auto [Index, Each] : enumerate(Code)) {
      const StringRef Word = wordOf(Each);
      if (!Word.empty() && synchronises(Word))
        return Interest::Waits;
      const bool Assigns =
          Each.isOneOf(tok::plusplus, tok::minusminus) ||
          getBinOpPrecedence(Each.getKind(), true, true) == prec::Assignment;
      if (Word.starts_with("atomic") ||
          (Assigns && endsInMemory(Code.take_front(Index))))
        Best = std::min(Best, Interest::Writes);
      if (const auto Helper = Helpers.find(Word); Helper != Helpers.end())
        Best = std::min(Best, Helper->second);
    }
    return Best;
  }

  static bool names(const HiddenBranch &Branch, StringRef Word) {
    return any_of(Branch.Code,
                  [&](const Token &Each) { return wordOf(Each) == Word; });
  }

  bool holdsKernel(const HiddenBranch &Branch) const {
    if (!names(Branch, "__global__"))
      return false;
    std::string Text;
    for (const Token &Each : Branch.Code)
      Text.append(SM.getCharacterData(Each.getLocation()), Each.getLength())
          .push_back(' ');
    return !scanTokens(Text).Kernels.empty();
  }

  bool isForDevice(const HiddenBranch &Branch) const {
    for (const HiddenBranch *At = &Branch; At; At = At->Outer)
      if (names(*At, "__device__") || holdsKernel(*At))
        return true;
    return any_of(DeviceBodies, [&](SourceRange Body) {
      const SourceLocation Loc = Branch.Code.front().getLocation();
      return Body.getBegin() <= Loc && Loc <= Body.getEnd();
    });
  }

  Interest interestOf(const HiddenBranch &Branch) const {
    if (holdsKernel(Branch))
      return Interest::Kernel;
    const Interest Kind = interestOf(Branch.Code);
    return Kind != Interest::None && isForDevice(Branch) ? Kind
                                                         : Interest::None;
  }

  const SkippedRanges &Skipped;
  const ASTContext &AST;
  const SourceManager &SM;
  std::deque<std::vector<Token>> Files;
  std::deque<HiddenBranch> Branches;
  MacroRoles Roles;
  /// The words in declarations of shared variables.
  StringSet<> Shared;
  /// Of macros and device functions.
  std::vector<std::pair<StringRef, std::vector<Token>>> Definitions;
  StringMap<Interest> Helpers;
  DenseSet<SourceLocation> Seen;
  std::vector<SourceRange> DeviceBodies;
};

} // namespace

std::vector<Switches> switchesForHiddenCode(const SkippedRanges &Skipped,
                                            bool IsTargetFree, ASTContext &AST,
                                            Preprocessor &PP) {
  if (all_of(Skipped, [](const auto &File) { return File.second.empty(); }))
    return {};
  // The common ones first. Each new one has all of its own features.
  constexpr auto All = Architecture::Specific;
  std::vector<Architecture> Targets;
  if (IsTargetFree)
    Targets = {{80},       {75}, {90, All}, {100, All}, {120, All},
               {86},       {89}, {100},     {103, All}, {110, All},
               {121, All}, {87}, {70}};
  return Survey(Skipped, AST).switches(std::move(Targets), PP);
}

} // namespace warptidy
