"""The measurements behind the figures in docs/. Run each one as `python -m benchmarks.NAME`."""
