#include "frontend/opaque/Respelling.h"
#include "analysis/OpaqueCode.h"
#include "analysis/UserCode.h"
#include "frontend/opaque/Roles.h"
#include "frontend/opaque/UnknownMacros.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warptidy {
namespace {

using Chain = TokenList::Chain;

/// Whether a name is unknown is judged here only for the edits, and in doubt it
/// is not. For a plain identifier, Sema's own lookup has the last word.
class Respeller {
public:
  Respeller(TokenList &Code, Placeholders &Names,
            DiagnosticsEngine &Diagnostics)
      : Code(Code), Names(Names), Diagnostics(Diagnostics) {}

  void run() {
    for (int At = 0; At < Code.size(); ++At)
      if (Code.identifier(At) && mayBeDeclaredAt(Code, At))
        Declared.insert(Code.identifier(At));
    for (int At = 0; At < Code.size(); ++At) {
      if (Code.isDropped(At))
        continue;
      if (Code.is(At, tok::semi, tok::l_brace, tok::r_brace))
        NeedsConstants = false;
      NeedsConstants |= Code.is(At, tok::kw_constexpr, tok::lesslessless) ||
                        llvm::is_contained({"shared", "dim3"}, Code.word(At));
      if (Code.is(At, tok::kw_static_assert))
        Assertion = At;
      else if (Code.is(At, tok::kw_template) && Code.is(At + 1, tok::less))
        noteParameters(At + 1);
      else if (Code.is(At, tok::kw_reinterpret_cast, tok::kw_const_cast))
        PointerCasts.push_back(At);
      else if (Code.is(At, tok::identifier))
        readName(At);
    }
    for (const int At : PointerCasts)
      loosenCast(At);
  }

private:
  NamedDecl *find(int At) {
    IdentifierInfo &Name = *Code.identifier(At);
    NamedDecl *Found = Names.find(Name);
    for (DeclContext *Scope : Scopes)
      Found = Found ? Found : Names.find(Name, Scope);
    return Found;
  }

  bool isType(int At) {
    if (Declared.contains(Code.identifier(At)))
      return llvm::any_of(llvm::seq(0, At), [&](int Each) {
        return Code.word(Each) == Code.word(At) &&
               Code.is(Each - 1, tok::kw_typename, tok::kw_class,
                       tok::kw_using);
      });
    const NamedDecl *Known = find(At);
    return Known ? isa<TypeDecl>(Known) : looksLikeType(Code.word(At));
  }

  /// The members of a class or namespace that the code names may be in scope.
  void noteScope(NamedDecl *Known) {
    if (auto *Template = dyn_cast<ClassTemplateDecl>(Known))
      Known = Template->getTemplatedDecl();
    if (auto *Class = dyn_cast<CXXRecordDecl>(Known);
        Class && Class->hasDefinition() && !isInSystemHeader(*Class))
      Scopes.insert(Class->getDefinition());
  }

  /// Whether the first parts of \p Name lead to nothing, or to an opaque type.
  /// Else \p Known is what they lead to, if Sema has it, and \p Count how many
  /// they are.
  bool isUnknown(const Chain &Name, NamedDecl *&Known, unsigned &Count) {
    const int First = Name.Parts.front();
    Count = 1;
    if (Aliases.contains(Code.identifier(First)))
      return Name.Parts.size() > 1;
    if (Declared.contains(Code.identifier(First)) &&
        !(Code.is(First + 1, tok::coloncolon) &&
          isa_and_nonnull<NamespaceDecl>(find(First))))
      return false;
    Known = find(First);
    for (; Count < Name.Parts.size() && isa_and_nonnull<NamespaceDecl>(Known);
         ++Count) {
      IdentifierInfo &Part = *Code.identifier(Name.Parts[Count]);
      auto *Within = cast<NamespaceDecl>(Known);
      Known = Names.find(Part, Within);
      // The code may be declaring it.
      if (!Known && Declared.contains(&Part) && Names.isAround(*Within))
        return false;
    }
    const auto *Alias = dyn_cast_or_null<TypedefNameDecl>(Known);
    return Alias ? Count < Name.Parts.size() &&
                       isOpaqueType(Alias->getUnderlyingType())
                 : !Known && !Code.identifier(First)->getBuiltinID();
  }

  void noteParameters(int Open) {
    Chain End;
    for (const int Start :
         Code.templateArguments(Open, End).value_or(SmallVector<int>()))
      Parameters.insert(Start + Code.is(Start, tok::kw_const));
  }

