// The variables and rules of a Makefile, read without running anything.
// What only a run could tell, such as $(shell ...), expands to UnknownText.

#ifndef WARPTIDY_PROJECT_BUILD_MAKEFILE_H
#define WARPTIDY_PROJECT_BUILD_MAKEFILE_H

#include "project/build/Budget.h"
#include "project/build/Build.h"
#include "llvm/ADT/StringMap.h"

namespace warptidy {

class Makefile {
public:
  struct Line {
    std::string Text;
    BuildNote Place;
  };

  struct Variable {
    std::string Value;
    /// The assignments that make up the value, as written.
    std::vector<Line> Assignments;
  };

  struct Rule {
    std::vector<std::string> Targets, Prerequisites;
    /// Not yet expanded.
    std::vector<Line> Recipe;
    BuildNote Place;
  };

  explicit Makefile(llvm::StringRef Path);

  std::string expand(llvm::StringRef Text, unsigned Depth = 0);
  std::vector<std::string> words(llvm::StringRef Text);

  std::string Directory;
  llvm::StringMap<Variable> Variables;
  /// Suffix rules and static pattern rules are given as pattern rules.
  std::vector<Rule> Rules;

private:
  enum class Branch { Taken, Waiting, Done, Unknown };

  void read(llvm::StringRef Path, unsigned Depth);
  void readLine(const Line &Next, unsigned Depth);
  bool readConditional(llvm::StringRef Keyword, llvm::StringRef Rest);
  Branch evaluate(llvm::StringRef Keyword, llvm::StringRef Test);
  void assign(llvm::StringRef Left, llvm::StringRef Value, const Line &Whole);
  void addRule(llvm::StringRef Head, const BuildNote &Place);
  std::string call(llvm::StringRef Function,
                   llvm::ArrayRef<std::string> Arguments);
  std::string reference(llvm::StringRef Text, unsigned Depth);

  std::vector<Branch> Branches;
  bool InRule = false, InDefine = false;
  /// An included file is missing, and it may define any variable.
  bool Incomplete = false;
  Budget Work;
};

/// What '%' stands for where \p Word matches \p Pattern.
std::optional<llvm::StringRef> matchStem(llvm::StringRef Pattern,
                                         llvm::StringRef Word);
std::string withStem(llvm::StringRef Pattern, llvm::StringRef Stem);

} // namespace warptidy

#endif
