"""The harness, and the commands that run methods on matrices with it."""
