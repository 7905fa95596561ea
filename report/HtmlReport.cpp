#include "report/CheckPage.h"
#include "report/Formats.h"
#include "report/Hunks.h"
#include "report/JsonReport.h"
#include "report/Summary.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {
namespace {

/// What the page's scripts draw, with each line, hunk and command held once.
class PageData {
public:
  PageData(const Report &Outcome, raw_ostream &Out)
      : Outcome(Outcome), Texts(Outcome), Json(Out) {}

  void write() {
    Json.object([&] {
      Json.text("project", sys::path::filename(canonicalPath(".")));
      Json.text("totals", totalsOf(Outcome));
      Json.text("remedy", bestRemedy(Outcome));
      writeFolder();
      Json.attribute("accepted", Outcome.Accepted.size());
      if (!Outcome.Part.isWhole())
        Json.attribute("shard",
                       json::Array{Outcome.Part.Index, Outcome.Part.Count});
      Json.list("kernels", Outcome.Kernels);
      Json.list("files",
                make_filter_range(Outcome.Files, [](const ReportedFile &Each) {
                  return Each.Status != Coverage::Analysed;
                }));
      Json.list("causes", rankedCauses(Outcome), [&](const Cause &Each) {
        Json.text("title", Each.Title);
        Json.list("findings", Each.Findings,
                  [&](const ReportedFinding *Found) { writeFinding(*Found); });
      });
      Json.list("hunks", make_first_range(Hunks),
                [&](const Hunk &Each) { writeHunk(Each); });
      Json.list("commands", make_first_range(Commands));
      Json.list("sources", Shown, [&](const auto &Each) {
        writeSource(Each.first, Each.second);
      });
      Json.list("checks", Checks, [&](StringRef Check) {
        const CheckPage Page(Check);
        Json.text("name", Check);
        Json.text("why", Page.opening("Why it is bad"));
      });
    });
  }

private:
  /// Where the commands are to be run. The reader may have another checkout.
  void writeFolder() {
    const std::string Here = canonicalPath(".");
    const std::optional<std::string> Top = checkoutAround(Here);
    Json.attribute("in_checkout", Top.has_value());
    Json.text("folder",
              Top ? StringRef(Here).drop_front(Top->size()).ltrim('/') : Here);
  }

  void writeFinding(const ReportedFinding &Found) {
    Checks.insert(Found.Check);
    Json.substance(Found);
    writePlace(Found.At);
    Json.list("notes", Found.Notes, [&](const PlacedMessage &Detail) {
      writePlace(Detail.At);
      Json.text("message", Detail.Message);
    });
    Json.attributeArray("hunks", [&] {
      for (const Hunk &Each : hunksOf(Found.Fix, Texts))
        Json.value(Hunks.try_emplace(Each, Hunks.size()).first->second);
    });
    if (Found.Fix.exists() && !Found.Command.Paths.empty())
      Json.attribute(
          "command",
          Commands.try_emplace(Found.Command, Commands.size()).first->second);
  }

  void writePlace(const Place &At) {
    Json.text("file", displayPath(At.File));
    Json.attribute("line", At.Line);
    Json.attribute("column", Texts[At.File].utf16Column(At.Line, At.Column));
    show(At.File, At.Line, At.Line);
  }

  void writeHunk(const Hunk &Each) {
    Json.text("file", displayPath(Each.File));
    Json.attribute("line", Each.Line);
    Json.attribute("removed", Each.Removed);
    Json.attribute("added", json::Array(map_range(Each.Added, shortened)));
    show(Each.File, Each.Line, Each.Line + Each.Removed);
  }

  void writeSource(const std::string &File, const std::set<unsigned> &Lines) {
    Json.text("file", displayPath(File));
    Json.attributeObject("lines", [&] {
      for (const unsigned Line : Lines)
        Json.attribute(utostr(Line), shortened(Texts[File].line(Line)));
    });
  }

  void show(const std::string &File, unsigned First, unsigned Last) {
    constexpr unsigned Context = 3;
    Last = std::min(Last + Context, Texts[File].lineCount());
    for (First = std::max(First, Context + 1) - Context; First <= Last; ++First)
      Shown[File].insert(First);
  }

  /// A generated line can be megabytes long.
  static std::string shortened(StringRef Line) {
    constexpr size_t Longest = 1000;
    Line = withoutByteOrderMark(Line);
    return asUtf8(Line.take_front(Longest)) +
           (Line.size() > Longest ? "…" : "");
  }

  const Report &Outcome;
  SourceTexts Texts;
  JsonWriter Json;
  std::set<StringRef> Checks;
  MapVector<Hunk, size_t, std::map<Hunk, unsigned>> Hunks;
  MapVector<FixCommand, size_t, std::map<FixCommand, unsigned>> Commands;
  std::map<std::string, std::set<unsigned>> Shown;
};

void writeData(const Report &Outcome, raw_ostream &Out) {
  std::string Json;
  raw_string_ostream Stream(Json);
  PageData(Outcome, Stream).write();
  // With no '<' in it, no text can end the script element or open a comment.
  interleave(split(Json, '<'), Out, "\\u003c");
}

} // namespace

/// In page/report.html, {{NAME}} stands for the file of that name beside it,
/// and {{data}} for the report.
Error writeHtml(const Report &Outcome, raw_ostream &Out) {
  Expected<std::string> Frame = readText(dataPath("page/report.html"));
  if (!Frame)
    return Frame.takeError();
  for (StringRef Rest = *Frame; !Rest.empty();) {
    const auto [Plain, Marked] = Rest.split("{{");
    StringRef Name;
    std::tie(Name, Rest) = Marked.split("}}");
    Out << Plain;
    if (Name == "data") {
      writeData(Outcome, Out);
    } else if (!Name.empty()) {
      Expected<std::string> Part = readText(dataPath("page/" + Name));
      if (!Part)
        return Part.takeError();
      Out << *Part;
    }
  }
  return Error::success();
}

} // namespace warptidy
