#include "checkers/common/Checks.h"
#include "report/Baseline.h"
#include "report/CheckPage.h"
#include "report/Formats.h"
#include "report/Hunks.h"
#include "report/JsonReport.h"
#include "report/SarifLimits.h"
#include "report/Summary.h"
#include "report/Uri.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace warptidy {
namespace {

/// Code scanning wants paths from the top of the checkout.
std::string sourceRoot() {
  const std::string Here = canonicalPath(".");
  return checkoutAround(Here).value_or(Here);
}

/// In a message, braces mark an argument and "[text](target)" a link.
std::string escaped(StringRef Text, bool IsInLink = false) {
  std::string Escaped;
  for (const auto [Index, Byte] : enumerate(Text)) {
    if (Byte == '{' || Byte == '}')
      Escaped += Byte;
    else if (IsInLink ? StringRef("[]\\").contains(Byte)
                      : Text.substr(Index).starts_with("]("))
      Escaped += '\\';
    Escaped += Byte;
  }
  return asUtf8(Escaped);
}

Object message(StringRef Text) { return Object{{"text", escaped(Text)}}; }

/// GitHub's `primaryLocationLineHash` of each line, which it follows an alert
/// by: a polynomial of the next 100 characters that are not blanks, and how
/// often that has occurred. Its upload action objects to any other value.
std::vector<std::string> lineHashes(const SourceText &Source) {
  constexpr size_t Window = 100, Base = 37;
  std::vector<UTF16> Units;
  std::vector<size_t> Starts;
  for (unsigned Line = 1; Line <= Source.lineCount(); ++Line) {
    Starts.push_back(Units.size());
    SmallVector<UTF16> Text;
    convertUTF8ToUTF16String(asUtf8(Source.line(Line)), Text);
    copy_if(Text, std::back_inserter(Units),
            [](UTF16 Unit) { return Unit != ' ' && Unit != '\t'; });
    if (Source.line(Line).end() != Source.bytes().end())
      Units.push_back('\n');
  }
  Units.push_back(0xFFFF);
  Units.resize(Units.size() + Window);

  std::vector<std::string> Hashes;
  std::map<uint64_t, unsigned> Counts;
  for (const size_t Start : Starts) {
    uint64_t Hash = 0;
    for (const UTF16 Unit : ArrayRef(Units).slice(Start, Window))
      Hash = Hash * Base + Unit;
    Hashes.push_back(formatv("{0:x-}:{1}", Hash, ++Counts[Hash]));
  }
  return Hashes;
}

json::Value ruleFor(const std::string &Check) {
  std::string Title = StringRef(Check).split('-').second.str();
  replace(Title, '-', ' ');
  Object Rule{{"id", Check},
              {"shortDescription", message("CUDA: " + Title)},
              {"properties", Object{{"tags", Array{"cuda", "correctness"}}}}};
  if (const CheckPage Page(Check); !Page.Markdown.empty()) {
    Rule["fullDescription"] = message(Page.opening("What it does"));
    Rule["help"] = Object{{"text", escaped(Page.opening("Why it is bad"))},
                          {"markdown", asUtf8(Page.Markdown)}};
  }
  return Rule;
}

class SarifWriter {
public:
  SarifWriter(const Report &Outcome, const SarifContents &Kept,
              raw_ostream &Out)
      : Kept(Kept), Texts(Outcome), Json(Out, /*IndentSize=*/2) {
    for (const ReportedFinding *Found : Kept.Findings)
      if (!is_contained(Checks, Found->Check))
        Checks.push_back(Found->Check);
    numberIdentities(Outcome.Findings);
  }

