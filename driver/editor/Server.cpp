#include "driver/editor/Server.h"
#include "driver/editor/Commands.h"
#include "driver/options/CommandLine.h"
#include "clang/Basic/Version.h"

using namespace llvm;

namespace clang::clangd {

int clangdMain(int Argc, char **Argv);

class SymbolIndex {
public:
  virtual ~SymbolIndex();
};

namespace remote {
/// The real one needs gRPC. clangd takes null as an index out of reach.
std::unique_ptr<SymbolIndex> getClient(StringRef, StringRef) { return nullptr; }
} // namespace remote

} // namespace clang::clangd

int warptidy::languageServerMain(int Argc, char **Argv) {
  const ExitOnError OrExit("warptidy-clangd: error: ", 2);
  const CommandLine Given =
      OrExit(CommandLine::parse(ArrayRef(Argv + 1, Argc - 1), ForClangd));
  editor::useHeaders(OrExit(CudaHeaders::find(Given.text(OPT_cuda_path))));

  // clangd would seek Clang's own headers beside this program.
  std::string Resources =
      "--resource-dir=" +
      dataPath("llvm/lib/clang/" CLANG_VERSION_MAJOR_STRING);
  std::vector<std::string> Others = Given.otherWords();
  std::vector<char *> Words = {Argv[0], Resources.data()};
  for (std::string &Word : Others)
    Words.push_back(Word.data());
  return clang::clangd::clangdMain(Words.size(), Words.data());
}
