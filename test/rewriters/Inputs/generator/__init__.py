"""Writes faulty CUDA programs from seeds, and judges what `warptidy fix` makes of them. See docs/testing.md."""
