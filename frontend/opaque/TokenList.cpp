#include "frontend/opaque/TokenList.h"
#include "frontend/opaque/Outline.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warptidy {

TokenList::TokenList(std::vector<Token> Given, IdentifierTable &Names)
    : Tokens(std::move(Given)), Names(Names), Partners(Tokens.size()),
      Dropped(Tokens.size()) {
  Outline Around;
  SmallVector<int> Open;
  for (int At = 0; At < size(); ++At) {
    InCode.push_back(Around.isInCode());
    Around.add(Tokens[At]);
    Partners[At] = At;
    if (is(At, tok::l_paren, tok::l_square, tok::l_brace))
      Open.push_back(At);
    else if (is(At, tok::r_paren, tok::r_square, tok::r_brace) && !Open.empty())
      std::swap(Partners[At], Partners[Open.pop_back_val()]);
  }
}

TokenList::Kind TokenList::kind(int At) const {
  return At < 0 || At >= size() ? tok::semi : Tokens[At].getKind();
}

SourceLocation TokenList::location(int At) const {
  return Tokens[std::clamp(At, 0, size() - 1)].getLocation();
}

IdentifierInfo *TokenList::identifier(int At) const {
  return is(At, tok::identifier) ? Tokens[At].getIdentifierInfo() : nullptr;
}

StringRef TokenList::word(int At) const {
  return identifier(At) ? identifier(At)->getName() : "";
}

int TokenList::partner(int At) const {
  return At < 0 || At >= size() ? At : Partners[At];
}

int TokenList::previous(int At) const {
  while (--At >= 0)
    if (is(At, tok::r_paren) &&
        is(partner(At) - 1, tok::kw___attribute, tok::kw_alignas))
      At = partner(At) - 1;
    else if (!Dropped[At] && !Tokens[At].isAnnotation())
      break;
  return At;
}

bool TokenList::isSpecifier(int At) const {
  return is(At, tok::kw_const, tok::kw_volatile, tok::kw_restrict,
            tok::kw_static, tok::kw_extern, tok::kw_inline, tok::kw_constexpr,
            tok::kw_typedef, tok::kw_friend, tok::kw_virtual, tok::kw_mutable,
            tok::kw_register, tok::kw_thread_local);
}

bool TokenList::isBuiltinType(int At) const {
  return is(At, tok::kw_void, tok::kw_bool, tok::kw_char, tok::kw_short,
            tok::kw_int, tok::kw_long, tok::kw_signed, tok::kw_unsigned,
            tok::kw_float, tok::kw_double, tok::kw_auto);
}

int TokenList::behindSpecifiers(int At) const {
  while (isSpecifier(At) || is(At, tok::kw___attribute, tok::kw_alignas))
    At = isSpecifier(At) ? At + 1 : behind(At + 1);
  return At;
}

std::optional<SmallVector<int>>
TokenList::templateArguments(int At, Chain &Into) const {
  SmallVector<int> Starts = {At + 1};
  for (unsigned Depth = 0; !is(At, tok::semi, tok::r_paren, tok::r_square,
                               tok::r_brace, tok::lesslessless);
       At = behind(At)) {
    const unsigned Closers = is(At, tok::greater)                 ? 1
                             : is(At, tok::greatergreater)        ? 2
                             : is(At, tok::greatergreatergreater) ? 3
                                                                  : 0;
    if (Closers >= Depth && Depth) {
      // In `a < b && c > 0`, nothing is a template.
      if (Closers == Depth &&
          is(At + 1, tok::numeric_constant, tok::char_constant))
        break;
      Into.End = At + (Closers == Depth);
      Into.Closers = Closers == Depth ? 0 : Depth;
      return Starts;
    }
    Depth += is(At, tok::less) && (!Depth || !word(At - 1).empty() ||
                                   is(At - 1, tok::kw_static_cast));
    Depth -= Closers;
    if (Depth == 1 && is(At, tok::comma))
      Starts.push_back(At + 1);
  }
  return std::nullopt;
}

TokenList::Chain TokenList::chainAt(int At) const {
  Chain Whole;
  while (true) {
    Whole.Parts.push_back(At);
    Whole.End = At + 1;
    // A comparison with another in one condition is the commoner reading.
    if (Chain Longer = Whole;
        is(At + 1, tok::less) && templateArguments(At + 1, Longer) &&
        !(is(Longer.End, tok::identifier) && InCode[At] &&
          llvm::any_of(llvm::seq(At, Longer.End), [&](int Each) {
            return is(Each, tok::ampamp, tok::pipepipe, tok::question);
          })))
      Whole = Longer;
    At = Whole.End + 1 + is(Whole.End + 1, tok::kw_template);
    if (!is(Whole.End, tok::coloncolon) || !is(At, tok::identifier))
      return Whole;
  }
}

Token TokenList::make(Kind Wanted, int Near) const {
  Token Made;
  Made.startToken();
  Made.setKind(Wanted);
  Made.setLocation(location(Near));
  Made.setLength(1);
  if (const char *Keyword = tok::getKeywordSpelling(Wanted))
    Made.setIdentifierInfo(&Names.get(Keyword));
  return Made;
}

void TokenList::insert(int Before, ArrayRef<Kind> Kinds) {
  for (const Kind Each : Kinds) {
    // What closes a construct lies at its last token.
    const bool Closes =
        llvm::is_contained({tok::r_paren, tok::r_brace, tok::semi}, Each);
    Inserted[Before].push_back(make(Each, Before - Closes));
  }
}

void TokenList::insertFirst(int Before, Kind Closer) {
  std::vector<Token> &Others = Inserted[Before];
  Others.insert(Others.begin(), make(Closer, Before - 1));
}

void TokenList::insertAttribute(int Before, StringRef Name) {
  for (const Kind Each : {tok::kw___attribute, tok::l_paren, tok::l_paren,
                          tok::identifier, tok::r_paren, tok::r_paren})
    Inserted[Before].push_back(make(Each, Before));
  Inserted[Before].end()[-3].setIdentifierInfo(&Names.get(Name));
}

void TokenList::setKind(int At, Kind To) { Tokens[At] = make(To, At); }

void TokenList::rename(int At, StringRef Name) {
  Tokens[At].setKind(tok::identifier);
  Tokens[At].setIdentifierInfo(&Names.get(Name));
}

void TokenList::join(const Chain &Whole) {
  const int First = Whole.Parts.front();
  rename(First,
         llvm::join(
             llvm::map_range(Whole.Parts, [&](int Part) { return word(Part); }),
             "::"));
  drop(First + 1, Whole.End);
  if (!Whole.Closers)
    return;
  Token &Rest = Tokens[Whole.End];
  const unsigned Left = (Rest.is(tok::greatergreater) ? 2 : 3) - Whole.Closers;
  Rest.setKind(Left == 1 ? tok::greater : tok::greatergreater);
  Rest.setLocation(Rest.getLocation().getLocWithOffset(Whole.Closers));
  Rest.setLength(Left);
}

std::vector<Token> TokenList::edited() const {
  std::vector<Token> Result;
  auto Next = Inserted.begin();
  for (int At = 0; At <= size(); ++At) {
    if (Next != Inserted.end() && Next->first == At)
      llvm::append_range(Result, Next++->second);
    if (At < size() && !Dropped[At])
      Result.push_back(Tokens[At]);
  }
  return Result;
}

} // namespace warptidy
