// The macros, functions and classes that repairs add to a program. Users'
// source holds them, so their names and meaning never change.

#ifndef WARPTIDY_REWRITERS_DEFINITIONS_H
#define WARPTIDY_REWRITERS_DEFINITIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace warptidy {

struct Definition {
  llvm::StringRef Name;
  /// The macro that tells whether it is defined; for a macro, its own name.
  llvm::StringRef Guard;
  /// Where `fix` puts it if several files need it.
  llvm::StringRef Header;
  llvm::StringRef Lines;

  /// The lines within their guard.
  std::string text() const;
};

llvm::ArrayRef<Definition> allDefinitions();
const Definition &definitionOf(llvm::StringRef Name);

} // namespace warptidy

#endif
