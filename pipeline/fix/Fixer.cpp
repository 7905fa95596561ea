#include "pipeline/fix/Fixer.h"
#include "checkers/common/Checks.h"
#include "frontend/NvccSpelling.h"
#include "pipeline/fix/Crowds.h"
#include "pipeline/fix/SharedDefinitions.h"
#include "pipeline/fix/StatementLines.h"
#include "pipeline/fix/Verdict.h"
#include "pipeline/removed/Includes.h"
#include "support/Drafts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warptidy {
namespace {

/// By file, the offsets at which the statements end that repairs have added.
using AddedStatements = std::map<std::string, std::set<unsigned>>;

void refuse(const Candidate &Findings, const std::string &Why) {
  for (ReportedFinding *Found : Findings)
    Found->Fix.withdraw("'" + Found->Fix.Description +
                        "' was not applied: " + Why);
}

/// One round of repairs that do not touch each other. All are tried at once;
/// only if that fails are they halved until the bad ones stand alone.
class Round {
public:
  Round(Run &Current, FileTexts &Originals, AddedStatements &Added)
      : Current(Current), Originals(Originals), Added(Added),
        Texts(Current.Texts) {}

  /// Whether anything was repaired. Notes in \p Findings why others were not.
  Expected<bool> run(MutableArrayRef<ReportedFinding> Findings,
                     bool AllowUnsafe) {
    // One that was passed over gets its turn if what stood in its way fails.
    std::vector<Candidate> Pending = candidates(Findings, AllowUnsafe);
    for (std::vector<Candidate> Batch; !(Batch = takeBatch(Pending)).empty();)
      if (Error Failure = attempt(Batch))
        return Failure;
    for (const Candidate &Next : Pending)
      refuse(Next, "it overlaps another edit");
    for (const std::string &File : Kept.files()) {
      std::set<unsigned> Ends = Kept.addedStatements(
          File,
          (Current.Texts.contains(File) ? Current.Texts : Originals).at(File));
      for (const unsigned Earlier : Added[File])
        Ends.insert(Kept.follow({File, 0, 0, Earlier}).second);
      Added[File] = std::move(Ends);
    }
    Current.Texts = std::move(Texts);
    for (auto &[Index, Result] : Results)
      Current.Results[Index] = std::move(Result);
    return !Removed.empty();
  }

private:
  std::vector<Candidate> candidates(MutableArrayRef<ReportedFinding> Findings,
                                    bool AllowUnsafe) {
    std::map<std::vector<Edit>, Candidate> ByEdits;
    for (ReportedFinding &Found : Findings)
      if (Found.Fix.exists() && (Found.Fix.Safe || AllowUnsafe))
        ByEdits[Found.Fix.Edits].push_back(&Found);

    std::vector<Candidate> Usable;
    for (const Candidate &Next : make_second_range(ByEdits))
      if (Error Obstacle = load(Next.front()->Fix))
        refuse(Next, toString(std::move(Obstacle)));
      else
        Usable.push_back(Next);
    letCrowdsGoTogether(Usable);
    return Usable;
  }

  /// Takes from \p Pending those that go with each other and with what is kept.
  std::vector<Candidate> takeBatch(std::vector<Candidate> &Pending) const {
    std::vector<Candidate> Batch;
    Patch Together = Kept;
    for (Candidate &Next : std::exchange(Pending, {}))
      (Together.add(Next.front()->Fix) ? Batch : Pending)
          .push_back(std::move(Next));
    return Batch;
  }

  Error load(const ReportedRepair &Fix) {
    for (const Edit &Change : concat<const Edit>(Fix.Edits, Fix.Support))
      if (!Originals.contains(Change.File))
        if (Error Obstacle = Change.end() == 0 && !sys::fs::exists(Change.File)
                                 ? create(Change.File)
                                 : load(Change.File))
          return Obstacle;
    return Error::success();
  }

  Error create(const std::string &File) {
    if (Error Obstacle = requireWritable(File))
      return Obstacle;
    Originals[File] = "";
    return Error::success();
  }

