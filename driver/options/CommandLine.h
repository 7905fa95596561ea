// The words of a command, read by the table in Options.td.

#ifndef WARPTIDY_DRIVER_OPTIONS_COMMANDLINE_H
#define WARPTIDY_DRIVER_OPTIONS_COMMANDLINE_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Error.h"

namespace warptidy {

enum OptionId : unsigned {
  NoOption,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

/// Whose options are meant. The lowest bit is LLVM's.
enum OptionSet : unsigned {
  ForTop = 1 << 1,
  ForCheck = 1 << 2,
  ForFix = 1 << 3,
  ForConfirm = 1 << 4,
  ForMerge = 1 << 5,
  ForDatabase = 1 << 6,
  ForExplain = 1 << 7,
  ForRun = 1 << 8,
  ForCompare = 1 << 9,
  ForDevices = 1 << 10,
  ForClangd = 1 << 11,
};

/// It points into the words. Of an option that is given twice, the last counts.
class CommandLine {
public:
  /// Fails only if an option lacks its value.
  static llvm::Expected<CommandLine> parse(llvm::ArrayRef<const char *> Words,
                                           OptionSet Known);
  static void printHelp(OptionSet Known, const std::string &Usage,
                        const std::string &Purpose);

  bool has(OptionId Id) const { return Parsed.hasArg(Id); }
  /// Empty if it is not given.
  std::string text(OptionId Id) const {
    return Parsed.getLastArgValue(Id).str();
  }
  std::vector<std::string> all(OptionId Id) const {
    return Parsed.getAllArgValues(Id);
  }
  /// The files, and the options that are not in the set, in their order.
  std::vector<std::string> otherWords() const;
  /// Those of \p Ids that are given, each as one word such as "-p=build".
  std::vector<std::string> spell(llvm::ArrayRef<OptionId> Ids) const;
  llvm::Error rejectUnknown() const;

  /// These leave \p Value alone if the option is not given.
  template <std::unsigned_integral T>
  llvm::Error read(OptionId Id, T &Value) const {
    return !has(Id) || llvm::to_integer(text(Id), Value, 10)
               ? llvm::Error::success()
               : mustBe(Id, "a number");
  }
  template <typename T>
  llvm::Error
  read(OptionId Id, T &Value,
       std::initializer_list<std::pair<llvm::StringRef, T>> Choices) const {
    for (const auto &[Name, Meaning] : Choices)
      if (text(Id) == Name) {
        Value = Meaning;
        return llvm::Error::success();
      }
    return has(Id) ? mustBe(Id, "one of " +
                                    llvm::join(llvm::make_first_range(Choices),
                                               ", "))
                   : llvm::Error::success();
  }
  /// The complaint about the value of an option that is given.
  llvm::Error mustBe(OptionId Id, const llvm::Twine &What) const;
  /// For options that name a file.
  llvm::Error rejectEmpty(llvm::ArrayRef<OptionId> Ids) const;

private:
  CommandLine(llvm::opt::InputArgList Parsed, OptionSet Known)
      : Parsed(std::move(Parsed)), Known(Known) {}

  llvm::opt::InputArgList Parsed;
  OptionSet Known;
};

} // namespace warptidy

#endif
