#include "pipeline/fix/Patch.h"
#include "pipeline/fix/Crowds.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warptidy {
namespace {

bool overlap(const Edit &A, const Edit &B) {
  return A.File == B.File && A.Offset < B.end() && B.Offset < A.end();
}

/// The order of two insertions at one offset is anybody's guess.
bool touch(const Edit &A, const Edit &B) {
  return A.File == B.File && A.Offset <= B.end() && B.Offset <= A.end();
}

bool overlapsItself(std::vector<Edit> Edits) {
  sort(Edits);
  return std::ranges::adjacent_find(Edits, overlap) != Edits.end();
}

} // namespace

Patch::FileEdits::const_iterator Patch::firstReaching(const FileEdits &InFile,
                                                      unsigned Offset) {
  auto First = InFile.lower_bound({Offset, 0, false});
  while (First != InFile.begin() && std::prev(First)->second.end() >= Offset)
    --First;
  return First;
}

bool Patch::clashes(const Edit &New, bool IsSupport) const {
  const auto Known = Edits.find(New.File);
  if (Known == Edits.end())
    return false;
  for (auto Next = firstReaching(Known->second, New.Offset);
       Next != Known->second.end() && touch(New, Next->second); ++Next)
    if (overlap(New, Next->second) ||
        !(IsSupport || Support.contains(Next->second)))
      return true;
  return false;
}

bool Patch::add(const ReportedRepair &Fix) {
  std::vector<Edit> NewSupport = Fix.Support, NewEdits;
  erase_if(NewSupport, [&](const Edit &E) { return Support.contains(E); });
  const bool HasUniqueNames = goesWithCrowd(Fix);
  if (!Repairs.contains(Fix.Edits))
    copy_if(Fix.Edits, std::back_inserter(NewEdits), [&](const Edit &E) {
      return !HasUniqueNames || !Common.contains(E);
    });
  const auto All = concat<const Edit>(NewSupport, NewEdits);
  if (overlapsItself({All.begin(), All.end()}) ||
      (!NewEdits.empty() && (Fix.Ground.conflictsWith(Extended) ||
                             Fix.Ground.conflictsWith(Rewritten))) ||
      any_of(NewSupport, [&](const Edit &E) { return clashes(E, true); }) ||
      any_of(NewEdits, [&](const Edit &E) { return clashes(E, false); }))
    return false;

  for (const Edit &Change : NewSupport)
    if (Support.insert(Change).second)
      insert(Change);
  for (const Edit &Change : NewEdits)
    insert(Change);
  if (HasUniqueNames)
    Common.insert(NewEdits.begin(), NewEdits.end());
  Repairs.insert(Fix.Edits);
  (Fix.Ground.IsRewritten ? Rewritten : Extended)
      .Functions.merge(std::set(Fix.Ground.Functions));
  return true;
}

void Patch::insert(const Edit &Change) {
  Edits[Change.File].emplace(
      Rank(Change.Offset, Change.Length, !Support.contains(Change)), Change);
  Shifts.clear();
}

std::string Patch::apply(const std::string &File, StringRef Text) const {
  std::string Result;
  unsigned Copied = 0;
  for (const Edit &Change : make_second_range(Edits.at(File))) {
    assert(Copied <= Change.Offset && Change.end() <= Text.size() &&
           "edits are in order, apart, and within the text");
    Result += Text.slice(Copied, Change.Offset);
    Result += Change.Text;
    Copied = Change.end();
  }
  return Result += Text.substr(Copied);
}

std::pair<unsigned, unsigned> Patch::follow(const Place &At) const {
  const auto InFile = Edits.find(At.File);
  if (InFile == Edits.end())
    return {At.Offset, At.Offset};
  const auto [Before, IsNew] = Shifts.try_emplace(At.File);
  if (IsNew) {
    unsigned Shift = 0;
    for (const auto &[Place, Change] : InFile->second) {
      Before->second.emplace(Place, Shift);
      Shift += Change.Text.size() - Change.Length;
    }
    Before->second.emplace(Rank(UINT_MAX, 0, false), Shift);
  }
  const auto Near = make_range(firstReaching(InFile->second, At.Offset),
                               InFile->second.end());
  unsigned First =
      At.Offset + (Near.empty() ? Before->second.rbegin()->second
                                : Before->second.at(Near.begin()->first));
  unsigned Last = First;
  for (const Edit &Change : make_second_range(Near)) {
    if (Change.Offset > At.Offset)
      break;
    const unsigned Removed = std::min(Change.end(), At.Offset) - Change.Offset;
    const bool IsPast = Change.Offset < At.Offset && Change.end() <= At.Offset;
    First += (IsPast ? Change.Text.size() : 0) - Removed;
    Last += Change.Text.size() - Removed;
  }
  return {First, Last};
}

std::set<unsigned> Patch::addedStatements(const std::string &File,
                                          StringRef Text) const {
  std::set<unsigned> Offsets;
  unsigned Shift = 0;
  for (const Edit &Change : make_second_range(Edits.at(File))) {
    if (!Support.contains(Change) &&
        StringRef(Change.Text).count(';') >
            Text.substr(Change.Offset, Change.Length).count(';'))
      for (const auto [Index, Byte] : enumerate(Change.Text))
        if (Byte == ';')
          Offsets.insert(Change.Offset + Shift + Index);
    Shift += Change.Text.size() - Change.Length;
  }
  return Offsets;
}

std::vector<std::string> Patch::files() const {
  const auto Files = make_first_range(Edits);
  return {Files.begin(), Files.end()};
}

} // namespace warptidy
