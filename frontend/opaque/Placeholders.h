// Gives Sema a declaration for a name that it fails to look up.

#ifndef WARPTIDY_FRONTEND_OPAQUE_PLACEHOLDERS_H
#define WARPTIDY_FRONTEND_OPAQUE_PLACEHOLDERS_H

#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/ExternalSemaSource.h"

namespace warptidy {

/// What a name is used as.
enum class NameRole : uint8_t {
  Type,
  /// A type where the language wants an integer type.
  Integer,
  /// These two only as members, whose arguments cannot be left out.
  ClassTemplate,
  FunctionTemplate,
  Function,
  /// A macro that a statement follows, such as the head of a loop.
  Control,
  Object,
  /// A number that may differ between threads, for all that is known.
  Number,
  /// A number that the compiler needs.
  Constant,
  /// The number of a `case`, which equals no other.
  Label,
};

/// What a parse takes for the numbers that it cannot know.
enum class Guess : uint8_t { Likely, Small, Large };

class Placeholders : public clang::ExternalSemaSource {
public:
  /// \p Opaque is the prelude's namespace for them.
  Placeholders(clang::Sema &Semantics, clang::NamespaceDecl &Opaque,
               Guess Numbers);

  /// A real declaration of \p Name in \p Within, or else in the parser's scope.
  clang::NamedDecl *find(clang::IdentifierInfo &Name,
                         clang::DeclContext *Within = nullptr) const;
  /// Whether the parser stands within \p Scope.
  bool isAround(const clang::DeclContext &Scope) const;
  /// Says what the identifier at \p Loc is, if its lookup should fail.
  void expect(clang::SourceLocation Loc, NameRole As) { Expected[Loc] = As; }
  /// Makes \p Name a member of all opaque types.
  void addMember(clang::IdentifierInfo &Name, NameRole As);

  bool LookupUnqualified(clang::LookupResult &Result, clang::Scope *) override;

private:
  clang::DeclContext::lookup_result inPrelude(llvm::StringRef Name) const;
  clang::NamedDecl *declare(clang::IdentifierInfo &Name, NameRole As,
                            clang::DeclContext &Within);
  clang::QualType typeFor(llvm::StringRef Name, NameRole As);
  int numberFor(llvm::StringRef Name) const;
  clang::Expr *literal(int Number) const;

  clang::Sema &Semantics;
  clang::ASTContext &AST;
  clang::NamespaceDecl &Opaque;
  Guess Numbers;
  clang::CXXRecordDecl *Members;
  llvm::DenseMap<clang::SourceLocation, NameRole> Expected;
  llvm::DenseMap<std::pair<clang::IdentifierInfo *, NameRole>,
                 clang::NamedDecl *>
      Declared;
  llvm::DenseMap<clang::IdentifierInfo *, NameRole> MemberRoles;
  llvm::StringMap<unsigned> TypeNumbers;
  int Labels = 0;
};

} // namespace warptidy

#endif
