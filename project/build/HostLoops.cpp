#include "project/build/HostLoops.h"
#include "cuda/Libraries.h"
#include "cuda/SourceScan.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {

using Words = ArrayRef<StringRef>;

/// \p Code up to the bracket that closes its first word.
static Words bracketed(Words Code) {
  size_t Length = 0;
  int Depth = 0;
  while (Length < Code.size()) {
    const StringRef Word = Code[Length++];
    Depth += (Word == "(" || Word == "{") - (Word == ")" || Word == "}");
    if (Depth <= 0)
      break;
  }
  return Code.take_front(Length);
}

/// A macro before the name may stand for `__device__`.
static bool mayBeForDevice(Words Head) {
  const Words Specifiers =
      Head.take_until([](StringRef Word) { return Word == "("; });
  return is_contained(Head, "__global__") || is_contained(Head, "__device__") ||
         any_of(Specifiers, [](StringRef Word) {
           return Word.size() > 1 && any_of(Word, isUpper) &&
                  none_of(Word, isLower);
         });
}

/// `(int i = 0; i < 3; ++i)` is over in no time.
static bool isShort(Words Control) {
  constexpr unsigned LeastLongCount = 1000;
  const Words Bound = Control.drop_until(
      [](StringRef Word) { return Word == "<" || Word == "<="; });
  unsigned Count = 0;
  return Bound.size() > 2 && Bound[2] == ";" && to_integer(Bound[1], Count) &&
         Count < LeastLongCount;
}

static bool computes(Words Body) {
  const auto Has = [&](Words AnyOf) {
    return any_of(Body,
                  [&](StringRef Word) { return is_contained(AnyOf, Word); });
  };
  const bool Waits =
      any_of(Body, isCudaName) ||
      Has({"<<<", "__device__", "printf", "fprintf", "cout", "cerr", "fscanf",
           "fgets", "fread", "getline", "argv", "rand", "thrust", "cub"});
  return !Waits && (Has({"+=", "-=", "*=", "/="}) ||
                    (Has({"="}) && Has({"*", "/"}) && Has({"["})));
}

static bool startsComputation(Words Code) {
  if (Code.size() < 3)
    return false;
  if (Code[0] == "std")
    return is_contained({"sort", "stable_sort", "nth_element", "accumulate",
                         "inner_product", "partial_sum"},
                        Code[2]);
  if ((Code[0] != "for" && Code[0] != "while") || Code[1] != "(")
    return false;
  // No loop is that long, and so a file of open brackets takes linear time.
  constexpr size_t Reach = 2048;
  Code = Code.drop_front().take_front(Reach);
  const Words Control = bracketed(Code);
  const Words Rest = Code.drop_front(Control.size());
  const Words Body =
      !Rest.empty() && Rest.front() == "{"
          ? bracketed(Rest)
          : Rest.take_until([](StringRef Word) { return Word == ";"; });
  return !isShort(Control) && computes(Body);
}

unsigned firstHostLoop(StringRef Text) {
  const std::vector<StringRef> All = codeWords(Text);
  Words Rest = All;
  while (!Rest.empty()) {
    const Words Head = Rest.take_until(
        [](StringRef Word) { return is_contained({";", "{", "}"}, Word); });
    Rest = Rest.drop_front(Head.size());
    if (Rest.empty())
      break;
    if (Rest.front() != "{" || !is_contained(Head, "(")) {
      Rest = Rest.drop_front();
      continue;
    }
    Words Body = bracketed(Rest);
    Rest = Rest.drop_front(Body.size());
    // A device lambda's loops would pass for the function's.
    if (mayBeForDevice(Head) || is_contained(Body, "__device__"))
      continue;
    for (; !Body.empty(); Body = Body.drop_front())
      if (startsComputation(Body))
        return Text.take_front(Body[0].data() - Text.data()).count('\n') + 1;
  }
  return 0;
}

} // namespace warptidy
