#include "frontend/opaque/Roles.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warptidy {

static bool isInCapitals(StringRef Name) {
  return llvm::none_of(Name, llvm::isLower);
}

static bool looksLikeConstant(StringRef Name) {
  return isInCapitals(Name) ||
         (Name.size() > 1 && Name[0] == 'k' && llvm::isUpper(Name[1]));
}

bool looksLikeMacro(StringRef Name) {
  return Name.size() > 1 && (isInCapitals(Name) || Name.starts_with("__"));
}

bool looksLikeType(StringRef Name) {
  // CuTe's integers, such as `_1`, are types.
  return Name.ends_with("_t") || Name.ends_with_insensitive("type") ||
         (Name.size() > 1 && Name[0] == '_' && llvm::isDigit(Name[1])) ||
         (llvm::isUpper(Name[0]) && !isInCapitals(Name));
}

NameRole roleOfValue(StringRef Name) {
  return looksLikeConstant(Name) || llvm::isUpper(Name[0]) ||
                 Name.ends_with("_v")
             ? NameRole::Number
             : NameRole::Object;
}

bool isClassKey(const TokenList &Code, int At) {
  return Code.is(At, tok::kw_struct, tok::kw_class, tok::kw_union,
                 tok::kw_enum);
}

static bool isPointerSign(const TokenList &Code, int At) {
  return Code.is(At, tok::star, tok::amp, tok::ampamp);
}

static bool closesAngle(const TokenList &Code, int At) {
  return Code.is(At, tok::greater, tok::greatergreater,
                 tok::greatergreatergreater);
}

static bool closesCondition(const TokenList &Code, int At) {
  return Code.is(At, tok::r_paren) &&
         Code.is(Code.partner(At) - 1, tok::kw_if, tok::kw_constexpr,
                 tok::kw_for, tok::kw_while);
}

bool beginsStatement(const TokenList &Code, int At) {
  const int Before = Code.previous(At);
  if (Code.is(Before, tok::semi, tok::l_brace, tok::r_brace, tok::kw_else))
    return true;
  return Code.isInCode(At) ? closesCondition(Code, Before)
                           : closesAngle(Code, Before) ||
                                 (Code.is(Before, tok::colon) &&
                                  Code.is(Before - 1, tok::kw_public,
                                          tok::kw_protected, tok::kw_private));
}

bool mayBeDeclaredAt(const TokenList &Code, int At) {
  const int Before = Code.previous(At);
  if (Code.is(At + 1, tok::coloncolon))
    return false;
  if (isClassKey(Code, Before))
    return true;
  if (Code.is(Before, tok::kw_using, tok::kw_namespace))
    return Code.is(At + 1, tok::equal);
  if (Code.is(At + 1, tok::less, tok::identifier) ||
      isPointerSign(Code, At + 1) || Code.isSpecifier(At + 1) ||
      Code.isBuiltinType(At + 1) ||
      Code.is(At + 1, tok::kw_typename, tok::kw_decltype, tok::kw_explicit,
              tok::kw_operator))
    return false;
  if (Code.is(Before, tok::comma, tok::r_brace))
    return Code.is(At + 1, tok::equal, tok::semi);
  // In code, this is rather a product with a call than a function.
  if (isPointerSign(Code, Before) && Code.isInCode(At) &&
      Code.is(At + 1, tok::l_paren))
    return false;
  return Code.is(Before, tok::identifier, tok::kw_typename, tok::ellipsis,
                 tok::kw_const, tok::kw_restrict) ||
         Code.isBuiltinType(Before) || isPointerSign(Code, Before) ||
         closesAngle(Code, Before);
}

bool beginsDeclaration(const TokenList &Code, int At) {
  At = Code.behindSpecifiers(At);
  if (Code.isBuiltinType(At) || isClassKey(Code, At) ||
      Code.is(At, tok::kw_typename, tok::kw_decltype, tok::kw_template,
              tok::kw_explicit, tok::kw_using, tok::kw_namespace,
              tok::kw_static_assert, tok::tilde))
    return true;
  if (Code.is(At, tok::kw_operator))
    return Code.is(At + 1, tok::identifier, tok::kw_const) ||
           Code.isBuiltinType(At + 1);
  At += Code.is(At, tok::coloncolon);
  if (!Code.is(At, tok::identifier))
    return false;
  const int Next = Code.behindSpecifiers(Code.chainAt(At).End);
  return Code.is(Next, tok::identifier, tok::kw_operator) ||
         isPointerSign(Code, Next);
}

