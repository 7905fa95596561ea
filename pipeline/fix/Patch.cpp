#include "pipeline/fix/Patch.h"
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

bool overlapsItself(ArrayRef<Edit> Edits) {
  for (const auto [Index, Change] : enumerate(Edits))
    for (const Edit &Earlier : Edits.take_front(Index))
      if (overlap(Change, Earlier))
        return true;
  return false;
}

} // namespace

bool Patch::add(const ReportedRepair &Fix) {
  std::vector<Edit> NewSupport = Fix.Support;
  erase_if(NewSupport, [&](const Edit &E) { return Support.contains(E); });
  const ArrayRef<Edit> NewEdits =
      Repairs.contains(Fix.Edits) ? ArrayRef<Edit>() : ArrayRef(Fix.Edits);
  if (overlapsItself(to_vector(concat<const Edit>(NewSupport, NewEdits))) ||
      (!NewEdits.empty() && any_of(Grounds, [&](const Territory &Old) {
        return Old.conflictsWith(Fix.Ground);
      })))
    return false;

  const auto Clashes = [&](const Edit &New, bool IsSupport) {
    const auto Known = Edits.find(New.File);
    return Known != Edits.end() && any_of(Known->second, [&](const Edit &Old) {
             return touch(New, Old) && (overlap(New, Old) ||
                                        !(IsSupport || Support.contains(Old)));
           });
  };
  if (any_of(NewSupport, [&](const Edit &E) { return Clashes(E, true); }) ||
      any_of(NewEdits, [&](const Edit &E) { return Clashes(E, false); }))
    return false;

  for (const Edit &Change : NewSupport)
    if (Support.insert(Change).second)
      insert(Change);
  for (const Edit &Change : NewEdits)
    insert(Change);
  Repairs.insert(Fix.Edits);
  if (!Fix.Ground.Functions.empty())
    Grounds.push_back(Fix.Ground);
  return true;
}

/// At one offset, definitions precede other insertions, and those a
/// replacement.
void Patch::insert(const Edit &Change) {
  const auto Rank = [&](const Edit &E) {
    return std::tuple(E.Offset, E.Length, !Support.contains(E));
  };
  std::vector<Edit> &InFile = Edits[Change.File];
  InFile.insert(std::ranges::upper_bound(InFile, Rank(Change), {}, Rank),
                Change);
}

std::string Patch::apply(const std::string &File, StringRef Text) const {
  std::string Result;
  unsigned Copied = 0;
  for (const Edit &Change : Edits.at(File)) {
    assert(Copied <= Change.Offset && Change.end() <= Text.size() &&
           "edits are in order, apart, and within the text");
    Result += Text.slice(Copied, Change.Offset);
    Result += Change.Text;
    Copied = Change.end();
  }
  return Result += Text.substr(Copied);
}

std::pair<unsigned, unsigned> Patch::follow(const Place &At) const {
  unsigned First = At.Offset, Last = At.Offset;
  const auto InFile = Edits.find(At.File);
  if (InFile == Edits.end())
    return {First, Last};
  for (const Edit &Change : InFile->second) {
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
  for (const Edit &Change : Edits.at(File)) {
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
