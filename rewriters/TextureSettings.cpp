// What host code does with a reference: it binds it, and changes its settings.

#include "analysis/Syntax.h"
#include "analysis/host/Functions.h"
#include "analysis/removed/RemovedUses.h"
#include "rewriters/TextureConverter.h"
#include "rewriters/TextureLaunches.h"

using namespace clang;

namespace warptidy {

const VarDecl *TextureConverter::referenceOf(const Expr &E) const {
  const VarDecl *Variable = variableOf(withoutAddress(&E));
  return llvm::is_contained(References, Variable) ? Variable : nullptr;
}

/// Outer statements come first, and claim the names within them.
void TextureConverter::convertHostUse(const Stmt &S, const FunctionDecl *In) {
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    convertCall(*Call);
  else if (const auto *Member = dyn_cast<MemberExpr>(&S);
           Member && In && !Member->isArrow())
    convertSetting(*Member, *In);
  else if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
           Name && referenceKindOf(Name->getType()) && !Claimed.contains(Name))
    refuse(Name->getLocation(), "host code does more with '" +
                                    Name->getDecl()->getName() +
                                    "' than set and bind it");
}

void TextureConverter::convertCall(const CallExpr &Call) {
  const StringRef Method = methodFor(calleeName(Call));
  const unsigned Index = placeOfReference(Method);
  if (Method.empty() || Call.getNumArgs() <= Index ||
      !referenceOf(*Call.getArg(Index)))
    return;
  const Expr &Name = *withoutAddress(Call.getArg(Index));
  Claimed.insert(&Name);
  const CharSourceRange Callee = rangeOf(Call.getCallee()->getSourceRange()),
                        Argument =
                            rangeOf(Call.getArg(Index)->getSourceRange());
  if (Callee.isInvalid() || Argument.isInvalid())
    return;
  if (Files.directiveAt(Callee.getBegin()) !=
      Files.directiveAt(Argument.getBegin()))
    return refuse(Call.getBeginLoc(),
                  "a macro binds the reference that it is given");
  replace(Callee.getBegin(), Callee.getEnd(),
          textOf(rangeOf(Name.getSourceRange())) + Suffix + "." + Method);
  dropArgument(Argument.getBegin(), Argument.getEnd());

  // The C form of the function takes its format by a pointer too.
  const unsigned Format = Index + 2;
  if (!Call.getArg(Index)->getType()->isPointerType() ||
      Call.getNumArgs() <= Format)
    return;
  const Expr *Pointer = Call.getArg(Format)->IgnoreParenImpCasts();
  if (withoutAddress(Pointer) == Pointer)
    return refuse(Call.getBeginLoc(), "its format is given by a pointer");
  replace(Pointer->getBeginLoc(), "");
}

void TextureConverter::convertSetting(const MemberExpr &Member,
                                      const FunctionDecl &In) {
  const VarDecl *Reference = referenceOf(*Member.getBase());
  if (!Reference)
    return;
  const StringRef Field = Member.getMemberDecl()->getName();
  if (!isTexture(Reference->getType()) ||
      !llvm::is_contained(
          {"normalized", "filterMode", "addressMode", "channelDesc"}, Field))
    return refuse(Member.getBeginLoc(),
                  "the setting '" + Field + "' is not converted");
  const Expr &Name = *withoutAddress(Member.getBase());
  Claimed.insert(&Name);
  const std::string Binding =
      (textOf(rangeOf(Name.getSourceRange())) + Suffix).str();
  replace(Name.getSourceRange(), Binding);
  if (Field == "channelDesc")
    return;

  const Stmt *Whole = &Member, *Parent = Editor.parentOf(Member, In);
  if (Field == "addressMode" && isa_and_present<ImplicitCastExpr>(Parent)) {
    Whole = Editor.parentOf(*Parent, In);
    Parent = Editor.parentOf(*Whole, In);
  }
  if (const auto *Read = dyn_cast_or_null<ImplicitCastExpr>(Parent);
      Read && Read->getCastKind() == CK_LValueToRValue)
    return;
  if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Parent);
      !Assignment || !Assignment->isAssignmentOp())
    return refuse(Member.getBeginLoc(),
                  "a setting may be changed through a pointer or a reference");
  for (; isa_and_present<Expr>(Parent); Parent = Editor.parentOf(*Whole, In))
    Whole = Parent;
  applySetting(*Reference, Binding, *Whole, Parent);
}

