#include "confirm/MarkedProgram.h"
#include "confirm/ir/MarkCalls.h"

using namespace llvm;

namespace warptidy {

static Error cannotBuild(Error Cause) {
  return createStringError("its program does not build for the emulator: " +
                           toString(std::move(Cause)));
}

/// A finding in a macro's definition has its uses as notes.
static std::vector<device::CallPlace> callsIn(const Group &Together,
                                              const BuildCommand &Unit) {
  std::vector<device::CallPlace> Places;
  for (const Case &Each : Together.Cases) {
    if (!Each.isOnHost() || Each.Unit != &Unit)
      continue;
    const auto Add = [&](const Place &At) {
      Places.push_back({{At.File, At.Line, At.Line},
                        At.Column,
                        static_cast<int64_t>(Each.Number)});
    };
    Add(Each.Found->At);
    for (const Place &Use : make_first_range(Each.Found->Sites))
      Add(Use);
  }
  return Places;
}

Error MarkedProgram::build(const Group &Together, StringRef CudaPath) {
  if (Together.Program.empty())
    return createStringError("no file of the run near it has a 'main'");
  Arguments Objects;
  for (const BuildCommand *Unit : Together.Program) {
    const std::vector<device::CallPlace> Places = callsIn(Together, *Unit);
    const auto Mark = [&](llvm::Module &Host) { markCalls(Host, Places); };
    if (Error Failure = UnitCompiler::create(*Unit, CudaPath)
                            .moveInto(Shops.emplace_back()))
      return Failure;
    Expected<std::string> Object =
        Places.empty() || Detects
            ? Shops.back()->compileObject(nullptr, Detects)
            : Shops.back()->compileObject(Mark, Detects);
    if (!Object)
      return cannotBuild(Object.takeError());
    Objects.push_back(std::move(*Object));
  }
  Path = Shops.back()->tools().temporary("program");
  Error Failure = link(Objects);
  if (Failure && !Together.Spare.empty()) {
    consumeError(std::move(Failure));
    append_range(Objects, libraryOf(Together.Spare, CudaPath));
    Failure = link(Objects);
  }
  return Failure ? cannotBuild(std::move(Failure)) : Error::success();
}

Error MarkedProgram::link(const Arguments &Objects) {
  UnitCompiler &Shop = *Shops.front();
  // The recorder would wait for each launch, and so hide what races with it.
  return Shop.quietly([&] {
    return Detects ? Shop.tools().link(Objects, Path)
                   : linkWithRecorder(Shop.tools(), Objects, Path);
  });
}

/// One that does not compile may be one that the program does not need.
Arguments MarkedProgram::libraryOf(ArrayRef<const BuildCommand *> Units,
                                   StringRef CudaPath) {
  Arguments Library = {"-Wl,--start-lib"};
  for (const BuildCommand *Unit : Units)
    if (!errorToBool(UnitCompiler::create(*Unit, CudaPath)
                         .moveInto(Shops.emplace_back())))
      if (auto Object =
              expectedToOptional(Shops.back()->compileObject(nullptr, Detects)))
        Library.push_back(std::move(*Object));
  Library.emplace_back("-Wl,--end-lib");
  return Library;
}

} // namespace warptidy
