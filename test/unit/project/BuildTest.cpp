#include "project/build/Build.h"
#include "project/build/NvccCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fstream>
#include <gmock/gmock.h>
#include <sys/stat.h>

using namespace warptidy;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

std::string targetsOf(const BuildCommand &Command) {
  std::vector<std::string> Names;
  for (const Architecture &Target : Command.Targets)
    Names.push_back(Target.str().substr(3));
  return Names.empty() ? "0" : llvm::join(Names, ",");
}

/// A project in a temporary folder, which results spell as "@".
class Project : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("project", Path));
    Root = Path.str();
    Sources.Paths = {Root};
    write("host.cpp", "// No __global__ here.\nint twice(int N);\n");
    write("plain.c", "int one(void);\n");
    write("k.cu", "__global__ void k() {}\n");
  }
  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(Root));
  }

  void write(const std::string &Name, const std::string &Text) {
    const std::string Path = Root + "/" + Name;
    ASSERT_FALSE(
        llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)));
    std::ofstream(Path) << Text;
  }

  void log(const std::string &Text) {
    write("log", Text);
    Sources.Log = Root + "/log";
  }

  std::string shorten(llvm::StringRef Text) const {
    return llvm::join(llvm::split(Text, Root), "@");
  }

  std::vector<std::string> commands() {
    llvm::Expected<Build> Read = readBuild(Sources);
    if (!Read)
      return {shorten(toString(Read.takeError()))};
    std::vector<std::string> Lines;
    for (const BuildCommand &Command : Read->Commands)
      Lines.push_back(shorten(
          Command.File + (Command.IsCuda ? " cuda " : " host ") +
          targetsOf(Command) + " " + llvm::join(Command.ParseFlags, " ")));
    return Lines;
  }

  std::vector<std::string> faults() {
    static constexpr const char *Harms[] = {"low", "medium", "high"};
    std::vector<std::string> Lines;
    for (const BuildFault &Fault : llvm::cantFail(readBuild(Sources)).Faults)
      Lines.push_back(shorten(Fault.File + ":" + std::to_string(Fault.Line) +
                              " " + Harms[static_cast<int>(Fault.Level)] + " " +
                              Fault.Message));
    return Lines;
  }

  std::string Root;
  BuildSources Sources;
};

} // namespace

static std::string translated(const std::vector<std::string> &Flags) {
  llvm::Expected<BuildCommand> Command = translateFlags(Flags, "/tree");
  return Command
             ? targetsOf(*Command) + " " + llvm::join(Command->ParseFlags, " ")
             : toString(Command.takeError());
}

TEST(NvccCommand, TakesTheLineApart) {
  const NvccCommand Command = llvm::cantFail(NvccCommand::parse(
      {"--output-file=a", "-lineinfo", "-lm", "-O", "2", "-Xcompiler",
       "-Wall,-O1 -g", "-Xptxas", "-v", "a.cu", "-march=native", "-gencode",
       "arch=compute_90a,code=[sm_75,sm_90a]"},
      "/"));
  EXPECT_EQ(Command.last("o"), "a");
  EXPECT_EQ(Command.last("l"), "m");
  EXPECT_EQ(Command.last("O"), "2");
  EXPECT_EQ(Command.last("v"), std::nullopt);
  EXPECT_THAT(Command.hostFlags(), ElementsAre("-Wall", "-O1", "-g"));
  EXPECT_THAT(Command.Rest, ElementsAre("a.cu", "-march=native"));
  EXPECT_EQ(Command.targets(), architecturesIn("sm_90a"));
}

TEST(TranslateFlags, ReadsBothDialects) {
  EXPECT_EQ(translated(
                {"-arch", "sm_20", "-I", "a,b", "--std", "c++14", "-rdc=true"}),
            "20 -I/tree/a -I/tree/b -std=c++14 -D__CUDACC_RDC__");
  EXPECT_EQ(translated({"--cuda-gpu-arch=sm_80", "-DP=1,2", "-iquote", "../q",
                        "-Wall"}),
            "80 -DP=1,2 -iquote /q");
}

