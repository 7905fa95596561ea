#include "project/build/Makefile.h"
#include "project/build/Compilation.h"
#include "project/build/Shell.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {

std::optional<StringRef> matchStem(StringRef Pattern, StringRef Word) {
  const auto [Prefix, Suffix] = Pattern.split('%');
  if (Word.consume_front(Prefix) && Word.consume_back(Suffix) &&
      (Word.empty() || Pattern.contains('%')))
    return Word;
  return std::nullopt;
}

std::string withStem(StringRef Pattern, StringRef Stem) {
  const auto [Prefix, Suffix] = Pattern.split('%');
  return (Prefix + (Pattern.contains('%') ? Stem : "") + Suffix).str();
}

/// The first of \p Characters that no bracket of \p Text encloses.
static size_t findOutside(StringRef Text, StringRef Characters) {
  int Depth = 0;
  for (const auto [Index, Character] : enumerate(Text)) {
    if (Depth == 0 && Characters.contains(Character))
      return Index;
    Depth += StringRef("({").contains(Character);
    Depth -= StringRef(")}").contains(Character);
  }
  return StringRef::npos;
}

static std::pair<StringRef, StringRef> splitOutside(StringRef Text,
                                                    StringRef Characters) {
  const size_t At = std::min(findOutside(Text, Characters), Text.size());
  return {Text.take_front(At), Text.substr(At + 1)};
}

static std::vector<std::string> wordsOf(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return {Words.begin(), Words.end()};
}

/// The functions that turn each word of their last argument into other words.
static std::optional<std::string> mapWord(StringRef Function,
                                          ArrayRef<std::string> Arguments,
                                          StringRef Word, StringRef Directory) {
  const StringRef First = StringRef(Arguments.front()).trim();
  if (Function == "patsubst" && Arguments.size() == 3) {
    const std::optional<StringRef> Stem = matchStem(First, Word);
    return Stem ? withStem(StringRef(Arguments[1]).trim(), *Stem) : Word.str();
  }
  if (Function == "filter" || Function == "filter-out") {
    const bool Matches = any_of(wordsOf(First), [&](StringRef Pattern) {
      return matchStem(Pattern, Word).has_value();
    });
    return Matches == (Function == "filter") || Word == UnknownText ? Word.str()
                                                                    : "";
  }
  if (Function == "addprefix")
    return (First + Word).str();
  if (Function == "addsuffix")
    return (Word + First).str();
  if (Function == "notdir")
    return sys::path::filename(Word).str();
  if (Function == "basename")
    return Word.drop_back(sys::path::extension(Word).size()).str();
  if (Function == "wildcard")
    return Word.contains(UnknownText)
               ? UnknownText.str()
               : join(matchingFiles(Word, Directory), " ");
  if (Function == "strip" || Function == "sort")
    return Word.str();
  return std::nullopt;
}

std::string Makefile::call(StringRef Function,
                           ArrayRef<std::string> Arguments) {
  StringRef Last = Arguments.back();
  if (Function == "shell" && Last.consume_front("which "))
    return wordsOf(Last).empty() ? "" : wordsOf(Last).front();
  if (Function == "subst" && Arguments.size() == 3 && !Arguments[0].empty())
    return Work.spend(Last.count(Arguments[0]) * Arguments[1].size())
               ? join(split(Last, Arguments[0]), Arguments[1])
               : UnknownText.str();
  std::vector<std::string> Results;
  for (const std::string &Word : wordsOf(Last)) {
    if (Function == "wildcard" && !Work.spend(Budget::Listing))
      return UnknownText.str();
    const auto Result = mapWord(Function, Arguments, Word, Directory);
    // A filter reads all its patterns for each word.
    if (!Result ||
        !Work.spend(Result->size() +
                    (Arguments.size() > 1 ? Arguments[0].size() / 16 : 0)))
      return UnknownText.str();
    Results.push_back(*Result);
  }
  return StringRef(join(Results, " ")).trim().str();
}