/// A reference's settings counted at each launch, and an object's do only
/// when it is created. That must wait for a launch, unless the memory is
/// known not to have been freed.
void TextureConverter::applySetting(const VarDecl &Reference, StringRef Binding,
                                    const Stmt &Setting, const Stmt *Parent) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Parent);
  if (Block && isAppliedNext(Reference, Setting, *Block))
    return;
  if (!Block || !followsBinding(Reference, Setting, *Block)) {
    Unapplied.insert(&Reference);
    return;
  }
  const CharSourceRange Range = rangeOf(Setting.getSourceRange());
  if (Range.isInvalid())
    return;
  if (Setting.getEndLoc().isMacroID() || Files.directiveAt(Range.getBegin()))
    return replace(Range.getEnd(), Range.getEnd(),
                   ", " + Binding + ".refresh()");
  const SourceLocation End = Editor.pastTrailingComment(Editor.endOf(Setting));
  replace(End, End,
          "\n" + Editor.indentationAt(Range.getBegin()) + Binding +
              ".refresh();");
}

void TextureConverter::applyAtLaunches(
    const VarDecl &Reference, const llvm::DenseSet<SourceLocation> &Resolved) {
  const auto [Launches, Unseen] =
      launchesReading(Reference, Resolved, AST, Files);
  if (Unseen)
    return refuse(Unseen->getLocation(),
                  "a setting of '" + Reference.getName() +
                      "' must be applied where '" + functionName(*Unseen) +
                      "' is launched, and not all such places are known");
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Refresh;
  llvm::raw_string_ostream Out(Refresh);
  Reference.printQualifiedName(Out, Policy);
  Out << Suffix << ".refresh()";
  llvm::DenseSet<SourceLocation> Done;
  for (const auto &[Launch, In] : Launches) {
    const CharSourceRange Range = rangeOf(Launch->getSourceRange());
    if (Range.isInvalid() || !Done.insert(Range.getBegin()).second)
      continue;
    if (Launch->getBeginLoc().isFileID() &&
        isa_and_present<CompoundStmt>(Editor.parentOf(*Launch, *In))) {
      textBefore(Range.getBegin()) +=
          Refresh + ";\n" + Editor.indentationAt(Range.getBegin()).str();
    } else {
      textBefore(Range.getBegin()) += "(" + Refresh + ", ";
      textBefore(Range.getEnd()) += ")";
    }
  }
}

bool TextureConverter::binds(const Stmt &S, const VarDecl &Reference) const {
  return (isa<Expr>(S) || S.getBeginLoc().isMacroID()) &&
         anyPart(&S, [&](const Stmt &Part) {
           const auto *Call = dyn_cast<CallExpr>(&Part);
           const StringRef Method = Call ? methodFor(calleeName(*Call)) : "";
           return Method.starts_with("bind") && Call->getNumArgs() > 1 &&
                  referenceOf(*Call->getArg(placeOfReference(Method))) ==
                      &Reference;
         });
}

bool TextureConverter::followsBinding(const VarDecl &Reference,
                                      const Stmt &Setting,
                                      const CompoundStmt &Block) const {
  for (const Stmt *Earlier : llvm::reverse(llvm::make_range(
           Block.body_begin(), llvm::find(Block.body(), &Setting))))
    if (!isa<Expr>(Earlier) ||
        anyPart(Earlier, [](const Stmt &Part) { return isa<CallExpr>(Part); }))
      return binds(*Earlier, Reference);
  return false;
}

bool TextureConverter::isAppliedNext(const VarDecl &Reference,
                                     const Stmt &Setting,
                                     const CompoundStmt &Block) const {
  for (const Stmt *Next : llvm::make_range(
           llvm::find(Block.body(), &Setting) + 1, Block.body_end())) {
    const auto *Assignment = dyn_cast<BinaryOperator>(Next);
    const bool Sets =
        Assignment && Assignment->isAssignmentOp() &&
        anyPart(Assignment->getLHS(), [&](const Stmt &Part) {
          const auto *Member = dyn_cast<MemberExpr>(&Part);
          return Member && referenceOf(*Member->getBase()) == &Reference &&
                 Member->getMemberDecl()->getName() != "channelDesc";
        });
    if (Sets)
      return !anyPart(Next,
                      [](const Stmt &Part) { return isa<CallExpr>(Part); });
    if (isa<DeclStmt>(Next) && !anyPart(Next, [](const Stmt &Part) {
          const auto *Call = dyn_cast<CallExpr>(&Part);
          return Call && calleeName(*Call) != "cudaCreateChannelDesc";
        }))
      continue;
    return binds(*Next, Reference);
  }
  return false;
}

} // namespace warptidy
