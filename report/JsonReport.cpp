#include "report/JsonReport.h"
#include "report/SourceTexts.h"

using namespace llvm;

namespace warptidy {

void JsonWriter::text(StringRef Key, StringRef Text) {
  attribute(Key, asUtf8(Text));
}

void JsonWriter::texts(StringRef Key, const auto &Items) {
  attributeArray(Key, [&] {
    for (const std::string &Item : Items)
      value(asUtf8(Item));
  });
}

void JsonWriter::members(const Report &Outcome) {
  attribute("version", JsonVersion);
  if (!Outcome.Part.isWhole())
    attribute("shard", json::Object{{"index", Outcome.Part.Index},
                                    {"count", Outcome.Part.Count}});
  list("findings", Outcome.Findings);
  list("kernels", Outcome.Kernels);
  if (!Outcome.Functions.empty())
    attributeArray("functions", [&] {
      for (const PlacedMessage &Function : Outcome.Functions)
        object([&] {
          text("name", Function.Message);
          members(Function.At);
        });
    });
  list("files", Outcome.Files);
  if (!Outcome.Accepted.empty())
    list("accepted", Outcome.Accepted);
}

void JsonWriter::members(const Place &At) {
  text("file", displayPath(At.File));
  attribute("line", At.Line);
  attribute("column", At.Column);
}

void JsonWriter::members(const PlacedMessage &Detail) {
  members(Detail.At);
  text("message", Detail.Message);
}

void JsonWriter::members(const FindingKey &Key) {
  text("check", Key.second);
  members(Key.first);
}

void JsonWriter::members(const ReportedFinding &Found) {
  substance(Found);
  members(Found.At);
  list("notes", Found.Notes);
  if (!Found.Races.empty())
    list("races", Found.Races, [&](const ReportedRace &Race) {
      list("accesses", std::array{Race.first, Race.second});
    });
  if (!Found.Fix.exists())
    return;
  list("edits", Found.Fix.Edits);
  list("shared_edits", Found.Fix.Support);
  if (const Territory &Ground = Found.Fix.Ground; !Ground.Functions.empty())
    attributeObject("territory", [&] {
      texts("functions", Ground.Functions);
      attribute("rewritten", Ground.IsRewritten);
    });
  if (!Found.Command.Paths.empty())
    attributeObject("fix_command", [&] { members(Found.Command); });
}

/// In a form that is taken for neither an option nor a response file.
static std::string asOperand(const std::string &Path) {
  static const std::string Here = canonicalPath(".");
  const std::string Shown = Path == Here ? "." : displayPath(Path);
  return is_contained({'-', '@'}, Shown[0]) ? "./" + Shown : Shown;
}

void JsonWriter::members(const FixCommand &Command) {
  texts("options", Command.Options);
  texts("paths", map_range(Command.Paths, asOperand));
  texts("compiler_flags", Command.CompilerFlags);
}

void JsonWriter::substance(const ReportedFinding &Found) {
  text("check", Found.Check);
  text("severity", nameOf(Found.Level));
  text("function", Found.Function);
  text("message", Found.Message);
  if (!Found.CalledFrom.empty())
    list("called_from", Found.CalledFrom, [&](const PlacedMessage &Kernel) {
      text("kernel", Kernel.Message);
      members(Kernel.At);
    });
  if (Found.Fix.exists())
    text("fix", Found.Fix.Safe ? "safe" : "unsafe");
  else
    attribute("fix", nullptr);
  text("fix_description", Found.Fix.Description);
  if (!Found.Claims.Roles.empty())
    attributeObject("witness", [&] { members(Found.Claims); });
  if (Found.Tried)
    attributeObject("confirmation", [&] { members(*Found.Tried); });
}

void JsonWriter::members(const Edit &Change) {
  text("file", displayPath(Change.File));
  attribute("offset", Change.Offset);
  attribute("length", Change.Length);
  text("text", Change.Text);
}

void JsonWriter::members(const Claim &Witness) {
  const Dim3 &Block = Witness.Block;
  attribute("block", json::Array{Block.X, Block.Y, Block.Z});
  attribute("threads", json::Array{Witness.Thread, Witness.Other});
  list("roles", Witness.Roles);
}

void JsonWriter::members(const Role &Played) {
  text("does", Played.Action);
  attribute("lanes", json::Array(Played.Lanes));
}

void JsonWriter::members(const Confirmation &Tried) {
  text("verdict", nameOf(Tried.Reached));
  text("device", Tried.Device);
  text("evidence", Tried.Evidence);
  if (Tried.Repaired)
    text("repaired", nameOf(*Tried.Repaired));
  else
    attribute("repaired", nullptr);
  text("repaired_evidence", Tried.RepairedEvidence);
}

void JsonWriter::coverage(const auto &Item) {
  text("status", nameOf(Item.Status));
  text("reason", Item.Reason);
  if (Item.Needs.Kind != Need::Nothing)
    text("needs", Item.Needs.str());
}

void JsonWriter::members(const ReportedKernel &Kernel) {
  text("name", Kernel.Name);
  members(Kernel.At);
  coverage(Kernel);
  if (Kernel.HasUnreadCode)
    attribute("unread", true);
  attribute("proved", Kernel.IsProved);
  if (!Kernel.Open.empty())
    attribute("undecided", json::Array(Kernel.Open));
  if (!Kernel.Blocks.empty())
    attribute("blocks", json::Array(Kernel.Blocks));
}

void JsonWriter::members(const ReportedFile &Source) {
  text("file", displayPath(Source.File));
  coverage(Source);
}

void writeJson(const Report &Outcome, raw_ostream &Out) {
  JsonWriter Json(Out, /*IndentSize=*/2);
  Json.object([&] { Json.members(Outcome); });
  Out << '\n';
}

} // namespace warptidy
