- id: warptidy
  name: warptidy
  description: Report races, divergent barriers, bad masks and shifts, and unchecked errors in CUDA code.
  entry: scripts/pre-commit-hook check
  language: script
  files: &sources '(?i)\.(cu|cuh|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|inc|ipp|tcc|tpp)$'
  # One run uses every core, and sees the launches in all of its files.
  require_serial: true

- id: warptidy-fix
  name: warptidy fix
  description: Apply warptidy's safe repairs, and report what is left.
  entry: scripts/pre-commit-hook fix
  language: script
  files: *sources
  require_serial: true
