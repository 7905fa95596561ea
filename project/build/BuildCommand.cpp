#include "project/build/BuildCommand.h"

using namespace llvm;

namespace warptidy {

static std::vector<std::string> valuesOf(ArrayRef<StringRef> Options,
                                         ArrayRef<std::string> Flags) {
  std::vector<std::string> Values;
  while (!Flags.empty()) {
    StringRef Flag = Flags.consume_front();
    if (any_of(Options,
               [&](StringRef Name) { return Flag.consume_front(Name); }))
      Values.emplace_back(Flag.empty() && !Flags.empty() ? Flags.consume_front()
                                                         : Flag);
  }
  return Values;
}

bool choosesHipForNvidia(StringRef Macro) {
  return Macro.starts_with("__HIP_PLATFORM_NV");
}

bool BuildCommand::isHipForNvidia() const {
  return any_of(valuesOf({"-D"}, ParseFlags), choosesHipForNvidia);
}

std::vector<std::string> includeFoldersIn(ArrayRef<std::string> Flags) {
  return valuesOf({"-I", "-isystem", "-iquote"}, Flags);
}

std::vector<std::string> forcedIncludesIn(ArrayRef<std::string> Flags) {
  return valuesOf({"-include", "-imacros"}, Flags);
}

std::vector<std::string> flagsForLanguage(ArrayRef<std::string> Flags,
                                          bool IsC) {
  std::vector<std::string> Kept = Flags;
  erase_if(Kept, [&](StringRef Flag) {
    return Flag.starts_with("-std=") && Flag.contains("++") == IsC;
  });
  return Kept;
}

} // namespace warptidy
