// A shift in device code whose count can be negative or at least the width.

#include "analysis/Syntax.h"
#include "checkers/common/KernelCheck.h"
#include "checkers/common/Registration.h"
#include "checkers/common/Wording.h"
#include "rewriters/ShiftRepair.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

/// What the GPU and an x86 host make of the shift.
std::string outcomes(const BadShift &Fault) {
  const auto &Operator = *cast<BinaryOperator>(Fault.Where->At.Where);
  const IntType Type = Fault.Where->Type;
  const bool Left =
      llvm::is_contained({BO_Shl, BO_ShlAssign}, Operator.getOpcode());
  const Op Operation = Left ? Op::Shl : Op::Shr;
  const int64_t HostCount = Fault.Count & (Type.Bits - 1);
  if (!Fault.Operand)
    return formatv("the GPU gives {0}, an x86 host shifts by {1}",
                   !Left && Type.Signed ? "0 or -1, by the sign" : "0",
                   HostCount);
  const auto Result = [&](int64_t Count) {
    return llvm::APSInt(
        llvm::APInt(64, compute(Operation, Type, *Fault.Operand, Count))
            .trunc(Type.Bits),
        !Type.Signed);
  };
  return formatv("the GPU gives {0}, an x86 host {1}", Result(Fault.Count),
                 Result(HostCount));
}

void noteUse(Finding &Found, SourceLocation Use) {
  if (llvm::none_of(Found.Notes,
                    [&](const Note &Each) { return Each.Loc == Use; }))
    Found.Notes.push_back({Use, "the macro is used here too"});
}

/// The shifts within one use of a macro share a finding, and so a repair.
void addEdits(Repair &Whole, const Repair &Part) {
  const auto IsTaken = [&](const FixItHint &New) {
    return llvm::any_of(Whole.Edits, [&](const FixItHint &Old) {
      return Old.RemoveRange.getBegin() <= New.RemoveRange.getEnd() &&
             New.RemoveRange.getBegin() <= Old.RemoveRange.getEnd();
    });
  };
  if (!Whole.exists() || !Part.exists() || llvm::any_of(Part.Edits, IsTaken))
    return;
  llvm::append_range(Whole.Edits, Part.Edits);
  for (const FixItHint &New : Part.Support)
    if (llvm::none_of(Whole.Support, [&](const FixItHint &Old) {
          return Old.RemoveRange.getBegin() == New.RemoveRange.getBegin();
        }))
      Whole.Support.push_back(New);
  if (Whole.Description != Part.Description)
    Whole.Description += "; " + Part.Description;
  Whole.Safe &= Part.Safe;
}

class ShiftRangeCheck : public KernelCheck {
public:
  static constexpr llvm::StringRef CheckName = describe(Fault::ShiftRange).Name;

  ShiftRangeCheck(StringRef Name, tidy::ClangTidyContext *Context)
      : KernelCheck(Name, Context),
        HelperHeader(Options.get("HelperHeader", "")) {}

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    KernelCheck::storeOptions(Map);
    Options.store(Map, "HelperHeader", HelperHeader);
  }

private:
  void checkUnit(const UnitAnalysis &Unit, ASTContext &AST) override {
    const SourceManager &Sources = AST.getSourceManager();
    std::optional<ShiftRepair> Repairs;
    llvm::MapVector<SourceLocation, Finding> ByPlace;
    for (const KernelRun &Run : Unit.runs())
      for (const BadShift &Fault : Run.Shifts) {
        if (!Repairs)
          Repairs.emplace(AST, Unit.convergence().Calls, HelperHeader);
        Finding Found = word(Run, Fault);
        const SourceLocation Use = Sources.getFileLoc(Found.Loc);
        const std::optional<Repair> Parentheses = Repairs->regroup(Fault);
        Found.Fix =
            Parentheses ? *Parentheses : Repairs->repair(*Run.Trace, Fault);
        // A macro that lacks parentheses is one cause, however often it is
        // used.
        SourceLocation Cause = Use;
        if (Parentheses && Sources.getSpellingLoc(Found.Loc) != Use) {
          Cause = Parentheses->exists()
                      ? Parentheses->Edits.front().RemoveRange.getBegin()
                      : Sources.getSpellingLoc(Found.Loc);
          Found.Notes.push_back({Cause, "the macro lacks parentheses here"});
        }
        // Baselines know the finding by the place of the use.
        const auto [Entry, IsNew] = ByPlace.try_emplace(Cause, Found);
        if (Sources.getFileLoc(Entry->second.Loc) != Use)
          noteUse(Entry->second, Use);
        else if (!IsNew && Cause == Use)
          addEdits(Entry->second.Fix, Found.Fix);
      }
    for (const auto &[Place, Found] : ByPlace)
      report(Found, AST);
  }

  Finding word(const KernelRun &Run, const BadShift &Fault) const {
    const Shift &Shifting = *Fault.Where;
    // Where the compiler sees the count, it may drop the whole statement.
    const bool Folds = Shifting.Count->isConstant();
    const FunctionDecl &Function = *Shifting.At.Stack->Callee;
    const bool OnHostToo = isLambdaCallOperator(&Function)
                               ? hasWritten<CUDAHostAttr>(Function)
                               : Function.hasAttr<CUDAHostAttr>();
    Finding Found = beginFinding(
        Run, Shifting, Fault.By,
        formatv("{0} shifts a {1}-bit value by {2}: {3}{4}",
                Shifting.Count->Uniform ? "this"
                                        : threadName(Run, Fault.By.Thread),
                unsigned(Shifting.Type.Bits), Fault.Count, outcomes(Fault),
                Folds ? ", and a compiler that sees the count may do anything"
                      : ""),
        Folds || OnHostToo ? Severity::High : Severity::Medium);
    Found.Loc = cast<Expr>(Shifting.At.Where)->getExprLoc();
    endFinding(Found, Run, Shifting);
    addClaim(Found, Run, Fault);
    return Found;
  }

  std::string HelperHeader;
};

const Registration<ShiftRangeCheck> ShiftRangeRegistration;

} // namespace
} // namespace warptidy
