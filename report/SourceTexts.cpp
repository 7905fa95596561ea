#include "report/SourceTexts.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace warptidy {

SourceText::SourceText(std::string Text)
    : Bytes(std::move(Text)), IsUtf8(json::isUTF8(Bytes)) {
  BumpPtrAllocator Scratch;
  Starts = clang::SrcMgr::LineOffsetMapping::get({Bytes, ""}, Scratch)
               .getLines()
               .vec();
}

bool SourceText::holds(ArrayRef<Edit> Edits) const {
  return !Bytes.empty() && all_of(Edits, [&](const Edit &Change) {
    return uint64_t{Change.Offset} + Change.Length <= Bytes.size();
  });
}

unsigned SourceText::lineCount() const {
  return Starts.size() - (Starts.back() == Bytes.size());
}

unsigned SourceText::startOf(unsigned Line) const {
  return Line - 1 < Starts.size() ? Starts[Line - 1] : Bytes.size();
}

StringRef SourceText::line(unsigned Number) const {
  return bytes().slice(startOf(Number), startOf(Number + 1)).rtrim("\r\n");
}

unsigned SourceText::lineAt(unsigned Offset) const {
  return upper_bound(Starts, Offset) - Starts.begin();
}

unsigned SourceText::utf16Column(unsigned Line, unsigned Column) const {
  if (Column <= 1 || startOf(Line) == Bytes.size())
    return std::max(Column, 1U);
  StringRef Before = line(Line).take_front(Column - 1);
  Before = withoutByteOrderMark(Before);
  SmallVector<UTF16> Units;
  convertUTF8ToUTF16String(asUtf8(Before), Units);
  return Units.size() + 1;
}

const SourceText &SourceTexts::operator[](const std::string &File) {
  if (const auto Known = Loaded.find(File); Known != Loaded.end())
    return Known->second;
  std::string Text;
  if (const auto Changed = InMemory.find(File); Changed != InMemory.end())
    Text = Changed->second;
  else if (const auto Buffer = expectedToOptional(readBuffer(File)))
    Text = (*Buffer)->getBuffer();
  return Loaded.try_emplace(File, std::move(Text)).first->second;
}

std::string asUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

} // namespace warptidy
