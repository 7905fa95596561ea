// Hears the preprocessor, the compiler and the checks during one parse, and
// keeps what they say as a UnitResult.

#ifndef WARPTIDY_PIPELINE_UNIT_RECORDER_H
#define WARPTIDY_PIPELINE_UNIT_RECORDER_H

#include "checkers/common/RunObserver.h"
#include "pipeline/unit/CallingKernels.h"
#include "pipeline/unit/HiddenCode.h"
#include "pipeline/unit/Placer.h"
#include "pipeline/unit/UnitResult.h"
#include "clang/Lex/Preprocessor.h"

namespace warptidy {

class Recorder : public RunObserver, public clang::DiagnosticConsumer {
public:
  explicit Recorder(UnitFacts Given) : Facts(std::move(Given)) {}

  void watch(clang::Preprocessor &PP);
  /// Lists as skipped the kernels in the text that no check has covered.
  void addLostKernels();
  /// Lists, as a skipped kernel with no name, the first error of each file that
  /// may hide device code.
  void addStrayErrors(clang::ASTContext &AST);
  /// Notes the flags that would turn on hidden kernel code, and those of
  /// \p Targets that get other code.
  void addSwitches(const Architectures &Targets, clang::ASTContext &AST,
                   clang::Preprocessor &PP);
  UnitResult take() { return std::move(Result); }

  const UnitFacts &facts() override { return Facts; }
  void found(llvm::StringRef Check, const Finding &Found,
             const clang::ASTContext &AST) override;
  void covered(const KernelSummary &Kernel,
               const clang::ASTContext &AST) override;
  void launched(const LaunchShapes &Shapes) override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  class Watcher;

  void addError(clang::SourceLocation Loc, std::string Message);
  void enter(clang::FileID File);
  /// The line that opens the false `#if` around \p Offset; or empty.
  llvm::StringRef conditionHiding(clang::FileID File, unsigned Offset) const;
  std::string whyLost(const Place &Body) const;

  UnitFacts Facts;
  UnitResult Result;
  std::vector<clang::SourceLocation> MissingIncludes;
  const clang::SourceManager *SM = nullptr;
  std::optional<Placer> Places;
  std::optional<CallingKernels> Calling;
  SkippedRanges Entered;
};

} // namespace warptidy

#endif
