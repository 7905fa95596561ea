#include "checkers/common/Wording.h"
#include "analysis/execution/Types.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {

static constexpr size_t MaxFurtherPlaces = 16;

SourceLocation locationOf(const Event &Occurrence) {
  return Occurrence.At.Where->getBeginLoc();
}

std::string threadName(const KernelRun &Run, unsigned Thread) {
  const Dim3 &Block = Run.Trace->Start.Block;
  const unsigned X = Thread % Block.X, Y = Thread / Block.X % Block.Y;
  if (Block.Z > 1)
    return formatv("thread ({0}, {1}, {2})", X, Y, Thread / Block.X / Block.Y);
  if (Block.Y > 1)
    return formatv("thread ({0}, {1})", X, Y);
  return formatv("thread {0}", X);
}

StringRef gerund(const MemoryAccess &Access) {
  return Access.Kind == MemoryAccess::Read    ? "reading"
         : Access.Kind == MemoryAccess::Write ? "writing"
                                              : "updating";
}

std::string elementName(const Race &Fault) {
  const auto [Variable, Offset] = Fault.place();
  return elementName(Variable, Offset, *Fault.Later);
}

std::string elementName(const ValueDecl *Variable, int64_t Offset,
                        const MemoryAccess &Access) {
  if (!Variable || !Variable->getIdentifier())
    return Access.Object->Where == Space::Shared ? "a library's private storage"
                                                 : "a place in global memory";
  if (Offset == UnknownOffset)
    return "an element of '" + Variable->getNameAsString() + "'";
  const Types Layout(Variable->getASTContext());
  std::string Name = Variable->getNameAsString();
  QualType Type = Variable->getType();
  for (bool First = true;
       Type->isArrayType() ||
       (First && Type->isPointerType() && isa<ParmVarDecl>(Variable));
       First = false) {
    Type = Type->isArrayType() ? Type->getAsArrayTypeUnsafe()->getElementType()
                               : Type->getPointeeType();
    const int64_t Size = std::max<int64_t>(Layout.sizeOf(Type), 1);
    Name += formatv("[{0}]", Offset / Size);
    Offset %= Size;
  }
  return Name;
}

/// "thread 0 reads part[16] while thread 16\p Relation may still be writing it"
static std::string describe(const KernelRun &Run, const Race &Fault,
                            StringRef Relation) {
  const std::string First = threadName(Run, Fault.By.Thread) + Relation.str();
  const std::string Second = threadName(Run, Fault.By.Other);
  if (Fault.Earlier == Fault.Later)
    return formatv("{0} {1} {2}{3}, which may have ended", Second,
                   verb(*Fault.Later), elementName(Fault), Relation);
  const bool IsOwn = Fault.Kind == Race::InFlight && First == Second;
  return formatv("{0}{1} {2} {3} while {4} may still be {5} it",
                 Fault.Later->isAsync() ? "the copy of " : "", Second,
                 verb(*Fault.Later), elementName(Fault),
                 IsOwn ? "its own asynchronous copy"
                 : Fault.Earlier->isAsync()
                     ? "the asynchronous copy of " + First
                     : First,
                 gerund(*Fault.Earlier));
}

Finding beginFinding(const KernelRun &Run, const Event &Where,
                     const Witness &By, const Twine &Message, Severity Level) {
  SmallVector<std::string> Circumstances;
  for (const auto &[Name, Number] : By.Inputs)
    Circumstances.push_back(formatv(
        "{0}{1} = {2}", Circumstances.empty() ? "with " : "", Name, Number));
  const Launch &Start = Run.Trace->Start;
  if (Start.Assumed)
    Circumstances.push_back(formatv("assuming a block of {0} thread{1}",
                                    Start.Block.str(),
                                    Start.Block.volume() == 1 ? "" : "s"));
  if (Start.Input)
    Circumstances.emplace_back("on made-up data");
  if (!Run.StandInArguments.empty())
    Circumstances.push_back("assuming " + Run.StandInArguments);

  Finding Found;
  Found.Loc = locationOf(Where);
  Found.Message = Message.str();
  if (!Circumstances.empty())
    Found.Message += " (" + llvm::join(Circumstances, ", ") + ")";
  Found.Level = Level;
  Found.Function = Where.At.Stack->Callee->getNameAsString();
  return Found;
}

static void addOnce(Finding &Found, SourceLocation Loc, std::string Message) {
  if (llvm::none_of(Found.Notes, [&](const Note &Each) {
        return Each.Loc == Loc && Each.Message == Message;
      }))
    Found.Notes.push_back({Loc, std::move(Message)});
}

static void addCalls(Finding &Found, const Event &Where) {
  for (const CallSite *Call = Where.At.Stack; Call->Call; Call = Call->Caller)
    addOnce(Found, Call->Call->getExprLoc(),
            "in the call to '" + Call->Callee->getNameAsString() + "' here");
}

void addNote(Finding &Found, const Event &Where, const Twine &Message) {
  addOnce(Found, locationOf(Where), Message.str());
  addCalls(Found, Where);
}

void endFinding(Finding &Found, const KernelRun &Run, const Event &Where) {
  addCalls(Found, Where);
  const Launch &Start = Run.Trace->Start;
  if (Start.Loc.isValid() && !Start.Assumed)
    addOnce(Found, Start.Loc,
            "launched here with a block of " + Start.Block.str() + " threads");
}

Finding raceFinding(const KernelRun &Run, ArrayRef<const Race *> Races,
                    StringRef Relation, Severity Level) {
  const Race &First = *Races.front();
  Finding Found = beginFinding(Run, *First.Later, First.By,
                               describe(Run, First, Relation), Level);
  if (First.Earlier != First.Later)
    addNote(Found, *First.Earlier,
            threadName(Run, First.By.Thread) + " " +
                (First.Earlier->isAsync()
                     ? "starts the copy"
                     : verb(*First.Earlier).str() + " it") +
                " here");
  if (First.Completed)
    addNote(Found, *First.Completed,
            "it waits for the copy here, which no other thread can rely on "
            "until a barrier follows");
  endFinding(Found, Run, *First.Later);
  addClaim(Found, Run, First);

  const SourceManager &Sources =
      Run.Trace->Root.getASTContext().getSourceManager();
  const auto LineOf = [&](const MemoryAccess *Access) {
    const SourceLocation Loc = Sources.getFileLoc(locationOf(*Access));
    return std::pair(Sources.getFileID(Loc),
                     Sources.getSpellingLineNumber(Loc));
  };
  std::set Shown{LineOf(First.Earlier), LineOf(First.Later)};
  for (const Race *Further : Races.drop_front())
    for (const MemoryAccess *Access : {Further->Earlier, Further->Later})
      if (Shown.size() < MaxFurtherPlaces &&
          Shown.insert(LineOf(Access)).second)
        addOnce(Found, locationOf(*Access),
                formatv("this {0} races in the same way",
                        Access->Kind == MemoryAccess::Read ? "read" : "write"));
  return Found;
}

} // namespace warptidy