  Error load(const std::string &File) {
    const auto Obstacle = [&](const Twine &What) {
      return createStringError("'" + displayPath(File) + "' " + What);
    };
    Expected<std::unique_ptr<MemoryBuffer>> Buffer = readBuffer(File);
    if (!Buffer)
      return Buffer.takeError();
    // The superuser could write to it regardless.
    const ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(File);
    if (!Mode || !(*Mode & sys::fs::all_write) || !sys::fs::can_write(File))
      return Obstacle("is read-only");

    if (const StringRef Text = (*Buffer)->getBuffer();
        Text.contains('\r') && !Text.contains('\n'))
      return Obstacle("ends its lines with carriage returns alone");

    const uint64_t Hash = xxh3_64bits(respellForClang((*Buffer)->getBuffer()));
    for (const auto &[Source, Result] : zip(Current.Units, Current.Results)) {
      const std::string &Main = Source.Command.File;
      if (const auto Read = Result.Files.find(File);
          Read != Result.Files.end() && Read->second != Hash)
        return Obstacle("changed during the run");
      if (!Result.Failure.empty() &&
          Current.Sources.tree().closureOf(Main).contains(File))
        return Obstacle("is part of '" + displayPath(Main) +
                        "', which was skipped");
    }
    Originals[File] = (*Buffer)->getBuffer();
    return Error::success();
  }

  /// The units that read a file which \p Batch changes.
  std::vector<size_t> unitsAffectedBy(ArrayRef<Candidate> Batch) const {
    std::set<std::string> Files;
    for (const Candidate &Next : Batch)
      for (const Edit &Change :
           concat<const Edit>(Next[0]->Fix.Edits, Next[0]->Fix.Support))
        Files.insert(Change.File);
    std::vector<size_t> Affected;
    for (const auto [Index, Result] : enumerate(Current.Results))
      if (any_of(make_first_range(Result.Files),
                 [&](const std::string &File) { return Files.contains(File); }))
        Affected.push_back(Index);
    return Affected;
  }

  /// Keeps \p Batch on top of what was kept before, or gives the objection.
  Expected<std::string> tryOut(ArrayRef<Candidate> Batch) {
    Patch Trial = Kept;
    std::set<FindingKey> Targets = Removed;
    for (const Candidate &Next : Batch) {
      Trial.add(Next.front()->Fix);
      for (const ReportedFinding *Found : Next)
        Targets.insert(Found->key());
    }
    FileTexts NewTexts = Current.Texts;
    for (const std::string &File : Trial.files()) {
      std::string &Text =
          NewTexts.try_emplace(File, Originals.at(File)).first->second;
      Text = Trial.apply(File, Text);
    }

    const std::vector<size_t> Affected = unitsAffectedBy(Batch);
    // The findings in a build file or on an include are read anew from the
    // text.
    if (Affected.empty() && !all_of(Batch, [&](const Candidate &Next) {
          const std::string &File = Next.front()->At.File;
          return Current.BuildFiles.contains(File) ||
                 Current.OldIncluders.contains(File);
        }))
      return "no file of the run includes what it changes";
    std::vector<Unit> Units;
    Units.reserve(Affected.size());
    for (const size_t Index : Affected)
      Units.push_back(Current.Units[Index]);
    Expected<std::vector<UnitResult>> After =
        Current.Workers.analyse(Units, NewTexts);
    if (!After)
      return After.takeError();
    for (const auto &[Index, Result] : zip(Affected, *After)) {
      const Unit &Source = Current.Units[Index];
      const UnitResult &Before = Current.Results[Index];
      // A fault that remains in a variant is then reported with its flags.
      const std::string Objection =
          Source.isVariant() ? objectionToParse(Before, Result)
                             : objectionTo(Trial, Targets, Before, Result);
      if (!Objection.empty())
        return "in '" + displayPath(Source.Command.File) + "' " +
               (Source.isVariant() ? "with " + join(Source.Flipped, " ") + " "
                                   : "") +
               Objection;
    }

    for (auto [Index, Result] : zip(Affected, *After))
      Results[Index] = std::move(Result);
    Kept = std::move(Trial);
    Removed = std::move(Targets);
    Texts = std::move(NewTexts);
    return "";
  }

