// Adds statements to source text. It supplies braces where a statement is the
// bare body of a branch or a loop, and keeps to the layout around it.

#ifndef WARPTIDY_REWRITERS_SOURCEEDITOR_H
#define WARPTIDY_REWRITERS_SOURCEEDITOR_H

#include "analysis/convergence/SourceIndex.h"
#include "analysis/convergence/Spot.h"
#include "rewriters/Repair.h"

namespace warptidy {

/// Statements are told apart by where they are written, so it makes no
/// difference from which instantiation of a template they come.
class SourceEditor {
public:
  explicit SourceEditor(SourceIndex &Index);

  /// The text of \p S in a file; invalid if it is only part of a macro's.
  clang::CharSourceRange rangeOf(const clang::Stmt &S) const;
  llvm::StringRef textOf(const clang::Stmt &S) const;
  llvm::StringRef textOf(clang::SourceRange Tokens) const;
  llvm::StringRef between(clang::SourceLocation Begin,
                          clang::SourceLocation End) const;
  /// Less the indentation of the line on which it begins.
  std::string dedentedTextOf(clang::CharSourceRange Range) const;
  /// The comments and blank lines between two statements, each after a line
  /// break and not indented.
  std::string commentsBetween(clang::SourceLocation Begin,
                              clang::SourceLocation End) const;
  /// \p S, its semicolon, and a comment that ends its line.
  clang::CharSourceRange linesOf(const clang::Stmt &S) const;
  const clang::Stmt *parentOf(const clang::Stmt &S,
                              const clang::FunctionDecl &Function) {
    return Index.parentOf(S, Function);
  }
  /// Whether statements can be put before and after \p S.
  bool canSurround(const clang::Stmt &S, const clang::FunctionDecl &Function);
  /// A declaration must not come between a `switch` and its labels.
  bool canDeclareBefore(const clang::Stmt &S,
                        const clang::FunctionDecl &Function);
  bool canHoistCondition(const clang::IfStmt &If,
                         const clang::FunctionDecl &Function);
  /// \p S with the `#pragma unroll` that belongs to it, if there is one.
  const clang::Stmt &withAttributes(const clang::Stmt &S,
                                    const clang::FunctionDecl &Function);

  /// These three need canSurround(). \p Text is one whole statement.
  void insertBefore(const clang::Stmt &S, const clang::FunctionDecl &Function,
                    std::string Text);
  void insertAfter(const clang::Stmt &S, const clang::FunctionDecl &Function,
                   std::string Text);
  /// Behind all that insertBefore() adds, and behind a hoisted condition.
  void insertBeforeArms(const clang::Stmt &S,
                        const clang::FunctionDecl &Function, std::string Text);
  /// Evaluates the condition in a statement of its own, once however often this
  /// is called, and gives the variable that holds it.
  std::string hoistCondition(const clang::IfStmt &If,
                             const clang::FunctionDecl &Function);
  /// Text that is inserted at one place stands in the order of the calls.
  void insertAt(clang::SourceLocation Loc, std::string Text);
  void replace(clang::CharSourceRange Range, std::string Text);
  /// For a variable that is declared at \p Place: \p Stem. If the function or
  /// an earlier call has that already, it is \p Other, or else numbered.
  std::string freshName(llvm::StringRef Stem, Spot Place,
                        llvm::StringRef Other = "");
  /// For each fresh name, one that no editor gives for another place. Nothing
  /// if a word of the edits may be spelled like one and mean something else.
  std::optional<Renaming> uniqueNames() const;

  std::vector<clang::FixItHint> edits() const;
  /// Nothing is replaced, and no name is declared.
  bool onlyAddsStatements() const {
    return Replacements.empty() && Names.empty();
  }

  /// Just past \p S and its semicolon; invalid inside a macro.
  clang::SourceLocation endOf(const clang::Stmt &S) const;
  llvm::StringRef indentationAt(clang::SourceLocation Loc) const;
  bool startsLine(clang::SourceLocation Loc) const;
  bool endsLine(clang::SourceLocation Loc) const;
  /// One level of indentation, as \p Function has it.
  std::string indentationStep(const clang::FunctionDecl &Function) const;
  clang::SourceLocation pastTrailingComment(clang::SourceLocation Loc) const;

private:
  struct Surroundings {
    clang::SourceLocation Begin, End;
    /// Where an opening brace goes, if one is needed; and the owner's indent.
    clang::SourceLocation Brace;
    llvm::StringRef OuterIndent;
    llvm::SmallVector<std::string, 2> Before, BeforeArms, After;
    const clang::IfStmt *Hoisted = nullptr;
    std::string Condition;
  };

  struct Variable {
    Spot Place;
    std::string Stem;
  };

  Surroundings &surroundingsOf(const clang::Stmt &S,
                               const clang::FunctionDecl &Function);

  /// What stands in place of `if (`, and of the `)`.
  std::pair<std::string, std::string>
  hoistedHead(const Surroundings &Around, const std::string &Break) const;

  SourceIndex &Index;
  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  std::map<std::pair<clang::SourceLocation, clang::SourceLocation>,
           Surroundings>
      Changed;
  std::vector<clang::FixItHint> Replacements;
  /// By the place of their function, and their spelling.
  std::map<std::pair<clang::SourceLocation, std::string>, Variable> Names;
  /// The last number that each stem has got.
  std::map<std::pair<clang::SourceLocation, std::string>, unsigned> Numbers;
};

} // namespace warptidy

#endif
