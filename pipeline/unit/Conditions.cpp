#include "pipeline/unit/Conditions.h"
#include "analysis/convergence/SourceWords.h"
#include "analysis/host/Names.h"
#include "frontend/CudaHeaders.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;
using namespace llvm;

namespace warptidy {
namespace {

using Number = std::optional<int64_t>;

struct Choices {
  std::map<StringRef, int64_t> Macros;
  std::optional<Architecture> Target;
};

/// Both for raw tokens and for those of a macro's body.
StringRef identifierOf(const Token &Each) {
  if (Each.isOneOf(tok::raw_identifier, tok::numeric_constant))
    return wordOf(Each);
  const IdentifierInfo *Name = Each.getIdentifierInfo();
  return Name ? Name->getName() : "";
}

const MacroInfo *macroAt(StringRef Name, SourceLocation At, Preprocessor &PP) {
  return PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name), At)
      .getMacroInfo();
}

Number apply(tok::TokenKind Operator, Number Left, Number Right) {
  const auto IsTrue = [](Number Value) { return Value.value_or(0) != 0; };
  if (Operator == tok::ampamp && (Left == 0 || Right == 0))
    return 0;
  if (Operator == tok::pipepipe && (IsTrue(Left) || IsTrue(Right)))
    return 1;
  if (!Left || !Right)
    return std::nullopt;
  switch (Operator) {
  case tok::ampamp:
    return 1;
  case tok::pipepipe:
    return 0;
  case tok::equalequal:
    return *Left == *Right;
  case tok::exclaimequal:
    return *Left != *Right;
  case tok::less:
    return *Left < *Right;
  case tok::lessequal:
    return *Left <= *Right;
  case tok::greater:
    return *Left > *Right;
  case tok::greaterequal:
    return *Left >= *Right;
  case tok::amp:
    return *Left & *Right;
  case tok::plus:
    return checkedAdd(*Left, *Right);
  case tok::minus:
    return checkedSub(*Left, *Right);
  case tok::star:
    return checkedMul(*Left, *Right);
  case tok::slash:
    return *Right > 0 ? Number(*Left / *Right) : std::nullopt;
  case tok::percent:
    return *Right > 0 ? Number(*Left % *Right) : std::nullopt;
  default:
    return std::nullopt;
  }
}

/// Evaluates logic, comparisons and arithmetic with the macros at one place,
/// and with some chosen anew. Anything else has no value.
class Evaluator {
public:
  /// With \p Roles, the macros that follow the chosen architecture change too.
  Evaluator(Preprocessor &PP, SourceLocation At, const Choices &Chosen,
            const MacroRoles *Roles = nullptr)
      : PP(PP), At(At), Chosen(Chosen), Roles(Roles) {}

  /// An earlier branch whose condition has no value stays false.
  static bool meets(ArrayRef<BranchTest> Conditions, Preprocessor &PP,
                    const Choices &Chosen, const MacroRoles *Roles) {
    return all_of(Conditions, [&](const BranchTest &Each) {
      const Number Outcome =
          Evaluator(PP, Each.Directive.front().getLocation(), Chosen, Roles)
              .outcomeOf(Each.Directive);
      return (Outcome.value_or(0) != 0) == Each.Wanted;
    });
  }

  Number valueOf(ArrayRef<Token> Tokens) {
    const ArrayRef<Token> Outer = std::exchange(Rest, Tokens);
    const Number Value = expression(prec::LogicalOr);
    return std::exchange(Rest, Outer).empty() ? Value : std::nullopt;
  }

  Number outcomeOf(ArrayRef<Token> Directive) {
    const StringRef Kind = wordOf(Directive.front());
    if (!Kind.ends_with("def"))
      return valueOf(Directive.drop_front());
    if (Directive.size() < 2)
      return std::nullopt;
    return isDefined(wordOf(Directive[1])) != Kind.ends_with("ndef");
  }

private:
  bool consume(tok::TokenKind Kind) {
    const bool IsNext = !Rest.empty() && Rest.front().is(Kind);
    Rest = Rest.drop_front(IsNext);
    return IsNext;
  }

  bool followsTarget(StringRef Name) const {
    return Chosen.Target && Roles && Roles->ByArchitecture.contains(Name);
  }

  const BranchDefinition *definitionForTarget(StringRef Name) const {
    for (const BranchDefinition &Each : Roles->ByArchitecture.at(Name))
      if (meets(Each.Path, PP, Chosen, nullptr))
        return &Each;
    return nullptr;
  }

