#include "driver/options/CommandLine.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;
using namespace llvm::opt;

namespace warptidy {
namespace {

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

// The generated rows name it where they have no alias and no group.
constexpr unsigned OPT_INVALID = NoOption; // NOLINT(*-identifier-naming)

constexpr OptTable::Info Rows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

struct Table : GenericOptTable {
  Table() : GenericOptTable(OptionStrTable, OptionPrefixesTable, Rows) {}
};

const Table &table() {
  static const Table Instance;
  return Instance;
}

} // namespace

Expected<CommandLine> CommandLine::parse(ArrayRef<const char *> Words,
                                         OptionSet Known) {
  unsigned Last = 0, Missing = 0;
  InputArgList Parsed =
      table().ParseArgs(Words, Last, Missing, Visibility(Known));
  if (Missing)
    return createStringError("option '" + Twine(Words[Last]) +
                             "' needs a value");
  return CommandLine(std::move(Parsed), Known);
}

void CommandLine::printHelp(OptionSet Known, const std::string &Usage,
                            const std::string &Purpose) {
  table().printHelp(outs(), Usage.c_str(), Purpose.c_str(), false, false,
                    Visibility(Known));
}

std::vector<std::string> CommandLine::otherWords() const {
  std::vector<std::string> Words;
  // By position, since the table drops empty words.
  BitVector IsOwn(Parsed.getNumInputArgStrings());
  for (const Arg *Each : Parsed) {
    const Arg &Written = Each->getAlias() ? *Each->getAlias() : *Each;
    const Option::OptionClass Kind = Written.getOption().getKind();
    if (Kind != Option::InputClass && Kind != Option::UnknownClass)
      IsOwn.set(Written.getIndex(),
                Written.getIndex() + 1 + (Kind == Option::SeparateClass));
  }
  for (const unsigned Index : IsOwn.flip().set_bits())
    Words.emplace_back(Parsed.getArgString(Index));
  return Words;
}

std::vector<std::string> CommandLine::spell(ArrayRef<OptionId> Ids) const {
  std::vector<std::string> Words;
  for (const OptionId Id : Ids)
    for (const Arg *Each : Parsed.filtered(Id)) {
      Words.push_back(table().getOptionPrefixedName(Id).str());
      if (Each->getNumValues())
        Words.back() += std::string("=") + Each->getValue();
    }
  return Words;
}

Error CommandLine::rejectUnknown() const {
  const std::vector<std::string> Unknown = all(OPT_UNKNOWN);
  if (Unknown.empty())
    return Error::success();
  std::string Nearest;
  const bool IsNear =
      table().findNearest(Unknown[0], Nearest, Visibility(Known)) <= 2;
  return createStringError("unknown option '" + Unknown[0] + "'" +
                           (IsNear ? "; did you mean '" + Nearest + "'?" : ""));
}

Error CommandLine::mustBe(OptionId Id, const Twine &What) const {
  return createStringError(table().getOptionPrefixedName(Id) + " must be " +
                           What + ", not '" + text(Id) + "'");
}

Error CommandLine::rejectEmpty(ArrayRef<OptionId> Ids) const {
  for (const OptionId Id : Ids)
    if (has(Id) && text(Id).empty())
      return createStringError(table().getOptionPrefixedName(Id) +
                               " needs a file");
  return Error::success();
}

} // namespace warptidy
