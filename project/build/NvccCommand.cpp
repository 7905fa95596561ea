#include "project/build/NvccCommand.h"
#include "project/build/Shell.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace warptidy {

// Each option is "short|long", or one name that serves as both.
static constexpr StringLiteral Switches =
    "cuda cubin fatbin ptx optix-ir ltoir E|preprocess M|generate-dependencies "
    "MM|generate-nonsystem-dependencies MD|generate-dependencies-with-compile "
    "MMD|generate-nonsystem-dependencies-with-compile "
    "MP|generate-dependency-targets c|compile dc|device-c dw|device-w "
    "dlink|device-link link lib run objtemp|objdir-as-tempdir "
    "allow-unsupported-compiler use-local-env force-cl-env-setup pg|profile "
    "g|debug G|device-debug lineinfo|generate-line-info dlto|dlink-time-opt "
    "lto gen-opt-lto noeh|no-exceptions shared "
    "nohdinitlist|no-host-device-initializer-list "
    "nohdmoveforward|no-host-device-move-forward expt-relaxed-constexpr "
    "extended-lambda expt-extended-lambda m64 forward-unknown-to-host-compiler "
    "forward-unknown-to-host-linker forward-unknown-opts "
    "noprof|dont-use-profile dryrun v|verbose fdevice-syntax-only keep "
    "save-temps clean|clean-targets nodlink|no-device-link use_fast_math "
    "extra-device-vectorization w|disable-warnings keep-device-functions "
    "src-in-ptx|source-in-ptx restrict Wreorder Wdefault-stream-launch "
    "Wmissing-launch-bounds Wext-lambda-captures-this "
    "Wno-deprecated-declarations Wno-deprecated-gpu-targets "
    "res-usage|resource-usage ewp|extensible-whole-program no-compress "
    "qpp-config astoolspatch|compile-as-tools-patch code-ls|list-gpu-code "
    "arch-ls|list-gpu-arch err-no|display-error-number "
    "no-err-no|no-display-error-number aug-hls|augment-host-linker-script "
    "r|relocatable-link reloc-ptx|relocatable-ptx jobserver h|help V|version "
    "no-align-double deviceemu|device-emulation m32";
static constexpr StringLiteral ValueOptions =
    "o|output-file odir|output-directory ccbin|compiler-bindir "
    "arbin|archiver-binary cudart cudadevrt ldir|libdevice-directory "
    "target-dir|target-directory O|optimize Ofc|Ofast-compile dopt "
    "ftemplate-backtrace-limit ftemplate-depth x std m|machine "
    "static-global-template-stub device-entity-has-hidden-visibility t|threads "
    "split-compile split-compile-extended fdevice-time-trace keep-dir time "
    "idp|input-drive-prefix ddp|dependency-drive-prefix dp|drive-prefix "
    "MF|dependency-output "
    "MT|dependency-target-name arch|gpu-architecture gencode|generate-code "
    "rdc|relocatable-device-code maxrregcount ftz prec-div prec-sqrt fmad "
    "default-stream hls|host-linker-script brief-diag|brief-diagnostics "
    "jtd|jump-table-density device-stack-protector compress-mode frandom-seed "
    "sanitize gpu-name host-compilation";
static constexpr StringLiteral ListOptions =
    "include|pre-include l|library D|define-macro U|undefine-macro "
    "I|include-path isystem|system-include L|library-path "
    "opt-info|optimization-info Xcompiler|compiler-options "
    "Xlinker|linker-options Xarchive|archive-options Xptxas|ptxas-options "
    "Xnvlink|nvlink-options run-args code|gpu-code e|entries Werror diag-error "
    "diag-suppress diag-warn optf|options-file Xopencc|opencc-options "
    "Xcudafe|cudafe-options Xcicc|cicc-options Xfatbin|fatbin-options";

namespace {

enum class Takes { Nothing, Value, List };

struct Spelling {
  StringRef Name;
  Takes Kind;
};

} // namespace

static const StringMap<Spelling> &spellings() {
  static const StringMap<Spelling> Table = [] {
    StringMap<Spelling> Result;
    const auto Add = [&](StringRef Options, Takes Kind) {
      for (const StringRef Option : split(Options, ' ')) {
        const auto [Short, Long] = Option.split('|');
        Result[("-" + Short).str()] = {Short, Kind};
        Result[("--" + (Long.empty() ? Short : Long)).str()] = {Short, Kind};
      }
    };
    Add(Switches, Takes::Nothing);
    Add(ValueOptions, Takes::Value);
    Add(ListOptions, Takes::List);
    return Result;
  }();
  return Table;
}