  bool isDefined(StringRef Name) const {
    if (Chosen.Target && describesArchitecture(Name))
      return Chosen.Target->macros().contains(Name);
    if (followsTarget(Name))
      return definitionForTarget(Name);
    return Chosen.Macros.contains(Name) || macroAt(Name, At, PP);
  }

  Number expression(int Least) {
    Number Left = operand();
    while (!Rest.empty()) {
      const int Level = getBinOpPrecedence(Rest.front().getKind(), true, true);
      if (Level < Least)
        break;
      const tok::TokenKind Operator = Rest.consume_front().getKind();
      Left = apply(Operator, Left, expression(Level + 1));
    }
    return Left;
  }

  Number operand() {
    // Also ends macros that name each other.
    constexpr unsigned MaxOperands = 256;
    if (Rest.empty() || ++Operands > MaxOperands)
      return std::nullopt;
    if (consume(tok::exclaim))
      return apply(tok::equalequal, operand(), 0);
    if (consume(tok::l_paren)) {
      const Number Inner = expression(prec::LogicalOr);
      return consume(tok::r_paren) ? Inner : std::nullopt;
    }
    const Token &Next = Rest.consume_front();
    if (int64_t Value = 0;
        Next.is(tok::numeric_constant) &&
        to_integer(StringRef(PP.getSpelling(Next)).rtrim("uUlL"), Value))
      return Value;
    const StringRef Name = identifierOf(Next);
    if (Name.empty())
      return std::nullopt;
    return Name == "defined" ? definedOperand() : valueOfName(Name);
  }

  Number definedOperand() {
    const bool IsBracketed = consume(tok::l_paren);
    if (Rest.empty())
      return std::nullopt;
    const bool IsDefined = isDefined(identifierOf(Rest.consume_front()));
    return !IsBracketed || consume(tok::r_paren) ? Number(IsDefined)
                                                 : std::nullopt;
  }

  Number valueOfName(StringRef Name) {
    if (Chosen.Target && describesArchitecture(Name))
      return Chosen.Target->macros()[Name.str()];
    if (followsTarget(Name)) {
      const BranchDefinition *Reached = definitionForTarget(Name);
      return Reached ? valueOf(Reached->Body) : 0;
    }
    if (const auto Found = Chosen.Macros.find(Name);
        Found != Chosen.Macros.end())
      return Found->second;
    const MacroInfo *Macro = macroAt(Name, At, PP);
    if (!Macro)
      return Name == "true";
    return Macro->isObjectLike() ? valueOf(Macro->tokens()) : std::nullopt;
  }

  Preprocessor &PP;
  SourceLocation At;
  const Choices &Chosen;
  const MacroRoles *Roles;
  ArrayRef<Token> Rest;
  unsigned Operands = 0;
};

/// Code under these is for another compiler, system or GPU, whose rules differ.
bool describesPlatform(StringRef Name) {
  const NameWords Words(Name);
  return Name.starts_with("_") || belongsToLibrary(Name) ||
         is_contained({"NDEBUG", "CUDA_VERSION", "CUDA_CC"}, Name) ||
         (Words.has({"warp"}) && Words.has({"size"})) ||
         Words.has(
             {"hip",     "hipcc",    "hipblas",   "rocm",      "amd",
              "amdgpu",  "hcc",      "gcn",       "cdna",      "rdna",
              "wave",    "warpsize", "wavefront", "musa",      "maca",
              "sycl",    "opencl",   "metal",     "win",       "windows",
              "msvc",    "apple",    "linux",     "unix",      "android",
              "clang",   "gcc",      "nvcc",      "nvrtc",     "cudacc",
              "cudart",  "arch",     "emu",       "emulation", "deviceemu",
              "doxygen", "tesla",    "fermi",     "kepler",    "maxwell",
              "pascal"});
}

/// A test of such a macro asks whether another header was read.
bool isGuard(StringRef Name) {
  return NameWords(Name).endsWith({"h", "hh", "hpp", "cuh", "included"});
}

class Solver {
public:
  Solver(ArrayRef<BranchTest> Conditions, const MacroRoles &Roles,
         Preprocessor &PP)
      : Conditions(Conditions), Roles(Roles), PP(PP) {
    for (const BranchTest &Each : Conditions)
      for (size_t Index = 1; Index < Each.Directive.size(); ++Index)
        addOptions(Each.Directive, Index);
  }

