#include "frontend/Invocation.h"
#include "analysis/OpaqueCode.h"
#include "frontend/NvccSpelling.h"
#include "frontend/Toolchain.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;
using namespace llvm;

namespace warptidy {

Expected<std::unique_ptr<CompilerInvocation>>
invocationFor(const Arguments &Args, StringRef File) {
  const std::string Driver = toolPath("clang"), Input = File.str();
  std::vector<const char *> Argv = {Driver.c_str(), "-fsyntax-only"};
  for (const std::string &Arg : Args)
    Argv.push_back(Arg.c_str());
  Argv.push_back(Input.c_str());

  DiagnosticOptions Style;
  TextDiagnosticBuffer Complaints;
  CreateInvocationOptions Options;
  Options.Diags = CompilerInstance::createDiagnostics(
      *vfs::getRealFileSystem(), Style, &Complaints, /*ShouldOwnClient=*/false);
  std::unique_ptr<CompilerInvocation> Invocation =
      createInvocation(Argv, Options);
  if (Complaints.err_begin() != Complaints.err_end())
    return createStringError(Complaints.err_begin()->second);
  if (!Invocation)
    return createStringError("Clang does not accept its flags");
  return Invocation;
}

Expected<std::unique_ptr<CompilerInstance>>
createCompiler(const Arguments &Args, StringRef File,
               DiagnosticConsumer &Listener) {
  Expected<std::unique_ptr<CompilerInvocation>> Invocation =
      invocationFor(Args, File);
  if (!Invocation)
    return Invocation.takeError();
  // The cache does its own validation, once a run and not once a file.
  (*Invocation)->getPreprocessorOpts().DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
  auto Compiler = std::make_unique<CompilerInstance>(std::move(*Invocation));
  Compiler->createVirtualFileSystem(respellingFileSystem());
  Compiler->createDiagnostics(&Listener, /*ShouldOwnClient=*/false);
  // After a fatal error Sema instantiates no more templates.
  Compiler->getDiagnostics().setFatalsAsError(true);
  return Compiler;
}

void substituteTexts(CompilerInstance &Compiler, const FileTexts &Texts) {
  // A remapping would not find a new file through a path with "..".
  const auto NewFiles = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  bool HasNewFiles = false;
  for (const auto &[File, Text] : Texts) {
    auto Buffer = MemoryBuffer::getMemBufferCopy(respellForClang(Text), File);
    if (sys::fs::exists(File))
      Compiler.getPreprocessorOpts().addRemappedFile(File, Buffer.release());
    else
      HasNewFiles |= NewFiles->addFile(File, 0, std::move(Buffer));
  }
  if (!HasNewFiles)
    return;
  std::ignore = NewFiles->setCurrentWorkingDirectory(canonicalPath("."));
  const auto Both = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(NewFiles);
  Both->pushOverlay(Compiler.getVirtualFileSystemPtr());
  Compiler.setVirtualFileSystem(Both);
}

std::string messageOf(const Diagnostic &Info) {
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  return hideOpaqueTypes(std::string(Message));
}

bool leavesTreeWhole(unsigned DiagnosticID) {
  return is_contained<unsigned>(
      {diag::err_ref_bad_target, diag::err_ref_bad_target_global_initializer,
       diag::err_capture_bad_target, diag::err_cuda_device_exceptions,
       diag::err_cuda_vla, diag::err_cuda_nonstatic_constdev,
       diag::err_cuda_host_shared, diag::err_variadic_device_fn,
       diag::err_target_unsupported_type},
      DiagnosticID);
}

} // namespace warptidy