  Error attempt(ArrayRef<Candidate> Batch) {
    if (Batch.empty())
      return Error::success();
    Expected<std::string> Objection = tryOut(Batch);
    if (!Objection || Objection->empty())
      return Objection.takeError();
    if (Batch.size() == 1) {
      refuse(Batch.front(), *Objection);
      return Error::success();
    }
    if (Error Failure = attempt(Batch.take_front(Batch.size() / 2)))
      return Failure;
    return attempt(Batch.drop_front(Batch.size() / 2));
  }

  Run &Current;
  FileTexts &Originals;
  AddedStatements &Added;
  /// The repairs kept so far, and what they lead to.
  Patch Kept;
  std::set<FindingKey> Removed;
  FileTexts Texts;
  std::map<size_t, UnitResult> Results;
};

/// The headers that take the SDK's place bring macros for the other repairs to
/// use, so they go first.
Error replaceIncludes(Run &Current, Repaired &Outcome, AddedStatements &Added,
                      bool AllowUnsafe) {
  if (!AllowUnsafe ||
      none_of(removedIncludesIn(Current),
              [&](const ReportedFinding &Found) { return Found.Fix.exists(); }))
    return Error::success();
  std::vector<ReportedFinding> Findings = mergeResults(Current).Findings;
  erase_if(Findings, [](const ReportedFinding &Found) {
    return traitsOf(Found.Check).Side == CheckTraits::Host;
  });
  return Round(Current, Outcome.Originals, Added)
      .run(Findings, AllowUnsafe)
      .takeError();
}

/// A last round, whose edits change how the repairs look and not what they do.
Error tidyUp(Run &Current, Repaired &Outcome, AddedStatements &Added) {
  std::map<std::string, ReportedRepair> ByFile =
      shareDefinitions(Current, Outcome.Originals);
  for (const auto &[File, Ends] : Added)
    if (!Ends.empty())
      append_range(ByFile[File].Edits,
                   spreadStatements(File, Current.Texts.at(File), Ends));
  std::vector<ReportedFinding> Steps;
  Steps.reserve(ByFile.size());
  for (auto &[File, Fix] : ByFile)
    Steps.push_back({"", Severity::Low, {File}, "", "", {}, std::move(Fix)});
  Expected<bool> Changed = Round(Current, Outcome.Originals, Added)
                               .run(Steps, /*AllowUnsafe=*/false);
  if (!Changed || !*Changed)
    return Changed.takeError();
  // The same findings have moved, and keep the reasons why they are left.
  Report Moved = mergeResults(Current);
  for (auto [New, Old] : zip(Moved.Findings, Outcome.Left.Findings))
    if (!Old.Fix.exists() && New.Message == Old.Message)
      New.Fix = Old.Fix;
  Outcome.Left = std::move(Moved);
  return Error::success();
}

} // namespace

Expected<Repaired> repair(Run &Current, bool AllowUnsafe) {
  Repaired Outcome;
  AddedStatements Added;
  if (Error Failure = replaceIncludes(Current, Outcome, Added, AllowUnsafe))
    return Failure;
  // A round that changes anything leaves fewer collisions, or as many and fewer
  // races or other findings, so this ends.
  for (bool Changed = true; Changed;) {
    Outcome.Left = mergeResults(Current);
    if (Error Failure = Round(Current, Outcome.Originals, Added)
                            .run(Outcome.Left.Findings, AllowUnsafe)
                            .moveInto(Changed))
      return Failure;
  }
  if (Error Failure = tidyUp(Current, Outcome, Added))
    return Failure;
  std::erase_if(Outcome.Originals, [&](const auto &File) {
    return !Current.Texts.contains(File.first);
  });
  return Outcome;
}

} // namespace warptidy
