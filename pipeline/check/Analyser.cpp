#include "pipeline/check/Analyser.h"
#include "pipeline/unit/AnalyseUnit.h"
#include "support/Cbor.h"
#include "support/Stopwatch.h"
#include "llvm/ADT/SetOperations.h"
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

void Analyser::precompile(ArrayRef<Unit> Units) {
  std::vector<Prelude> Missing;
  for (const Unit &Source : Units) {
    auto [Entry, IsNew] = Precompiled.try_emplace(preludeOf(Source));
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

Expected<std::vector<UnitResult>> Analyser::analyse(ArrayRef<Unit> Units,
                                                    const FileTexts &Texts) {
  std::vector<const Settings *> Configs;
  for (const Unit &Source : Units) {
    Expected<const Settings &> Found = settingsFor(Source.Command.File);
    if (!Found)
      return Found.takeError();
    Configs.push_back(&*Found);
  }
  precompile(Units);

  std::vector<UnitResult> Results(Units.size());
  runInWorkers(
      Units.size(), Limits,
      [&](size_t I) {
        return encode(analyseOne(Units[I], *Configs[I], Texts));
      },
      [&](size_t I, Expected<std::string> Answer) {
        if (Answer) {
          Results[I] = decode<UnitResult>(*Answer);
          return;
        }
        if (Answer.errorIsA<TimeLimitError>())
          Results[I].Needs = {Need::Time};
        Results[I].Failure = toString(Answer.takeError());
      });
  return Results;
}

} // namespace warptidy
