#include "rewriters/ShiftGrouping.h"
#include "analysis/host/HostFunction.h"
#include "rewriters/ShiftText.h"

using namespace clang;

namespace warptidy {

/// An operator that no parentheses enclose.
static const BinaryOperator *bareOperator(const Stmt *Code) {
  const auto *Value = dyn_cast_or_null<Expr>(Code);
  return Value ? dyn_cast<BinaryOperator>(Value->IgnoreImpCasts()) : nullptr;
}

namespace {

class Regrouper {
public:
  Regrouper(const BinaryOperator &Shift, const FunctionDecl &Function,
            Outlines &Files)
      : Shift(Shift), AST(Function.getASTContext()),
        Sources(AST.getSourceManager()),
        Written(Sources.getSpellingLoc(Shift.getOperatorLoc())),
        Outline(Files.around(Written)),
        Macro(Sources.isMacroBodyExpansion(Shift.getOperatorLoc())
                  ? Files.directiveAt(Written)
                  : nullptr) {
    HostFunction Body(Function);
    const BinaryOperator *Last = &Shift;
    for (const Stmt *Outer = Body.parent(Last);
         isLink(Outer) && bareOperator(bareOperator(Outer)->getLHS()) == Last;
         Outer = Body.parent(Outer))
      Last = bareOperator(Outer);
    for (const Stmt *Link = Last; isLink(Link);
         Link = bareOperator(Link)->getLHS())
      Chain.insert(Chain.begin(), bareOperator(Link));
  }

  std::optional<Repair> regroup() {
    if (Chain.empty())
      return std::nullopt;
    const bool Leaks =
        Macro && rangeOf(*Chain.back()->getRHS()).isInvalid() &&
        Macro->body().back().data() != Sources.getCharacterData(Written);
    const bool SplitsSum = splitSums();
    if (Macro)
      encloseParameters(*Shift.getRHS());
    if (Leaks)
      encloseOperands();
    if (!Leaks && Insertions.empty())
      return std::nullopt;
    if (Macro && (Leaks || (SplitsSum && spansBody())) && !encloseBody())
      return Repair::none("the macro lacks parentheses, and is not one "
                          "expression that they could enclose");

    Repair Result;
    for (const auto &[Loc, Text] : Insertions)
      Result.Edits.push_back(FixItHint::CreateInsertion(Loc, Text));
    Result.Description =
        Macro ? "add parentheses in '" + Macro->Operands[0].str() + "'"
              : "add parentheses";
    Result.assume(SplitsSum ? "the shifts are meant to come before the sum, "
                              "and arrays have room for the new values"
                            : "the macro and its arguments are each meant as "
                              "one operand");
    return Result;
  }

private:
  /// A shift in the same text as the faulty one.
  bool isLink(const Stmt *Code) const {
    const BinaryOperator *Link = bareOperator(Code);
    return Link && Link->isShiftOp() && isBeside(*Link);
  }

  bool isBeside(const BinaryOperator &Other) const {
    return Sources.getFileID(Other.getOperatorLoc()) ==
           Sources.getFileID(Shift.getOperatorLoc());
  }

  CharSourceRange rangeOf(const Expr &Part) const {
    return rangeBeside(Part, Shift.getOperatorLoc(), AST);
  }

  SourceLocation placeOf(StringRef Word) const {
    return Sources.getComposedLoc(Sources.getFileID(Written),
                                  Outline.offsetOf(Word));
  }
  SourceLocation bodyBegin() const { return placeOf(Macro->body().front()); }
  SourceLocation bodyEnd() const {
    const StringRef Last = Macro->body().back();
    return placeOf(Last).getLocWithOffset(Last.size());
  }

  /// An operand that reaches out of the macro is cut where the macro ends.
  SourceRange chainRange() const {
    const CharSourceRange First = rangeOf(*Chain.front()->getLHS()),
                          Last = rangeOf(*Chain.back()->getRHS());
    if (!Macro)
      return {First.getBegin(), Last.getEnd()};
    return {First.isValid() ? First.getBegin() : bodyBegin(),
            Last.isValid() ? Last.getEnd() : bodyEnd()};
  }

  bool spansBody() const {
    return chainRange() == SourceRange(bodyBegin(), bodyEnd());
  }

  void enclose(SourceLocation Begin, SourceLocation End) {
    Insertions[Begin] += '(';
    Insertions[End] += ')';
  }

