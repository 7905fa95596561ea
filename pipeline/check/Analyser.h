// Analyses a batch of units in worker processes, after readying the settings
// and the precompiled headers that they need.

#ifndef WARPTIDY_PIPELINE_CHECK_ANALYSER_H
#define WARPTIDY_PIPELINE_CHECK_ANALYSER_H

#include "frontend/CudaHeaders.h"
#include "frontend/PreludeCache.h"
#include "pipeline/check/ResultCache.h"
#include "pipeline/unit/Configuration.h"
#include "pipeline/unit/UnitResult.h"
#include "support/Workers.h"

namespace warptidy {

class Analyser {
public:
  Analyser(CudaHeaders Headers, Configuration Config, std::optional<Dim3> Block,
           WorkerLimits Limits)
      : Headers(std::move(Headers)), Config(std::move(Config)), Block(Block),
        Limits(Limits) {}

  /// From here on, units that did not change since an earlier run of this
  /// \p Version of the program are not analysed again.
  void keepResults(llvm::StringRef Version);

  /// One result for each unit, in their order. Fails on a broken `.clang-tidy`.
  llvm::Expected<std::vector<UnitResult>> analyse(llvm::ArrayRef<Unit> Units,
                                                  const FileTexts &Texts);
  llvm::Expected<const Settings &> settingsFor(llvm::StringRef Path);
  unsigned toolkitVersion() const { return Headers.version(); }
  bool hasToolkit() const { return !Headers.areBundled(); }
  bool isBlockGiven() const { return Block.has_value(); }

private:
  Prelude preludeOf(const Unit &Source) const;
  void store(llvm::ArrayRef<Prelude> Missing) const;
  void precompile(llvm::ArrayRef<const Unit *> Units);
  LibraryUse librariesOf(const Unit &Source, const Arguments &Args,
                         const FileTexts &Texts) const;
  /// Empty if the libraries are to be read as text.
  std::string layerFor(const Prelude &Wanted) const;
  /// Runs in a worker.
  UnitResult analyseOne(const Unit &Source, const Settings &Chosen,
                        const FileTexts &Texts) const;

  CudaHeaders Headers;
  Configuration Config;
  std::optional<Dim3> Block;
  WorkerLimits Limits;
  PreludeCache Cache;
  std::optional<ResultCache> Kept;
  /// Empty for a prelude that could not be precompiled.
  std::map<Prelude, std::string> Precompiled;
};

} // namespace warptidy

#endif