  void write(StringRef Version) {
    Json.object([&] {
      Json.attribute("$schema",
                     "https://json.schemastore.org/sarif-2.1.0.json");
      Json.attribute("version", "2.1.0");
      Json.list("runs", ArrayRef(Version),
                [&](StringRef Each) { writeRun(Each); });
    });
  }

private:
  void writeRun(StringRef Version) {
    Object Driver{{"name", "warptidy"},
                  {"semanticVersion", Version},
                  {"rules", Array(map_range(Checks, ruleFor))}};
    Json.attribute("tool", Object{{"driver", std::move(Driver)}});
    Json.attribute("columnKind", "utf16CodeUnits");
    const std::string RootUri = asUri(StringRef(Root).rtrim('/').str() + "/");
    Json.attribute("originalUriBaseIds",
                   Object{{"%SRCROOT%", Object{{"uri", RootUri}}}});
    Json.attribute("invocations", Array{Object{{"executionSuccessful", true},
                                               {"toolExecutionNotifications",
                                                notifications()}}});
    Json.list("results", Kept.Findings,
              [&](const ReportedFinding *Found) { writeResult(*Found); });
  }

  void writeResult(const ReportedFinding &Found) {
    static constexpr StringLiteral Levels[] = {"note", "warning", "error"};
    Json.text("ruleId", Found.Check);
    Json.attribute("ruleIndex", find(Checks, Found.Check) - Checks.begin());
    Json.attribute("level", Levels[static_cast<int>(Found.Level)]);
    Json.attribute("message", Object{{"text", wholeMessage(Found)}});

    Object Main = location(Found.At);
    if (!Found.Function.empty())
      Main["logicalLocations"] =
          Array{Object{{"name", asUtf8(Found.Function)}, {"kind", "function"}}};
    Json.attribute("locations", Array{std::move(Main)});
    Array Related;
    for (const PlacedMessage &Detail : relatedTo(Found)) {
      Object Each = location(Detail.At);
      Each["id"] = Related.size() + 1;
      Each["message"] = message(Detail.Message);
      Related.push_back(std::move(Each));
    }
    Json.attribute("relatedLocations", std::move(Related));
    Json.attribute("partialFingerprints", fingerprints(Found));
    if (Array Changes = changes(Found.Fix);
        !Changes.empty() && goesWithOthers(Found.Fix))
      Json.attribute("fixes",
                     Array{Object{{"description", message(describe(Found.Fix))},
                                  {"artifactChanges", std::move(Changes)}}});
    Json.attributeObject("properties", [&] {
      Json.text("severity", nameOf(Found.Level));
      if (Found.Tried)
        Json.attributeObject("confirmation",
                             [&] { Json.members(*Found.Tried); });
    });
  }

  static ArrayRef<PlacedMessage> relatedTo(const ReportedFinding &Found) {
    return ArrayRef(Found.Notes).take_front(MostRelatedLocations);
  }

  /// Code scanning shows only the related places that the message links to.
  static std::string wholeMessage(const ReportedFinding &Found) {
    std::string Text = escaped(Found.Message);
    for (const auto [Index, Detail] : enumerate(relatedTo(Found)))
      Text += formatv("\n[{0}]({1})",
                      escaped(Detail.Message, /*IsInLink=*/true), Index + 1);
    if (const size_t More = Found.Notes.size() - relatedTo(Found).size())
      Text += "\nand " + counted(More, "more note");
    if (!Found.Fix.Description.empty())
      Text += "\n" + escaped(describe(Found.Fix));
    if (Found.Tried)
      Text += "\n" + escaped(join(describe(*Found.Tried), "\n"));
    return Text;
  }

  std::string uriOf(StringRef File) const {
    return asUri(isWithin(File, Root) ? File.drop_front(Root.size()).ltrim('/')
                                      : File);
  }

  Object artifact(StringRef File) const {
    Object Artifact{{"uri", uriOf(File)}};
    if (isWithin(File, Root))
      Artifact["uriBaseId"] = "%SRCROOT%";
    return Artifact;
  }

