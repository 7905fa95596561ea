#include "rewriters/VariableNames.h"
#include "analysis/Syntax.h"
#include "rewriters/FileOutline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace warptidy {

using NameParts = SmallVector<std::string>;

static constexpr size_t LongestName = 32;

/// Empty for punctuation that a name can do without.
static StringRef wordForOperator(StringRef Operator) {
  return llvm::StringSwitch<StringRef>(Operator)
      .Case("+", "plus")
      .Case("-", "minus")
      .Case("*", "times")
      .Case("/", "over")
      .Case("%", "mod")
      .Case("^", "xor")
      .Case("&", "and")
      .Case("|", "or")
      .Case("<<", "shl")
      .Case(">>", "shr")
      .Case("<", "below")
      .Case("<=", "upTo")
      .Case(">", "above")
      .Case(">=", "from")
      .Case("==", "is")
      .Case("!=", "isNot")
      .Default("");
}

static void addParts(NameParts &Parts, StringRef Code) {
  const std::string Text = Code.str();
  const FileOutline Outline(Text);
  for (const StringRef Token : Outline.code()) {
    const StringRef Word = isIdentifier(Token) ? Token.trim('_')
                           : llvm::isDigit(Token.front())
                               ? Token.take_while(llvm::isDigit)
                               : wordForOperator(Token);
    if (!Word.empty())
      Parts.push_back(Word == Word.upper() ? Word.lower() : Word.str());
  }
}

/// With underscores if a part has them; empty if that is no name, or too long.
static std::string joinParts(const NameParts &Parts) {
  const bool Underscores =
      llvm::any_of(Parts, [](StringRef Each) { return Each.contains('_'); });
  std::string Name;
  for (const StringRef Each : Parts)
    Name += Name.empty()  ? Each.str()
            : Underscores ? "_" + Each.str()
                          : Each.take_front().upper() + Each.drop_front().str();
  return Name.size() <= LongestName && isIdentifier(Name) ? Name : "";
}

static StringRef arrayNameOf(const Expr &Base) {
  const Expr *Bare = Base.IgnoreParenCasts();
  if (const auto *Row = dyn_cast<ArraySubscriptExpr>(Bare))
    return arrayNameOf(*Row->getBase());
  const ValueDecl *Named = variableOf(Bare);
  if (const auto *Member = dyn_cast<MemberExpr>(Bare))
    Named = Member->getMemberDecl();
  return Named && Named->getIdentifier() ? Named->getName() : "";
}

/// The first element in \p Value that is not the one which is assigned.
static const ArraySubscriptExpr *otherElement(const Stmt &Assignment,
                                              const Expr &Value,
                                              const SourceEditor &Editor) {
  const StringRef Whole = Editor.textOf(Assignment);
  const ArraySubscriptExpr *Found = nullptr;
  anyPart(&Value, [&](const Stmt &Part) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(&Part);
    if (!Element || Element->getType()->isArrayType() ||
        arrayNameOf(*Element->getBase()).empty())
      return false;
    Found = Element;
    return !Whole.starts_with(Editor.textOf(Part));
  });
  return Found;
}

std::string nameOfValue(const Stmt &Assignment, const Expr &Value,
                        const SourceEditor &Editor) {
  const ArraySubscriptExpr *Element = otherElement(Assignment, Value, Editor);
  if (!Element)
    return "newValue";
  NameParts Parts;
  if (Value.IgnoreParenCasts() != Element)
    Parts.emplace_back("with");
  addParts(Parts, arrayNameOf(*Element->getBase()));
  NameParts Brief = Parts;
  Brief.emplace_back("value");

  const Expr &Index = *Element->getIdx()->IgnoreParenImpCasts();
  const auto *Step = dyn_cast<BinaryOperator>(&Index);
  Parts.emplace_back(Step ? wordForOperator(Step->getOpcodeStr()) : "at");
  const size_t Before = Parts.size();
  addParts(Parts, Editor.textOf(Step ? *Step->getRHS() : Index));
  for (const std::string &Name :
       {Parts.size() > Before ? joinParts(Parts) : "", joinParts(Brief)})
    if (!Name.empty())
      return Name;
  return "newValue";
}

std::string nameOfTest(const Expr &Test, bool IsNegated,
                       const SourceEditor &Editor) {
  const auto *Comparison = dyn_cast<BinaryOperator>(Test.IgnoreParenImpCasts());
  if (!Comparison ||
      !(Comparison->isRelationalOp() || Comparison->isEqualityOp()))
    return "";
  const StringRef Left = Editor.textOf(*Comparison->getLHS()),
                  Right = Editor.textOf(*Comparison->getRHS());
  const BinaryOperatorKind Kind = Comparison->getOpcode();
  NameParts Parts;
  addParts(Parts, Left);
  addParts(Parts,
           BinaryOperator::getOpcodeStr(
               IsNegated ? BinaryOperator::negateComparisonOp(Kind) : Kind));
  addParts(Parts, Right);
  return Left.empty() || Right.empty() ? "" : joinParts(Parts);
}

} // namespace warptidy
