#include "pipeline/unit/Recorder.h"
#include "analysis/StrayErrors.h"
#include "analysis/Syntax.h"
#include "checkers/common/Checks.h"
#include "cuda/SourceScan.h"
#include "frontend/Invocation.h"
#include "frontend/OtherFiles.h"
#include "pipeline/unit/OtherTargets.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace warptidy {
class Recorder::Watcher : public PPCallbacks {
public:
  explicit Watcher(Recorder &Owner) : Owner(Owner) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(Kind))
      Owner.enter(File);
  }

  bool FileNotFound(StringRef) override { return true; }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (File)
      return;
    if (Owner.MissingIncludes.empty())
      Owner.Result.Needs = {Need::Header, Name.str()};
    Owner.MissingIncludes.push_back(Hash);
    Owner.addError(Hash, "'" + Name.str() + "' file not found");
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    const auto [File, Begin] = Owner.SM->getDecomposedLoc(Range.getBegin());
    if (const auto Known = Owner.Entered.find(File);
        Known != Owner.Entered.end())
      Known->second.emplace_back(Begin,
                                 Owner.SM->getFileOffset(Range.getEnd()));
  }

private:
  Recorder &Owner;
};

void Recorder::watch(Preprocessor &PP) {
  SM = &PP.getSourceManager();
  Places.emplace(*SM, PP.getLangOpts());
  Facts.IsInOtherFiles = searchOfOtherFiles(*SM);
  PP.addPPCallbacks(std::make_unique<Watcher>(*this));
}

void Recorder::enter(FileID File) {
  const std::string &Path = Places->pathOf(File);
  if (Path.empty())
    return;
  const StringRef Text = SM->getBufferData(File);
  Entered.try_emplace(File);
  if (Result.Files.try_emplace(Path, xxh3_64bits(Text)).second)
    Result.TestsArchitecture |= Text.contains("__CUDA_ARCH_");
}

void Recorder::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  if (Level < DiagnosticsEngine::Error || leavesTreeWhole(Info.getID()))
    return;
  if (Places)
    addError(Info.getLocation(), messageOf(Info));
  else if (Result.Failure.empty())
    Result.Failure = messageOf(Info);
}

void Recorder::addError(SourceLocation Loc, std::string Message) {
  Result.Errors.push_back({Places->place(Loc), Message});
  if (Loc.isValid())
    Facts.Errors.push_back({Loc, std::move(Message)});
}

void Recorder::found(StringRef Check, const Finding &Found,
                     const ASTContext &AST) {
  if (SM->isInSystemHeader(SM->getFileLoc(Found.Loc)))
    return;
  Result.Findings.push_back(Places->place(Check, Found));
  if (traitsOf(Check).Side == CheckTraits::Host)
    return;
  if (!Calling)
    Calling.emplace(AST.getTranslationUnitDecl()->getASTContext());
  for (const FunctionDecl *Kernel : Calling->of(Found))
    Result.Findings.back().CalledFrom.insert(
        {Places->place(writtenAt(*Kernel)), Kernel->getNameAsString()});
}

void Recorder::covered(const KernelSummary &Kernel, const ASTContext &) {
  if (Kernel.IsFunction)
    return Result.Functions.push_back({Places->place(Kernel.Loc), Kernel.Name});
  Result.Kernels.push_back({Kernel.Name,
                            Places->place(Kernel.Loc),
                            Kernel.Status,
                            Kernel.Reason,
                            {},
                            Kernel.HasUnreadCode});
  ReportedKernel &Added = Result.Kernels.back();
  Added.IsProved = Kernel.Open.empty() && !Kernel.Blocks.empty();
  for (const Undecided Reason : Kernel.Open)
    Added.Open.emplace(nameOf(Reason));
  for (const Dim3 &Block : Kernel.Blocks)
    Added.Blocks.insert(Block.str());
  for (const std::string &Key : Kernel.WantedLaunches)
    Result.WantedLaunches.emplace(Key, Kernel.Name);
}

void Recorder::launched(const LaunchShapes &Shapes) {
  for (const auto &[Kernel, Blocks] : Shapes)
    Result.Launches[Kernel].insert(Blocks.begin(), Blocks.end());
}

StringRef Recorder::conditionHiding(FileID File, unsigned Offset) const {
  for (const auto &[Begin, End] : Entered.at(File))
    if (Begin <= Offset && Offset < End)
      return SM->getBufferData(File).substr(Begin).split('\n').first.trim();
  return "";
}

