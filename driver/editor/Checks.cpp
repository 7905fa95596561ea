// Chooses what clangd reports, and where its diagnostics link to.

#include "checkers/common/Checks.h"
#include "driver/editor/Seams.h"
#include "pipeline/unit/Configuration.h"
#include "report/Uri.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::clangd::ThreadsafeFS;
using clang::clangd::config::Provider;
using clang::tidy::ClangTidyOptions;

namespace clang::clangd {
warptidy::editor::TidyProvider provideDefaultChecks();
} // namespace clang::clangd

namespace warptidy::editor {

static bool isOurs(StringRef Check) { return is_contained(allChecks(), Check); }

/// Globs for the checks that `warptidy check` would run on \p File.
static std::string checksFor(StringRef File) {
  Configuration Config;
  Expected<const Settings &> Found =
      Config.forFolder(sys::path::parent_path(File));
  // clangd reports a broken .clang-tidy itself.
  if (errorToBool(Found.takeError()))
    return ",cuda-*";
  std::string Globs = ",-cuda-*";
  for (const std::string &Check : make_filter_range(Found->Checks, isOurs))
    Globs += "," + Check;
  return Globs;
}

TidyProvider provideClangTidyFiles(ThreadsafeFS &Files) {
  return [Read = stock::provideClangTidyFiles(Files),
          Defaults = clang::clangd::provideDefaultChecks()](
             ClangTidyOptions &Options, StringRef File) {
    Read(Options, File);
    // They apply only while the list is empty.
    Defaults(Options, File);
    Options.Checks = Options.Checks.value_or("") + checksFor(File);
  };
}

std::unique_ptr<Provider>
provideConfig(StringRef Name, const ThreadsafeFS &Files, bool Trusted) {
  static const std::unique_ptr<Provider> Defaults = Provider::fromYAMLFile(
                                             dataPath("clangd.yaml"), "", Files,
                                             /*Trusted=*/false),
                                         Projects = stock::provideConfig(
                                             Name, Files, Trusted);
  return Provider::combine({Defaults.get(), Projects.get()});
}

std::optional<bool> isFastTidyCheck(StringRef Check) {
  return isOurs(Check) ? true : stock::isFastTidyCheck(Check);
}

/// clangd takes every check to have a page on LLVM's site.
json::Value publishedDiagnostics(const void *Parameters) {
  json::Value Published = stock::publishedDiagnostics(Parameters);
  for (json::Value &Each : *Published.getAsObject()->getArray("diagnostics")) {
    json::Object &Shown = *Each.getAsObject();
    if (const StringRef Check = Shown.getString("code").value_or("");
        isOurs(Check))
      Shown["codeDescription"] =
          json::Object{{"href", asUri(dataPath("checks/" + Check + ".md"))}};
  }
  return Published;
}

} // namespace warptidy::editor
