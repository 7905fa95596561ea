// A function body as the host-side checks see it: its statements, their
// parents, and what can run after each of them.

#ifndef WARPTIDY_ANALYSIS_HOST_HOSTFUNCTION_H
#define WARPTIDY_ANALYSIS_HOST_HOSTFUNCTION_H

#include "analysis/host/PathSearch.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"
#include <variant>

namespace warptidy {

/// \p Root and all within it, in source order, less the bodies of lambdas.
std::vector<const clang::Stmt *> statementsOf(const clang::Stmt *Root);

class HostFunction {
public:
  /// \p Function has a body, which may be dependent or hold errors.
  explicit HostFunction(const clang::FunctionDecl &Function);

  const clang::FunctionDecl &decl() const { return Function; }
  /// In source order. The body of a lambda is a function of its own.
  llvm::ArrayRef<const clang::Stmt *> statements() const { return Statements; }
  const clang::Stmt *parent(const clang::Stmt *Child);

  /// All statements; or the uses of a variable and the plain assignments to it;
  /// or the calls of a name.
  using Topic =
      std::variant<std::monostate, const clang::VarDecl *, std::string>;
  /// In source order.
  llvm::ArrayRef<const clang::Stmt *> statementsAbout(const Topic &Subject);

  /// Names a question that many statements of a long function may raise, so
  /// that the work on it is done once.
  struct Question {
    std::string_view Name;
    Topic Subject = {};
    /// Whatever else the answer depends on.
    std::variant<unsigned, const clang::Stmt *> Detail = {};

    auto operator<=>(const Question &) const = default;
  };
  bool remember(const Question &Asked, llvm::function_ref<bool()> WorkOut);

  using Step = PathSearch::Step;
  /// A statement that \p Visit finds on some path that leaves \p Start, or
  /// null. None if the control flow is not known. \p Visit is given only
  /// statements about the question's subject, and may not be given one twice.
  std::optional<const clang::Stmt *> findAfter(const clang::Stmt *Start,
                                               const Question &Asked,
                                               PathSearch::Visitor Visit);
  /// Whether there is one. This search starts afresh, and visits all that it
  /// passes.
  std::optional<bool> searchAfter(const clang::Stmt *Start,
                                  PathSearch::Visitor Visit);
  /// Whether \p Start runs straight into a throw or a call such as exit().
  bool leadsToExit(const clang::Stmt *Start);

private:
  using Position = PathSearch::Position;
  std::optional<Position> positionOf(const clang::Stmt *Statement);
  const PathSearch::Selection *selectionOf(const Topic &Subject);

  const clang::FunctionDecl &Function;
  std::vector<const clang::Stmt *> Statements;
  std::optional<clang::ParentMap> Parents;
  std::optional<std::unique_ptr<clang::CFG>> Flow;
  llvm::DenseMap<const clang::Stmt *, Position> Positions;
  std::vector<unsigned> Reach;
  std::optional<std::map<Topic, std::vector<const clang::Stmt *>>> ByTopic;
  std::map<Topic, PathSearch::Selection> Selections;
  std::map<Question, PathSearch> Searches;
  std::map<Question, bool> Answers;
};

} // namespace warptidy

#endif
