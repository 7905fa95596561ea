#include "rewriters/MacroExpansions.h"

using namespace llvm;

namespace warptidy {

static constexpr size_t MaxExpansions = 32, MaxSteps = 512;

static std::optional<Expansion> substitute(const Directive &Macro,
                                           ArrayRef<Words> Arguments) {
  const SmallVector<StringRef> Parameters = Macro.parameters();
  Expansion Result;
  for (const StringRef Word : Macro.body()) {
    const size_t Index = find(Parameters, Word) - Parameters.begin();
    if (Word == "##" && (Result.empty() || Result.back() != ","))
      return std::nullopt;
    if (Index == Parameters.size())
      Result.push_back(Word);
    else if (!Result.empty() && Result.back() == "#")
      Result.back() = "\"\"";
    else if (Index < Arguments.size())
      append_range(Result,
                   Word == "__VA_ARGS__"
                       ? Words(Arguments[Index].begin(), Arguments.back().end())
                       : Arguments[Index]);
  }
  return Result;
}

std::vector<Expansion> expansionsOf(Words Text, Outlines &Files) {
  std::vector<Expansion> Done, Pending{Text.vec()};
  for (size_t Step = 0; !Pending.empty(); ++Step) {
    if (Step > MaxSteps || Done.size() > MaxExpansions)
      return {};
    const Expansion Next = std::move(Pending.back());
    Pending.pop_back();
    const auto IsCall = [&](size_t At) {
      return At + 1 < Next.size() && Next[At + 1] == "(" &&
             closingBracket(Next, At + 1) < Next.size();
    };
    const auto Applies = [&](const Directive *Macro, size_t At) {
      return (!Macro->isFunctionLike() || IsCall(At)) &&
             !is_contained(Macro->body(), Next[At]);
    };
    size_t At = 0;
    while (At < Next.size() &&
           none_of(
               Files.definitionsOf(Next[At]),
               [&](const Directive *Each) { return Applies(Each, At); }))
      ++At;
    if (At == Next.size()) {
      Done.push_back(Next);
      continue;
    }
    for (const Directive *Macro : Files.definitionsOf(Next[At])) {
      if (!Applies(Macro, At))
        continue;
      const size_t Last =
          Macro->isFunctionLike() ? closingBracket(Next, At + 1) : At;
      const std::optional<Expansion> Body =
          substitute(*Macro, Last == At ? SmallVector<Words>()
                                        : splitArguments(Words(Next).slice(
                                              At + 2, Last - At - 2)));
      if (!Body)
        return {};
      Expansion &Result = Pending.emplace_back(Words(Next).take_front(At));
      append_range(Result, *Body);
      append_range(Result, Words(Next).drop_front(Last + 1));
    }
  }
  return Done;
}

} // namespace warptidy