  Switches solve(ArrayRef<Architecture> Targets) {
    constexpr size_t MaxFlags = 3, MaxOptions = 24;
    if (Options.size() > MaxOptions || isMet())
      return {};
    for (size_t Count = 1; Count <= MaxFlags; ++Count) {
      Chosen.Target.reset();
      if (choose(Options, Count)) {
        sort(Flags);
        return Flags;
      }
      // Another architecture needs a prelude of its own, so it comes second.
      for (const Architecture &Target :
           Count < MaxFlags ? Targets : ArrayRef<Architecture>()) {
        Chosen.Target = Target;
        if (choose(Options, Count - 1)) {
          Flags.push_back("-arch=" + Target.str());
          return Flags;
        }
      }
    }
    return {};
  }

private:
  struct Option {
    StringRef Macro;
    int64_t Value;
    std::string Flag;
  };

  bool isFree(StringRef Name, const MacroInfo *Macro) const {
    if (Name.empty() || is_contained({"defined", "true", "false"}, Name) ||
        Roles.Fixed.contains(Name) || describesPlatform(Name) || isGuard(Name))
      return false;
    const SourceManager &SM = PP.getSourceManager();
    if (Macro && (Macro->getDefinitionLoc().isInvalid() ||
                  SM.isInSystemHeader(Macro->getDefinitionLoc())))
      return false;
    return none_of(PP.getPreprocessorOpts().Macros, [&](const auto &Given) {
      return StringRef(Given.first).split('=').first == Name;
    });
  }

  /// The values worth trying for the token at \p Index, if it is a free macro.
  void addOptions(ArrayRef<Token> Directive, size_t Index) {
    const StringRef Name = wordOf(Directive[Index]);
    const SourceLocation At = Directive.front().getLocation();
    const MacroInfo *Default = Name.empty() ? nullptr : macroAt(Name, At, PP);
    if (!isFree(Name, Default))
      return;
    const auto Add = [&](int64_t Value, bool IsBare = false) {
      std::string Flag =
          "-D" + Name.str() + (IsBare ? "" : "=" + itostr(Value));
      if (!is_contained(map_range(Options, std::mem_fn(&Option::Flag)), Flag))
        Options.push_back({Name, Value, std::move(Flag)});
    };
    const auto Compares = [](const Token &Each) {
      return is_contained({prec::Equality, prec::Relational, prec::And},
                          getBinOpPrecedence(Each.getKind(), true, true));
    };
    const Token *Other = nullptr;
    if (Index + 2 < Directive.size() && Compares(Directive[Index + 1]))
      Other = &Directive[Index + 2];
    else if (Index > 2 && Compares(Directive[Index - 1]))
      Other = &Directive[Index - 2];
    if (Other) {
      // Next to a small number lies another mode. Next to a size lies nonsense.
      constexpr int64_t LeastSize = 8;
      if (const Number Bound = Evaluator(PP, At, Chosen).valueOf(*Other)) {
        Add(*Bound);
        if (*Bound >= 0 && *Bound < LeastSize) {
          Add(*Bound + 1);
          Add(std::max<int64_t>(*Bound - 1, 0));
        }
      }
      return;
    }
    const bool AsksIfDefined =
        wordOf(Directive.front()).ends_with("def") ||
        wordOf(Directive[Index - 1 - Directive[Index - 1].is(tok::l_paren)]) ==
            "defined";
    // Nothing says which value the code expects.
    if (AsksIfDefined && Roles.Expanded.contains(Name))
      return;
    Add(1, /*IsBare=*/!Default);
    if (Default)
      Add(0);
  }

  bool isMet() const {
    return Evaluator::meets(Conditions, PP, Chosen, &Roles);
  }

  bool choose(ArrayRef<Option> From, size_t Count) {
    if (Count == 0)
      return isMet();
    while (!From.empty()) {
      const Option &Next = From.consume_front();
      if (!Chosen.Macros.emplace(Next.Macro, Next.Value).second)
        continue;
      if (choose(From, Count - 1)) {
        Flags.push_back(Next.Flag);
        return true;
      }
      Chosen.Macros.erase(Next.Macro);
    }
    return false;
  }

  ArrayRef<BranchTest> Conditions;
  const MacroRoles &Roles;
  Preprocessor &PP;
  std::vector<Option> Options;
  Choices Chosen;
  Switches Flags;
};

} // namespace

Switches switchesFor(ArrayRef<BranchTest> Conditions, const MacroRoles &Roles,
                     ArrayRef<Architecture> Targets, Preprocessor &PP) {
  return Solver(Conditions, Roles, PP).solve(Targets);
}

std::optional<bool> outcomeFor(Architecture Target, ArrayRef<Token> Directive,
                               Preprocessor &PP) {
  const Choices Chosen{{}, Target};
  const Number Outcome = Evaluator(PP, Directive.front().getLocation(), Chosen)
                             .outcomeOf(Directive);
  return Outcome ? std::optional(*Outcome != 0) : std::nullopt;
}

} // namespace warptidy
