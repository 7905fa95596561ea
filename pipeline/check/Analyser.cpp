#include "pipeline/check/Analyser.h"
#include "pipeline/unit/AnalyseUnit.h"
#include "support/Cbor.h"
#include "support/Stopwatch.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {

Expected<const Settings &> Analyser::settingsFor(StringRef Path) {
  return Config.forFolder(
      sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path));
}

Prelude Analyser::preludeOf(const Unit &Source) const {
  // No library knows a user's switch, so a variant shares its unit's prelude.
  Unit Built{Source.Command, Source.IsHostPass};
  Built.Command.ParseFlags.resize(Source.Command.ParseFlags.size() -
                                  count_if(Source.Flipped, definesMacro));
  return {Headers.preludeFor(Built), Headers.preludeArgumentsFor(Built)};
}

/// After a failure the units include the headers as text, and report whatever
/// is wrong with them. The time limit is for the user's files.
void Analyser::store(ArrayRef<Prelude> Missing) const {
  runInWorkers(
      Missing.size(), {Limits.Processes},
      [&](size_t I) { return toString(Cache.store(Missing[I])); },
      [](size_t, Expected<std::string> Answer) {
        consumeError(Answer.takeError());
      });
}

void Analyser::precompile(ArrayRef<const Unit *> Units) {
  std::vector<Prelude> Missing;
  for (const Unit *Source : Units) {
    auto [Entry, IsNew] = Precompiled.try_emplace(preludeOf(*Source));
    if (!IsNew || Entry->first.Header.empty())
      continue;
    Entry->second = Cache.lookUp(Entry->first);
    if (Entry->second.empty())
      Missing.push_back(Entry->first);
  }
  store(Missing);
  for (const Prelude &Wanted : Missing)
    Precompiled[Wanted] = Cache.lookUp(Wanted);
}

LibraryUse Analyser::librariesOf(const Unit &Source, const Arguments &Args,
                                 const FileTexts &Texts) const {
  clang::IgnoringDiagConsumer Deaf;
  const auto Compiler =
      expectedToOptional(createCompiler(Args, Source.Command.File, Deaf));
  if (!Compiler)
    return {};
  substituteTexts(**Compiler, Texts);
  return surveyLibraries(**Compiler, Headers.includeFolders());
}

/// Either of these headers holds most of Thrust and CUB. A layer of them alone
/// serves all units that include them, whatever else those include.
static Libraries worthSharing(const Libraries &Included) {
  const Libraries Umbrellas = set_intersection(
      Libraries{"cub/cub.cuh", "thrust/device_vector.h"}, Included);
  return Umbrellas.empty() ? Included : Umbrellas;
}

std::string Analyser::layerFor(const Prelude &Wanted) const {
  if (Wanted.Added.empty())
    return "";
  // Libraries that only one parse wants would not repay the writing.
  if (std::string Stored = Cache.lookUp(Wanted);
      !Stored.empty() || !Cache.isMissedAgain(Wanted))
    return Stored;
  store(Wanted);
  return Cache.lookUp(Wanted);
}

UnitResult Analyser::analyseOne(const Unit &Source, const Settings &Chosen,
                                const FileTexts &Texts) const {
  const Stopwatch Timed("unit", Source.Command.File);
  const auto After = [&](Arguments Args) {
    append_range(Args, Headers.argumentsFor(Source));
    return Args;
  };
  Prelude Wanted = preludeOf(Source);
  if (Wanted.Header.empty())
    return analyseUnit(Source, After({}), {}, Chosen, Block, Texts);

  if (std::string Stored = Precompiled.at(Wanted); !Stored.empty()) {
    // Libraries come first whether or not there is a layer of them yet.
    LibraryUse Use =
        librariesOf(Source, After({"-include-pch", Stored}), Texts);
    Wanted.Added = worthSharing(Use.First);
    const std::string Layer = layerFor(Wanted);
    // What is left to read is then too little to risk a second parse for.
    if (!Layer.empty())
      Use.UserText.reset();
    UnitResult Result = analyseUnit(
        Source, After({"-include-pch", Layer.empty() ? Stored : Layer}), Use,
        Chosen, Block, Texts);
    // Otherwise another run may have taken the header away.
    if (Result.Failure.empty())
      return Result;
  }
  return analyseUnit(Source, After({"-include", Wanted.Header}), {}, Chosen,
                     Block, Texts);
}

void Analyser::keepResults(StringRef Version) {
  Kept.emplace(encode(std::make_tuple(Version.str(), Block, Limits.Seconds)));
}

Expected<std::vector<UnitResult>> Analyser::analyse(ArrayRef<Unit> Units,
                                                    const FileTexts &Texts) {
  struct Task {
    const Unit &Source;
    const Settings &Chosen;
    UnitResult &Result;
    std::string Entry;
  };
  // Texts that are not on disk yet will not be met again.
  const bool Keeps = Kept && Texts.empty();
  std::vector<UnitResult> Results(Units.size());
  std::vector<Task> Tasks;
  for (auto [Source, Result] : zip(Units, Results)) {
    Expected<const Settings &> Chosen = settingsFor(Source.Command.File);
    if (!Chosen)
      return Chosen.takeError();
    const std::string Entry =
        Keeps ? Kept->entryFor(Source, Headers.argumentsFor(Source), *Chosen)
              : "";
    if (std::optional<UnitResult> Earlier =
            Keeps ? Kept->lookUp(Entry) : std::nullopt)
      Result = std::move(*Earlier);
    else
      Tasks.push_back({Source, *Chosen, Result, Entry});
  }
  if (Tasks.empty())
    return Results;

  precompile(
      map_to_vector(Tasks, [](const Task &Each) { return &Each.Source; }));
  runInWorkers(
      Tasks.size(), Limits,
      [&](size_t I) {
        const auto Analyse = [&] {
          return analyseOne(Tasks[I].Source, Tasks[I].Chosen, Texts);
        };
        return encode(Keeps ? Kept->store(Tasks[I].Entry, Analyse) : Analyse());
      },
      [&](size_t I, Expected<std::string> Answer) {
        UnitResult &Result = Tasks[I].Result;
        if (Answer) {
          Result = decode<UnitResult>(*Answer);
          return;
        }
        if (Answer.errorIsA<TimeLimitError>())
          Result.Needs = {Need::Time};
        Result.Failure = toString(Answer.takeError());
      });
  if (Keeps)
    Kept->prune();
  return Results;
}

} // namespace warptidy
