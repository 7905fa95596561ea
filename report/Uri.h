// Paths as URIs.

#ifndef WARPTIDY_REPORT_URI_H
#define WARPTIDY_REPORT_URI_H

#include "llvm/ADT/StringExtras.h"

namespace warptidy {

/// An absolute path gives a `file:` URI, and any other a relative one.
inline std::string asUri(llvm::StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (const char Byte : Path)
    Uri += llvm::isAlnum(Byte) || llvm::StringRef("/-._~").contains(Byte)
               ? std::string(1, Byte)
               : "%" + llvm::toHex(llvm::StringRef(&Byte, 1));
  return Uri;
}

} // namespace warptidy

#endif
