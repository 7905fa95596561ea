// clangd is packaged as libraries without headers. The linker sends its calls
// of the functions below here; none needs the layout of a type of clangd's.

#ifndef WARPTIDY_DRIVER_EDITOR_SEAMS_H
#define WARPTIDY_DRIVER_EDITOR_SEAMS_H

#include "clang-tidy/ClangTidyOptions.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/JSON.h"

/// Declares a replacement, and under `stock::` what it replaces. The build
/// gives each symbol to `--wrap`; one that clangd lacks fails the link.
#define WARPTIDY_SEAM(Symbol, ...)                                             \
  __VA_ARGS__ __asm__("__wrap_" Symbol);                                       \
  namespace stock {                                                            \
  __VA_ARGS__ __asm__("__real_" Symbol);                                       \
  }

namespace clang::clangd {
class ThreadsafeFS;
namespace config {
class Provider {
public:
  virtual ~Provider();
  static std::unique_ptr<Provider> fromYAMLFile(llvm::StringRef File,
                                                llvm::StringRef Folder,
                                                const ThreadsafeFS &Files,
                                                bool Trusted);
  /// Later ones win. They must outlive the result.
  static std::unique_ptr<Provider> combine(std::vector<const Provider *> All);
};
} // namespace config
} // namespace clang::clangd

namespace warptidy::editor {

using TidyProvider = llvm::unique_function<void(clang::tidy::ClangTidyOptions &,
                                                llvm::StringRef File) const>;

/// clangd::CommandMangler::operator(), which sees every compile command.
WARPTIDY_SEAM("_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommand"
              "EN4llvm9StringRefE",
              void adjustCommand(const void *Mangler,
                                 clang::tooling::CompileCommand &Command,
                                 llvm::StringRef File))

WARPTIDY_SEAM(
    "_ZN5clang6clangd21provideClangTidyFilesERNS0_12ThreadsafeFSE",
    TidyProvider provideClangTidyFiles(clang::clangd::ThreadsafeFS &Files))

/// config::Provider::fromAncestorRelativeYAMLFiles, which reads `.clangd`.
WARPTIDY_SEAM("_ZN5clang6clangd6config8Provider29fromAncestorRelativeYAMLFilesE"
              "N4llvm9StringRefERKNS0_12ThreadsafeFSEb",
              std::unique_ptr<clang::clangd::config::Provider> provideConfig(
                  llvm::StringRef Name,
                  const clang::clangd::ThreadsafeFS &Files, bool Trusted))

/// clangd runs only the checks that it knows to be fast.
WARPTIDY_SEAM("_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE",
              std::optional<bool> isFastTidyCheck(llvm::StringRef Check))

/// clangd::toJSON(PublishDiagnosticsParams), the last step before the editor.
WARPTIDY_SEAM("_ZN5clang6clangd6toJSONERKNS0_24PublishDiagnosticsParamsE",
              llvm::json::Value publishedDiagnostics(const void *Parameters))

/// PrecompiledPreamble::Build, which compiles a file's includes once.
WARPTIDY_SEAM(
    "_ZN5clang19PrecompiledPreamble5BuildERKNS_18CompilerInvocationEPKN4llvm12M"
    "emoryBufferENS_14PreambleBoundsENS4_18IntrusiveRefCntPtrINS_17DiagnosticsE"
    "ngineEEENS9_INS4_3vfs10FileSystemEEESt10shared_ptrINS_22PCHContainerOperat"
    "ionsEEbNS4_9StringRefERNS_17PreambleCallbacksE",
    llvm::ErrorOr<clang::PrecompiledPreamble> buildPreamble(
        const clang::CompilerInvocation &Invocation,
        const llvm::MemoryBuffer *Text, clang::PreambleBounds Bounds,
        llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> Diagnostics,
        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
        std::shared_ptr<clang::PCHContainerOperations> Containers,
        bool InMemory, llvm::StringRef Storage,
        clang::PreambleCallbacks &Callbacks))

/// Precedes each parse of an open file, on the thread that runs its checks.
WARPTIDY_SEAM(
    "_ZN5clang6clangd23prepareCompilerInstanceESt10unique_ptrINS_18CompilerInvo"
    "cationESt14default_deleteIS2_EEPKNS_19PrecompiledPreambleES1_IN4llvm12Memo"
    "ryBufferES3_ISA_EENS9_18IntrusiveRefCntPtrINS9_3vfs10FileSystemEEERNS_18Di"
    "agnosticConsumerE",
    std::unique_ptr<clang::CompilerInstance> prepareCompilerInstance(
        std::unique_ptr<clang::CompilerInvocation> Invocation,
        const clang::PrecompiledPreamble *Preamble,
        std::unique_ptr<llvm::MemoryBuffer> Text,
        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
        clang::DiagnosticConsumer &Listener))

} // namespace warptidy::editor

#endif
