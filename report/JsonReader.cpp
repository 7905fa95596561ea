#include "report/JsonReport.h"

using namespace llvm;
using json::ObjectMapper;
using json::Path;
using json::Value;

// LLVM finds each fromJSON through the namespace of what it fills in.
namespace warptidy {

static bool require(bool Holds, Path P, StringLiteral Otherwise) {
  if (!Holds)
    P.report(Otherwise);
  return Holds;
}

template <typename T>
static bool readName(const Value &In, T &Out, T Last, Path P) {
  for (int Index = 0; Index <= static_cast<int>(Last); ++Index)
    if (Out = static_cast<T>(Index); In.getAsString() == nameOf(Out))
      return true;
  return require(false, P, "unknown value");
}

static bool fromJSON(const Value &In, Severity &Out, Path P) {
  return readName(In, Out, Severity::High, P);
}

static bool fromJSON(const Value &In, Coverage &Out, Path P) {
  return readName(In, Out, Coverage::Skipped, P);
}

static bool fromJSON(const Value &In, Verdict &Out, Path P) {
  return readName(In, Out, Verdict::Inconclusive, P);
}

static bool readFile(ObjectMapper &Map, std::string &File) {
  if (!Map || !Map.map("file", File))
    return false;
  File = canonicalPath(File);
  return true;
}

static bool readPlace(ObjectMapper &Map, Place &At) {
  return readFile(Map, At.File) && Map.map("line", At.Line) &&
         Map.mapOptional("column", At.Column);
}

static bool fromJSON(const Value &In, Need &Out, Path P) {
  std::string Text;
  const bool IsRead = json::fromJSON(In, Text, P);
  Out = Need::fromField(Text);
  return IsRead;
}

static bool readCoverage(ObjectMapper &Map, auto &Item) {
  return Map.map("status", Item.Status) && Map.map("reason", Item.Reason) &&
         Map.mapOptional("needs", Item.Needs);
}

static bool fromJSON(const Value &In, PlacedMessage &Out, Path P) {
  ObjectMapper Map(In, P);
  return readPlace(Map, Out.At) && Map.map("message", Out.Message);
}

static bool fromJSON(const Value &In, ReportedRace &Out, Path P) {
  ObjectMapper Map(In, P);
  std::vector<PlacedMessage> Accesses;
  if (!Map || !Map.map("accesses", Accesses) ||
      !require(Accesses.size() == 2, P.field("accesses"),
               "expected two accesses"))
    return false;
  Out = {Accesses[0], Accesses[1]};
  return true;
}

static bool fromJSON(const Value &In, FindingKey &Out, Path P) {
  ObjectMapper Map(In, P);
  return readPlace(Map, Out.first) && Map.map("check", Out.second);
}

static bool fromJSON(const Value &In, Edit &Out, Path P) {
  ObjectMapper Map(In, P);
  return readFile(Map, Out.File) && Map.map("offset", Out.Offset) &&
         Map.map("length", Out.Length) && Map.map("text", Out.Text);
}

static bool fromJSON(const Value &In, Territory &Out, Path P) {
  ObjectMapper Map(In, P);
  std::vector<std::string> Functions;
  const bool IsRead = Map && Map.map("functions", Functions) &&
                      Map.map("rewritten", Out.IsRewritten);
  Out.Functions = {Functions.begin(), Functions.end()};
  return IsRead;
}

static bool fromJSON(const Value &In, Role &Out, Path P) {
  ObjectMapper Map(In, P);
  return Map && Map.map("does", Out.Action) && Map.map("lanes", Out.Lanes);
}

static bool fromJSON(const Value &In, Claim &Out, Path P) {
  ObjectMapper Map(In, P);
  std::vector<unsigned> Block, Threads;
  if (!Map || !Map.map("block", Block) || !Map.map("threads", Threads) ||
      !Map.map("roles", Out.Roles) ||
      !require(Block.size() == 3 && !is_contained(Block, 0U) &&
                   1.0 * Block[0] * Block[1] * Block[2] <= MaxBlockThreads,
               P.field("block"), "expected a block shape"))
    return false;
  Out.Block = {Block[0], Block[1], Block[2]};
  // A shuffle may read from a lane that the last warp lacks.
  if (!require(Threads.size() == 2 && *max_element(Threads) <
                                          alignTo(Out.Block.volume(), WarpSize),
               P.field("threads"), "expected two threads of the block"))
    return false;
  Out.Thread = Threads[0];
  Out.Other = Threads[1];
  return true;
}

static bool fromJSON(const Value &In, Confirmation &Out, Path P) {
  ObjectMapper Map(In, P);
  return Map && Map.map("verdict", Out.Reached) &&
         Map.map("device", Out.Device) && Map.map("evidence", Out.Evidence) &&
         Map.map("repaired", Out.Repaired) &&
         Map.mapOptional("repaired_evidence", Out.RepairedEvidence);
}

static bool fromJSON(const Value &In, FixCommand &Out, Path P) {
  ObjectMapper Map(In, P);
  std::vector<std::string> Paths;
  const bool IsRead = Map && Map.map("options", Out.Options) &&
                      Map.map("paths", Paths) &&
                      Map.map("compiler_flags", Out.CompilerFlags);
  for (const std::string &Each : Paths)
    Out.Paths.insert(canonicalPath(Each));
  return IsRead;
}

struct CallingKernel : PlacedMessage {};

static bool fromJSON(const Value &In, CallingKernel &Out, Path P) {
  ObjectMapper Map(In, P);
  return readPlace(Map, Out.At) && Map.map("kernel", Out.Message);
}

static bool fromJSON(const Value &In, ReportedFinding &Out, Path P) {
  ObjectMapper Map(In, P);
  std::vector<CallingKernel> Kernels;
  std::optional<std::string> Fix;
  std::vector<ReportedRace> Races;
  const bool IsRead =
      readPlace(Map, Out.At) && Map.map("check", Out.Check) &&
      Map.map("severity", Out.Level) && Map.map("function", Out.Function) &&
      Map.map("message", Out.Message) && Map.map("notes", Out.Notes) &&
      Map.map("fix", Fix) &&
      Map.mapOptional("fix_description", Out.Fix.Description) &&
      (!Fix || Map.map("edits", Out.Fix.Edits)) &&
      Map.mapOptional("shared_edits", Out.Fix.Support) &&
      Map.mapOptional("territory", Out.Fix.Ground) &&
      Map.mapOptional("fix_command", Out.Command) &&
      Map.mapOptional("called_from", Kernels) &&
      Map.mapOptional("witness", Out.Claims) &&
      Map.mapOptional("races", Races) && Map.map("confirmation", Out.Tried);
  Out.Races = {Races.begin(), Races.end()};
  Out.CalledFrom = {Kernels.begin(), Kernels.end()};
  Out.Fix.Safe = Fix.value_or("safe") == "safe";
  return IsRead;
}

static bool fromJSON(const Value &In, ReportedKernel &Out, Path P) {
  ObjectMapper Map(In, P);
  std::vector<std::string> Open, Blocks;
  const bool IsRead =
      readPlace(Map, Out.At) && Map.map("name", Out.Name) &&
      readCoverage(Map, Out) && Map.mapOptional("unread", Out.HasUnreadCode) &&
      Map.mapOptional("proved", Out.IsProved) &&
      Map.mapOptional("undecided", Open) && Map.mapOptional("blocks", Blocks);
  Out.Open.insert(Open.begin(), Open.end());
  Out.Blocks.insert(Blocks.begin(), Blocks.end());
  return IsRead;
}

struct NamedPlace : PlacedMessage {};

static bool fromJSON(const Value &In, NamedPlace &Out, Path P) {
  ObjectMapper Map(In, P);
  return readPlace(Map, Out.At) && Map.map("name", Out.Message);
}

static bool fromJSON(const Value &In, ReportedFile &Out, Path P) {
  ObjectMapper Map(In, P);
  return readFile(Map, Out.File) && readCoverage(Map, Out);
}

static bool fromJSON(const Value &In, Shard &Out, Path P) {
  ObjectMapper Map(In, P);
  return Map && Map.map("index", Out.Index) && Map.map("count", Out.Count) &&
         require(Out.isValid(), P, "expected an index from 1 to the count");
}

static bool fromJSON(const Value &In, Report &Out, Path P) {
  ObjectMapper Map(In, P);
  std::vector<FindingKey> Accepted;
  std::vector<NamedPlace> Functions;
  const bool IsRead =
      Map &&
      require(In.getAsObject()->getInteger("version") == JsonVersion,
              P.field("version"), "expected a report of version 1") &&
      Map.mapOptional("shard", Out.Part) && Map.map("findings", Out.Findings) &&
      Map.map("kernels", Out.Kernels) &&
      Map.mapOptional("functions", Functions) &&
      Map.mapOptional("files", Out.Files) &&
      Map.mapOptional("accepted", Accepted);
  Out.Functions = {Functions.begin(), Functions.end()};
  Out.Accepted = {Accepted.begin(), Accepted.end()};
  return IsRead;
}

Expected<Report> readJson(StringRef File) {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readBuffer(File);
  if (!Buffer)
    return Buffer.takeError();
  Expected<Report> Read = json::parse<Report>((*Buffer)->getBuffer(), "report");
  if (!Read)
    return createStringError(
        "'" + displayPath(File) +
        "' is not a report from --format json: " + toString(Read.takeError()));
  return Read;
}

} // namespace warptidy
