// Checks that let a test of the driver dictate findings, and wrong repairs too.
// The literal "MARK:text" is a finding, whose repair replaces it with `text`.

#include "checkers/common/CudaCheck.h"
#include "checkers/common/Registration.h"
#include "checkers/common/RunObserver.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace warptidy {
namespace {

/// As a host check it reads "HOST:text", and its repair is unsafe.
template <bool IsHost> class MarkerCheck : public CudaCheck {
public:
  static constexpr llvm::StringLiteral CheckName =
      IsHost ? llvm::StringLiteral("cuda-unchecked-marker")
             : llvm::StringLiteral("cuda-marker");
  using CudaCheck::CudaCheck;

  void registerMatchers(MatchFinder *Finder) override {
    Finder->addMatcher(stringLiteral().bind("marker"), this);
    if (IsHost)
      Finder->addMatcher(cudaKernelCallExpr().bind("launch"), this);
    else
      Finder->addMatcher(functionDecl(hasAttr(attr::CUDAGlobal), isDefinition())
                             .bind("kernel"),
                         this);
  }

  void check(const MatchFinder::MatchResult &Result) override {
    const BoundNodes &Nodes = Result.Nodes;
    if (const auto *Marker = Nodes.getNodeAs<StringLiteral>("marker"))
      checkMarker(*Marker, *Result.Context);
    else if (const auto *Kernel = Nodes.getNodeAs<FunctionDecl>("kernel"))
      cover(*Kernel);
    else if (const FunctionDecl *Callee =
                 Nodes.getNodeAs<CallExpr>("launch")->getDirectCallee())
      RunObserver::current()->launched(
          {{Callee->getNameAsString(),
            {HostLaunch{{64}, false, false, {}, {}, {}, {}}}}});
  }

private:
  void checkMarker(const StringLiteral &Marker, const ASTContext &AST) {
    StringRef Text = Marker.getBytes();
    if (!Text.consume_front(IsHost ? "HOST:" : "MARK:"))
      return;
    const SourceManager &SM = AST.getSourceManager();
    Finding Found;
    Found.Loc = Marker.getBeginLoc();
    Found.Message = (Options.get("Prefix", "marked ") + Text).str();
    Found.Fix.Description = "unmark";
    Found.Fix.Safe = !IsHost;
    // Lets the units that share a header disagree.
    if (Text == "unit")
      Text = SM.getBufferData(SM.getMainFileID()).drop_front(3).take_front(1);
    Found.Fix.Edits = {
        FixItHint::CreateReplacement(Marker.getSourceRange(), Text)};
    Found.Fix.Support = {FixItHint::CreateInsertion(
        SM.getLocForStartOfFile(SM.getFileID(SM.getFileLoc(Found.Loc))),
        "// support\n")};
    report(Found, AST);
  }

  /// A kernel named "launched" is partial until it hears of a launch.
  static void cover(const FunctionDecl &Kernel) {
    RunObserver &Observer = *RunObserver::current();
    KernelSummary Summary;
    Summary.Name = Kernel.getNameAsString();
    Summary.Loc = Kernel.getLocation();
    if (Summary.Name == "launched" && !Observer.facts().Block &&
        !Observer.facts().LaunchesElsewhere.contains(Summary.Name)) {
      Summary.Status = Coverage::Partial;
      Summary.Reason = "no launch";
      Summary.WantedLaunches = {Summary.Name};
    }
    Observer.covered(Summary, Kernel.getASTContext());
  }
};

const Registration<MarkerCheck<false>> KernelMarker;
const Registration<MarkerCheck<true>> HostMarker({CheckTraits::Host,
                                                  CheckTraits::NoExperiment});

} // namespace
} // namespace warptidy