TEST(TranslateFlags, KeepsNothingThatLoadsOrRuns) {
  EXPECT_EQ(translated({"-Xclang", "-load", "-Xclang", "x.so", "-fplugin=x.so",
                        "-ccbin", "x", "-B/x", "--config=x", "-Xcompiler",
                        "-fpass-plugin=x.so,-DKEPT", "-include-pch", "x"}),
            "0 -DKEPT");
}

TEST(TranslateFlags, NamesWhatIsWrong) {
  EXPECT_EQ(translated({"-arch"}), "option '-arch' needs a value");
  EXPECT_EQ(translated({"-iquote"}), "option '-iquote' needs a value");
  EXPECT_THAT(translated({"--frobnicate"}), HasSubstr("'--frobnicate'"));
  EXPECT_THAT(translated({"-std=c++18"}), HasSubstr("'-std=c++18'"));
}

TEST_F(Project, FindsAndReadsTheDatabaseOfCMake) {
  write("build/inc.rsp", "-I\"../my inc\" -isystem=/opt/x");
  write("build/compile_commands.json", R"([
    {"directory": ".", "file": "../k.cu", "command": "ccache /bin/nvcc -forward-unknown-to-host-compiler --options-file inc.rsp \"--generate-code=arch=compute_86,code=[compute_86,sm_86]\" -Xcompiler=-fPIC,-DH -MD -MT k.o -MF k.d -x cu -c ../k.cu -o k.o"},
    {"directory": "..", "file": "a.s", "arguments": ["cc", "-c", "a.s"]},
    {"directory": "..", "file": "plain.c", "arguments": ["cc", "-std=c99", "-c", "plain.c"]}])");
  Sources.Paths = {Root + "/k.cu"};
  EXPECT_THAT(commands(),
              ElementsAre("@/k.cu cuda 86 -DH -I@/my inc -isystem /opt/x",
                          "@/plain.c host 0 -std=c99"));
}

TEST_F(Project, NamesWhatIsWrongWithADatabase) {
  Sources.DatabaseFolder = Root;
  EXPECT_THAT(commands(),
              ElementsAre(HasSubstr("cannot read '@/compile_commands.json'")));
  write("self", "-optf self");
  for (
      const auto &[Text, Complaint] :
      std::vector<std::pair<std::string, std::string>>{
          {"[{", "is not valid JSON"},
          {"{}", "is not a list"},
          {R"([{"directory": "."}])", "command 1: missing value at entry.file"},
          {R"([{"directory": ".", "file": "k.cu"}])", "names no compiler"},
          {R"([{"directory": ".", "file": "k.cu", "command": "nvcc -optf x"}])",
           "cannot read '@/x'"},
          {R"([{"directory": ".", "file": "k.cu", "command": "nvcc -optf self"}])",
           "includes itself"}}) {
    write("compile_commands.json", Text);
    EXPECT_THAT(commands(), ElementsAre(HasSubstr(Complaint)));
  }
}

TEST_F(Project, ReadsADatabaseAsWindowsSavesIt) {
  write("compile_commands.json",
        "\xEF\xBB\xBF[\r\n"
        R"({"directory": ".", "file": "k.cu", "command": "nvcc -DA k.cu"}])");
  EXPECT_THAT(commands(), ElementsAre("@/k.cu cuda 0 -DA"));
  write("compile_commands.json", std::string("\xFF\xFE[\0]\0", 6));
  EXPECT_THAT(commands(), ElementsAre(HasSubstr("it is UTF-16")));
}

