#include "analysis/execution/Trace.h"
#include "clang/AST/ASTContext.h"
#include <map>

using namespace clang;

namespace warptidy {

bool KernelTrace::isWellFormed() const {
  const auto InOrder = [](const auto &Events) {
    return std::ranges::is_sorted(Events, {}, &Event::Position) &&
           llvm::all_of(Events, [](const Event &Each) { return Each.Path; });
  };
  return InOrder(Accesses) && InOrder(Syncs) && InOrder(Protocol) &&
         InOrder(WarpCalls) && InOrder(Shifts) && InOrder(Statements) &&
         InOrder(Exits);
}

void KernelTrace::print(raw_ostream &Out, Value Shown) const {
  Shown->print(Out, [&](Value Symbol) {
    return Symbol->Pointee && Symbol->Pointee->Decl
               ? "&" + Symbol->Pointee->Decl->getNameAsString()
               : Names.lookup(Symbol);
  });
}

/// Its line, and then what \p PrintAction says, and who does it.
static void printEvent(raw_ostream &Out, const KernelTrace &Trace,
                       const Event &Shown,
                       llvm::function_ref<void()> PrintAction) {
  const SourceManager &Sources = Trace.Root.getASTContext().getSourceManager();
  Out << "line "
      << Sources.getExpansionLineNumber(Shown.At.Where->getBeginLoc()) << ": ";
  PrintAction();
  const ThreadSet &Threads = Shown.Path->Threads;
  Out << ", by " << Threads.size() << " of threads " << Threads.front() << ".."
      << Threads.back();
  for (const PathCondition *Step : Shown.Path->steps())
    if (!Step->Condition->isConcrete())
      Trace.print(Out << ", if ", Step->Condition);
  Out << '\n';
}

void KernelTrace::print(raw_ostream &Out, const MemoryAccess &Shown) const {
  printEvent(Out, *this, Shown, [&] {
    Out << (Shown.isAsync() ? "asynchronous " : "")
        << (Shown.Remote ? "remote " : "")
        << (Shown.Kind == MemoryAccess::Read    ? "read"
            : Shown.Kind == MemoryAccess::Write ? "write"
                                                : "atomic")
        << " of " << Shown.Size << " bytes at ";
    print(Out, Shown.Address);
  });
}

void KernelTrace::print(raw_ostream &Out) const {
  std::multimap<unsigned, std::string> Lines;
  const auto Add = [&](const Event &Each, auto PrintAction) {
    llvm::raw_string_ostream Line(Lines.emplace(Each.Position, "")->second);
    printEvent(Line, *this, Each, [&] { PrintAction(Line); });
  };
  for (const MemoryAccess &Each : Accesses) {
    llvm::raw_string_ostream Line(Lines.emplace(Each.Position, "")->second);
    print(Line, Each);
  }
  for (const Sync &Each : Syncs)
    Add(Each, [&](raw_ostream &Line) {
      Line << (Each.Assumed ? "assumed " : "")
           << (Each.Mask ? "warp barrier" : "block barrier");
    });
  static constexpr const char *StepNames[] = {
      "commit",         "wait for groups", "unseen wait",
      "bar.arrive",     "bar.sync",        "init",
      "arrive",         "deliver",         "arrive after copies",
      "wait for phase", "test phase",      "unseen barrier"};
  static_assert(std::size(StepNames) == ProtocolStep::UnseenBarrier + 1);
  for (const ProtocolStep &Each : Protocol)
    Add(Each, [&](raw_ostream &Line) {
      Line << StepNames[Each.Kind];
      for (const Value Operand : {Each.Object, Each.Count, Each.Bytes})
        if (Operand)
          print(Line << ' ', Operand);
    });
  for (const WarpCall &Each : WarpCalls)
    Add(Each, [&](raw_ostream &Line) { Line << Each.Name; });
  for (const Shift &Each : Shifts)
    Add(Each,
        [&](raw_ostream &Line) { print(Line << "shift by ", Each.Count); });
  for (const Event &Each : Exits)
    Add(Each, [](raw_ostream &Line) { Line << "return"; });

  Out << "trace of " << Root << " in a block of " << Start.Block.str() << '\n';
  for (const std::string &Line : llvm::make_second_range(Lines))
    Out << Line;
  if (!Unmodelled.empty())
    Out << "not modelled: " << Unmodelled << '\n';
}

LLVM_DUMP_METHOD void KernelTrace::dump() const { print(llvm::errs()); }

} // namespace warptidy
