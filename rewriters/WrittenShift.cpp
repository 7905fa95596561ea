#include "rewriters/WrittenShift.h"
#include "analysis/Syntax.h"
#include "analysis/convergence/CallGraph.h"
#include "analysis/host/Functions.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warptidy {

WrittenShifts::WrittenShifts(ASTContext &AST, Outlines &Files, CallGraph &Calls)
    : AST(AST), Files(Files), Calls(Calls), Callers(AST) {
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

/// Where \p Tokens are spelled, and the names and parameters of the macros that
/// brought them to their places.
static llvm::DenseSet<SourceLocation> originsOf(ArrayRef<SourceLocation> Tokens,
                                                const SourceManager &Sources) {
  llvm::SmallSetVector<SourceLocation, 8> Steps(Tokens.begin(), Tokens.end());
  llvm::DenseSet<SourceLocation> Origins;
  for (size_t Index = 0; Index < Steps.size(); ++Index)
    if (const SourceLocation Loc = Steps[Index]; Loc.isFileID()) {
      Origins.insert(Loc);
    } else {
      Steps.insert(Sources.getImmediateSpellingLoc(Loc));
      Steps.insert(Sources.getImmediateExpansionRange(Loc).getBegin());
    }
  return Origins;
}

bool WrittenShifts::hasUnreadUse(const Directive &Macro,
                                 ArrayRef<SourceLocation> Read) {
  const auto Origins = originsOf(Read, AST.getSourceManager());
  return Files.anyMention(Macro.Operands[0], [&](SourceLocation Use) {
    return !Origins.contains(Use);
  });
}

/// A library's macro, such as assert, quotes only to report a failure.
bool WrittenShifts::mayBeQuoted(ArrayRef<SourceLocation> Read) {
  const SourceManager &Sources = AST.getSourceManager();
  llvm::SmallSetVector<StringRef, 8> Reached;
  for (const SourceLocation Origin : originsOf(Read, Sources))
    if (const Directive *Macro = Sources.isInSystemHeader(Origin)
                                     ? nullptr
                                     : Files.directiveAt(Origin))
      Reached.insert(Macro->Operands[0]);
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    for (const Directive *Macro : Files.definitionsOf(Reached[Index]))
      Reached.insert_range(Macro->body());
  return Reached.contains("#");
}

/// Another build may define the mark away, or add `__host__` to it.
bool WrittenShifts::isAlwaysForDevice(const FunctionDecl &Function) {
  const bool IsKernel = Function.hasAttr<CUDAGlobalAttr>();
  const StringRef Keyword = IsKernel ? "__global__" : "__device__";
  const SourceManager &Sources = AST.getSourceManager();
  const SourceLocation Loc = Sources.getExpansionLoc(
      IsKernel ? Function.getAttr<CUDAGlobalAttr>()->getLocation()
               : Function.getAttr<CUDADeviceAttr>()->getLocation());
  if (Loc.isInvalid())
    return true;
  const StringRef Word = Lexer::getSourceText(
      CharSourceRange::getTokenRange(Loc), Sources, AST.getLangOpts());
  return Files.definitionsOf(Keyword).empty() &&
         llvm::all_of(Files.definitionsOf(Word),
                      [&](const Directive *Each) {
                        return llvm::is_contained(Each->body(), Keyword) &&
                               !llvm::is_contained(Each->body(), "__host__");
                      }) &&
         Files.conditionsAt(Loc) ==
             Files.conditionsAt(Sources.getFileLoc(Function.getLocation()));
}

/// A library's template finds a member, or a function by the type of an
/// argument, under a name that its own text holds.
static bool mayBeCalledByLibrary(const FunctionDecl &Function) {
  if (!isa<CXXMethodDecl>(Function) &&
      llvm::all_of(Function.parameters(), [](const ParmVarDecl *Each) {
        return Each->getType()
            .getNonReferenceType()
            ->getPointeeOrArrayElementType()
            ->isBuiltinType();
      }))
    return false;
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const std::string Call = Function.getNameAsString() + "(";
  for (unsigned Index = 1; Index < Sources.local_sloc_entry_size(); ++Index) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isFile() ||
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    const StringRef Text =
        Entry.getFile().getContentCache().getBufferDataIfLoaded().value_or("");
    for (size_t At = Text.find(Call, 1); At != StringRef::npos;
         At = Text.find(Call, At + 1))
      if (!isAsciiIdentifierContinue(Text[At - 1]))
        return true;
  }
  // The text of a precompiled header is not at hand.
  return Sources.loaded_sloc_entry_size() > 0;
}

bool WrittenShifts::seesAllCallers(const FunctionDecl &Function) {
  // Host code links across files even where device code does not.
  if (Calls.callersOf(Function) != warptidy::Callers::Seen ||
      Callers.mayBeCalledFromOtherFiles(Function) ||
      mayBeCalledByLibrary(Function))
    return false;
  SmallVector<SourceLocation> Read;
  for (const Spot &Call : Calls.callsOf(Function))
    Read.push_back(cast<CallExpr>(Call.Where)->getCallee()->getExprLoc());
  return llvm::none_of(Read, [&](SourceLocation Name) {
    const Directive *Macro =
        Files.directiveAt(AST.getSourceManager().getSpellingLoc(Name));
    return Macro && hasUnreadUse(*Macro, Read);
  });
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
    if (isAlwaysForDevice(*Function))
      return;
    Shift.HasUnseenCallers |= Function->hasAttr<CUDAGlobalAttr>();
  }
  // An unmarked lambda runs on the side of the function around it.
  if (!isLambdaCallOperator(Function) || isDeviceCode(*Function)) {
    Shift.RunsOnDevice |= Callers.isCalledIndirectly(*Function);
    Shift.HasUnseenCallers |= !seesAllCallers(*Function);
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
  Shift.HasUnseenCopies = Shift.Macro && (isInSharedFile(Shift.Loc, Sources) ||
                                          hasUnreadUse(*Shift.Macro, Read));
  Shift.IsQuoted = mayBeQuoted(Read);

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
