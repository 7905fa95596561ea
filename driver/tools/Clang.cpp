#include "driver/tools/Tools.h"
#include "frontend/Toolchain.h"
#include "clang/Basic/Stack.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/FrontendTool/Utils.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;
using namespace llvm;

namespace warptidy {

/// \p Argv is the program, `-cc1` and the flags.
static int runFrontend(ArrayRef<const char *> Argv, DiagnosticsEngine &Engine) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  auto Compiler = std::make_unique<CompilerInstance>();
  if (!CompilerInvocation::CreateFromArgs(Compiler->getInvocation(),
                                          Argv.drop_front(2), Engine, Argv[0]))
    return 1;
  Compiler->createVirtualFileSystem();
  Compiler->createDiagnostics();
  const bool Succeeded = ExecuteCompilerInvocation(Compiler.get());
  BuryPointer(std::move(Compiler));
  return Succeeded ? 0 : 1;
}

int clangMain(ArrayRef<const char *> Argv) {
  noteBottomOfStack();
  const StringRef Name = sys::path::filename(Argv[0]);
  DiagnosticOptions Style;
  TextDiagnosticPrinter Printer(errs(), Style);
  Printer.setPrefix(Name.str());
  DiagnosticsEngine Engine(DiagnosticIDs::create(), Style, &Printer,
                           /*ShouldOwnClient=*/false);
  Engine.setIgnoreAllWarnings(true);
  if (Argv.size() > 1 && StringRef(Argv[1]) == "-cc1")
    return runFrontend(Argv, Engine);

  SmallVector<const char *> Words(Argv);
  BumpPtrAllocator Expanded;
  if (Error Wrong = clang::driver::expandResponseFiles(
          Words, /*ClangCLMode=*/false, Expanded)) {
    WithColor::error(errs(), Name) << toString(std::move(Wrong)) << '\n';
    return 1;
  }
  clang::driver::Driver Planner(toolPath(Name), sys::getDefaultTargetTriple(),
                                Engine);
  const auto InThisProcess = [&](SmallVectorImpl<const char *> &Step) {
    return runFrontend(Step, Engine);
  };
  Planner.CC1Main = InThisProcess;
  const std::unique_ptr<clang::driver::Compilation> Steps(
      Planner.BuildCompilation(Words));
  SmallVector<std::pair<int, const clang::driver::Command *>> Failed;
  return !Steps || Steps->containsError() ||
         Planner.ExecuteCompilation(*Steps, Failed) != 0 || !Failed.empty();
}

} // namespace warptidy
