#include "confirm/RecordedProgram.h"
#include "emulator/retarget/Ir.h"
#include "support/Files.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace warptidy {

void RecordedProgram::Kernel::name(device::Subject &About) const {
  About.Name = Takes.Name;
  if (const DISubprogram *Info = Body->getSubprogram()) {
    About.File = displayPath(emulator::absolutePathOf(*Info));
    About.Line = Info->getLine();
  }
}

Error RecordedProgram::build(const std::string &Program) {
  Arguments Objects = Given.Inputs;
  for (std::string &Each : Objects) {
    if (!Given.isSource(Each))
      continue;
    const std::string Source = std::exchange(Each, Tools.temporary("unit.o"));
    if (Error Failure = Given.isCuda(Source) ? compileCuda(Source, Each)
                                             : Tools.compile(Source, Each))
      return Failure;
  }
  return linkWithRecorder(Tools, Objects, Program);
}

Error RecordedProgram::compileCuda(const std::string &Source,
                                   const std::string &Object) {
  Expected<DeviceCode> Code = Tools.compileDeviceSide(Source);
  if (!Code)
    return Code.takeError();
  for (const Function &Each : *Modules.emplace_back(CloneModule(*Code->IR))) {
    if (Each.getCallingConv() != llvm::CallingConv::PTX_Kernel ||
        Each.isDeclaration())
      continue;
    Kernel Entry{&Each, {Each.getName().str(), {}, {}}, ""};
    if (Error Failure = device::signatureOf(Each).moveInto(Entry.Takes))
      Entry.Obstacle = toString(std::move(Failure));
    Wanted.Kernels.push_back(wantedKernel(Each, Entry.Takes, Source));
    Kernels.try_emplace({Wanted.Kernels.back().File, Each.getName().str()},
                        Entry);
  }
  return Tools.finishObject(std::move(*Code), Object);
}

const RecordedProgram::Kernel *
RecordedProgram::kernelOf(const device::Job &Launch) const {
  const auto Found = Kernels.find({Launch.About.File, Launch.About.Name});
  return Found == Kernels.end() ? nullptr : &Found->second;
}

} // namespace warptidy