TEST_F(Project, RefusesADatabaseOfAnotherTree) {
  write("compile_commands.json",
        R"([{"directory": "old", "file": "k.cu", "command": "nvcc k.cu"}])");
  Sources.DatabaseFolder = Root;
  EXPECT_THAT(
      commands(),
      ElementsAre(HasSubstr("no file that exists; the first is '@/old/k.cu'")));
}

TEST_F(Project, ReadsALogOfATerminalOrOfCI) {
  log("2025-01-02T03:04:05.678Z nvcc -DA \\\r\n2025-01-02T03:04:05.679Z "
      "k.cu\r\n"
      "#7 0.25 nvcc -DB k.cu\n"
      "[1/2] Building\r\033[K\033[1;32mnvcc\033[0m -DC k.cu\n");
  EXPECT_THAT(commands(), ElementsAre("@/k.cu cuda 0 -DA", "@/k.cu cuda 0 -DB",
                                      "@/k.cu cuda 0 -DC"));
}

TEST_F(Project, NeverWaitsForAPipeThatABuildNames) {
  ASSERT_EQ(mkfifo((Root + "/pipe").c_str(), 0600), 0);
  write("Makefile", "include pipe\n");
  EXPECT_THAT(faults(), IsEmpty());
  for (const std::string Flag : {"-optf pipe", "-Xcompiler @pipe"}) {
    log("nvcc k.cu " + Flag);
    EXPECT_THAT(commands(), ElementsAre(HasSubstr("pipe")));
  }
}

TEST_F(Project, OutlastsBuildFilesThatGrowWithoutEnd) {
  const auto Often = [](const std::string &Line) {
    return llvm::join(std::vector(64, Line), "\n") + "\n";
  };
  for (const std::string Line :
       {"A := $(subst a,$A,$A)", "A := $(addprefix $A,$A)", "A = $A$A\nB := $A",
        "include Makefile", "A := $A $A $(wildcard $A)"}) {
    write("Makefile", "A ?= a a\n" + Often(Line));
    EXPECT_THAT(faults(), IsEmpty());
  }
  write("CMakeLists.txt",
        "set(A host.cpp)\nset_property(SOURCE ${A} PROPERTY LANGUAGE CUDA)\n" +
            Often("set(A ${A}${A})"));
  EXPECT_THAT(faults(),
              ElementsAre(HasSubstr("'host.cpp' is compiled as CUDA")));
}

TEST_F(Project, ReadsLongListsInCMake) {
  std::string Text =
      "set_property(SOURCE host.cpp PROPERTY LANGUAGE CUDA)\nset(A a b)\n";
  for (unsigned Round = 0; Round < 16; ++Round)
    Text += "set(A ${A} ${A})\n";
  // Item by item, this would be 17 billion comparisons.
  write("CMakeLists.txt", Text + "list(REMOVE_ITEM A ${A}x)\n");
  EXPECT_THAT(faults(),
              ElementsAre(HasSubstr("'host.cpp' is compiled as CUDA")));
}

TEST_F(Project, ReadsALog) {
  log("echo nvcc k.cu\n"
      "nvcc warning : k.cu is old\n"
      "nvcc -arch sm_20 -DS=\\\"a,b\\\" -DA,B -std=c++11 \\\r\n  k.cu plain.c "
      "-o app\n"
      "make[1]: Entering directory `sub'\n"
      "[1/2] cd deep && g++-12 -I. -c a.cpp; gcc -M b.c\n"
      "make[1]: Leaving directory `sub'\n"
      "g++ -c host.cpp\n");
  EXPECT_THAT(commands(),
              ElementsAre("@/k.cu cuda 20 -DS=\"a,b\" -DA -DB -std=c++11",
                          "@/plain.c host 20 -DS=\"a,b\" -DA -DB",
                          "@/sub/deep/a.cpp host 0 -I@/sub/deep",
                          "@/host.cpp host 0 "));
  log("[ 50%] Building CUDA object k.cu.o\n");
  EXPECT_THAT(commands(), ElementsAre(HasSubstr("holds no compile command")));
  log("nvcc gone.cu\n");
  EXPECT_THAT(commands(), ElementsAre(HasSubstr("no file that exists")));
}

