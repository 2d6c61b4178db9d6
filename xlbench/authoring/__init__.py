"""For plugin authors: `xlbench new` starts a plugin, and `xlbench check` tries its contract."""