std::string Makefile::reference(StringRef Text, unsigned Depth) {
  if (auto [Function, Rest] = splitOutside(Text, " \t");
      !Rest.empty() && !Function.contains(':')) {
    std::vector<std::string> Arguments;
    for (bool More = true; More;) {
      More = findOutside(Rest, ",") != StringRef::npos;
      const auto [Argument, Others] = splitOutside(Rest, ",");
      Arguments.push_back(expand(Argument, Depth));
      Rest = Others;
    }
    return call(Function, Arguments);
  }
  if (const auto [Name, Change] = splitOutside(Text, ":"); !Change.empty()) {
    const auto [From, To] = splitOutside(Change, "=");
    const std::string Stem = From.contains('%') ? "" : "%";
    return call("patsubst", {Stem + expand(From, Depth),
                             Stem + expand(To, Depth), reference(Name, Depth)});
  }
  const std::string Name = expand(Text, Depth);
  if (const auto Found = Variables.find(Name); Found != Variables.end())
    return expand(Found->second.Value, Depth);
  if (Name == "NVCC")
    return "nvcc";
  return Incomplete ? UnknownText.str() : "";
}

std::string Makefile::expand(StringRef Text, unsigned Depth) {
  constexpr unsigned MaxDepth = 32;
  if (!Work.spend(Text.size()))
    return UnknownText.str();
  std::string Result;
  while (true) {
    auto [Plain, Rest] = Text.split('$');
    Result += Plain;
    if (Rest.empty())
      return Result;
    if (Depth > MaxDepth)
      return UnknownText.str();
    StringRef Name = Rest.take_front();
    Text = Rest.drop_front();
    if (Name == "(" || Name == "{")
      std::tie(Name, Text) = splitOutside(Text, ")}");
    // A variable of the shell is unknown.
    Result += Name == "$" ? UnknownText.str() : reference(Name, Depth + 1);
  }
}

std::vector<std::string> Makefile::words(StringRef Text) {
  return wordsOf(expand(Text));
}

Makefile::Branch Makefile::evaluate(StringRef Keyword, StringRef Test) {
  std::string Left, Right;
  if (Keyword.ends_with("def")) {
    Left = reference(Test, 0);
  } else if (Test.consume_front("(") && Test.consume_back(")")) {
    const auto [First, Second] = splitOutside(Test, ",");
    Left = expand(First.trim());
    Right = expand(Second.trim());
  } else {
    return Branch::Unknown;
  }
  if (StringRef(Left + Right).contains(UnknownText))
    return Branch::Unknown;
  const bool WantsEqual = Keyword == "ifeq" || Keyword == "ifndef";
  return (Left == Right) == WantsEqual ? Branch::Taken : Branch::Waiting;
}

bool Makefile::readConditional(StringRef Keyword, StringRef Rest) {
  if (is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, Keyword)) {
    Branches.push_back(evaluate(Keyword, Rest));
  } else if (Keyword == "endif" && !Branches.empty()) {
    Branches.pop_back();
  } else if (Keyword == "else" && !Branches.empty()) {
    const auto [Next, Test] = getToken(Rest);
    if (Branches.back() == Branch::Taken)
      Branches.back() = Branch::Done;
    else if (Branches.back() == Branch::Waiting)
      Branches.back() =
          Next.empty() ? Branch::Taken : evaluate(Next, Test.trim());
  } else {
    return false;
  }
  return true;
}

void Makefile::assign(StringRef Left, StringRef Value, const Line &Whole) {
  const StringRef Operator = Left.substr(Left.rtrim(":+?!").size());
  const std::vector<std::string> Names = words(Left.drop_back(Operator.size()));
  if (Names.empty() || (Operator == "?" && Variables.contains(Names.back())))
    return;
  std::string Text = Operator.starts_with(":") ? expand(Value) : Value.str();
  if (Operator == "!")
    Text = UnknownText;
  // Of an assignment that may not happen only the program, if any, is kept.
  if (is_contained(Branches, Branch::Unknown))
    Text = (Operator == "+" ? "" : Text + " ") + UnknownText.str();
  Variable &Target = Variables[Names.back()];
  if (Operator != "+")
    Target = {};
  Target.Value += (Target.Value.empty() ? "" : " ") + Text;
  Target.Assignments.push_back(Whole);
}

