"""Times Pinhole beside OpenCV in one run. docs/performance.md has the method."""
