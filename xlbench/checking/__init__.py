"""`xlbench check`: the contract of each kind of plugin, tried on a small made-up matrix."""
