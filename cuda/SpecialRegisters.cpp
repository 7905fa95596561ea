#include "cuda/SpecialRegisters.h"
#include <algorithm>

using namespace llvm;

namespace warptidy {

using Row = std::pair<llvm::StringLiteral, Register>;

static constexpr Row Vectors[] = {{"tid", Register::ThreadIndex},
                                  {"ctaid", Register::BlockIndex},
                                  {"ntid", Register::BlockExtent},
                                  {"nctaid", Register::GridExtent},
                                  {"clusterid", Register::ClusterIndex},
                                  {"nclusterid", Register::ClustersInGrid},
                                  {"cluster_ctaid", Register::BlockInCluster},
                                  {"cluster_nctaid", Register::ClusterExtent}};
static constexpr Row Scalars[] = {
    {"laneid", Register::Lane},
    {"warpid", Register::Warp},
    {"warpsize", Register::WarpWidth},
    {"WARP_SZ", Register::WarpWidth},
    {"lanemask_lt", Register::LanesBelow},
    {"lanemask_le", Register::LanesUpTo},
    {"lanemask_gt", Register::LanesAbove},
    {"lanemask_ge", Register::LanesFrom},
    {"lanemask_eq", Register::OwnLane},
    {"smid", Register::Multiprocessor},
    {"nsmid", Register::Multiprocessors},
    {"clock", Register::Clock},
    {"clock64", Register::Clock},
    {"globaltimer", Register::Nanoseconds},
    {"dynamic_smem_size", Register::DynamicSharedBytes},
    {"reserved_smem_offset_1", Register::ReservedShared},
    {"cluster_ctarank", Register::BlockRank},
    {"cluster_nctarank", Register::BlocksInCluster},
    {"is_explicit_cluster", Register::HasClusters},
    {"envreg1", Register::WorkspaceHigh},
    {"envreg2", Register::WorkspaceLow}};

std::optional<SpecialRegister> findRegister(StringRef Name) {
  std::string Joined = Name.ltrim('%').str();
  std::ranges::replace(Joined, '.', '_');
  for (const auto &[Known, Which] : Scalars)
    if (Joined == Known)
      return SpecialRegister{Which, 0};
  const auto [Stem, Axis] = StringRef(Joined).rsplit('_');
  for (const auto &[Known, Which] : Vectors)
    if (Stem == Known && Axis.size() == 1 && StringRef("xyz").contains(Axis))
      return SpecialRegister{Which, unsigned(Axis[0] - 'x')};
  return std::nullopt;
}

} // namespace warptidy
