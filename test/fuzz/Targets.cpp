// libFuzzer targets for the parsers of this project. `--target=NAME` picks one;
// its seeds are in Inputs/NAME. Files are written to the working folder.

#include "analysis/execution/Execute.h"
#include "cuda/SourceScan.h"
#include "emulator/Profile.h"
#include "emulator/retarget/Ptx.h"
#include "project/build/BuildFiles.h"
#include "project/build/CommandReaders.h"
#include "project/build/Shell.h"
#include "support/Files.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/IR/Verifier.h"
#include <fstream>

using namespace llvm;
using namespace warptidy;

namespace {

void require(bool Holds, const char *Otherwise) {
  if (!Holds)
    report_fatal_error(Otherwise);
}

/// So that no input names a file elsewhere on the machine.
std::string withoutSlashes(std::string Text) {
  std::ranges::replace(Text, '/', '_');
  return Text;
}

std::string save(StringRef Name, const std::string &Text) {
  const std::string Path = absolutePath(Name);
  std::ofstream(Path) << withoutSlashes(Text);
  return Path;
}

void requireHarmless(const BuildCommand &Command) {
  for (ArrayRef<std::string> Flags = Command.ParseFlags; !Flags.empty();) {
    const StringRef Flag = Flags.consume_front();
    if (is_contained(
            {"-isystem", "-iquote", "-idirafter", "-include", "-imacros"},
            Flag)) {
      require(!Flags.empty(), "a flag lacks its value");
      Flags.consume_front();
    } else {
      require(Flag.size() > 2 &&
                  (is_contained({"-D", "-U", "-I"}, Flag.take_front(2)) ||
                   Flag.starts_with("-std=")),
              "a flag that may load something was kept");
    }
  }
}

void judge(Expected<std::vector<Compilation>> Read) {
  if (!Read)
    return consumeError(Read.takeError());
  for (const Compilation &Command : *Read)
    requireHarmless(Command.Shared);
  judgeRoutes(findRoutes(*Read));
}

void nvccCommand(const std::string &Text) {
  save("options", Text);
  if (const auto Command = expectedToOptional(
          translateFlags(shellWords(withoutSlashes(Text)), "")))
    requireHarmless(*Command);
  std::vector<std::string> Exported;
  judge(readShellLine("nvcc " + withoutSlashes(Text), "", Exported));
}

void buildLog(const std::string &Text) {
  judge(readLog(save("log", Text), {absolutePath(".")}));
}

void makefile(const std::string &Text) {
  judgeRoutes(routesInMakefile(save("Makefile", Text)));
}

void cmakeLists(const std::string &Text) {
  judgeRoutes(routesInCMakeLists(save("CMakeLists.txt", Text)));
}

void source(const std::string &Text) {
  for (const KernelText &Kernel : scanTokens(Text).Kernels)
    require(StringRef(Text).substr(Kernel.Offset).starts_with(Kernel.Name) &&
                StringRef(Text).substr(Kernel.Body).starts_with("{"),
            "a kernel is not where the scan says");
}

void analysedPtx(const std::string &Text) {
  std::string Code;
  raw_string_ostream Out(Code);
  Out << "void k(int *p) { int a = p[0], b; asm volatile(\"";
  Out.write_escaped(Text);
  Out << R"(" : "+r"(a), "=r"(b) : "r"(a), "l"(p)); p[a] = b; })";
  clang::IgnoringDiagConsumer Quiet;
  const auto Unit = clang::tooling::buildASTFromCodeWithArgs(
      Code,
      {"--target=nvptx64", "-march=sm_90", "-nostdinc", "--cuda-path=.",
       "-Wno-trigraphs"},
      "k.cpp", "clang", std::make_shared<clang::PCHContainerOperations>(),
      clang::tooling::getClangStripDependencyFileAdjuster(), {}, &Quiet);
  require(Unit != nullptr, "Clang did not start");
  Launch Start;
  Start.Block = {64};
  execute(*cast<clang::FunctionDecl>(*Unit->top_level_begin()), Start);
}

void emulatedPtx(const std::string &Text) {
  LLVMContext Context;
  Module IR("fuzz", Context);
  IRBuilder<> B(Context);
  Function *F = Function::Create(
      FunctionType::get(StructType::get(B.getInt32Ty(), B.getFloatTy()),
                        {B.getInt32Ty(), B.getDoubleTy(), B.getPtrTy()}, false),
      GlobalValue::InternalLinkage, "ptx", IR);
  emulator::PtxTranslator::translate(*F, Text);
  require(!verifyModule(IR, &errs()), "the translation is not valid IR");
}

void profile(const std::string &Text) {
  try {
    for (const emulator::Profile &Device : emulator::parseProfiles(Text))
      require(Device.residentBlocks(1, 0) >= 0, "a profile holds no block");
  } catch (const std::runtime_error &Refusal) {
    require(*Refusal.what(), "a refusal names no cause");
  }
}

void (*Chosen)(const std::string &);

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(const int *Argc, char ***Argv) {
  const StringMap<decltype(Chosen)> Targets = {{"nvcc", nvccCommand},
                                               {"log", buildLog},
                                               {"makefile", makefile},
                                               {"cmake", cmakeLists},
                                               {"source", source},
                                               {"analysed-ptx", analysedPtx},
                                               {"emulated-ptx", emulatedPtx},
                                               {"profile", profile}};
  for (StringRef Word : ArrayRef(*Argv, *Argc))
    if (Word.consume_front("--target="))
      Chosen = Targets.lookup(Word);
  if (!Chosen)
    reportFatalUsageError("--target= takes one of " +
                          Twine(join(Targets.keys(), ", ")));
  save("host.cpp", "#pragma omp parallel\n");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Chosen(std::string(Data, Size));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
