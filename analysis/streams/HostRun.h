// The abstract run of one host function. Its statements are in HostFlow.cpp,
// its expressions in HostExpressions.cpp, and the calls of the CUDA runtime in
// RuntimeCalls.cpp.

#ifndef WARPTIDY_ANALYSIS_STREAMS_HOSTRUN_H
#define WARPTIDY_ANALYSIS_STREAMS_HOSTRUN_H

#include "analysis/execution/Types.h"
#include "analysis/launches/HostValues.h"
#include "analysis/streams/HostState.h"
#include "analysis/streams/KernelFootprint.h"
#include "clang/AST/ExprCXX.h"

namespace warptidy {

/// What the runs of one unit share.
struct HostUnit {
  clang::ASTContext &AST;
  HostValues Host;
  /// The program pins memory of its own, or asks whether it need not.
  bool MayShareHostMemory = false;
  std::map<std::pair<const clang::FunctionDecl *, HostLaunch>,
           std::vector<ArgumentUse>>
      Footprints = {};
  std::vector<HostFault> Found = {};
};

class HostRun {
public:
  explicit HostRun(HostUnit &Unit) : Unit(Unit), Layout(Unit.AST) {}
  void runRoot(const clang::FunctionDecl &Function);

private:
  /// Nothing where no path leads.
  using Flow = std::optional<HostState>;
  struct Frame {
    const clang::FunctionDecl *Function;
    Frame *Caller;
    HostValue This;
    std::map<const clang::VarDecl *, HostValue> Places = {};
    std::vector<Buffer *> Locals = {};
    Flow Returned = {};
    std::optional<HostValue> Result = {};
    Flow *Broken = nullptr, *Continued = nullptr;
  };
  using Values = llvm::ArrayRef<HostValue>;

  // HostFlow.cpp
  static bool merge(Flow &Into, const Flow &Other);
  bool withinBudget();
  void run(const clang::Stmt *S);
  HostValue allocateLocal(const clang::VarDecl &Variable);
  void declare(const clang::VarDecl &Variable);
  void branch(HostValue Test, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  void runLoop(const clang::Stmt &Loop, const clang::Expr *Test,
               const clang::Stmt *Body, const clang::Expr *Step);
  void runSwitch(const clang::SwitchStmt &Switch);
  HostValue enter(const clang::FunctionDecl &Definition, HostValue This,
                  Values Arguments);
  HostValue callUnseen(HostValue This, Values Arguments);

  // HostExpressions.cpp
  HostValue allocate(Buffer::KindTy Kind, clang::SourceLocation Origin,
                     llvm::StringRef Name, bool KeepsCells);
  HostValue placeOf(const clang::VarDecl &Variable);
  /// A glvalue and an object give their address.
  HostValue evaluate(const clang::Expr *E);
  HostValue evaluateCast(const clang::CastExpr &Cast);
  HostValue evaluateUnary(const clang::UnaryOperator &Unary);
  HostValue evaluateBinary(const clang::BinaryOperator &Binary);
  HostValue combine(clang::BinaryOperatorKind Kind, HostValue Left,
                    HostValue Right, clang::QualType LeftType);
  HostValue evaluateCall(const clang::CallExpr &Call);
  HostValue construct(const clang::CXXConstructExpr &Construction);
  std::optional<HostValue> callStandard(const clang::Expr &Call,
                                        const clang::FunctionDecl &Callee,
                                        HostValue This, Values Arguments);
  HostValue read(HostValue Address, const clang::Expr &Place);
  void write(HostValue Address, HostValue Content, const clang::Expr &Place);

  // RuntimeCalls.cpp
  void touchOnHost(HostValue Address, int64_t Size, bool Writes,
                   const clang::Expr &Where);
  void checkAgainst(const Touch &New, const StreamClock &Over);
  void enqueue(HostValue Stream, std::vector<Touch> Touches);
  void launch(const clang::CUDAKernelCallExpr &Call, Values Arguments);
  void transfer(const clang::CallExpr &Call, llvm::StringRef Name,
                Values Arguments);
  void callRuntime(const clang::CallExpr &Call, llvm::StringRef Name,
                   Values Arguments);
  void report(HostFault::KindTy Kind, const Toucher &By, const Buffer &Target,
              std::optional<int64_t> Number, const Toucher &Earlier = {});

  HostUnit &Unit;
  Types Layout;
  Flow Now = HostState();
  Frame *Top = nullptr;
  std::deque<Buffer> Buffers;
  llvm::DenseMap<const clang::VarDecl *, HostValue> Globals;
  unsigned Steps = 0, LastStep = 0;
  /// How many have been made.
  unsigned Streams = 0, Events = 0, Works = 0;
  /// The state is not yet one that holds in every iteration.
  bool IsTentative = false;
  /// Work goes into a graph, and does not run.
  bool IsCapturing = false;
};

} // namespace warptidy

#endif
