#include "report/SarifLimits.h"
#include "report/Summary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr size_t MostResults = 25'000;
/// GitHub takes 10 MB after gzip. The uploader's settings may differ from ours.
constexpr size_t MostBytes = 9'500'000;

/// At least what \p Text has after gzip.
size_t uploadedSize(StringRef Text) {
  if (Text.size() <= MostBytes || !compression::zlib::isAvailable())
    return Text.size();
  SmallVector<uint8_t> Compressed;
  compression::zlib::compress(arrayRefFromStringRef(Text), Compressed);
  return Compressed.size();
}

std::string describeOmission(ArrayRef<const ReportedFinding *> Findings,
                             size_t Gaps, StringRef Limit) {
  SmallVector<std::string> Levels, Parts;
  for (const Severity Level : WorstFirst)
    if (const size_t Count =
            std::ranges::count(Findings, Level, &ReportedFinding::Level))
      Levels.push_back(formatv("{0} {1}", Count, nameOf(Level)));
  if (!Findings.empty())
    Parts.push_back(formatv("the {0} ({1})",
                            counted(Findings.size(), "least harmful finding"),
                            join(Levels, ", ")));
  if (Gaps)
    Parts.push_back(counted(Gaps, "notification") +
                    " of code that was not fully analysed");
  if (Parts.empty())
    return "";
  return formatv("to stay within GitHub's limit of {0}, the SARIF leaves out "
                 "{1}; the other formats have everything",
                 Limit, join(Parts, " and "));
}

} // namespace

void fitSarif(const Report &Outcome,
              function_ref<StringRef(const SarifContents &)> Render) {
  const std::vector<const ReportedFinding *> Findings = rankedFindings(Outcome);
  const std::vector<PlacedMessage> Gaps = gapsOf(Outcome);
  size_t MostFindings = MostResults, MostGaps = Gaps.size();
  for (StringRef Limit = "25,000 results";; Limit = "10 MB after gzip") {
    SarifContents Kept{ArrayRef(Findings).take_front(MostFindings),
                       ArrayRef(Gaps).take_front(MostGaps), ""};
    Kept.Omission =
        describeOmission(ArrayRef(Findings).drop_front(Kept.Findings.size()),
                         Gaps.size() - Kept.Gaps.size(), Limit);
    const size_t Size = uploadedSize(Render(Kept));
    const size_t Longest = std::max(Kept.Findings.size(), Kept.Gaps.size());
    if (Size <= MostBytes || !Longest)
      return;
    // Aim a little low, since results differ in size.
    MostGaps = static_cast<size_t>(0.98 * Longest * MostBytes / Size);
    MostFindings = std::min(MostFindings, MostGaps);
  }
}

} // namespace warptidy