  /// A template's parameters say which of its arguments are types.
  void noteArguments(int Part, const NamedDecl *Known) {
    Chain End;
    const auto Starts = Code.is(Part + 1, tok::less)
                            ? Code.templateArguments(Part + 1, End)
                            : std::nullopt;
    const auto *Template = dyn_cast_or_null<TemplateDecl>(Known);
    for (const auto [Index, Start] :
         llvm::enumerate(Starts.value_or(SmallVector<int>()))) {
      std::optional<NameRole> &As = Arguments[Start];
      const TemplateParameterList *List =
          Template ? Template->getTemplateParameters() : nullptr;
      if (List && Index < List->size())
        As = isa<NonTypeTemplateParmDecl>(List->getParam(Index))
                 ? NameRole::Constant
                 : NameRole::Type;
    }
  }

  NameRole chooseRole(const Chain &Name) {
    const int First = Name.Parts.front();
    const StringRef Last = Code.word(Name.Parts.back());
    std::optional<NameRole> As = roleOf(Code, Name);
    if (As == NameRole::Type && Parameters.contains(First))
      return NameRole::Integer;
    const auto Argument = Arguments.find(First);
    if (!As && Argument != Arguments.end())
      As = Argument->second;
    // A type that is given to `sizeof` is as good as a value.
    if (!As && (Argument != Arguments.end() || !Code.isInCode(First)) &&
        (looksLikeType(Last) || Types.contains(Last)))
      As = NameRole::Type;
    if (As == NameRole::Type)
      Types.insert(Last);
    const NameRole Chosen = As.value_or(roleOfValue(Last));
    return Chosen == NameRole::Number &&
                   (NeedsConstants || !Code.isInCode(First) ||
                    Argument != Arguments.end())
               ? NameRole::Constant
               : Chosen;
  }

  /// The class may turn out to be opaque.
  void addMembers(const Chain &Name, unsigned From) {
    for (const int Part : llvm::drop_begin(Name.Parts, From)) {
      const bool IsLast = Part == Name.Parts.back();
      const bool IsTemplate =
          Code.is(Part + 1, tok::less) && (!IsLast || Name.End > Part + 1);
      const bool IsType = !IsLast || roleOf(Code, Name) == NameRole::Type;
      const NameRole Value = roleOfValue(Code.word(Part));
      Names.addMember(*Code.identifier(Part),
                      IsTemplate ? (IsType ? NameRole::ClassTemplate
                                           : NameRole::FunctionTemplate)
                      : IsType   ? NameRole::Type
                      : Value == NameRole::Number &&
                              !Code.is(Name.End, tok::l_paren, tok::period)
                          ? NameRole::Constant
                          : NameRole::Object);
    }
  }

  void readMember(int At) {
    const Chain Name = Code.chainAt(At);
    const bool IsTemplate =
        Name.End > At + 1 && Code.is(Name.End, tok::l_paren);
    Names.addMember(*Code.identifier(At),
                    IsTemplate ? NameRole::FunctionTemplate : NameRole::Object);
    if (IsTemplate)
      noteArguments(At, nullptr);
  }

  void readName(int At) {
    const int Sign = At - 1 - Code.is(At - 1, tok::kw_template);
    if (Code.is(Sign, tok::period) ||
        (Code.is(Sign, tok::arrow) && !isReturnType(At)))
      return readMember(At);
    const bool IsGlobal = Code.is(Sign, tok::coloncolon);
    if (IsGlobal && Seen.contains(At))
      return;
    const Chain Name = Code.chainAt(At);
    Seen.insert_range(Name.Parts);
    // A member of a `decltype`.
    if (IsGlobal && Code.is(Sign - 1, tok::r_paren) &&
        Code.is(Code.partner(Sign - 1) - 1, tok::kw_decltype))
      return addMembers(Name, 0);

    NamedDecl *Known = nullptr;
    unsigned Count = 0;
    const bool IsUnknown = isUnknown(Name, Known, Count);
    const bool IsPlain = Name.End == At + 1 && !IsGlobal;
    if (IsPlain && looksLikeMacro(Code.word(At)) && !Known &&
        !Code.identifier(At)->getBuiltinID() && readMacro(At, IsUnknown))
      return;
    if (IsUnknown)
      return readUnknown(Name, IsGlobal);
    if (IsPlain && !Known && !isClassKey(Code, Code.previous(At)))
      Names.expect(Code.location(At), chooseRole(Name));
    readKnown(Name, Known, Count);
  }

  bool isReturnType(int At) const {
    const int Open = Code.partner(At - 2);
    return !Code.isInCode(At) ||
           (Code.is(At - 2, tok::r_paren) && Code.is(Open - 1, tok::r_square) &&
            Code.is(Code.chainAt(At).End, tok::l_brace));
  }

  bool readMacro(int At, bool IsUnknown) {
    // `void BOUNDS(256) kernel()` seems to declare its macro.
    if (!IsUnknown &&
        !(Code.is(At + 1, tok::l_paren) &&
          Code.is(Code.behind(At + 1), tok::identifier)) &&
        !Code.is(At + 1, tok::identifier))
      return false;
    if (!IsUnknown && !mayBeDeclaredAt(Code, At))
      return false;
    if (dropMacro(Code, At, Diagnostics))
      return true;
    const std::optional<NameRole> As =
        IsUnknown && Code.isInCode(At)
            ? makeCallOfMacro(Code, At, [&](int Each) { return isType(Each); })
            : std::nullopt;
    if (As)
      Names.expect(Code.location(At), *As);
    return As.has_value();
  }

