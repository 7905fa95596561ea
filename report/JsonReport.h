// The report as JSON, which docs/usage.md describes. The other formats that are
// JSON underneath build on its writer.

#ifndef WARPTIDY_REPORT_JSONREPORT_H
#define WARPTIDY_REPORT_JSONREPORT_H

#include "report/Report.h"
#include "llvm/Support/JSON.h"

namespace warptidy {

inline constexpr int JsonVersion = 1;

class JsonWriter : public llvm::json::OStream {
public:
  using OStream::OStream;

  /// An attribute whose text may be in any encoding.
  void text(llvm::StringRef Key, llvm::StringRef Text);

  /// An array with an object for each item, whose members \p Write gives.
  void list(llvm::StringRef Key, const auto &Items, const auto &Write) {
    attributeArray(Key, [&] {
      for (const auto &Item : Items)
        object([&] { Write(Item); });
    });
  }
  void list(llvm::StringRef Key, const auto &Items) {
    list(Key, Items, [&](const auto &Item) { members(Item); });
  }

  void members(const Report &Outcome);
  void members(const ReportedFinding &Found);
  /// Without the places and the edits.
  void substance(const ReportedFinding &Found);
  void members(const ReportedKernel &Kernel);
  void members(const ReportedFile &Source);
  void members(const Confirmation &Tried);
  void members(const FixCommand &Command);

private:
  void texts(llvm::StringRef Key, const auto &Items);
  void members(const Place &At);
  void members(const PlacedMessage &Detail);
  void members(const FindingKey &Key);
  void members(const Edit &Change);
  void members(const Claim &Witness);
  void members(const Role &Played);
  void coverage(const auto &Item);
};

/// Gives all that writeJson wrote. Places have no offsets.
llvm::Expected<Report> readJson(llvm::StringRef File);

} // namespace warptidy

#endif
