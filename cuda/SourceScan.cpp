#include "cuda/SourceScan.h"
#include "cuda/Libraries.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warptidy {
namespace {

/// X, from `#ifdef X`, `#if X`, `#if X == 1` or `#if defined(X)`.
StringRef switchOf(ArrayRef<StringRef> Directive) {
  SmallVector<StringRef, 4> Words;
  copy_if(Directive.drop_front(), std::back_inserter(Words),
          [](StringRef W) { return W != "defined" && W != "(" && W != ")"; });
  const bool IsPlain =
      Words.size() == 1 ||
      (Words.size() == 3 && Words[1] == "==" && Words[2] == "1");
  return IsPlain && Directive[0] != "ifndef" && isValidAsciiIdentifier(Words[0])
             ? Words[0]
             : "";
}

class Scanner {
public:
  explicit Scanner(StringRef Text) : Text(Text) {}

  SourceScan scan() && {
    LangOptions Language;
    Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
    Language.LineComment = Language.RawStringLiterals = Language.CUDA = true;
    Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(),
              Text.end());
    SmallVector<StringRef> Directive;
    bool InDirective = false;
    for (Token Next;;) {
      Raw.LexFromRawLexer(Next);
      if (Next.isAtStartOfLine() || Next.is(tok::eof)) {
        if (!Directive.empty())
          readDirective(Directive);
        Directive.clear();
        InDirective = Next.is(tok::hash);
        if (InDirective)
          continue;
      }
      if (Next.is(tok::eof))
        return std::move(Found);
      const StringRef Word(Raw.getBufferLocation() - Next.getLength(),
                           Next.getLength());
      noteWord(Word);
      if (InDirective)
        Directive.push_back(Word);
      else
        followKernelHead(Word, Next.is(tok::raw_identifier));
    }
  }

private:
  void readDirective(ArrayRef<StringRef> Words) {
    const StringRef Kind = Words[0];
    if (Kind.starts_with("if")) {
      Switches.push_back(switchOf(Words));
    } else if (Kind.starts_with("el") && !Switches.empty()) {
      Switches.back() = "";
    } else if (Kind == "endif" && !Switches.empty()) {
      Switches.pop_back();
    } else if (Kind == "define" && Words.size() > 1) {
      Found.DefinedMacros.push_back(Words[1].str());
    } else if (Kind == "pragma" && Words.size() > 2) {
      Found.UsesOpenMP |= Words[1] == "omp";
    } else if (Kind == "include" && Words.size() > 1) {
      const StringRef Operand = Text.substr(offsetOf(Words[1]));
      if (Operand[0] == '<' || Operand[0] == '"')
        Found.Includes.push_back(
            {Operand.slice(1, Operand.find_first_of("\">\n", 1)).str(),
             Operand[0] == '<', Switches.empty() ? "" : Switches.back().str()});
    }
  }

  void noteWord(StringRef Word) {
    Found.HasDeviceCode |=
        is_contained({"__global__", "__device__", "<<<"}, Word);
    Found.NeedsNvcc = Found.NeedsNvcc || Found.HasDeviceCode ||
                      is_contained({"__shared__", "__constant__", "__managed__",
                                    "threadIdx", "blockIdx", "__CUDA_ARCH__"},
                                   Word);
    if (Word == "(") {
      Found.DefinesMain |=
          Last == "main" && is_contained({"", "int"}, lineBefore(Last).trim());
      Found.CallsCuda = Found.CallsCuda || isCudaName(Last);
      if (namesStatusType(BeforeLast) && isValidAsciiIdentifier(Last))
        Found.StatusFunctions.push_back(Last.str());
    }
    BeforeLast = std::exchange(Last, Word);
  }

  /// Follows a declaration from `__global__` to its body or its semicolon.
  void followKernelHead(StringRef Word, bool IsIdentifier) {
    if (Word == "__global__") {
      Head = KernelHead{offsetOf(Word)};
      return;
    }
    if (!Head)
      return;
    if (Word == ";" || Word == "}") {
      Head.reset();
    } else if (Word == "{" && Head->Parentheses == 0) {
      if (!Head->Name.empty())
        addKernel(offsetOf(Word));
      Head.reset();
    } else if (Word == "(") {
      // Attributes such as __launch_bounds__ take parentheses too.
      if (Head->Parentheses++ == 0 && !Head->Candidate.ends_with("__"))
        Head->Name = Head->Candidate;
    } else if (Word == ")") {
      --Head->Parentheses;
    } else if (Head->Parentheses == 0) {
      if (!IsIdentifier)
        Head->Angles += Word.count('<') - Word.count('>');
      else if (Head->Angles == 0)
        Head->Candidate = Word;
    }
  }

  void addKernel(unsigned Body) {
    const unsigned Offset = offsetOf(Head->Name);
    Line += Text.slice(LineCountedTo, Offset).count('\n');
    LineCountedTo = Offset;
    const unsigned Column = Offset - Text.rfind('\n', Offset);
    Found.Kernels.push_back(
        {Head->Name.str(), Offset, Line, Column, Head->Begin, Body});
  }

  StringRef lineBefore(StringRef Word) const {
    return Text.slice(Text.rfind('\n', offsetOf(Word)) + 1, offsetOf(Word));
  }

  unsigned offsetOf(StringRef Word) const { return Word.data() - Text.data(); }

  struct KernelHead {
    unsigned Begin = 0;
    StringRef Name = {}, Candidate = {};
    int Parentheses = 0, Angles = 0;
  };

  StringRef Text, Last, BeforeLast;
  SourceScan Found;
  std::optional<KernelHead> Head;
  /// One for each open `#if`.
  SmallVector<StringRef> Switches;
  unsigned Line = 1, LineCountedTo = 0;
};

} // namespace

SourceScan scanTokens(StringRef Text) { return Scanner(Text).scan(); }

} // namespace warptidy
