#include "rewriters/Pieces.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {

std::string reindent(StringRef Text, StringRef From, StringRef To) {
  std::string Result;
  SmallVector<StringRef> Lines;
  Text.split(Lines, '\n');
  for (auto [Index, Line] : enumerate(Lines)) {
    const bool Moves =
        Index && !Line.trim().empty() && Line.consume_front(From);
    Result +=
        (Index ? "\n" : "") + (Moves ? To.str() : "") + Line.rtrim('\r').str();
  }
  return Result;
}

std::string render(const Pieces &All, StringRef Step) {
  std::string Text, Open;
  const auto Enter = [&](const std::string &Guard) {
    if (Guard == Open)
      return;
    if (!Open.empty())
      Text += "\n}";
    if (!Guard.empty())
      Text += "\nif (" + Guard + ") {";
    Open = Guard;
  };
  for (const Piece &Each : All) {
    Enter(Each.Guard);
    Text += reindent(Each.Text, "", Open.empty() ? "" : Step);
  }
  Enter("");
  return Text;
}

Piece nest(const std::string &Head, const Pieces &Body, StringRef Step) {
  return {"\n" + Head + (Head.empty() ? "{" : " {") +
              reindent(render(Body, Step), "", Step) + "\n}",
          "", Piece::Nest};
}

static bool waits(const Piece &Each) { return Each.Is != Piece::Code; }

std::optional<Pieces> interleave(Pieces First, Pieces Second) {
  Pieces All;
  auto A = First.begin(), B = Second.begin();
  const bool BothWait = any_of(First, waits) && any_of(Second, waits);
  do {
    const auto NextOfA = std::find_if(A, First.end(), waits);
    const auto NextOfB = std::find_if(B, Second.end(), waits);
    All.insert(All.end(), std::exchange(A, NextOfA), NextOfA);
    All.insert(All.end(), std::exchange(B, NextOfB), NextOfB);
    if (!BothWait) {
      All.insert(All.end(), A, First.end());
      All.insert(All.end(), B, Second.end());
      return All;
    }
    if (A == First.end() || B == Second.end())
      break;
    if (A->Is != Piece::Barrier || B++->Is != Piece::Barrier)
      return std::nullopt;
    All.push_back(*A++);
  } while (true);
  return A == First.end() && B == Second.end() ? std::optional(All)
                                               : std::nullopt;
}

} // namespace warptidy