  void readKnown(const Chain &Name, NamedDecl *Known, unsigned Count) {
    const int First = Name.Parts.front();
    for (const auto [Index, Part] : llvm::enumerate(Name.Parts))
      noteArguments(Part, Index + 1 == Count ? Known : nullptr);
    addMembers(Name, Count);
    if (!Known)
      return;
    noteScope(Known);
    if (Code.is(First - 1, tok::kw_namespace) && isa<NamespaceDecl>(Known))
      Scopes.insert(cast<NamespaceDecl>(Known));
    // Constants that are made of one guess would be equal.
    if (const auto *Label = dyn_cast<VarDecl>(Known);
        Label && Code.is(First - 1, tok::kw_case) &&
        Code.is(Name.End, tok::colon) && guessIn(Label->getInit())) {
      Code.join(Name);
      Code.rename(First, ("case " + Code.word(First)).str());
      Names.expect(Code.location(First), NameRole::Label);
    }
  }

  void readUnknown(const Chain &Name, bool IsGlobal) {
    const int First = Name.Parts.front();
    if (IsGlobal)
      Code.drop(First - 1, First);
    int Before = Code.previous(First);
    // The launch of an unknown kernel remains an error, and so does a
    // definition in an unknown class.
    if (Code.is(Name.End, tok::lesslessless) ||
        Code.is(Before, tok::kw_struct, tok::kw_class, tok::kw_union) ||
        (Code.is(Before, tok::kw_namespace) && Code.is(Name.End, tok::l_brace)))
      return;
    if (Assertion >= 0 && First < Code.behind(Assertion + 1))
      return Code.drop(Assertion, Code.behind(Assertion + 1));
    NameRole As = chooseRole(Name);
    if (Code.is(Before, tok::kw_typename)) {
      Code.drop(Before, Before + 1);
      Before = Code.previous(Before);
    }
    if (Code.is(Name.End, tok::semi)) {
      const bool IsAlias = Code.is(Before, tok::equal);
      const int Keyword = IsAlias ? Before - 2 : Before;
      if (IsAlias && Code.is(Keyword, tok::kw_using))
        Aliases.insert(Code.identifier(Before - 1));
      // What these would declare is unknown in its turn.
      if (Code.is(Keyword, tok::kw_namespace) ||
          (!IsAlias && Code.is(Keyword, tok::kw_using))) {
        if (IsAlias)
          Declared.erase(Code.identifier(Before - 1));
        return Code.drop(Keyword - Code.is(Keyword - 1, tok::kw_using),
                         Name.End);
      }
    }
    // Only a plain name is found by its arguments. An object keeps its name.
    if (As == NameRole::Function && (IsGlobal || Name.End > First + 1))
      As = NameRole::Object;
    const bool HasArguments = Name.Parts.size() == 1 && Name.End > First + 1;
    Code.join(Name);
    if (HasArguments)
      Code.rename(First, ("::" + Code.word(First)).str());
    Names.expect(Code.location(First), As);
  }

  /// A C-style cast to a pointer means the same, and takes an opaque operand.
  void loosenCast(int At) {
    Chain Type;
    if (Code.isDropped(At) || !Code.templateArguments(At + 1, Type) ||
        !Code.is(Type.End, tok::l_paren) ||
        !Code.is(Type.End - 1, tok::greater) ||
        !Code.is(Type.End - 2, tok::star, tok::kw_const, tok::kw_restrict,
                 tok::identifier))
      return;
    Code.setKind(At, tok::l_paren);
    Code.setKind(At + 1, tok::l_paren);
    Code.setKind(Type.End - 1, tok::r_paren);
    Code.insertFirst(Code.behind(Type.End), tok::r_paren);
  }

  TokenList &Code;
  Placeholders &Names;
  DiagnosticsEngine &Diagnostics;
  /// What the code may declare itself, and its names for unknown types.
  llvm::DenseSet<const IdentifierInfo *> Declared, Aliases;
  llvm::SetVector<DeclContext *> Scopes;
  llvm::DenseSet<StringRef> Types;
  /// The parts of names that are read, and where template parameters begin.
  llvm::DenseSet<int> Seen, Parameters;
  /// Where template arguments begin, and what they must be.
  llvm::DenseMap<int, std::optional<NameRole>> Arguments;
  SmallVector<int> PointerCasts;
  int Assertion = -1;
  bool NeedsConstants = false;
};

} // namespace

void respellUnknownNames(TokenList &Code, Placeholders &Names,
                         DiagnosticsEngine &Diagnostics) {
  Respeller(Code, Names, Diagnostics).run();
}

} // namespace warptidy