/// \p After is a `*` or a `&`, which may declare a pointer or be an operator.
static bool declaresPointer(const TokenList &Code, int First, int After,
                            StringRef Name) {
  while (isPointerSign(Code, After))
    ++After;
  if (Code.isSpecifier(After) || closesAngle(Code, After) ||
      Code.is(After, tok::r_paren, tok::comma, tok::semi, tok::ellipsis,
              tok::kw_operator))
    return true;
  if (!Code.is(After, tok::identifier))
    return false;
  const int Before = Code.previous(First);
  if (beginsStatement(Code, First))
    return !Code.isInCode(First) ||
           Code.is(After + 1, tok::equal, tok::semi, tok::l_square,
                   tok::l_brace) ||
           looksLikeType(Name);
  if (!Code.is(Before, tok::l_paren, tok::comma))
    return false;
  if (Code.is(After + 1, tok::equal, tok::colon))
    return true;
  return Code.is(After + 1, tok::comma, tok::r_paren, tok::l_square,
                 tok::identifier) &&
         (Code.isInCode(First) ? looksLikeType(Name)
                               : !looksLikeConstant(Code.word(After)));
}

static bool isTypeByWhatPrecedes(const TokenList &Code, int Before) {
  if (Code.is(Before, tok::less))
    return Code.is(Before - 1, tok::kw_static_cast, tok::kw_reinterpret_cast,
                   tok::kw_const_cast, tok::kw_dynamic_cast);
  if (Code.is(Before, tok::equal))
    return Code.is(Before - 2, tok::kw_using, tok::kw_typename, tok::kw_class);
  return Code.isSpecifier(Before) ||
         Code.is(Before, tok::kw_typename, tok::kw_new, tok::kw_public,
                 tok::kw_protected, tok::kw_private, tok::kw_operator);
}

std::optional<NameRole> roleOf(const TokenList &Code,
                               const TokenList::Chain &Name) {
  const int First = Name.Parts.front(), After = Name.End;
  const int Before = Code.previous(First);
  const StringRef Last = Code.word(Name.Parts.back());
  const bool InCode = Code.isInCode(First);
  if (Code.is(Before, tok::kw_case))
    return NameRole::Label;
  if (!InCode && Code.is(Before, tok::colon) &&
      (Code.is(Before - 1, tok::kw_enum) || Code.is(Before - 2, tok::kw_enum) ||
       Code.is(Before - 3, tok::kw_enum)))
    return NameRole::Integer;
  if (isTypeByWhatPrecedes(Code, Before) ||
      Code.behindSpecifiers(After) != After ||
      Code.is(After, tok::identifier, tok::kw_operator, tok::l_brace) ||
      (isPointerSign(Code, After) && declaresPointer(Code, First, After, Last)))
    return NameRole::Type;
  // A base class, or its initializer.
  if (!InCode && Code.is(Before, tok::colon) &&
      Code.is(After, tok::l_paren, tok::comma))
    return NameRole::Type;
  if (Code.is(Before, tok::l_paren) && Code.is(After, tok::r_paren) &&
      !closesCondition(Code, After) && !Code.is(Before - 1, tok::identifier) &&
      !closesAngle(Code, Before - 1) &&
      (Code.is(After + 1, tok::identifier, tok::numeric_constant) ||
       (Code.is(After + 1, tok::l_paren) && looksLikeType(Last))))
    return NameRole::Type;
  if (Code.is(After, tok::l_paren))
    return NameRole::Function;
  if (Code.is(After, tok::period, tok::arrow, tok::l_square, tok::plusplus,
              tok::minusminus) ||
      (getBinOpPrecedence(Code.kind(After), true, true) == prec::Assignment))
    return NameRole::Object;
  if (Code.is(Before, tok::less, tok::comma, tok::l_paren) &&
      (Code.is(After, tok::comma, tok::r_paren, tok::ellipsis) ||
       closesAngle(Code, After)))
    return std::nullopt;
  return roleOfValue(Last);
}

} // namespace warptidy
