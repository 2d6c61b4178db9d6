"""`xlbench new`: a plugin package or a matrix TOML file to start from."""
