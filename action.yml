name: warptidy
description: Check CUDA code for races, divergent barriers and unchecked errors, and upload the findings to code scanning.

inputs:
  paths:
    description: The files and folders to check.
    default: .
  options:
    description: Further options of `warptidy check`, such as `--baseline FILE`.
    default: ''
  flags:
    description: Compiler flags, such as `-Iinclude`.
    default: ''
  archive:
    description: A file or URL of warptidy's archive. By default, the one of the release whose tag the workflow names.
    default: ''
  sarif:
    description: Where the SARIF file is written.
    default: warptidy.sarif
  upload:
    description: Whether to upload it, which needs permission to write security events.
    default: 'true'
  fail:
    description: Whether findings, or code that was not read, fail the step.
    default: 'false'

outputs:
  status:
    description: The exit status of `warptidy check`.
    value: ${{ steps.check.outputs.status }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
      env:
        ARCHIVE: ${{ inputs.archive }}
        PATHS: ${{ inputs.paths }}
        OPTIONS: ${{ inputs.options }}
        FLAGS: ${{ inputs.flags }}
        SARIF: ${{ inputs.sarif }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}

    - if: inputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ inputs.sarif }}
        category: warptidy

    - if: inputs.fail == 'true'
      shell: bash
      run: exit "$STATUS"
      env:
        STATUS: ${{ steps.check.outputs.status }}
