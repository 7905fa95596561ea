#include "driver/report/Baseline.h"
#include "driver/Yaml.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace warptidy {
namespace {

constexpr unsigned FormatVersion = 1;

std::string textAt(const YAML::Node &Map, const char *Key) {
  if (!Map[Key])
    return "";
  require(Map[Key].IsScalar(), Map[Key], "'" + Twine(Key) + "' must be text");
  return Map[Key].Scalar();
}

unsigned countOf(const YAML::Node &Item) {
  unsigned Count = 1;
  if (const YAML::Node Given = Item["count"])
    require(to_integer(Given.Scalar(), Count, 10) && Count > 0, Given,
            "'count' must be a positive number");
  return Count;
}

} // namespace

Identity Identity::of(const ReportedFinding &Found, SourceTexts &Texts) {
  const StringRef Line =
      withoutByteOrderMark(Texts[Found.At.File].line(Found.At.Line));
  SmallVector<StringRef> Words;
  SplitString(Line.take_front(Line.find("//")), Words);
  return {asUtf8(Found.At.File), Found.Check, asUtf8(Found.Function),
          asUtf8(join(Words, " "))};
}

Identity Identity::compact() const {
  Identity Compact = *this;
  erase_if(Compact.Code, isSpace);
  return Compact;
}

void Baseline::add(Entries &To, const Identity &Found, unsigned Count) {
  Entry &Known = To[Found.compact()];
  Known = {Found.Code, SaturatingAdd(Known.Count, Count)};
}

Error Baseline::read() {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readBuffer(File);
  if (!Buffer)
    return Buffer.takeError();
  const std::filesystem::path Folder = sys::path::parent_path(File).str();
  try {
    const YAML::Node Top = YAML::Load((*Buffer)->getBuffer().str());
    if (Top.IsNull())
      return Error::success();
    // Before the keys, which another version may have more of.
    if (Top.IsMap() && Top["version"])
      require(Top["version"].Scalar() == utostr(FormatVersion), Top["version"],
              "this warptidy reads baselines of version " +
                  Twine(FormatVersion));
    requireKeys(Top, {"version", "findings"});
    const YAML::Node List = Top["findings"];
    require(List.IsSequence() || List.IsNull(), List,
            "'findings' must be a list");
    for (const YAML::Node &Item : List) {
      requireKeys(Item, {"file", "check", "code"}, {"function", "count"});
      add(Accepted,
          {asUtf8((Folder / textAt(Item, "file")).lexically_normal().string()),
           textAt(Item, "check"), textAt(Item, "function"),
           textAt(Item, "code")},
          countOf(Item));
    }
  } catch (const YAML::Exception &Wrong) {
    return createStringError(formatv("{0}:{1}: {2}", displayPath(File),
                                     Wrong.mark.line + 1, Wrong.msg));
  }
  return Error::success();
}

Error Baseline::write() const {
  const std::filesystem::path Folder = asUtf8(sys::path::parent_path(File));
  YAML::Emitter Yaml;
  Yaml << YAML::Comment("Findings that warptidy accepts. Paths are relative "
                        "to this file.")
       << YAML::BeginMap << "version" << FormatVersion << "findings"
       << YAML::BeginSeq;
  for (const auto &[Found, Known] : Accepted) {
    Yaml
        << YAML::BeginMap << "file"
        << std::filesystem::path(Found.File).lexically_relative(Folder).string()
        << "check" << Found.Check;
    if (!Found.Function.empty())
      Yaml << "function" << Found.Function;
    Yaml << "code" << YAML::DoubleQuoted << Known.Code;
    if (Known.Count > 1)
      Yaml << "count" << Known.Count;
    Yaml << YAML::EndMap;
  }
  Yaml << YAML::EndSeq << YAML::EndMap;
  return writeFile(File, std::string(Yaml.c_str()) + '\n');
}

void Baseline::apply(Report &Outcome) const {
  SourceTexts Texts(Outcome);
  std::map<Identity, unsigned> Seen;
  for (ReportedFinding &Found : std::exchange(Outcome.Findings, {})) {
    const auto Known = Accepted.find(Identity::of(Found, Texts).compact());
    if (Known != Accepted.end()) {
      const unsigned Count = Known->second.Count;
      if (++Seen[Known->first] <= Count) {
        Outcome.Accepted.insert(Found.key());
        continue;
      }
      Found.Notes.push_back(
          {Found.At, formatv("the baseline accepts {0} on the same code; the "
                             "new one may be further up",
                             counted(Count, "finding"))});
    }
    Outcome.Findings.push_back(std::move(Found));
  }
}

void Baseline::update(const Report &Outcome, Scope WasChecked) {
  SourceTexts Texts(Outcome);
  Entries Now;
  for (const ReportedFinding &Found : Outcome.Findings)
    add(Now, Identity::of(Found, Texts), 1);
  for (const auto &[Found, Old] : Accepted)
    if (!WasChecked(Found.File, Found.Check) && Now[Found].Count < Old.Count)
      Now[Found] = Old;
  Accepted = std::move(Now);
}

} // namespace warptidy