  /// Covers the word at \p At; with no line, the file.
  Object location(const Place &At) {
    Object Physical{{"artifactLocation", artifact(At.File)}};
    if (At.Line > 0) {
      const SourceText &Source = Texts[At.File];
      const unsigned Start = Source.utf16Column(At.Line, At.Column);
      const StringRef Word =
          Source.line(At.Line).substr(At.Column - 1).take_while([](char Byte) {
            return clang::isAsciiIdentifierContinue(Byte);
          });
      Physical["region"] =
          Object{{"startLine", At.Line},
                 {"startColumn", Start},
                 {"endLine", At.Line},
                 {"endColumn", Start + std::max<size_t>(Word.size(), 1)}};
    }
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  /// Equal lines count in order of place, whatever their rank or the limit.
  void numberIdentities(ArrayRef<ReportedFinding> All) {
    std::map<uint64_t, unsigned> Occurrences;
    for (const ReportedFinding &Found : All) {
      const Identity Kind = Identity::of(Found, Texts).compact();
      const uint64_t Hash = xxh3_64bits(join_items(
          '\n', uriOf(Found.At.File), Kind.Check, Kind.Function, Kind.Code));
      Identities[&Found] = formatv("{0:x-16}:{1}", Hash, ++Occurrences[Hash]);
    }
  }

  Object fingerprints(const ReportedFinding &Found) {
    Object Prints{{"warptidy/v1", Identities.lookup(&Found)}};
    auto [Lines, IsNew] = LineHashes.try_emplace(Found.At.File);
    if (IsNew)
      Lines->second = lineHashes(Texts[Found.At.File]);
    if (Found.At.Line - 1 < Lines->second.size())
      Prints["primaryLocationLineHash"] = Lines->second[Found.At.Line - 1];
    return Prints;
  }

  /// A tool may apply all fixes of a report at once.
  bool goesWithOthers(const ReportedRepair &Fix) {
    if (any_of(Offered, [&](const ReportedRepair *Earlier) {
          return Earlier->Ground.conflictsWith(Fix.Ground);
        }))
      return false;
    if (!Fix.Ground.Functions.empty())
      Offered.push_back(&Fix);
    return true;
  }

  /// None if a file is not UTF-8: its columns and text would not survive.
  Array changes(const ReportedRepair &Fix) {
    Array Changes;
    for (const auto &[File, Edits] : editsByFile(Fix)) {
      const SourceText &Source = Texts[File];
      if (!Source.holds(Edits) || !Source.isUtf8())
        return {};
      Array Replacements;
      for (const Edit &Change : Edits) {
        Object Region;
        for (const auto &[End, Offset] : {std::pair("start", Change.Offset),
                                          std::pair("end", Change.end())}) {
          const unsigned Line = Source.lineAt(Offset);
          Region[std::string(End) + "Line"] = Line;
          Region[std::string(End) + "Column"] =
              Source.utf16Column(Line, Offset - Source.startOf(Line) + 1);
        }
        Replacements.push_back(
            Object{{"deletedRegion", std::move(Region)},
                   {"insertedContent", Object{{"text", asUtf8(Change.Text)}}}});
      }
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    }
    return Changes;
  }

  Array notifications() {
    Array Notifications;
    // By this level a consumer knows that the results are incomplete; see
    // appendix I of the standard.
    if (!Kept.Omission.empty())
      Notifications.push_back(
          Object{{"level", "error"}, {"message", message(Kept.Omission)}});
    for (const PlacedMessage &Each : Kept.Gaps)
      Notifications.push_back(Object{{"level", "warning"},
                                     {"message", message(Each.Message)},
                                     {"locations", Array{location(Each.At)}}});
    return Notifications;
  }

  const SarifContents &Kept;
  SourceTexts Texts;
  JsonWriter Json;
  const std::string Root = sourceRoot();
  std::vector<std::string> Checks = allChecks();
  std::vector<const ReportedRepair *> Offered;
  DenseMap<const ReportedFinding *, std::string> Identities;
  std::map<std::string, std::vector<std::string>> LineHashes;
};

} // namespace

std::string writeSarif(const Report &Outcome, StringRef Version,
                       raw_ostream &Out) {
  std::string Text, Omission;
  fitSarif(Outcome, [&](const SarifContents &Kept) -> StringRef {
    Text.clear();
    raw_string_ostream Draft(Text);
    SarifWriter(Outcome, Kept, Draft).write(Version);
    Omission = Kept.Omission;
    return Text;
  });
  Out << Text << '\n';
  return Omission;
}

} // namespace warptidy
