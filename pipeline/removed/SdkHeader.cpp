#include "pipeline/removed/SdkHeader.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {

std::vector<StringRef> namesDefinedIn(const FileOutline &Outline) {
  std::vector<StringRef> Names;
  for (const Directive &Line : Outline.directives())
    if (Line.Name == "define" && !Line.Operands.empty())
      Names.push_back(Line.Operands.front());
  const Words Code = Outline.code();
  for (size_t Index = 1; Index + 1 < Code.size(); ++Index) {
    const bool IsType =
        is_contained({"struct", "class", "enum"}, Code[Index - 1]);
    if (!isIdentifier(Code[Index]) || !(IsType || Code[Index + 1] == "("))
      continue;
    const size_t Body = Code[Index + 1] == "("
                            ? closingBracket(Code, Index + 1) + 1
                            : Index + 1;
    if (Body < Code.size() && Code[Body] == "{") {
      Names.push_back(Code[Index]);
      // The branches of an #if may leave the braces unbalanced.
      if (const size_t End = closingBracket(Code, Body); End < Code.size())
        Index = End;
    }
  }
  return Names;
}

NameSet namesUsedIn(const FileOutline &Outline) {
  NameSet Names;
  const auto Add = std::inserter(Names, Names.end());
  copy_if(Outline.code(), Add, isIdentifier);
  for (const Directive &Line : Outline.directives())
    if (Line.Name != "include")
      copy_if(Line.Operands, Add, isIdentifier);
  return Names;
}

SdkHeader::SdkHeader(StringRef Name)
    : Whole(expectedToOptional(
                readText(dataPath("headers/overlay/warptidy/" + Name)))
                .value_or("")) {
  // Operators have no names by which to tell their use.
  if (StringRef(Whole).contains("operator")) {
    Pieces.push_back(Whole);
    return;
  }
  for (StringRef Paragraph : split(StringRef(Whole).rtrim(), "\n\n")) {
    SmallVector<StringRef> Names;
    if (Paragraph.consume_front("// for:")) {
      SplitString(Paragraph.split('\n').first, Names);
      Paragraph = Paragraph.split('\n').second;
    }
    const FileOutline Outline(Pieces.emplace_back(Paragraph.str() + "\n"));
    append_range(Names, namesDefinedIn(Outline));
    for (const StringRef Each : Names)
      Owners.try_emplace(Each, Pieces.size() - 1);
  }
}

std::string SdkHeader::missingFrom(const std::string &Existing,
                                   const NameSet &Wanted) const {
  std::set<size_t> Needed = {0};
  const auto Require = [&](const NameSet &Names) {
    for (const StringRef Name : Names)
      if (provides(Name))
        Needed.insert(Owners.at(Name));
  };
  Require(Wanted);
  // A piece needs only earlier ones.
  for (size_t Index = Pieces.size(); Index-- > 1;)
    if (Needed.contains(Index))
      Require(namesUsedIn(FileOutline(Pieces[Index])));

  // The user may have changed what is there.
  if (!Existing.empty())
    Needed.erase(0);
  for (const StringRef Name : namesDefinedIn(FileOutline(Existing)))
    if (provides(Name))
      Needed.erase(Owners.at(Name));
  std::string Missing;
  for (const size_t Index : Needed)
    if (!StringRef(Existing).contains(Pieces[Index]))
      Missing += (Index ? "\n" : "") + Pieces[Index];
  return Missing;
}

} // namespace warptidy