TEST_F(Project, EndsACdWithItsSubshell) {
  log("(cd sub && nvcc '-DN=(1)' -c a.cu) && (cd deep; gcc -c b.c;); nvcc -c "
      "k.cu\n");
  EXPECT_THAT(commands(), ElementsAre("@/sub/a.cu cuda 0 -DN=(1)",
                                      "@/deep/b.c host 0 ", "@/k.cu cuda 0 "));
}

TEST_F(Project, KnowsEveryExtensionOfASource) {
  log("nvcc -c k.cu OLD.CU wide.c++\n");
  EXPECT_THAT(commands(), ElementsAre("@/k.cu cuda 0 ", "@/OLD.CU cuda 0 ",
                                      "@/wide.c++ host 0 "));
}

TEST_F(Project, NamesTheFlagsThatAreLost) {
  log("gcc -O2 -march=native -Wall -c plain.c\nnvcc -Xcompiler -Wall k.cu "
      "host.cpp\n");
  EXPECT_THAT(faults(),
              ElementsAre("@/host.cpp:1 high host-only 'host.cpp' is compiled "
                          "by nvcc with no -O; it loses -O2 -march=native"));
  log("gcc -O2 -Wall -c plain.c\nnvcc -O3 -Xcompiler -Wall -c host.cpp\n");
  EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(Project, LeavesFilesThatNeedCuda) {
  write("inc/k.h", "template <int N> __global__ void k() {}\n");
  write("a.cpp", "#include <k.h>\n");
  write("b.cpp", "void f() { k<<<1, 1>>>(); }\n");
  write("c.cpp", "#include <thrust/sort.h>\n");
  write("d.cpp", "#include \"generated.h\"\n");
  log("nvcc -Iinc -x cu a.cpp b.cpp c.cpp d.cpp\n");
  EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(Project, RunsMakeOnlyWhenAsked) {
  write("Makefile", "X := $(shell touch ran)\napp:\n\tnvcc -DX k.cu\n");
  EXPECT_THAT(commands(), IsEmpty());
  EXPECT_FALSE(llvm::sys::fs::exists(Root + "/ran"));
  Sources.RunMake = true;
  EXPECT_THAT(commands(), ElementsAre("@/k.cu cuda 0 -DX"));
  write("Makefile", "include gone.mk\n");
  EXPECT_THAT(commands(), ElementsAre(HasSubstr("gone.mk")));
}

TEST_F(Project, FollowsTheRulesOfAMakefile) {
  write("Makefile", "CC := $(CUDA)/bin/nvcc\napp: plain.o\n");
  EXPECT_THAT(faults(), ElementsAre("@/Makefile:1 medium host-only 'plain.c' "
                                    "is compiled by nvcc with no -O"));
  write("Makefile",
        "CFLAGS = -O3 -Wall\nifeq ($(dbg),1)\nF = -O0\nelse\nF = -O2\nendif\n"
        "S = $(wildcard *.c)\napp: $(S:.c=.o)\n.c.o:\n\t@nvcc $(F) -c $<\n");
  EXPECT_THAT(faults(), ElementsAre("@/Makefile:10 low host-only 'plain.c' is "
                                    "compiled by nvcc; it loses -Wall"));
  write("Makefile",
        "include gone.mk\napp: k.cu host.cpp plain.c\n\t$(NVCC) $(FLAGS) $^\n");
  EXPECT_THAT(faults(), ElementsAre("@/Makefile:3 low host-only 'host.cpp' "
                                    "(like 1 more file) is compiled by nvcc"));
  write("Makefile", "CUFILES_sm_13 := k.cu \\\n  host.cpp\ninclude gone.mk\n");
  EXPECT_THAT(faults(),
              ElementsAre(HasSubstr(
                  "@/Makefile:2 medium host-only 'host.cpp' is listed among")));
}

TEST_F(Project, TakesTheVirtualArchitectures) {
  log("nvcc -arch=compute_75 -code=sm_90 k.cu\n"
      "nvcc -gencode code=sm_86,arch=compute_80 -gencode "
      "arch=compute_100f,code=sm_100 -arch=sm_70 -arch=sm_90a k.cu\n"
      "nvcc -arch=all-major k.cu\nnvcc -arch=native k.cu\n"
      "clang++ --offload-arch=sm_80,sm_90a k.cu\n");
  EXPECT_THAT(commands(),
              ElementsAre("@/k.cu cuda 75 ", "@/k.cu cuda 100f,90a,80 ",
                          "@/k.cu cuda 120,110,100,90,80,75 ", "@/k.cu cuda 0 ",
                          "@/k.cu cuda 90a,80 "));
}

TEST_F(Project, KnowsTheCompilersThatMakeCudaOfCxx) {
  log("/kokkos/bin/nvcc_wrapper -O2 -march=native -DA host.cpp plain.c\n"
      "nvcc_wrapper --host-only -c host.cpp\n"
      "mpicxx -arch=sm_80 -extended-lambda -c host.cpp\n"
      "nvc++ -cuda -gpu=cc80,cc90,managed --c++17 -c host.cpp\n"
      "nvc++ -mp -c host.cpp\n");
  EXPECT_THAT(commands(),
              ElementsAre("@/host.cpp cuda 0 -DA", "@/plain.c host 0 -DA",
                          "@/host.cpp host 0 ",
                          "@/host.cpp cuda 80 -D__CUDACC_EXTENDED_LAMBDA__",
                          "@/host.cpp cuda 90,80 -std=c++17",
                          "@/host.cpp host 0 "));
  EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(Project, TakesFlagsFromTheEnvironmentOfNvcc) {
  log("env NVCC_APPEND_FLAGS='-DZ -arch=sm_80' NVCC_PREPEND_FLAGS=-DA nvcc -DM "
      "-arch=sm_90 k.cu\nnvcc k.cu\n"
      "export NVCC_APPEND_FLAGS=-DE\nccache nvcc k.cu; g++ -c host.cpp\n");
  EXPECT_THAT(commands(),
              ElementsAre("@/k.cu cuda 80 -DA -DM -DZ", "@/k.cu cuda 0 ",
                          "@/k.cu cuda 0 -DE", "@/host.cpp host 0 "));
}

TEST_F(Project, ReportsACudaFileWithNoDeviceCode) {
  write("plan.cu", "#include <sys/time.h>\nint plan() { return 1; }\n");
  write("gemm.cu", "#include <library/gemm.h>\n");
  log("g++ -O2 -c host.cpp\nnvcc -c plan.cu gemm.cu k.cu\n");
  EXPECT_THAT(faults(),
              ElementsAre("@/plan.cu:1 high host-only 'plan.cu' is compiled as "
                          "CUDA by nvcc with no -O; it loses -O2"));
  log("nvcc -c plan.cu k.cu\n");
  EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(Project, ReportsHostCodeBesideKernelsOnlyIfItComputes) {
  const std::string Loop = "for (int i = 0; i < n; ++i) s += v[i] * v[i];";
  const auto FaultsWith = [&](const std::string &Code, const char *Flags = "") {
    write("k.cu", "__global__ void k() {}\n" + Code);
    log(std::string("g++ -O2 -c host.cpp\nnvcc -c k.cu ") + Flags);
    return faults();
  };
  for (const std::string &Code : {"namespace n { void f() { " + Loop + " } }",
                                  std::string("void f() { std::sort(a, b); }")})
    EXPECT_THAT(FaultsWith(Code),
                ElementsAre("@/k.cu:1 medium the host code of 'k.cu' is "
                            "compiled by nvcc with no -O; it loses -O2"));
  for (const char *Flags : {"-O0", "-Xcompiler -O1", "-G"})
    EXPECT_THAT(FaultsWith("void f() { " + Loop + " }", Flags), IsEmpty());
  for (const std::string &Code : std::vector<std::string>{
           "__device__ void f() { " + Loop + " }",
           "#ifdef VERBOSE\nvoid f() { " + Loop + " }\n#endif",
           "KERNEL void f() { " + Loop + " }",
           "void f() { run([=] __device__() { " + Loop + " }); }",
           "void f() { for (int i = 0; i < 3; ++i) s += v[i]; }",
           "void f() { while (s < n) { k<<<1, 1>>>(); s += 2; } }"})
    EXPECT_THAT(FaultsWith(Code), IsEmpty()) << Code;
}

TEST_F(Project, ReportsOpenMPThatOnlyOtherFilesGet) {
  write("k.cu", "__global__ void k() {}\nvoid f() {\n#pragma omp parallel\n}");
  const std::string Lost =
      " high the host code of 'k.cu' is compiled by nvcc; it loses -fopenmp; "
      "its '#pragma omp' is ignored";
  const std::string Rules =
      "CXXFLAGS = -fopenmp\napp: host.o k.o\nk.o: k.cu\n\tnvcc -c $<\n";
  write("Makefile", Rules);
  EXPECT_THAT(faults(), ElementsAre("@/Makefile:4" + Lost));
  write("Makefile", Rules + "export NVCC_APPEND_FLAGS = -Xcompiler -fopenmp\n");
  EXPECT_THAT(faults(), IsEmpty());

  const std::string Target = "project(p CUDA)\nadd_executable(p k.cu)\n"
                             "target_link_libraries(p OpenMP::OpenMP_CXX)\n";
  write("CMakeLists.txt", Target);
  EXPECT_THAT(faults(), ElementsAre("@/CMakeLists.txt:2" + Lost));
  for (const char *Cure :
       {"set(CMAKE_CUDA_FLAGS \"${CMAKE_CUDA_FLAGS} -Xcompiler -fopenmp\")",
        "target_compile_options(p PRIVATE ${Flags})", "include(Flags)"}) {
    write("CMakeLists.txt", Target + Cure);
    EXPECT_THAT(faults(), IsEmpty()) << Cure;
  }
}

TEST_F(Project, LeavesASoundMakefile) {
  for (const char *Text :
       {"CC = nvcc\napp: k.cu\n\t$(CC) $<\n",
        "app: host.o\n\tnvcc $^\n%.o: %.cpp\n\t$(CXX) -c $<\n",
        "ifdef GPU\nCC = nvcc\nendif\napp: plain.o\n",
        "app: host.cpp\n\t# nvcc host.cpp\n\t@echo nvcc host.cpp\n",
        "include Makefile\nA = $(A) $(A)\napp: $(A) $(\nendif\n"}) {
    write("Makefile", Text);
    EXPECT_THAT(faults(), IsEmpty()) << Text;
  }
}

TEST_F(Project, FollowsTheListsOfCMake) {
  write("gpu.cpp", "__device__ int x;\n");
  write("CMakeLists.txt",
        "set(CMAKE_CXX_FLAGS \"${CMAKE_CXX_FLAGS} -O2 -mavx2\")\n"
        "set(CMAKE_CUDA_FLAGS -O3)\nfile(GLOB All *.cpp)\n"
        "#[[\nset_property(SOURCE plain.c PROPERTY LANGUAGE CUDA) ]]\n"
        "SET_SOURCE_FILES_PROPERTIES (${All} # (\n PROPERTIES LANGUAGE "
        "\"CUDA\")\n");
  EXPECT_THAT(faults(),
              ElementsAre("@/CMakeLists.txt:6 medium host-only 'host.cpp' is "
                          "compiled as CUDA by nvcc; it loses -mavx2"));
}
