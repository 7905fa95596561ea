#include "rewriters/WrittenShift.h"
#include "analysis/Syntax.h"
#include "analysis/host/Functions.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {

WrittenShifts::WrittenShifts(ASTContext &AST, Outlines &Files)
    : AST(AST), Files(Files), Callers(AST) {
  forEachUserStatement(AST, [&](const Stmt &Next, const FunctionDecl *In) {
    if (const auto *Value = dyn_cast<Expr>(&Next);
        !Value || Value->isInstantiationDependent())
      return;
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Next))
      OfOtherTypes.insert(keyOf(Call->getOperatorLoc()));
    const auto *Shift = dyn_cast<BinaryOperator>(&Next);
    if (!Shift || !(Shift->isShiftOp() || Shift->isShiftAssignOp()))
      return;
    if (Shift->getType()->isIntegerType())
      Copies[keyOf(Shift->getOperatorLoc())].push_back({Shift, In});
    else
      OfOtherTypes.insert(keyOf(Shift->getOperatorLoc()));
  });
}

/// The same for a file that is included twice.
const char *WrittenShifts::keyOf(SourceLocation Operator) const {
  return AST.getSourceManager().getCharacterData(Operator);
}

bool WrittenShifts::isMentionedInOtherBuilds(StringRef Name,
                                             ArrayRef<SourceLocation> Read) {
  llvm::SmallPtrSet<const Directive *, 4> Taken;
  for (const SourceLocation Loc : Read)
    Taken.insert_range(
        Files.conditionsAt(AST.getSourceManager().getExpansionLoc(Loc)));
  return Files.anyMention(Name, [&](SourceLocation Use) {
    return llvm::any_of(Files.conditionsAt(Use), [&](const Directive *Each) {
      return !Taken.contains(Each);
    });
  });
}

/// A header may lose its `__device__` when a host compiler reads it.
bool WrittenShifts::isAlwaysForDevice(const FunctionDecl &Function) {
  const auto *Mark = Function.getAttr<CUDADeviceAttr>();
  if (!Mark || Mark->getLocation().isInvalid())
    return true;
  const SourceManager &Sources = AST.getSourceManager();
  const SourceLocation Loc = Sources.getExpansionLoc(Mark->getLocation());
  const StringRef Word = Lexer::getSourceText(
      CharSourceRange::getTokenRange(Loc), Sources, AST.getLangOpts());
  return !isInSharedFile(Loc, Sources) ||
         (llvm::all_of(Files.definitionsOf(Word),
                       [](const Directive *Each) {
                         return llvm::is_contained(Each->body(), "__device__");
                       }) &&
          Files.conditionsAt(Loc) ==
              Files.conditionsAt(Sources.getFileLoc(Function.getLocation())));
}

void WrittenShifts::addSides(WrittenShift &Shift, const FunctionDecl *Function,
                             llvm::DenseSet<const FunctionDecl *> &Seen) {
  if (!Function || !(Function->hasAttr<CUDADeviceAttr>() ||
                     Function->hasAttr<CUDAGlobalAttr>())) {
    Shift.RunsOnHost = true;
    return;
  }
  if (!Seen.insert(Function).second)
    return;
  if (isDeviceCode(*Function) && !hasWritten<CUDAHostAttr>(*Function)) {
    Shift.RunsOnDevice = true;
    Shift.HasUnseenCallers |= !isAlwaysForDevice(*Function);
    return;
  }
  // An unmarked lambda runs on the side of the function around it.
  if (!isLambdaCallOperator(Function) || isDeviceCode(*Function)) {
    const bool IsIndirect = Callers.isCalledIndirectly(*Function);
    SmallVector<SourceLocation> Read{writtenAt(*Function)};
    for (const FunctionUse &Use : Callers.usesOf(*Function))
      if (Use.Call)
        Read.push_back(Use.Call->getExprLoc());
    Shift.RunsOnDevice |= IsIndirect;
    Shift.HasUnseenCallers |=
        IsIndirect || Callers.mayBeCalledFromOtherFiles(*Function) ||
        isMentionedInOtherBuilds(Function->getNameAsString(), Read);
  }
  for (const FunctionUse &Use : Callers.usesOf(*Function))
    addSides(Shift, Use.In, Seen);
}

static bool selectsDeviceSide(const Directive *Condition) {
  const Words Test = Condition->Operands;
  return llvm::is_contained({"if", "ifdef", "elif"}, Condition->Name) &&
         llvm::is_contained(Test, "__CUDA_ARCH__") &&
         llvm::none_of(Test, [](StringRef Word) {
           return llvm::is_contained({"!", "||", "<", "<=", "==", "!="}, Word);
         });
}

WrittenShift WrittenShifts::find(const BinaryOperator &Operator,
                                 const FunctionDecl &Function) {
  const SourceManager &Sources = AST.getSourceManager();
  WrittenShift Shift{AST, Operator,
                     Sources.getSpellingLoc(Operator.getOperatorLoc())};
  const char *Key = keyOf(Shift.Loc);
  Shift.Copies = Copies.lookup(Key);
  if (llvm::none_of(Shift.Copies, [&](const ShiftCopy &Copy) {
        return Copy.Operator == &Operator;
      }))
    Shift.Copies.push_back({&Operator, &Function});
  Shift.ShiftsOtherTypes = OfOtherTypes.contains(Key);
  Shift.Macro = Files.directiveAt(Shift.Loc);
  SmallVector<SourceLocation> Read{Shift.Loc};
  for (const ShiftCopy &Copy : Shift.Copies)
    Read.push_back(Copy.Operator->getOperatorLoc());
  Shift.HasUnseenCopies =
      Shift.Macro && (isInSharedFile(Shift.Loc, Sources) ||
                      isMentionedInOtherBuilds(Shift.Macro->Operands[0], Read));

  if (llvm::any_of(Files.conditionsAt(Shift.Loc), selectsDeviceSide)) {
    Shift.RunsOnDevice = true;
    return Shift;
  }
  llvm::DenseSet<const FunctionDecl *> Seen;
  for (const ShiftCopy &Copy : Shift.Copies) {
    // No repair changes what a count in range gives.
    const auto Count = Copy.Operator->getRHS()->getIntegerConstantExpr(AST);
    if (!Count || !Count->ult(AST.getIntWidth(Copy.Operator->getType())))
      addSides(Shift, Copy.Function, Seen);
  }
  Shift.HasUnseenCallers |= Shift.HasUnseenCopies;
  return Shift;
}

} // namespace warptidy
