// The one repair of a unit's texture and surface references, in the making.

#ifndef WARPTIDY_REWRITERS_TEXTURECONVERTER_H
#define WARPTIDY_REWRITERS_TEXTURECONVERTER_H

#include "cuda/Removed.h"
#include "rewriters/FileOutline.h"
#include "rewriters/SourceEditor.h"
#include "rewriters/TextureSyntax.h"

namespace warptidy {

class TextureConverter {
public:
  TextureConverter(llvm::ArrayRef<const clang::VarDecl *> References,
                   clang::ASTContext &AST, Outlines &Files)
      : References(References), AST(AST), Sources(AST.getSourceManager()),
        Files(Files), Index(AST), Editor(Index) {}

  Repair convert() &&;

private:
  /// Of the name of a reference's binding.
  static constexpr llvm::StringLiteral Suffix = "Binding";

  struct Change {
    clang::SourceLocation End;
    std::string Text, Before = {};
  };

  // TextureRepair.cpp
  void declare(const clang::VarDecl &Reference, llvm::StringRef Space);

  // TextureEdits.cpp
  void refuse(clang::SourceLocation Loc, const llvm::Twine &Why);
  void replace(clang::SourceLocation Begin, clang::SourceLocation End,
               const llvm::Twine &Text);
  std::string &textBefore(clang::SourceLocation Loc);
  clang::CharSourceRange rangeOf(clang::SourceRange Tokens);
  void replace(clang::SourceRange Tokens, const llvm::Twine &Text);
  llvm::StringRef textOf(clang::CharSourceRange Range) const;
  /// With the comma behind it.
  void dropArgument(clang::SourceLocation Begin, clang::SourceLocation End);

  // TextureFetches.cpp
  /// As it is written, since another build may give it another meaning.
  std::string texelOf(clang::QualType Texture,
                      const clang::VarDecl *Variable) const;
  void convertType(clang::TypeLoc Written);
  /// What a fetch gives.
  std::string resultOf(clang::QualType Texture,
                       const clang::VarDecl *Variable) const;
  void convertDeviceUse(const clang::Stmt &S);
  void nameDeducedTexel(const clang::CallExpr &Call);

  // TextureSettings.cpp
  const clang::VarDecl *referenceOf(const clang::Expr &E) const;
  void convertHostUse(const clang::Stmt &S, const clang::FunctionDecl *In);
  void convertCall(const clang::CallExpr &Call);
  void convertSetting(const clang::MemberExpr &Member,
                      const clang::FunctionDecl &In);
  void applySetting(const clang::VarDecl &Reference, llvm::StringRef Binding,
                    const clang::Stmt &Setting, const clang::Stmt *Parent);
  void applyAtLaunches(const clang::VarDecl &Reference,
                       const llvm::DenseSet<clang::SourceLocation> &Resolved);
  bool binds(const clang::Stmt &S, const clang::VarDecl &Reference) const;
  /// Whether \p Block binds \p Reference and calls nothing up to \p Setting.
  bool followsBinding(const clang::VarDecl &Reference,
                      const clang::Stmt &Setting,
                      const clang::CompoundStmt &Block) const;
  /// Whether the next statement of \p Block to do more than declare a format
  /// binds \p Reference, or is a further setting that sees to it.
  bool isAppliedNext(const clang::VarDecl &Reference,
                     const clang::Stmt &Setting,
                     const clang::CompoundStmt &Block) const;

  // TextureWords.cpp
  void convertUnseen(const clang::VarDecl &Reference,
                     const llvm::DenseSet<clang::SourceLocation> &Resolved);
  /// Whether the name at \p At is an argument of a fetch, a store or a binding.
  bool convertWords(
      const clang::VarDecl &Reference, Words Text, size_t At,
      llvm::function_ref<clang::SourceLocation(llvm::StringRef)> PlaceOf);

  llvm::ArrayRef<const clang::VarDecl *> References;
  clang::ASTContext &AST;
  const clang::SourceManager &Sources;
  Outlines &Files;
  SourceIndex Index;
  SourceEditor Editor;
  std::map<clang::SourceLocation, Change> Changes;
  llvm::DenseSet<const clang::Expr *> Claimed;
  /// The references with a setting that only a launch can apply.
  llvm::DenseSet<const clang::VarDecl *> Unapplied;
  /// The kinds of the types that templates spell, by their places.
  llvm::DenseMap<clang::SourceLocation, const RemovedFeature *> Instantiated;
  /// The first reason why there can be no repair.
  std::string Obstacle;
};

} // namespace warptidy

#endif