void Makefile::addRule(StringRef Head, const BuildNote &Place) {
  static const Regex SuffixRule("^(\\.[A-Za-z]+)(\\.o|\\.obj)$");
  const auto [Written, Command] = splitOutside(Head, ";");
  const std::string Expanded = expand(Written);
  auto [Targets, Needs] = StringRef(Expanded).split(':');
  Needs = Needs.ltrim(':');
  if (Needs.contains(':'))
    std::tie(Targets, Needs) = Needs.split(':');
  Rule Next{wordsOf(Targets), wordsOf(Needs.split('|').first), {}, Place};
  if (SmallVector<StringRef> Parts; SuffixRule.match(Targets.trim(), &Parts)) {
    Next.Targets = {("%" + Parts[2]).str()};
    Next.Prerequisites = {("%" + Parts[1]).str()};
  }
  if (!Command.empty())
    Next.Recipe.push_back({Command.str(), Place});
  Rules.push_back(std::move(Next));
  InRule = true;
}

void Makefile::readLine(const Line &Next, unsigned Depth) {
  const bool Skipped = is_contained(Branches, Branch::Waiting) ||
                       is_contained(Branches, Branch::Done);
  if (InRule && !InDefine && Next.Text.starts_with('\t')) {
    if (!Skipped)
      Rules.back().Recipe.push_back(Next);
    return;
  }
  const StringRef Text = StringRef(Next.Text).split('#').first.trim();
  const StringRef Keyword =
      Text.take_until([](char C) { return isSpace(C) || C == '('; });
  const StringRef Rest = Text.substr(Keyword.size()).trim();
  if (InDefine || Keyword == "define") {
    InDefine = Keyword != "endef";
    if (Keyword == "define")
      Variables[getToken(Rest).first].Value = UnknownText;
    return;
  }
  if (Text.empty() || readConditional(Keyword, Rest) || Skipped)
    return;
  InRule = false;
  if (Keyword.ends_with("include") && !Rest.contains('=')) {
    for (const std::string &Name : words(Rest))
      if (!Name.ends_with(".d"))
        read(absolutePath(Name, Directory), Depth + 1);
    return;
  }
  const auto [Left, Value] = splitOutside(Text, "=");
  const bool Assigns = Left.size() != Text.size();
  if (findOutside(Assigns ? Left.rtrim(':') : Text, ":") == StringRef::npos) {
    if (Assigns)
      assign(Left, Value.trim(), Next);
  } else if (!Assigns || Left.contains(';')) {
    addRule(Text, Next.Place);
  } else if (const auto Names = words(Left.split(':').second.rtrim(":+?"));
             !Names.empty()) {
    // The variable has another value for some targets.
    Variables[Names.back()].Value += (" " + UnknownText).str();
  }
}

void Makefile::read(StringRef Path, unsigned Depth) {
  constexpr unsigned MaxDepth = 6;
  const std::optional<std::string> Text = expectedToOptional(readText(Path));
  // A line costs far more than its bytes.
  if (!Text || Depth > MaxDepth ||
      !Work.spend(4 * Text->size() + 256 * count(*Text, '\n'))) {
    Incomplete = true;
    return;
  }
  Line Next{"", {Path.str(), 1, 1, ""}};
  unsigned Number = 0;
  for (StringRef Part : split(*Text, '\n')) {
    ++Number;
    Part = Part.rtrim('\r');
    Next.Text += Part;
    if (Part.ends_with("\\")) {
      // The line end stays, so that a word's own line can be told.
      Next.Text.back() = '\n';
      continue;
    }
    readLine(Next, Depth);
    Next.Text.clear();
    Next.Place.Line = Number + 1;
  }
}

Makefile::Makefile(StringRef Path) : Directory(sys::path::parent_path(Path)) {
  Variables["CC"].Value = "cc";
  Variables["CXX"].Value = "g++";
  Variables["CURDIR"].Value = Directory;
  read(Path, 0);
}

} // namespace warptidy