/// Blames the error on the kernel's first line or the last one before it.
std::string Recorder::whyLost(const Place &Body) const {
  const PlacedMessage *Cause = nullptr;
  for (const PlacedMessage &Problem : Result.Errors)
    if (!Cause ||
        (Problem.At.File == Body.File && Problem.At.Line <= Body.Line))
      Cause = &Problem;
  return Cause ? "it does not parse: " + Cause->At.str() + ": " + Cause->Message
               : "the compiler does not see it as a kernel";
}

/// The macro that turns on \p Condition, if that is all it asks for.
static Need switchOf(StringRef Condition) {
  SmallVector<StringRef> Groups;
  if (!Regex("^# *if(def| +defined)?[ (]+([A-Za-z_0-9]+)[ )]*$")
           .match(Condition, &Groups))
    return {};
  return {Need::Macro, Groups.back().str()};
}

void Recorder::addLostKernels() {
  std::set<std::pair<std::string, unsigned>> Covered;
  for (const ReportedKernel &Kernel : Result.Kernels)
    Covered.emplace(Kernel.At.File, Kernel.At.Offset);

  std::vector<ReportedKernel> Hidden;
  for (const FileID File : make_first_range(Entered)) {
    const StringRef Text = SM->getBufferData(File);
    if (!Text.contains("__global__"))
      continue;
    const std::string &Path = Places->pathOf(File);
    for (const KernelText &Kernel : scanTokens(Text).Kernels) {
      if (Covered.lower_bound({Path, Kernel.Begin}) !=
          Covered.upper_bound({Path, Kernel.Body}))
        continue;
      const Place At{Path, Kernel.Line, Kernel.Column, Kernel.Offset};
      const StringRef Condition = conditionHiding(File, Kernel.Begin);
      if (Condition.empty()) {
        Covered.emplace(Path, Kernel.Offset);
        Result.Kernels.push_back(
            {Kernel.Name, At, Coverage::Skipped,
             whyLost(Places->place(SM->getComposedLoc(File, Kernel.Body)))});
      } else if (File == SM->getMainFileID() && !Condition.ends_with("if 0")) {
        Hidden.push_back(
            {Kernel.Name, At, Coverage::Skipped,
             "'" + Condition.str() + "' hides it; define the macro after '--'",
             switchOf(Condition)});
      }
    }
  }
  // Some hidden kernels are alternatives; all of them is a missing flag.
  Result.AreKernelsHidden = Result.Kernels.empty() && !Hidden.empty();
  if (Result.AreKernelsHidden)
    Result.Kernels = std::move(Hidden);
}

void Recorder::addSwitches(const Architectures &Targets, ASTContext &AST,
                           Preprocessor &PP) {
  Result.Untried = switchesForHiddenCode(Entered, Targets.empty(), AST, PP);
  Result.OtherTargets = targetsThatDiffer(Targets, Entered, AST, PP);
}

static bool hasSignOfCuda(StringRef Text) {
  const SourceScan Scan = scanTokens(Text);
  return Scan.NeedsNvcc || Scan.CallsCuda ||
         any_of(ArrayRef<StringRef>{"__syncthreads", "__syncwarp", "__shfl"},
                [&](StringRef Wait) { return Text.contains(Wait); });
}

void Recorder::addStrayErrors(ASTContext &AST) {
  // Where the main file is known not to be clean, one more entry says nothing.
  const std::string &Main = Places->pathOf(SM->getMainFileID());
  if (any_of(Result.Kernels, [&](const ReportedKernel &Kernel) {
        return Kernel.At.File == Main &&
               (Kernel.HasUnreadCode || Kernel.Status == Coverage::Skipped);
      }))
    return;
  // A hook names every header and fragment, most of which are not CUDA at all.
  if (kindOf(Main) == FileKind::Header &&
      !StringRef(Main).ends_with_insensitive(".cuh") &&
      Result.Kernels.empty() &&
      none_of(make_first_range(Entered), [&](FileID File) {
        return hasSignOfCuda(SM->getBufferData(File));
      }))
    return;
  std::set<std::string> Listed;
  for (const ParseError &Stray :
       findStrayErrors(AST, Facts.Errors, MissingIncludes))
    if (const Place At = Places->place(Stray.Loc);
        Listed.insert(At.File).second)
      Result.Kernels.push_back({"", At, Coverage::Skipped, Stray.Message});
}

} // namespace warptidy
