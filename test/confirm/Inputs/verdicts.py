"""Prints the confirmations in the JSON report on standard input."""

import json
import os
import sys

for finding in json.load(sys.stdin)["findings"]:
    if finding["check"] == "cuda-removed-feature":  # It has no experiment.
        continue
    tried = finding["confirmation"]
    print(f"{os.path.basename(finding['file'])}:{finding['line']} {finding['message'].split()[0]}"
          f" {tried['verdict']} on [{tried['device']}]: {tried['evidence']}"
          f" | repaired {tried['repaired']}: {tried['repaired_evidence']}")
