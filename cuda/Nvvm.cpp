#include "cuda/Nvvm.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warptidy {

// clang-format off
static constexpr NameRule Intrinsics[] = {
  {"read.ptx.sreg.(.*)", R"(mov.b64 $0, %\1)"},
  {"barrier.cta.(sync|arrive)(.aligned)?.all", R"(barrier.\1\2 $0)"},
  {"barrier.cta.(sync|arrive)(.aligned)?.count", R"(barrier.\1\2 $0, $1)"},
  {"barrier.cta.red.(popc|and|or)(.aligned)?.all", R"(barrier.red.\1\2 $0, $1, $2)"},
  {"barrier.cta.red.(popc|and|or)(.aligned)?.count", R"(barrier.red.\1\2 $0, $1, $2, $3)"},
  {"barrier0.(popc|and|or)", R"(.reg .pred p; setp.ne.b32 p, $1, 0; bar.red.\1 $0, 0, p)"},
  {"bar.warp.sync", "bar.warp.sync $0"},
  {"shfl.sync.([a-z]+).[if]32", R"(shfl.sync.\1 $0, $2, $3, $4, $1)"},
  {"shfl.sync.([a-z]+).[if]32p", R"(shfl.sync.\1 $0|$1, $3, $4, $5, $2)"},
  {"shfl.([a-z]+).[if]32", R"(shfl.\1 $0, $1, $2, $3)"},
  {"vote.([a-z]+).sync", R"(vote.sync.\1 $0, $2, $1)"},
  {"vote.([a-z]+)", R"(vote.\1 $0, $1)"},
  {"match.any.sync.i(32|64)", R"(match.any.sync.b\1 $0, $2, $1)"},
  {"match.all.sync.i(32|64)p", R"(match.all.sync.b\1 $0|$1, $3, $2)"},
  {"redux.sync.u(min|max)", R"(redux.sync.\1.u32 $0, $1, $2)"},
  {"redux.sync.([a-z]+)", R"(redux.sync.\1.s32 $0, $1, $2)"},
  {"activemask", "activemask $0"},
  {"(membar.*|nanosleep|exit|griddepcontrol.*)", R"(\1)"},
  {"(fns|prmt)", R"(\1.b32 $0, $1, $2, $3)"},
  {"isspacep.([a-z]+)", R"(isspacep.\1 $0, $1)"},
  {"isspacep.shared.cluster", "isspacep.shared::cluster $0, $1"},
  {"is_explicit_cluster", "mov.pred $0, %is_explicit_cluster"},
  {"mapa", "mapa.u64 $0, $1, $2"},
  {"mapa.shared.cluster", "mapa.shared::cluster.u32 $0, $1, $2"},
  {"getctarank", "getctarank.u64 $0, $1"},
  {"(barrier.cluster.*|fence.sc.cluster)", R"(\1)"},
  {"cp.async.(c[ag].shared.global).([0-9]+)", R"(cp.async.\1 [$0], [$1], \2)"},
  {"cp.async.(c[ag].shared.global).([0-9]+).s", R"(cp.async.\1 [$0], [$1], \2, $2)"},
  {"cp.async.commit.group", "cp.async.commit_group"},
  {"cp.async.wait.group", "cp.async.wait_group $0"},
  {"cp.async.wait.all", "cp.async.wait_all"},
  {"texsurf.handle.internal.*", "ld.u64 $0, [$1]"},
  {"atomic.cas.gen.i.[a-z]+.i([0-9]+).*", R"(atom.cas.b\1 $0, [$1], $2, $3)"},
  {"atomic.(add|exch|and|or|xor|inc|dec).gen.i.[a-z]+.i([0-9]+).*", R"(atom.\1.u\2 $0, [$1], $2)"},
  {"atomic.add.gen.f.[a-z]+.(f[0-9]+).*", R"(atom.add.\1 $0, [$1], $2)"},
};
// clang-format on

std::string applyRules(ArrayRef<NameRule> Rules, StringRef Name) {
  for (const auto &[Pattern, Replacement] : Rules)
    if (const Regex Whole(("^" + Pattern + "$").str()); Whole.match(Name))
      return Whole.sub(Replacement, Name);
  return "";
}

std::string ptxOfIntrinsic(StringRef Name) {
  return Name.consume_front("llvm.nvvm.") ? applyRules(Intrinsics, Name) : "";
}

} // namespace warptidy
