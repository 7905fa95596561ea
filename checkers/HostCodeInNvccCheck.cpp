#include "analysis/host/IncludedSources.h"
#include "checkers/common/HostCheck.h"
#include "checkers/common/Registration.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace warptidy {
namespace {

/// Finds host-only source files that a CUDA file includes. The routes through
/// the build are found by project/build, and reported under this name too.
class HostCodeInNvccCheck : public HostCheck {
public:
  static constexpr llvm::StringLiteral CheckName = BuildCheck;
  using HostCheck::HostCheck;

private:
  void checkUnit(ASTContext &AST, UnseenCode &) override;
};

const Registration<HostCodeInNvccCheck>
    HostCodeInNvccRegistration({CheckTraits::Host, CheckTraits::NoExperiment});

} // namespace

void HostCodeInNvccCheck::checkUnit(ASTContext &AST, UnseenCode &) {
  const SourceManager &Sources = AST.getSourceManager();
  for (const auto &[File, UsesOpenMP] : includedHostSources(AST)) {
    const StringRef Name = llvm::sys::path::filename(
        Sources.getFileEntryRefForID(File)->getName());
    Finding Found;
    Found.Loc = Sources.getIncludeLoc(File);
    Found.Message =
        ("host-only '" + Name +
         "' is included into a CUDA file, so it gets nvcc's flags and "
         "not the host compiler's")
            .str();
    Found.Level = UsesOpenMP ? Severity::Medium : Severity::Low;
    if (UsesOpenMP)
      Found.Notes.push_back({Found.Loc, "its '#pragma omp' is ignored unless "
                                        "nvcc is given -Xcompiler -fopenmp"});
    Found.Fix = Repair::none(
        "the file needs a header and a rule of its own in the build");
    report(Found, AST);
  }
}

} // namespace warptidy
