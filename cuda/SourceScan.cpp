#include "cuda/SourceScan.h"
#include "cuda/Libraries.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warptidy {
namespace {

bool namesGpu(StringRef Macro) {
  return Macro.ends_with("CUDA") || Macro.ends_with("GPU");
}

/// What the branch of an `#if` that is being read asks for.
struct Branch {
  /// A macro that is enough to get here; or empty.
  StringRef Switch;
  /// The macro that must be undefined, if that is all; or empty.
  StringRef Absent;
  /// Only a build for HIP gets here.
  bool IsForAmd = false;
  bool IsGuard = false;
};

/// Follows `#ifdef X`, `#if X == 1`, `#if !defined(X)`, `#if X || Y`, and for
/// HIP also `#if X && ...`.
Branch branchOf(ArrayRef<StringRef> Directive) {
  SmallVector<StringRef, 4> Words;
  if (Directive[0].ends_with("ndef"))
    Words.push_back("!");
  copy_if(Directive.drop_front(), std::back_inserter(Words),
          [](StringRef W) { return W != "defined" && W != "(" && W != ")"; });
  if (Words.size() == 3 && Words[1] == "==" && Words[2] == "1")
    Words.truncate(1);
  Branch Found;
  if (Words.size() == 2 && Words[0] == "!")
    Found.Absent = Words[1];
  if (Words.empty() || !isValidAsciiIdentifier(Words[0]))
    return Found;
  if (all_of(Words, [](StringRef W) {
        return W == "||" || isValidAsciiIdentifier(W);
      })) {
    erase(Words, "||");
    const auto *Other = find_if_not(Words, namesAmdPlatform);
    Found.IsForAmd = Other == Words.end();
    Found.Switch = Found.IsForAmd ? Words[0] : *Other;
  } else {
    Found.IsForAmd = namesAmdPlatform(Words[0]) && Words.size() > 1 &&
                     Words[1] == "&&" && !is_contained(Words, "||");
  }
  return Found;
}

class Scanner {
public:
  explicit Scanner(StringRef Text, std::vector<StringRef> *Code = nullptr)
      : Text(Text), Code(Code) {}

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
      if (InDirective) {
        Directive.push_back(Word);
        continue;
      }
      noteCode(Word);
      followKernelHead(Word, Next.is(tok::raw_identifier));
    }
  }

private:
  void readDirective(ArrayRef<StringRef> Words) {
    const StringRef Kind = Words[0];
    if (Kind.starts_with("if") || Kind.starts_with("elif"))
      for (const StringRef Word : Words.drop_front())
        if (Word != "defined" && isValidAsciiIdentifier(Word))
          Found.TestedMacros.push_back(Word.str());
    if (Kind.starts_with("if")) {
      Open.push_back(branchOf(Words));
    } else if (Kind.starts_with("el") && !Open.empty()) {
      const bool IsForAmd =
          namesAmdPlatform(Open.back().Absent) || branchOf(Words).IsForAmd;
      Open.back() = {"", "", IsForAmd};
    } else if (Kind == "endif" && !Open.empty()) {
      Open.pop_back();
    } else if (Kind == "define" && Words.size() > 1) {
      Found.DefinedMacros.push_back(Words[1].str());
      if (Open.size() == 1 && Open[0].Absent == Words[1])
        Open[0].IsGuard = true;
    } else if (Kind == "pragma" && Words.size() > 2) {
      if (Words[1] == "omp" && !Found.OpenMPLine)
        Found.OpenMPLine = Text.take_front(offsetOf(Kind)).count('\n') + 1;
    } else if (Kind == "include" && Words.size() > 1) {
      const StringRef Operand = Text.substr(offsetOf(Words[1]));
      if (Operand[0] == '<' || Operand[0] == '"')
        Found.Includes.push_back(
            {Operand.slice(1, Operand.find_first_of("\">\n", 1)).str(),
             Operand[0] == '<', switches(), isConditional(), isForAmd()});
    }
  }

  /// No real file nests deeper, and one that does takes linear time.
  ArrayRef<Branch> enclosing() const { return ArrayRef(Open).take_front(16); }
  bool isConditional() const {
    return !std::ranges::all_of(enclosing(), &Branch::IsGuard);
  }
  bool isForAmd() const {
    return std::ranges::any_of(enclosing(), &Branch::IsForAmd);
  }
  std::vector<std::string> switches() const {
    std::vector<std::string> Macros;
    for (const Branch &Each : enclosing())
      if (!Each.Switch.empty())
        Macros.push_back(Each.Switch.str());
    return Macros;
  }

  static bool marksDeviceCode(StringRef Word) {
    return is_contained({"__global__", "__device__", "<<<"}, Word);
  }

  void noteCode(StringRef Word) {
    if (Code && all_of(switches(), namesGpu))
      Code->push_back(Word);
    if ((Word.starts_with("__builtin_amdgcn_") || Word == "gcnArchName") &&
        Found.AmdName.empty() && !isConditional())
      Found.AmdName = Word;
    if (!marksDeviceCode(Word) || isForAmd())
      return;
    std::vector<std::string> Here = switches();
    erase_if(Here, std::not_fn(namesGpu));
    if (!std::exchange(Found.HasCudaDeviceCode, true))
      Found.DeviceSwitches = Here;
    erase_if(Found.DeviceSwitches,
             [&](StringRef Macro) { return !is_contained(Here, Macro); });
  }

  void noteWord(StringRef Word) {
    Found.HasDeviceCode |= marksDeviceCode(Word);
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
    Found.Kernels.push_back({Head->Name.str(), Offset, Line, Column,
                             Head->Begin, Body, isForAmd()});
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
  std::vector<StringRef> *Code;
  SourceScan Found;
  std::optional<KernelHead> Head;
  /// One for each open `#if`.
  SmallVector<Branch> Open;
  unsigned Line = 1, LineCountedTo = 0;
};

} // namespace

SourceScan scanTokens(StringRef Text) { return Scanner(Text).scan(); }

std::vector<StringRef> codeWords(StringRef Text) {
  std::vector<StringRef> Words;
  Scanner(Text, &Words).scan();
  return Words;
}

bool IncludeLine::isOfRuntime() const {
  return is_contained({"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h"},
                      Spelling);
}

bool namesAmdPlatform(StringRef Macro) {
  const auto Words = split(Macro, '_');
  return any_of(Words,
                [](StringRef Word) {
                  return is_contained({"HIP", "HIPCC", "ROCM", "AMDGCN"},
                                      Word) ||
                         Word.starts_with_insensitive("gfx9") ||
                         Word.starts_with_insensitive("gfx1");
                }) &&
         none_of(Words, [](StringRef Word) {
           return is_contained(
               {"CUDA", "NVCC", "NVIDIA", "NO", "NOT", "DISABLE", "WITHOUT"},
               Word);
         });
}

} // namespace warptidy
