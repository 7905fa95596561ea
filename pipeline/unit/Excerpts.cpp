#include "pipeline/unit/Excerpts.h"
#include "rewriters/FileOutline.h"

using namespace llvm;

namespace warptidy {

/// The statements that are kept on either side, for their indentation.
static constexpr size_t NearSeams = 4;

void Excerpt::append(StringRef File, unsigned Begin, unsigned End) {
  Pieces.push_back({Begin, static_cast<unsigned>(Text.size()), End - Begin});
  Text += File.slice(Begin, End);
}

static std::optional<unsigned> translate(ArrayRef<Excerpt::Piece> Pieces,
                                         unsigned Offset, unsigned Length,
                                         unsigned Excerpt::Piece::*From,
                                         unsigned Excerpt::Piece::*To) {
  const Excerpt::Piece &Own =
      std::ranges::upper_bound(Pieces, Offset, {}, From)[-1];
  if (Offset + Length > Own.*From + Own.Length)
    return std::nullopt;
  return Offset - Own.*From + Own.*To;
}

std::optional<unsigned> Excerpt::fromFile(unsigned Offset,
                                          unsigned Length) const {
  return translate(Pieces, Offset, Length, &Piece::InFile, &Piece::InText);
}

std::optional<unsigned> Excerpt::toFile(unsigned Offset,
                                        unsigned Length) const {
  return translate(Pieces, Offset, Length, &Piece::InText, &Piece::InFile);
}

Excerpts::Excerpts(StringRef Text) : Text(Text) {
  struct Bracket {
    bool IsBlock;
    std::optional<unsigned> Run = {};
  };
  SmallVector<Bracket> Open{{true}};
  const FileOutline Outline(Text);
  const Words Code = Outline.code();
  for (const auto [Word, Next] : zip(Code, drop_begin(Code, !Code.empty()))) {
    if (is_contained({"(", "[", "{"}, Word))
      Open.push_back({Word == "{"});
    else if (is_contained({")", "]", "}"}, Word) && Open.size() > 1)
      Open.pop_back();
    const StringRef Gap(Word.end(), Next.begin() - Word.end());
    if (Gap.contains('#') || Gap.contains("clang-format")) {
      for (Bracket &Each : Open)
        Each.Run.reset();
      continue;
    }
    const StringRef RestOfLine = Gap.split('\n').first;
    if (!Open.back().IsBlock || !is_contained({";", "{", "}"}, Word) ||
        is_contained({"else", "while", "catch", ";", ","}, Next) ||
        RestOfLine == Gap || RestOfLine.contains("/*") ||
        RestOfLine.contains('\\'))
      continue;
    std::optional<unsigned> &Own = Open.back().Run;
    if (!Own) {
      Own = Runs.size();
      Runs.emplace_back();
    }
    Runs[*Own].push_back(Seams.size());
    Seams.push_back(
        {Outline.offsetOf(RestOfLine) + unsigned(RestOfLine.size()) + 1, *Own});
  }
}

Excerpt Excerpts::around(std::vector<Edit> Edits) const {
  const auto SeamsBefore = [&](unsigned Offset) -> size_t {
    return std::ranges::lower_bound(Seams, Offset, {}, &Seam::Offset) -
           Seams.begin();
  };
  Excerpt Kept;
  unsigned Copied = 0;
  size_t Next = 0;
  const auto LeaveOutUpTo = [&](size_t Limit) {
    for (; Next < Limit; ++Next) {
      const size_t First = Next;
      Next = lower_bound(Runs[Seams[First].Run], Limit)[-1];
      if (Next == First)
        continue;
      Kept.append(Text, Copied, Seams[First].Offset);
      Copied = Seams[Next].Offset;
    }
  };
  sort(Edits);
  for (const Edit &Each : Edits) {
    LeaveOutUpTo(std::max(SeamsBefore(Each.Offset), NearSeams) - NearSeams);
    Next = std::max(Next, SeamsBefore(Each.end()) + NearSeams);
  }
  LeaveOutUpTo(Seams.size());
  Kept.append(Text, Copied, Text.size());
  return Kept;
}

} // namespace warptidy
