// The lines of the files that a report refers to, read on demand. A file that
// cannot be read has no lines.

#ifndef WARPTIDY_REPORT_SOURCETEXTS_H
#define WARPTIDY_REPORT_SOURCETEXTS_H

#include "report/Report.h"

namespace warptidy {

class SourceText {
public:
  explicit SourceText(std::string Bytes);

  llvm::StringRef bytes() const { return Bytes; }
  bool isUtf8() const { return IsUtf8; }
  /// False if the file was not read, or is too short for one of \p Edits.
  bool holds(llvm::ArrayRef<Edit> Edits) const;
  unsigned lineCount() const;
  /// Without its line end. Lines count from 1, and end where Clang's do.
  llvm::StringRef line(unsigned Number) const;
  /// The size of the text, for a line that it does not have.
  unsigned startOf(unsigned Line) const;
  unsigned lineAt(unsigned Offset) const;
  /// What browsers and SARIF call the column that is \p Column in bytes.
  unsigned utf16Column(unsigned Line, unsigned Column) const;

private:
  std::string Bytes;
  bool IsUtf8;
  std::vector<unsigned> Starts;
};

class SourceTexts {
public:
  explicit SourceTexts(const Report &Outcome) : InMemory(Outcome.Texts) {}

  const SourceText &operator[](const std::string &File);

private:
  const FileTexts &InMemory;
  std::map<std::string, SourceText> Loaded;
};

/// Source text may be in any encoding; what is not UTF-8 becomes U+FFFD.
std::string asUtf8(llvm::StringRef Text);

} // namespace warptidy

#endif
