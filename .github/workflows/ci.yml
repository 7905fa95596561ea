name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container:
      # Debian 12 has LLVM 22 in its security suite, which this image enables.
      image: debian:12
      # An init process reaps the programs that tests kill.
      options: --init
    env:
      CCACHE_DIR: /var/cache/ccache
      CCACHE_MAXSIZE: 1G
    steps:
      # Without git, the checkout is an archive, in which scripts/lint finds no files.
      - name: Install what the checkout and the cache need
        run: |
          apt-get -qq update
          apt-get -qq install -y --no-install-recommends ca-certificates git zstd
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
        env:
          DEBIAN_FRONTEND: noninteractive

      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Restore the compiler cache
        id: ccache
        uses: actions/cache/restore@v5
        with:
          path: ${{ env.CCACHE_DIR }}
          key: ccache-debian-12-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ccache-debian-12-

      - name: Build, test and lint
        run: .ci/run
        # Leaves time to save the cache, so that a run that was too slow speeds up the next.
        timeout-minutes: 37

      - name: Save the compiler cache
        if: ${{ !cancelled() && steps.ccache.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: ${{ env.CCACHE_DIR }}
          key: ${{ steps.ccache.outputs.cache-primary-key }}

  archive:
    runs-on: ubuntu-22.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/package archive
      - run: sudo scripts/test-archive build/warptidy-*.tar.xz
