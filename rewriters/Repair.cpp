#include "rewriters/Repair.h"

namespace warptidy {

bool Territory::conflictsWith(const Territory &Other) const {
  return (IsRewritten || Other.IsRewritten) &&
         llvm::any_of(Functions, [&](const std::string &Function) {
           return Other.Functions.contains(Function);
         });
}

void Repair::assume(const llvm::Twine &Fact) {
  Description +=
      (std::exchange(Safe, false) ? ", assuming that " : ", and that ") +
      Fact.str();
}

static std::string withLineEndsOf(llvm::StringRef File, unsigned Offset,
                                  llvm::StringRef Text) {
  const size_t LineEnd = File.find('\n', Offset) != llvm::StringRef::npos
                             ? File.find('\n', Offset)
                             : File.rfind('\n');
  if (LineEnd == llvm::StringRef::npos ||
      !File.take_front(LineEnd).ends_with("\r"))
    return Text.str();
  std::string Converted;
  for (const char Byte : Text) {
    if (Byte == '\n' && !Converted.ends_with('\r'))
      Converted += '\r';
    Converted += Byte;
  }
  return Converted;
}

void Repair::adoptLineEnds(const clang::SourceManager &Sources) {
  for (clang::FixItHint &Each :
       llvm::concat<clang::FixItHint>(Edits, Support)) {
    const auto [File, Offset] =
        Sources.getDecomposedExpansionLoc(Each.RemoveRange.getBegin());
    Each.CodeToInsert =
        withLineEndsOf(Sources.getBufferData(File), Offset, Each.CodeToInsert);
  }
}

Repair Repair::none(std::string Why) {
  Repair Result;
  Result.Description = std::move(Why);
  return Result;
}

} // namespace warptidy
