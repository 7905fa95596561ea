#include "cuda/SourceScan.h"
#include "project/build/BuildFiles.h"
#include "project/build/Makefile.h"
#include "support/FileKind.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace warptidy {

namespace {

/// Works out the compile commands that the rules of a Makefile would run.
class RouteFinder {
public:
  explicit RouteFinder(StringRef Path) : Make(Path) {}
  std::vector<HostRoute> find();

private:
  void run(const Makefile::Rule &Rule, StringRef Target, StringRef Stem);
  bool runIfSourceExists(const Makefile::Rule &Rule, StringRef Target);
  void addBuiltInRules();
  void addSdkLists(std::vector<HostRoute> &Routes);
  void complete(HostRoute &Route);

  Makefile Make;
  std::vector<Compilation> Commands;
};

} // namespace

void RouteFinder::run(const Makefile::Rule &Rule, StringRef Target,
                      StringRef Stem) {
  std::vector<std::string> Needs = Rule.Prerequisites;
  for (std::string &Need : Needs)
    Need = withStem(Need, Stem);
  Make.Variables["@"].Value = Target;
  Make.Variables["*"].Value = Stem;
  Make.Variables["<"].Value = Needs.empty() ? "" : Needs.front();
  for (const StringRef All : {"^", "+", "?"})
    Make.Variables[All].Value = join(Needs, " ");

  for (const Makefile::Line &Line : Rule.Recipe) {
    // Only nvcc reads them, so a Makefile that sets them exports them.
    std::vector<std::string> Exported;
    for (const StringRef Name : {FlagsBefore, FlagsAfter})
      if (Make.Variables.contains(Name))
        Exported.push_back(Name.str() + "=" +
                           Make.expand(Make.Variables[Name].Value));
    const std::string Text = Make.expand(Line.Text);
    // An unknown prefix is a variable such as $(QUIET).
    const StringRef Command =
        StringRef(Text).split(" #").first.ltrim(" \t@-+\x01");
    for (Compilation &Next :
         expectedToOptional(readShellLine(Command, Make.Directory, Exported))
             .value_or(std::vector<Compilation>())) {
      Next.Origin = Line.Place;
      Next.Origin->Message = Line.Text;
      Commands.push_back(std::move(Next));
    }
  }
}

bool RouteFinder::runIfSourceExists(const Makefile::Rule &Rule,
                                    StringRef Target) {
  if (Rule.Recipe.empty() || Rule.Prerequisites.empty())
    return false;
  for (const StringRef Pattern : Rule.Targets) {
    const std::optional<StringRef> Stem = matchStem(Pattern, Target);
    if (Stem && Pattern.contains('%') &&
        sys::fs::exists(absolutePath(withStem(Rule.Prerequisites[0], *Stem),
                                     Make.Directory))) {
      run(Rule, Target, *Stem);
      return true;
    }
  }
  return false;
}

void RouteFinder::addBuiltInRules() {
  for (const StringRef Source : {"%.c", "%.cc", "%.cpp"}) {
    const std::string Compiler = Source == "%.c" ? "CC" : "CXX";
    const std::string Flags = Source == "%.c" ? "CFLAGS" : "CXXFLAGS";
    // Such a rule has no line of its own, so it is where its compiler is set.
    const auto &Assignments = Make.Variables[Compiler].Assignments;
    const BuildNote Place =
        Assignments.empty() ? BuildNote() : Assignments.front().Place;
    Make.Rules.push_back(
        {{"%.o"},
         {Source.str()},
         {{("$(" + Twine(Compiler) + ") $(" + Flags + ") $(CPPFLAGS) -c $<")
               .str(),
           Place}},
         Place});
  }
}

/// Where \p Word stands in a line that may be continued.
static BuildNote placeOf(StringRef Word, const Makefile::Line &Line) {
  BuildNote Place = Line.Place;
  if (const size_t At = Line.Text.find(Word); At != std::string::npos) {
    const StringRef Before = StringRef(Line.Text).take_front(At);
    Place.Line += Before.count('\n');
    Place.Column = At - Before.rfind('\n');
  }
  return Place;
}

void RouteFinder::addSdkLists(std::vector<HostRoute> &Routes) {
  for (const auto &[Name, List] : Make.Variables) {
    if (Name != "CUFILES" && !Name.starts_with("CUFILES_sm_"))
      continue;
    for (const std::string &Word : Make.words(List.Value)) {
      if (!isHostSource(Word) || List.Assignments.empty())
        continue;
      const auto Named =
          find_if(List.Assignments, [&](const Makefile::Line &Line) {
            return StringRef(Line.Text).contains(Word);
          });
      HostRoute &Route = Routes.emplace_back();
      Route.Source = absolutePath(Word, Make.Directory);
      Route.Command.IsPartial = true;
      Route.OnLinkLine = true;
      Route.Place = placeOf(Word, Named == List.Assignments.end()
                                      ? List.Assignments.front()
                                      : *Named);
    }
  }
}

/// Moves a route from its source to the recipe, whose text its origin holds.
void RouteFinder::complete(HostRoute &Route) {
  const BuildNote &Origin = *Route.Command.Origin;
  Route.Place = Origin;
  Route.Notes.clear();
  for (const std::string Compiler : {"CC", "CXX"}) {
    const Makefile::Variable &Set = Make.Variables[Compiler];
    const StringRef Recipe = Origin.Message;
    if (Set.Assignments.empty() || none_of(Make.words(Set.Value), isNvcc) ||
        !(Recipe.contains("$(" + Compiler + ")") ||
          Recipe.contains("${" + Compiler + "}")))
      continue;
    BuildNote Note = Set.Assignments.front().Place;
    Note.Message = Compiler + " is nvcc";
    Route.Notes.push_back(std::move(Note));
  }
  const std::vector<std::string> Own = hostCodeFlags(Make.words(
      kindOf(Route.Source) == FileKind::C ? "$(CFLAGS)" : "$(CXXFLAGS)"));
  if (!Own.empty())
    Route.WantedFlags = Own;
}

std::vector<HostRoute> RouteFinder::find() {
  addBuiltInRules();
  std::set<std::string> Needed, HasRecipe;
  for (const Makefile::Rule &Rule : Make.Rules) {
    if (Rule.Targets.empty() || StringRef(Rule.Targets[0]).contains('%'))
      continue;
    Needed.insert(Rule.Prerequisites.begin(), Rule.Prerequisites.end());
    if (!Rule.Recipe.empty()) {
      HasRecipe.insert(Rule.Targets.begin(), Rule.Targets.end());
      run(Rule, Rule.Targets[0], sys::path::stem(Rule.Targets[0]));
    }
  }
  for (const std::string &Target : Needed)
    if (!HasRecipe.contains(Target))
      for (const Makefile::Rule &Rule : Make.Rules)
        if (runIfSourceExists(Rule, Target))
          break;

  std::vector<HostRoute> Routes = findRoutes(Commands);
  for (HostRoute &Route : Routes)
    complete(Route);
  addSdkLists(Routes);
  return Routes;
}

std::vector<HostRoute> routesInMakefile(StringRef Path) {
  return RouteFinder(Path).find();
}

} // namespace warptidy
