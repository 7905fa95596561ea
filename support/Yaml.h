// Checks on YAML that users write. They throw a YAML::Exception, which has the
// line.

#ifndef WARPTIDY_SUPPORT_YAML_H
#define WARPTIDY_SUPPORT_YAML_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include <yaml-cpp/yaml.h>

namespace warptidy {

void require(bool Holds, const YAML::Node &At, const llvm::Twine &Otherwise);

/// \p Map has no other keys, and none twice.
void requireKeys(const YAML::Node &Map, llvm::ArrayRef<llvm::StringRef> Needed,
                 llvm::ArrayRef<llvm::StringRef> Optional = {});

} // namespace warptidy

#endif
