#include "frontend/opaque/UnknownMacros.h"
#include "analysis/host/Names.h"
#include "frontend/opaque/Roles.h"

using namespace clang;

namespace warptidy {

static int endOfMacro(const TokenList &Code, int At) {
  return Code.is(At + 1, tok::l_paren) ? Code.behind(At + 1) : At + 1;
}

static void reportMacro(const TokenList &Code, int At,
                        DiagnosticsEngine &Diagnostics) {
  Diagnostics.Report(Code.location(At),
                     Diagnostics.getCustomDiagID(DiagnosticsEngine::Error,
                                                 "unknown macro '%0'"))
      << Code.word(At);
}

static bool namesDeviceThings(const TokenList &Code, int Begin, int End) {
  return llvm::any_of(llvm::seq(Begin, End), [&](int At) {
    return llvm::is_contained(
        {"threadIdx", "blockIdx", "__syncthreads", "shared", "device"},
        Code.word(At));
  });
}

/// Whether the name at \p At is that of a class which \p Code defines.
static bool namesOwnClass(const TokenList &Code, int At) {
  return llvm::any_of(llvm::seq(0, At), [&](int Each) {
    return Code.word(Each) == Code.word(At) &&
           Code.is(Code.previous(Each), tok::kw_struct, tok::kw_class,
                   tok::kw_union);
  });
}

/// The macro from \p At to \p End stands in the head of a declaration.
static void dropSpecifier(TokenList &Code, int At, int End,
                          DiagnosticsEngine &Diagnostics) {
  Code.drop(At, End);
  int Open = End;
  while (!Code.is(Open, tok::semi, tok::l_brace, tok::r_paren, tok::l_paren))
    Open =
        Code.is(Open, tok::kw___attribute) ? Code.behind(Open + 1) : Open + 1;
  const NameWords Words(Code.word(At));
  if (!Code.is(Open, tok::l_paren) ||
      Words.has({"begin", "end", "namespace", "pragma", "warning", "push",
                 "pop", "bounds", "deprecated", "unused", "nodiscard"}))
    return;
  int Body = Open;
  while (!Code.is(Body, tok::semi, tok::l_brace))
    Body = Code.behind(Body);
  const auto Has = [&](StringRef Attribute, int Limit) {
    return llvm::any_of(llvm::seq(0, Limit), [&](int Each) {
      return Code.word(Each) == Attribute && Code.is(Each - 1, tok::l_paren);
    });
  };
  if (Has("global", Open))
    return;
  if (Words.has({"global", "kernel"})) {
    Code.insertAttribute(At, "global");
    return;
  }
  const bool IsForDevice =
      Words.has({"device", "hostdevice", "hostdev", "hd", "hdi", "di", "dev",
                 "inline", "forceinline", "cuda", "gpu", "func", "function"});
  const bool ShowsDevice = namesDeviceThings(Code, Body, Code.behind(Body));
  if (!IsForDevice && !Words.has({"host", "api", "export", "exports", "dll"}) &&
      !Has("device", Open) && Code.is(Body, tok::l_brace))
    reportMacro(Code, At, Diagnostics);
  if (IsForDevice || ShowsDevice)
    for (const StringRef Side : {"host", "device"})
      Code.insertAttribute(At, Side);
}

bool dropMacro(TokenList &Code, int At, DiagnosticsEngine &Diagnostics) {
  const int End = endOfMacro(Code, At), Before = Code.previous(At);
  const int Next = Code.behindSpecifiers(End);
  const bool HasArguments = End > At + 1;
  const NameWords Words(Code.word(At));
  const bool FollowsType =
      (Code.isBuiltinType(Before) ||
       Code.is(Before, tok::star, tok::amp, tok::identifier, tok::kw_struct,
               tok::kw_class, tok::kw_union)) &&
      Code.is(End, tok::identifier) &&
      !llvm::is_contained({"final", "override"}, Code.word(End));
  if (Code.isInCode(At)) {
    const bool IsHint =
        Words.has({"pragma", "unroll", "nounroll", "align", "aligned", "unused",
                   "restrict", "constexpr"}) &&
        (beginsStatement(Code, At) || Code.isSpecifier(Before) ||
         Code.is(Before, tok::kw_if)) &&
        (Code.is(End, tok::kw_for, tok::kw_while, tok::kw_do) ||
         beginsDeclaration(Code, End));
    if (FollowsType || IsHint)
      Code.drop(At, End);
    return FollowsType || IsHint;
  }

  if (Code.is(Before, tok::r_paren, tok::kw_const) && !HasArguments &&
      Code.is(End, tok::l_brace, tok::semi)) {
    Code.drop(At, End);
    return true;
  }
  const bool IsFirst = beginsStatement(Code, At);
  if (FollowsType ||
      ((IsFirst || Code.isSpecifier(Before)) &&
       (beginsDeclaration(Code, End) ||
        (Code.is(Next, tok::identifier) &&
         (HasArguments || Code.is(Next + 1, tok::coloncolon) ||
          namesOwnClass(Code, Next) || looksLikeMacro(Code.word(Next))) &&
         !Code.is(Next + 1, tok::semi, tok::equal, tok::l_square,
                  tok::comma))))) {
    dropSpecifier(Code, At, End, Diagnostics);
    return true;
  }
  if (!IsFirst || namesOwnClass(Code, At) ||
      !Code.is(End, tok::semi, tok::l_brace, tok::r_brace, tok::eof))
    return false;

  // A whole declaration, or the head of a function.
  const bool HasBody = HasArguments && Code.is(End, tok::l_brace);
  if (!Words.has({"export", "register", "test", "module", "namespace", "pragma",
                  "assert", "warning", "benchmark"}) ||
      (HasBody && namesDeviceThings(Code, End, Code.behind(End))))
    reportMacro(Code, At, Diagnostics);
  if (!HasBody) {
    Code.drop(At, End);
    return true;
  }
  Code.insert(At, {tok::kw_void});
  Code.rename(
      At,
      (Code.word(At) + "#" + Twine(Code.location(At).getRawEncoding())).str());
  Code.drop(At + 2, End - 1);
  return true;
}

/// A type is dropped, and statements become a lambda.
static void makeExpressions(TokenList &Code, int Open,
                            llvm::function_ref<bool(int)> IsType) {
  const int Close = Code.partner(Open);
  for (int Begin = Open + 1, End; Begin < Close; Begin = End + 1) {
    bool HasStatements = false;
    unsigned Launches = 0;
    for (End = Begin; End < Close && (Launches || !Code.is(End, tok::comma));) {
      HasStatements |=
          Code.is(End, tok::semi) ||
          (End == Begin && Code.is(End, tok::l_brace) &&
           Code.is(Code.partner(End) - 1, tok::semi, tok::r_brace));
      Launches = Code.is(End, tok::lesslessless) ||
                 (Launches && !Code.is(End, tok::greatergreatergreater));
      End = Code.is(End, tok::identifier) && !Launches ? Code.chainAt(End).End
                                                       : Code.behind(End);
    }
    const bool IsLoneType =
        Code.is(Begin, tok::identifier)
            ? End == Begin + 1 && IsType(Begin)
            : Code.isBuiltinType(Begin) && !Code.is(End - 1, tok::r_paren);
    if (HasStatements) {
      Code.insert(Begin,
                  {tok::l_square, tok::amp, tok::r_square, tok::l_brace});
      Code.insert(End, {tok::semi, tok::r_brace});
    } else if (IsLoneType || Begin == End) {
      Code.insert(Begin, {tok::kw_true});
      Code.drop(Begin, End);
    }
  }
}

std::optional<NameRole> makeCallOfMacro(TokenList &Code, int At,
                                        llvm::function_ref<bool(int)> IsType) {
  const int End = endOfMacro(Code, At);
  const bool HasArguments = End > At + 1;
  const bool IsKeyword =
      Code.is(End, tok::kw_for, tok::kw_while, tok::kw_if, tok::kw_do,
              tok::kw_return, tok::kw_switch, tok::kw_else, tok::kw_break) ||
      tok::isPragmaAnnotation(Code.kind(End));
  const bool LacksEnd = IsKeyword || beginsDeclaration(Code, End) ||
                        (HasArguments && Code.is(End, tok::identifier)) ||
                        // A last element of a braced list is no statement.
                        (Code.is(End, tok::r_brace) &&
                         Code.is(Code.previous(At), tok::semi, tok::r_brace));
  const bool Governs =
      HasArguments &&
      (Code.is(End, tok::l_brace) ||
       (LacksEnd &&
        NameWords(Code.word(At)).has({"loop", "for", "foreach", "if"})));
  const bool IsStatement = beginsStatement(Code, At) &&
                           (Governs || LacksEnd || Code.is(End, tok::semi));
  if (!HasArguments && !IsStatement)
    return std::nullopt;
  if (HasArguments)
    makeExpressions(Code, At + 1, IsType);
  else
    Code.insert(End, {tok::l_paren, tok::r_paren});
  if (IsStatement && Governs) {
    Code.insert(At, {tok::kw_if, tok::l_paren});
    Code.insert(End, {tok::r_paren});
    return NameRole::Control;
  }
  if (IsStatement && LacksEnd)
    Code.insert(End, {tok::semi});
  return NameRole::Function;
}

} // namespace warptidy
