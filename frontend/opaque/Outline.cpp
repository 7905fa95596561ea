#include "frontend/opaque/Outline.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;
using llvm::is_contained;

namespace warptidy {

void Outline::addToHead(tok::TokenKind Kind) {
  if (Kind == tok::less && (Now.Angles || Previous == tok::kw_template)) {
    ++Now.Angles;
  } else if (Now.Angles) {
    Now.Angles -= std::min(Now.Angles, Kind == tok::greater          ? 1U
                                       : Kind == tok::greatergreater ? 2U
                                                                     : 0U);
  } else {
    Now.IsNamespace |= Kind == tok::kw_namespace;
    Now.HasClassKey |= is_contained(
        {tok::kw_struct, tok::kw_class, tok::kw_union, tok::kw_enum}, Kind);
    Now.HasEqual |= Kind == tok::equal && Previous != tok::kw_operator;
    Now.InitializesMembers |= Kind == tok::colon && Now.HasParameters;
    Now.HasTry |= Kind == tok::kw_try;
  }
}

bool Outline::openBrace() {
  if (!Classes && (Now.IsNamespace || Previous == tok::string_literal)) {
    Now = {};
    return true;
  }
  const bool FollowsParameters =
      Previous == tok::r_paren && Now.EndsInParameters;
  if (Now.HasClassKey && !Now.HasEqual && !FollowsParameters) {
    ++Classes;
    Now = {};
    return false;
  }
  IsInBody = Now.HasParameters && !Now.HasEqual && !Now.HasTry && !Now.Angles &&
             !(Now.InitializesMembers &&
               is_contained({tok::identifier, tok::greater}, Previous));
  CodeDepth = 1;
  return false;
}

bool Outline::add(const Token &Next) {
  const tok::TokenKind Kind = Next.getKind();
  bool Ends = false;
  if (CodeDepth) {
    CodeDepth += (Kind == tok::l_brace) - (Kind == tok::r_brace);
    if (!CodeDepth && std::exchange(IsInBody, false)) {
      Now = {};
      Ends = true;
    }
  } else if (Kind == tok::l_paren) {
    if (!Parentheses++ && !Now.Angles) {
      Now.EndsInParameters = !is_contained(
          {tok::kw___attribute, tok::kw_alignas, tok::kw_decltype}, Previous);
      Now.HasParameters |= Now.EndsInParameters;
    }
  } else if (Parentheses) {
    Parentheses -= Kind == tok::r_paren;
    CodeDepth = Kind == tok::l_brace;
  } else if (Kind == tok::l_brace) {
    Ends = openBrace();
  } else if (Kind == tok::r_brace && Classes) {
    // Declarators may follow the class.
    --Classes;
    Now = {};
  } else if (Kind == tok::semi || Kind == tok::r_brace) {
    Now = {};
    Ends = true;
  } else {
    addToHead(Kind);
  }
  Previous = Kind;
  return Ends && !Classes;
}

} // namespace warptidy
