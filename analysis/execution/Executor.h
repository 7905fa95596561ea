// The interpreter behind execute(). Its members are spread over the files of
// this folder by the kind of syntax that they run.

#ifndef WARPTIDY_ANALYSIS_EXECUTION_EXECUTOR_H
#define WARPTIDY_ANALYSIS_EXECUTION_EXECUTOR_H

#include "analysis/OpaqueCode.h"
#include "analysis/UnitFacts.h"
#include "analysis/execution/LoopEffects.h"
#include "analysis/execution/Memory.h"
#include "analysis/models/DeviceModel.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace warptidy {

class Executor {
public:
  Executor(KernelTrace &Trace, llvm::ArrayRef<ParseError> Errors);
  void runRoot();

private:
  /// Threads on their way to a label, or out of a loop or a function.
  struct Jump {
    const void *Target;
    State Threads;
  };
  /// Where a construct began.
  struct Scope {
    const PathCondition *Entry;
    size_t FirstJump;
  };
  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    Value This = nullptr, Result = nullptr;
    /// The addresses of variables and temporaries, and opaque values.
    llvm::DenseMap<const void *, Value> Places;
    const void *BreakTarget = nullptr, *ContinueTarget = nullptr;
    llvm::SmallVector<const ParseError *, 0> Errors;
  };
  struct Loop {
    const clang::Stmt *Whole;
    const clang::Stmt *ConditionVariable;
    const clang::Expr *Condition;
    const clang::Stmt *Element, *Body;
    const clang::Expr *Increment;
    bool TestsFirst = true;
  };
  struct LoopRun;
  using Action = llvm::function_ref<void()>;

  // Statements.cpp
  void run(const clang::Stmt *S);
  void dispatch(const clang::Stmt *S);
  void runSequence(llvm::ArrayRef<const clang::Stmt *> Statements,
                   Scope Within);
  void runSwitch(const clang::SwitchStmt &Switch);
  void runReturn(const clang::ReturnStmt &Return);
  void runAsm(const clang::GCCAsmStmt &Asm);
  void declare(const clang::VarDecl &Variable);
  void passErrors(clang::SourceLocation Before, const clang::Stmt *Where);

  // ControlFlow.cpp
  Scope scope() const { return {M.Now.Path, Jumps.size()}; }
  void branch(Value Condition, const clang::Stmt *Cause, Action Then,
              Action Else);
  void jump(const void *Target);
  /// Merges the present threads with those that jumped to \p Target.
  void land(const void *Target, Scope Within);
  void join(llvm::MutableArrayRef<State> Arrivals, Scope Within);
  bool withinBudget(const clang::Stmt *Where);

  // Loops.cpp
  void runLoop(const Loop &L);
  bool mayGoOn(const Loop &L, LoopRun &Run);
  bool skipToLastIterations(const Loop &L, LoopRun &Run);
  llvm::SmallVector<std::pair<unsigned, Value>> widen(const Loop &L,
                                                      const LoopRun &Run);
  void generalise(const Loop &L, LoopRun &Run);
  bool isInvariant(const LoopRun &Run) const;
  void forgetWrites(const LoopRun &Run);
  void skipIterations(const Loop &L, const LoopRun &Run);
  void noticePolling(const LoopRun &Run);

  // Expressions.cpp
  /// The address of a glvalue or an aggregate, else the value. An aggregate
  /// that is built is built at \p Into, where that is given.
  Value evaluate(const clang::Expr *E, Value Into = nullptr);
  Value evaluateNode(const clang::Expr *E, Value Into);
  Value condition(const clang::Expr *E) { return Values.truth(evaluate(E)); }
  Value evaluateConstant(const clang::Expr *E);
  Value evaluateName(const clang::ValueDecl &Name, const clang::Expr *E);
  Value evaluateMember(const clang::MemberExpr &Member);
  Value evaluateCast(const clang::CastExpr &Cast, Value Into);
  Value evaluateChoice(const clang::AbstractConditionalOperator &Choice,
                       Value Into);
  Value fieldAddress(Value Object, const clang::FieldDecl &Field,
                     const clang::Expr *Where);
  Value thisPointer(const clang::Expr *Where);
  Value notUnderstood(const clang::Expr *E, Value Into);
  Value offset(Value Address, int64_t Bytes) {
    return Values.add(Address, Values.constant(Bytes));
  }
  /// Fresh room for a variable or a temporary of the present frame.
  Value allocate(const void *Owner);

  // Operators.cpp
  Value evaluateUnary(const clang::UnaryOperator &Unary);
  Value evaluateBinary(const clang::BinaryOperator &Binary, Value Into);
  Value evaluateLogical(const clang::BinaryOperator &Logical);
  Value evaluateAssignment(const clang::BinaryOperator &Assignment);
  Value operate(clang::BinaryOperatorKind Opcode, clang::QualType LeftType,
                clang::QualType RightType, Value Left, Value Right,
                const clang::Expr *Where);
  Value convert(Value From, clang::QualType FromType, clang::QualType ToType);
  Value loadFrom(const clang::Expr *Place, Value Address);

  // Initialization.cpp
  void initialize(Value Address, clang::QualType Type, const clang::Expr *Init);
  void initializeList(Value Address, clang::QualType Type,
                      llvm::ArrayRef<const clang::Expr *> Inits,
                      const clang::FieldDecl *UnionField,
                      const clang::Expr *Where);
  void construct(Value Address, const clang::CXXConstructExpr &Construction);
  void initializeMembers(const clang::CXXConstructorDecl &Constructor);

  // Calls.cpp
  Value evaluateCall(const clang::CallExpr &Call, Value Into);
  llvm::SmallVector<Value>
  evaluateArguments(llvm::ArrayRef<const clang::Expr *> Arguments);
  Value call(const CallDescription &Call);
  Value enter(const clang::FunctionDecl &Definition,
              const CallDescription &Call);
  void runBody(Frame &Callee, llvm::ArrayRef<Value> Arguments);

  // OpaqueOperations.cpp
  struct OpaqueInputs;
  /// Null unless \p E is an operation on something opaque.
  Value evaluateOpaque(const clang::Expr *E, Value Into);
  Value evaluateOpaqueName(const clang::Expr &E, const clang::VarDecl &Named);
  Value evaluateOpaqueCall(const clang::CallExpr &Call);
  void assignOpaque(const clang::CXXOperatorCallExpr &Assignment);
  void constructOpaque(Value Address,
                       const clang::CXXConstructExpr &Construction);
  void takeOpaqueOperand(const clang::Expr *Operand, OpaqueInputs &Inputs);
  Value opaqueResult(const clang::Expr &E, Value Content, Value Into);
  /// Assumes a barrier, and makes the kernel `partial`, where that is due.
  void judgeOpaqueCall(const clang::Expr &Call, const OpaqueInputs &Inputs);
  void noteOpaque(const clang::Expr &Part, llvm::StringRef Doubt);
  bool isDiscarded(const clang::Expr &Call) const;

  Machine M;
  Algebra &Values;
  Memory Mem;
  DeviceModel Device;
  llvm::ArrayRef<ParseError> Errors;
  /// The functions that are known to hold none of them.
  llvm::DenseSet<const clang::FunctionDecl *> Flawless;

  const bool MayMeetOpaque = mayHaveOpaqueCode(M.AST);
  /// Opaque code has been given shared memory, and may use it from now on.
  bool SharedIsLent = false;

  Frame *Top = nullptr;
  unsigned Slots = 0, CallDepth = 0, Nesting = 0;
  std::vector<Jump> Jumps;
  llvm::DenseMap<Value, const clang::FunctionDecl *> Functions;
  std::map<const clang::Stmt *, LoopEffects> Effects;
  /// Budgets count steps, not time, so that every run gives the same findings.
  unsigned &Steps;
};

} // namespace warptidy

#endif
