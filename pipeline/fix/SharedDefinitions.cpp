#include "pipeline/fix/SharedDefinitions.h"
#include "pipeline/check/RunTexts.h"
#include "rewriters/Definitions.h"
#include "rewriters/FileOutline.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr StringRef SharedOpening =
    "/* Definitions that several files of this project share. */";

struct PastedCopy {
  const Definition *What;
  unsigned Begin, End;
  /// The one that takes it; empty if it stays.
  std::string Header = {};
};

std::string textFor(const Definition &What, StringRef File) {
  return join(split(What.text(), '\n'), lineEndOf(File));
}

std::vector<PastedCopy> pastedInto(StringRef Text, StringRef Original) {
  std::vector<PastedCopy> Copies;
  for (const Definition &Each : allDefinitions()) {
    const std::string Lines = textFor(Each, Text);
    if (const size_t Begin = Text.find(Lines);
        Begin != StringRef::npos && !Original.contains(Lines))
      Copies.push_back({&Each, static_cast<unsigned>(Begin),
                        static_cast<unsigned>(Begin + Lines.size())});
  }
  std::ranges::sort(Copies, {}, &PastedCopy::Begin);
  return Copies;
}

/// The includes join those above them, without the blank lines between.
std::vector<Edit> includesFor(ArrayRef<PastedCopy> Copies,
                              const std::string &File, StringRef Text) {
  const FileOutline Outline(Text);
  const StringRef LineEnd = lineEndOf(Text);
  std::set<std::string> Included;
  std::set<unsigned> Ends;
  for (const Directive &Line : Outline.directives())
    if (Line.Name == "include" && Line.End <= Copies.front().Begin &&
        Outline.conditionsAt(Line.Begin).empty()) {
      Included.insert(("\"" + Line.includedName() + "\"").str());
      Ends.insert(Line.End);
    }
  std::vector<Edit> Edits;
  for (const PastedCopy &Copy : Copies) {
    if (Copy.Header.empty())
      continue;
    const unsigned Above = Copy.Begin - LineEnd.size();
    const unsigned Begin = Ends.contains(Above) ? Above : Copy.Begin;
    const std::string Path = quotedPath(Copy.Header, File);
    Edits.push_back({File, Begin, Copy.End - Begin,
                     Included.insert(Path).second
                         ? "#include " + Path + LineEnd.str()
                         : ""});
    Ends.insert(Copy.End);
  }
  return Edits;
}

} // namespace

std::map<std::string, ReportedRepair>
shareDefinitions(const Run &Current, const FileTexts &Originals) {
  std::map<std::string, std::vector<PastedCopy>> Pasted;
  std::map<StringRef, std::set<std::string>> ByName;
  for (const auto &[File, Text] : Current.Texts)
    for (const PastedCopy &Copy :
         Pasted[File] = pastedInto(Text, Originals.at(File)))
      if (!Current.Sources.tree().isLinkedTo(File))
        ByName[Copy.What->Header].insert(File);

  std::map<std::string, ReportedRepair> Repairs;
  for (const auto &[Name, Files] : ByName)
    for (const auto &[Header, Users] :
         shareHeader(Current, Files, Name, SharedOpening)) {
      const std::string Existing = currentText(Current, Header);
      if ((Existing.empty() && Users.size() == 1) || Users.contains(Header) ||
          Current.Sources.isExcluded(Header))
        continue;
      std::set<const Definition *> Needed;
      for (const std::string &File : Users)
        for (PastedCopy &Copy : Pasted[File])
          if (Copy.What->Header == Name) {
            Copy.Header = Header;
            Needed.insert(Copy.What);
          }
      std::string Missing = Existing.empty() ? SharedOpening.str() + "\n" : "";
      for (const Definition *Each : Needed)
        if (!StringRef(Existing).contains(("#define " + Each->Guard).str()))
          Missing += "\n" + Each->text();
      for (const std::string &File : Users)
        if (ReportedRepair &Fix = Repairs[File]; !Missing.empty())
          Fix.Support.push_back(
              {Header, static_cast<unsigned>(Existing.size()), 0, Missing});
    }
  for (auto &[File, Fix] : Repairs)
    Fix.Edits = includesFor(Pasted[File], File, Current.Texts.at(File));
  return Repairs;
}

} // namespace warptidy
