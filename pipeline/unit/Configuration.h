// Which checks run on a file and with what options, from `.clang-tidy` files
// and `--checks`. Nothing that would load or run code is taken from them.

#ifndef WARPTIDY_PIPELINE_UNIT_CONFIGURATION_H
#define WARPTIDY_PIPELINE_UNIT_CONFIGURATION_H

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace warptidy {

struct Settings {
  std::set<std::string> Checks;
  clang::tidy::ClangTidyOptions::OptionMap CheckOptions;
  /// Valid regular expressions, or empty.
  std::string HeaderFilter, ExcludeHeaderFilter;
  /// The folders with a `.clang-tidy`, from which the filters may start.
  std::vector<std::string> Origins;
  /// How often a unit may be parsed again with a switch flipped.
  unsigned MaxVariants = 4;
  /// The major version of CUDA that the code must build with, if one is named.
  std::optional<unsigned> TargetVersion;

  /// The key of `.clang-tidy` that keeps \p File out of the report; or empty.
  llvm::StringRef keyHiding(llvm::StringRef File) const;
};

class Configuration {
public:
  /// \p Globs are applied last, as clang-tidy applies `--checks`.
  static llvm::Expected<Configuration> create(llvm::StringRef Globs);

  llvm::Expected<const Settings &> forFolder(llvm::StringRef Folder);

private:
  std::string Globs;
  std::map<std::string, Settings, std::less<>> ByFolder;
};

} // namespace warptidy

#endif