/// Whether \p Word is a one-letter option with its value attached.
static bool hasAttachedValue(StringRef Word) {
  if (Word.size() < 3 || Word[0] != '-')
    return false;
  return StringRef("DUIlL").contains(Word[1]) ||
         (StringRef("Ot").contains(Word[1]) && isDigit(Word[2]));
}

/// A comma does not separate inside double quotes or after a backslash.
static std::vector<std::string> listItems(StringRef List) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  while (!List.empty()) {
    if (List.consume_front("\\,")) {
      Items.back() += ',';
    } else if (!Quoted && List.consume_front(",")) {
      Items.emplace_back();
    } else {
      Quoted ^= List.front() == '"';
      Items.back() += List.front();
      List = List.drop_front();
    }
  }
  erase(Items, "");
  return Items;
}

static Error parseInto(NvccCommand &Command, ArrayRef<std::string> Arguments,
                       StringRef Directory, unsigned Depth);

static Error readOptionsFile(NvccCommand &Command, StringRef Name,
                             StringRef Directory, unsigned Depth) {
  constexpr unsigned MaxDepth = 15;
  const std::string Path = absolutePath(Name, Directory);
  if (Depth > MaxDepth)
    return createStringError("options file '" + Path + "' includes itself");
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  return parseInto(Command, shellWords(*Text), Directory, Depth + 1);
}

static Error parseInto(NvccCommand &Command, ArrayRef<std::string> Arguments,
                       StringRef Directory, unsigned Depth) {
  while (!Arguments.empty()) {
    const StringRef Word = Arguments.consume_front();
    auto [Name, Value] = Word.split('=');
    if (!spellings().contains(Name) && hasAttachedValue(Word)) {
      Name = Word.take_front(2);
      Value = Word.drop_front(2);
    }
    const auto Known = spellings().find(Name);
    if (Known == spellings().end()) {
      Command.Rest.push_back(Word.str());
      continue;
    }
    const Spelling &Option = Known->second;
    // As for the host compiler, a bare -O is a level of its own.
    if (Word == "-O" && (Arguments.empty() || !isDigit(Arguments[0][0]))) {
      Value = "1";
    } else if (Option.Kind != Takes::Nothing && Name == Word) {
      if (Arguments.empty())
        return createStringError("option '" + Word + "' needs a value");
      Value = Arguments.consume_front();
    }
    if (Option.Kind != Takes::List) {
      Command.Options.push_back({Option.Name, Value.str()});
      continue;
    }
    for (std::string &Item : listItems(Value)) {
      if (Option.Name != "optf")
        Command.Options.push_back({Option.Name, std::move(Item)});
      else if (Error Failure = readOptionsFile(Command, Item, Directory, Depth))
        return Failure;
    }
  }
  return Error::success();
}

Expected<NvccCommand> NvccCommand::parse(ArrayRef<std::string> Arguments,
                                         StringRef Directory) {
  NvccCommand Command;
  if (Error Failure = parseInto(Command, Arguments, Directory, 0))
    return Failure;
  return Command;
}

std::optional<StringRef> NvccCommand::last(StringRef Name) const {
  for (const Option &Given : reverse(Options))
    if (Given.Name == Name)
      return Given.Value;
  return std::nullopt;
}

std::vector<std::string> NvccCommand::hostFlags() const {
  std::vector<std::string> Flags;
  for (const Option &Given : Options)
    if (Given.Name == "Xcompiler")
      append_range(Flags, shellWords(Given.Value));
  return Flags;
}

Architectures NvccCommand::targets() const {
  Architectures Targets = architecturesIn(last("arch").value_or(""));
  for (const Option &Given : Options)
    if (Given.Name == "gencode") {
      const StringRef Value = Given.Value;
      Targets.merge(
          architecturesIn(Value.substr(Value.find("arch=")).split(',').first));
    }
  // Old toolkits took a real architecture alone.
  if (Targets.empty())
    for (const Option &Given : Options)
      if (Given.Name == "code" || Given.Name == "gpu-name")
        Targets.merge(architecturesIn(Given.Value));
  return Targets;
}

} // namespace warptidy
