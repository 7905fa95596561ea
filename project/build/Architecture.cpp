#include "project/build/Architecture.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {

std::string Architecture::str() const {
  static constexpr const char *Suffixes[] = {"", "f", "a"};
  return "sm_" + utostr(Number) + Suffixes[Features];
}

std::map<std::string, unsigned, std::less<>> Architecture::macros() const {
  std::map<std::string, unsigned, std::less<>> Macros = {
      {"__CUDA_ARCH__", Number * 10}};
  if (Features != Portable)
    Macros["__CUDA_ARCH_FAMILY_SPECIFIC__"] = Number * 10;
  if (Features == Specific) {
    Macros["__CUDA_ARCH_SPECIFIC__"] = Number * 10;
    Macros["__CUDA_ARCH_FEAT_SM" + utostr(Number) + "_ALL"] = 1;
  }
  return Macros;
}

Architectures architecturesIn(StringRef Text) {
  // As CUDA 13 has them.
  if (Text == "all")
    return {{75}, {80},  {86},  {87},  {88},  {89},
            {90}, {100}, {103}, {110}, {120}, {121}};
  if (Text == "all-major")
    return {{75}, {80}, {90}, {100}, {110}, {120}};
  SmallVector<StringRef> Names;
  SplitString(Text, Names, " ,=[]\"'\\");
  Architectures Found;
  for (StringRef Name : Names)
    if (unsigned Number = 0;
        (Name.consume_front("sm_") || Name.consume_front("compute_") ||
         Name.consume_front("lto_") || Name.consume_front("cc")) &&
        !Name.consumeInteger(10, Number))
      Found.insert({Number, Name == "a"   ? Architecture::Specific
                            : Name == "f" ? Architecture::Family
                                          : Architecture::Portable});
  return Found;
}

bool describesArchitecture(StringRef Name) {
  return Name.starts_with("__CUDA_ARCH") && Name != "__CUDA_ARCH_LIST__";
}

} // namespace warptidy
