// The results of units, kept between runs. One is used again only by the same
// program with the same options, and only if all that its analysis learnt from
// the disk still holds.

#ifndef WARPTIDY_PIPELINE_CHECK_RESULTCACHE_H
#define WARPTIDY_PIPELINE_CHECK_RESULTCACHE_H

#include "frontend/Dependencies.h"
#include "pipeline/unit/Configuration.h"
#include "pipeline/unit/UnitResult.h"

namespace warptidy {

/// Any number of processes may use the folder at once, and none waits.
class ResultCache {
public:
  /// \p OfRun tells apart the options that hold for all units. With no folder
  /// to write to, the cache stays empty.
  explicit ResultCache(llvm::StringRef OfRun);

  /// Where the result of a parse with \p Args is kept.
  std::string entryFor(const Unit &Source, const Arguments &Args,
                       const Settings &Chosen) const;

  std::optional<UnitResult> lookUp(const std::string &Entry);

  /// Runs \p Analyse, in a worker, and keeps its result if that can be
  /// repeated.
  UnitResult store(const std::string &Entry,
                   llvm::function_ref<UnitResult()> Analyse) const;

  void prune() const;

private:
  std::string Folder, Common;
  DiskState Disk;
};

} // namespace warptidy

#endif