  bool isSame(const Expr &A, const Expr &B) const {
    llvm::FoldingSetNodeID First, Second;
    A.IgnoreParenImpCasts()->Profile(First, AST, /*Canonical=*/true);
    B.IgnoreParenImpCasts()->Profile(Second, AST, /*Canonical=*/true);
    return First == Second;
  }

  /// Whether the count of \p Link runs on into the next term of a sum: it names
  /// the shifted value again, or lies between two shifts of one direction.
  bool runsIntoTerm(const BinaryOperator &Link) const {
    const BinaryOperator *Sum = bareOperator(Link.getRHS());
    if (!Sum || !Sum->isAdditiveOp() || !isBeside(*Sum))
      return false;
    return isSame(*Sum->getRHS(), *Chain.front()->getLHS()) ||
           (Sum->getOpcode() == BO_Add && &Link != Chain.back() &&
            Link.getOpcode() == Chain.back()->getOpcode() &&
            Sum->getLHS()->isIntegerConstantExpr(AST));
  }

  bool splitSums() {
    const SourceRange Whole = chainRange();
    SourceLocation Begin = Whole.getBegin();
    if (Whole.isInvalid())
      return false;
    for (const BinaryOperator *Link : Chain) {
      if (!runsIntoTerm(*Link))
        continue;
      const BinaryOperator &Sum = *bareOperator(Link->getRHS());
      const CharSourceRange Count = rangeOf(*Sum.getLHS()),
                            Term = rangeOf(*Sum.getRHS());
      if (Count.isInvalid() || Term.isInvalid())
        continue;
      enclose(Begin, Count.getEnd());
      Begin = Link == Chain.back() ? SourceLocation() : Term.getBegin();
    }
    if (Begin == Whole.getBegin())
      return false;
    if (Begin.isValid())
      enclose(Begin, Whole.getEnd());
    return true;
  }

  /// Those whose arguments the count's own operators tear apart.
  void encloseParameters(const Expr &Count) {
    const BinaryOperator *Part = bareOperator(Count.IgnoreParenImpCasts());
    if (!Part)
      return;
    const BinaryOperator *Left = bareOperator(Part->getLHS()),
                         *Right = bareOperator(Part->getRHS());
    encloseParameters(*Part->getLHS());
    encloseParameters(*Part->getRHS());
    if (!Sources.isMacroArgExpansion(Part->getOperatorLoc()))
      return;
    const SourceLocation Parameter =
        Sources.getImmediateExpansionRange(Part->getOperatorLoc()).getBegin();
    const auto Tears = [&](const BinaryOperator *Inner) {
      return Inner && isBeside(*Inner) &&
             !(Inner->getOpcode() == BO_Add && Part->isAdditiveOp());
    };
    if (Sources.getFileID(Parameter) !=
            Sources.getFileID(Shift.getOperatorLoc()) ||
        !(Tears(Left) || Tears(Right)))
      return;
    const char *Name = Sources.getCharacterData(Parameter);
    for (const StringRef Word : Macro->body())
      if (Word.data() == Name)
        encloseWord(Word);
  }

  /// The bare parameters on either side of the operator.
  void encloseOperands() {
    const Words Body = Macro->body();
    for (const auto [Before, After] : llvm::zip(Body, Body.drop_front()))
      for (const auto &[Operator, Word] :
           {std::pair(Before, After), std::pair(After, Before)})
        if (placeOf(Operator) == Written &&
            llvm::is_contained(Macro->parameters(), Word))
          encloseWord(Word);
  }

  void encloseWord(StringRef Word) {
    if (!Insertions.contains(placeOf(Word)))
      enclose(placeOf(Word), placeOf(Word).getLocWithOffset(Word.size()));
  }

  bool encloseBody() {
    const Words Body = Macro->body();
    for (size_t Index = 0; Index < Body.size(); ++Index) {
      Index = closingBracket(Body, Index);
      if (Index == Body.size() ||
          llvm::is_contained({";", ",", "}", "return"}, Body[Index]))
        return false;
    }
    enclose(bodyBegin(), bodyEnd());
    return true;
  }

  const BinaryOperator &Shift;
  const ASTContext &AST;
  const SourceManager &Sources;
  SourceLocation Written;
  const FileOutline &Outline;
  const Directive *Macro;
  /// The shifts of `a >> b >> c`, from the left.
  SmallVector<const BinaryOperator *> Chain;
  std::map<SourceLocation, std::string> Insertions;
};

} // namespace

std::optional<Repair> regroupShift(const BinaryOperator &Shift,
                                   const FunctionDecl &Function,
                                   Outlines &Files) {
  return Regrouper(Shift, Function, Files).regroup();
}

} // namespace warptidy
