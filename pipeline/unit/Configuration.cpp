#include "pipeline/unit/Configuration.h"
#include "checkers/common/Checks.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/GlobList.h"
#include "cuda/Removed.h"
#include "project/SourceTree.h"
#include "support/Files.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace clang::tidy;
using namespace llvm;

namespace warptidy {
namespace {

SmallVector<StringRef> splitGlobs(StringRef List) {
  SmallVector<StringRef> Globs;
  SplitString(List, Globs, ", \t\r\n");
  return Globs;
}

Expected<ClangTidyOptions> parseFile(const std::string &File) {
  Expected<std::unique_ptr<MemoryBuffer>> Text = readBuffer(File);
  if (!Text)
    return Text.takeError();
  // Until release 18, --dump-config wrote this key into every file.
  static const Regex Retired(
      R"((^|[{,]) *["']?AnalyzeTemporaryDtors["']? *: *["']?[A-Za-z]*["']? *,?)",
      Regex::Newline);
  const std::string Current = Retired.sub("\\1", (*Text)->getBuffer());
  std::string Complaint;
  ErrorOr<ClangTidyOptions> Options = parseConfigurationWithDiags(
      {Current, File}, [&](const SMDiagnostic &Problem) {
        if (Complaint.empty())
          Complaint = formatv("{0}:{1}: {2}", displayPath(File),
                              Problem.getLineNo(), Problem.getMessage());
      });
  if (!Options)
    return createStringError(Complaint);
  for (const auto &Filter :
       {Options->HeaderFilterRegex, Options->ExcludeHeaderFilterRegex})
    if (Filter && !Filter->empty() && !Regex(*Filter).isValid(Complaint))
      return createStringError(
          formatv("{0}: '{1}' is not a regular expression: {2}",
                  displayPath(File), *Filter, Complaint));
  return std::move(*Options);
}

/// The nearest `.clang-tidy`, over those that it inherits from.
Expected<ClangTidyOptions> readOptions(StringRef Folder) {
  if (Folder.empty())
    return ClangTidyOptions();
  const std::string File = joinPath(Folder, ".clang-tidy");
  if (!sys::fs::is_regular_file(File))
    return readOptions(sys::path::parent_path(Folder));
  Expected<ClangTidyOptions> Own = parseFile(File);
  if (!Own || !Own->InheritParentConfig.value_or(false))
    return Own;
  Expected<ClangTidyOptions> Outer =
      readOptions(sys::path::parent_path(Folder));
  if (Outer)
    Outer->mergeWith(*Own, /*Order=*/Folder.count('/'));
  return Outer;
}

} // namespace

StringRef Settings::keyHiding(StringRef File) const {
  if (kindOf(File) != FileKind::Header ||
      (HeaderFilter.empty() && ExcludeHeaderFilter.empty()))
    return "";
  // clang-tidy matches a path as the command's -I spells it.
  std::vector<std::string> Spellings = {File.str()};
  for (const StringRef Origin : Origins)
    if (StringRef Below = File;
        Below.consume_front(Origin) && Below.consume_front("/"))
      append_values(Spellings, Below.str(), "./" + Below.str());
  const auto Matches = [&](const std::string &Filter) {
    const Regex Pattern(Filter);
    return any_of(Spellings,
                  [&](StringRef Path) { return Pattern.match(Path); });
  };
  if (!ExcludeHeaderFilter.empty() && Matches(ExcludeHeaderFilter))
    return "ExcludeHeaderFilterRegex";
  // A filter that was written for C++ lists only its extensions.
  for (std::string Path : std::vector(Spellings))
    if (Path.ends_with(".cuh")) {
      Path.resize(Path.size() - StringRef("cuh").size());
      append_values(Spellings, Path + "h", Path + "hpp");
    }
  return HeaderFilter.empty() || Matches(HeaderFilter) ? ""
                                                       : "HeaderFilterRegex";
}

Expected<Configuration> Configuration::create(StringRef Globs) {
  for (const StringRef Glob : splitGlobs(Globs))
    if (const GlobList Pattern(Glob.ltrim('-'));
        none_of(allChecks(),
                [&](StringRef Check) { return Pattern.contains(Check); }))
      return createStringError("'" + Glob +
                               "' in --checks matches no check; 'warptidy "
                               "explain' lists them");
  Configuration Config;
  Config.Globs = Globs;
  return Config;
}

Expected<const Settings &> Configuration::forFolder(StringRef Folder) {
  if (const auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return Known->second;
  Expected<ClangTidyOptions> Options = readOptions(Folder);
  if (!Options)
    return Options.takeError();

  // A project's "-*" is meant for clang-tidy's own checks.
  std::string List = "*";
  const std::string Configured = Options->Checks.value_or("");
  for (const StringRef Glob : splitGlobs(Configured))
    if (Glob.ltrim('-').starts_with("cuda-"))
      List += "," + Glob.str();
  const GlobList Enabled(List + "," + join(splitGlobs(Globs), ","));

  Settings Found;
  if (const auto Budget = Options->CheckOptions.find("CudaMaxVariants");
      Budget != Options->CheckOptions.end() &&
      !to_integer(Budget->second.Value, Found.MaxVariants, 10))
    return createStringError("option 'CudaMaxVariants': '" +
                             Budget->second.Value + "' is not a count");
  for (const std::string &Key :
       {TargetVersionOption.str(),
        (RemovedCheck + "." + TargetVersionOption).str()})
    if (const auto Version = Options->CheckOptions.find(Key);
        Version != Options->CheckOptions.end() &&
        !Version->second.Value.empty()) {
      Found.TargetVersion = parseCudaVersion(Version->second.Value);
      if (!Found.TargetVersion)
        return createStringError(
            formatv("option '{0}': '{1}' is not a CUDA version from {2} to {3}",
                    Key, Version->second.Value, OldestCuda, NewestCuda));
    }
  for (const std::string &Check : allChecks())
    if (Enabled.contains(Check))
      Found.Checks.insert(Check);
  Found.CheckOptions = std::move(Options->CheckOptions);
  Found.HeaderFilter = Options->HeaderFilterRegex.value_or("");
  Found.ExcludeHeaderFilter = Options->ExcludeHeaderFilterRegex.value_or("");
  for (StringRef Above = Folder; !Above.empty();
       Above = sys::path::parent_path(Above))
    if (sys::fs::is_regular_file(joinPath(Above, ".clang-tidy")))
      Found.Origins.push_back(Above.str());
  return ByFolder[Folder.str()] = std::move(Found);
}

} // namespace warptidy
