// The options of every command. docs/usage.md describes them.

include "llvm/Option/OptParser.td"

// The names of the enumerators in CommandLine.h.
foreach command = ["Top", "Check", "Fix", "Confirm", "Merge", "Database", "Explain", "Run", "Compare", "Devices",
                   "Clangd"] in
  def For#command : OptionVisibility;

defvar Analysing = [ForCheck, ForFix, ForConfirm];
defvar Reading = Analysing # [ForDatabase];
defvar Reporting = Analysing # [ForMerge];
defvar Emulating = [ForRun, ForCompare];

class Switch<string name, list<OptionVisibility> commands, string help>
    : Flag<["--", "-"], name>, Visibility<commands>, HelpText<help>;

// Both `--name value` and `--name=value`.
multiclass Value<string name, list<OptionVisibility> commands, string meta, string help> {
  defvar dashes = !if(!eq(!size(name), 1), ["-", "--"], ["--", "-"]);
  def NAME : Separate<dashes, name>, Visibility<commands>, MetaVarName<meta>, HelpText<help>;
  def _eq : Joined<dashes, name # "=">, Visibility<commands>, Alias<!cast<Option>(NAME)>;
}

defvar Own = Reporting # Emulating # [ForTop, ForDatabase, ForExplain, ForDevices];
def help : Switch<"help", Own, "Print this help">;
// Among nvcc's flags it may be a value, as in `-Xlinker -h`.
def : Flag<["-"], "h">, Visibility<!filter(each, Own, !and(!ne(each, ForRun), !ne(each, ForCompare)))>, Alias<help>;
def version : Switch<"version", Reporting # [ForTop, ForDatabase, ForExplain], "Print the version">;

defm database : Value<"p", Reading, "FOLDER", "The folder of compile_commands.json">;
defm build_log : Value<"build-log", Reading, "FILE", "Take the commands from a build's log">;
def make : Switch<"make", Reading, "Take the commands from running 'make -n'">;
defm cuda_path : Value<"cuda-path", Reading # Emulating # [ForClangd], "FOLDER|none",
                       "The CUDA toolkit; 'none' uses the bundled headers">;

defm block : Value<"block", Analysing, "X[,Y[,Z]]", "The block shape of every kernel">;
defm checks : Value<"checks", Analysing, "GLOBS", "Turn checks on, or off with '-'">;
defm exclude : Value<"exclude", Analysing, "GLOB", "Leave out these files or folders">;
defm shard : Value<"shard", Analysing, "I/N", "Take part I of N of the files">;
defm jobs : Value<"j", Analysing, "N", "Files at a time (default: one a core)">;
def : Joined<["-"], "j">, Visibility<Analysing>, Alias<jobs>;
defm time_limit : Value<"time-limit", Analysing, "SECONDS", "Skip a file that takes longer (default: 300)">;
def no_cache : Switch<"no-cache", Analysing, "Analyse every file again, and keep no results">;

defm format : Value<"format", Reporting, "text|json|sarif|html", "The form of the report">;
defm output : Value<"o", Reporting # [ForDatabase], "FILE", "Write to a file">;
defm baseline : Value<"baseline", Reporting, "FILE", "Leave out the findings that this file accepts">;
defm write_baseline : Value<"write-baseline", [ForCheck], "FILE", "Accept today's findings in this file">;
def allow_skipped : Switch<"allow-skipped", Reporting, "Exit with 0, not 3, if code was not read">;

def diff : Switch<"diff", [ForFix], "Print the repairs as a patch and change nothing">;
def unsafe : Switch<"unsafe", [ForFix], "Also apply repairs that rest on an assumption">;

defm on : Value<"on", [ForConfirm, ForCompare], "gpu|emulator", "Where to run (default: a GPU if there is one)">;
defm bundle : Value<"bundle", [ForConfirm, ForCompare], "FOLDER", "Write the work for another machine's GPU">;
defm results : Value<"results", [ForConfirm, ForCompare], "FILE", "Report on the results.json that a bundle wrote">;
defm launch : Value<"launch", [ForConfirm], "FILE", "Take the kernels' launches from a YAML file">;
defm tolerance : Value<"tolerance", [ForCompare], "X", "Relative, for float and double (default: 1e-4)">;
defm old_device : Value<"old-device", [ForCompare], "NAME", "With two folders, the first one's (default: c2050)">;
defm main : Value<"main", [ForCompare], "FILE", "With two folders of several programs, the one to run">;

defm device : Value<"device", Emulating, "NAME[,NAME...]",
                    "Profiles from 'warptidy devices', or files (default: h100)">;
// nvcc's own, from when it had an emulator.
foreach name = ["deviceemu", "device-emulation"] in
  def : Flag<["--", "-"], name>, Visibility<Emulating>, Alias<device>, AliasArgs<["deviceemu"]>;
defm warp_size : Value<"warp-size", Emulating, "N", "Override the profile's">;
defm schedule : Value<"schedule", Emulating, "lockstep|serial|random", "The order in which threads run">;
defm seed : Value<"seed", Emulating, "N", "Of the random schedule">;
def no_detect : Switch<"no-detect", Emulating, "Turn the detectors off">;
def gdb : Switch<"gdb", Emulating, "Build for debugging; 'run' also starts gdb">;
