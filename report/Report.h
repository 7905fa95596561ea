// The outcome of a run as plain data, which outlives the syntax trees. Each
// `fields` lists what travels from a worker process to its parent.

#ifndef WARPTIDY_REPORT_REPORT_H
#define WARPTIDY_REPORT_REPORT_H

#include "analysis/UnitFacts.h"
#include "checkers/common/Finding.h"
#include "support/Files.h"
#include <set>
#include <tuple>

namespace warptidy {

struct Place {
  std::string File;
  /// Both from 1; the column counts bytes.
  unsigned Line = 0, Column = 0;
  unsigned Offset = 0;

  /// "file:line:column", for the user.
  std::string str() const;
  auto operator<=>(const Place &) const = default;
  static auto fields(auto &Self) {
    return std::tie(Self.File, Self.Line, Self.Column, Self.Offset);
  }
};

struct PlacedMessage {
  Place At;
  std::string Message;

  auto operator<=>(const PlacedMessage &) const = default;
  static auto fields(auto &Self) { return std::tie(Self.At, Self.Message); }
};

struct Edit {
  std::string File;
  unsigned Offset = 0, Length = 0;
  std::string Text;

  unsigned end() const { return Offset + Length; }
  auto operator<=>(const Edit &) const = default;
  static auto fields(auto &Self) {
    return std::tie(Self.File, Self.Offset, Self.Length, Self.Text);
  }
};

/// A Repair, with byte ranges for source locations.
struct ReportedRepair {
  std::vector<Edit> Edits, Support;
  std::string Description;
  bool Safe = true;
  Territory Ground = {};

  bool exists() const { return !Edits.empty(); }
  void withdraw(std::string Why) { *this = {{}, {}, std::move(Why)}; }
  static auto fields(auto &Self) {
    return std::tie(Self.Edits, Self.Support, Self.Description, Self.Safe,
                    Self.Ground);
  }
};

/// Two accesses, each with a message such as "reads cell[t + 1]".
using ReportedRace = std::pair<PlacedMessage, PlacedMessage>;

/// A place and a check: a run has one finding for each.
using FindingKey = std::pair<Place, std::string>;

enum class Verdict { Confirmed, NotReproduced, Inconclusive };

/// The outcome of an experiment on a finding.
struct Confirmation {
  Verdict Reached = Verdict::Inconclusive;
  /// Empty if no experiment ran.
  std::string Device;
  std::string Evidence;
  /// Of the same experiment after the repair.
  std::optional<Verdict> Repaired;
  std::string RepairedEvidence;
};

/// What `warptidy fix` needs to come to a finding as the run did.
struct FixCommand {
  /// Each is one word, such as "-p=build".
  std::vector<std::string> Options, CompilerFlags;
  /// Empty if there is no command.
  std::set<std::string> Paths;

  auto operator<=>(const FixCommand &) const = default;
};

struct ReportedFinding {
  std::string Check;
  Severity Level = Severity::Medium;
  Place At;
  std::string Function, Message;
  std::vector<PlacedMessage> Notes;
  ReportedRepair Fix;
  Claim Claims = {};
  /// The first and the last token of each piece of code that the claim is
  /// about.
  std::vector<std::pair<Place, Place>> Sites = {};
  /// All that the finding stands for. Those in one macro may be equal.
  std::multiset<ReportedRace> Races = {};
  bool IsRoutine = false;
  /// Only `confirm` sets it, after the workers have ended.
  std::optional<Confirmation> Tried = {};
  /// Of a finding in a helper: the kernels that lead to it, each with its name.
  std::set<PlacedMessage> CalledFrom = {};
  /// It is set after the workers have ended.
  FixCommand Command = {};

  FindingKey key() const { return {At, Check}; }
  static auto fields(auto &Self) {
    return std::tie(Self.Check, Self.Level, Self.At, Self.Function,
                    Self.Message, Self.Notes, Self.Fix, Self.Claims, Self.Sites,
                    Self.Races, Self.IsRoutine, Self.CalledFrom);
  }
};

/// What would let more of a kernel or a file be analysed.
struct Need {
  enum KindTy : uint8_t { Nothing, Time, Macro, Header };
  KindTy Kind = Nothing;
  /// The macro's or the header's name.
  std::string Subject = {};

  /// As the field `needs` of a JSON report has it, and back.
  std::string str() const;
  static Need fromField(llvm::StringRef Text);
  auto operator<=>(const Need &) const = default;
  static auto fields(auto &Self) { return std::tie(Self.Kind, Self.Subject); }
};

struct ReportedKernel {
  std::string Name;
  Place At;
  Coverage Status = Coverage::Analysed;
  std::string Reason;
  Need Needs = {};
  bool HasUnreadCode = false;
  /// Nothing was left undecided, for each of Blocks.
  bool IsProved = false;
  /// The names of what was.
  std::set<std::string> Open = {};
  std::set<std::string> Blocks = {};

  static auto fields(auto &Self) {
    return std::tie(Self.Name, Self.At, Self.Status, Self.Reason, Self.Needs,
                    Self.HasUnreadCode, Self.IsProved, Self.Open, Self.Blocks);
  }
};

/// The main file of a translation unit, or a folder that gave none. Partial
/// means that it had errors.
struct ReportedFile {
  std::string File;
  Coverage Status = Coverage::Analysed;
  std::string Reason;
  Need Needs = {};
};

/// One of several runs that share the work.
struct Shard {
  unsigned Index = 1, Count = 1;

  bool isValid() const { return Index >= 1 && Index <= Count; }
  bool isWhole() const { return Count == 1; }
};

/// Every list is in order of place.
struct Report {
  std::vector<ReportedFinding> Findings;
  std::vector<ReportedKernel> Kernels;
  std::vector<ReportedFile> Files;
  /// The device functions that were checked by themselves.
  std::vector<PlacedMessage> Functions;
  /// The findings that a baseline took out.
  std::set<FindingKey> Accepted;
  Shard Part;
  /// The places refer to these texts, where a file has one.
  FileTexts Texts;

  /// Whether a file, a kernel or a statement of one was never looked at.
  bool skippedAnything() const;
};

llvm::StringRef nameOf(Severity Level);
llvm::StringRef nameOf(Coverage Status);
llvm::StringRef nameOf(Verdict Reached);
/// "1 kernel", "2 kernels".
std::string counted(size_t Count, llvm::StringRef Noun);

void writeText(const Report &Outcome, llvm::raw_ostream &Out);
void writeJson(const Report &Outcome, llvm::raw_ostream &Out);

} // namespace warptidy

#endif
