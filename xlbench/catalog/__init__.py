"""Everything that has a name: what plugins register and what the registry's TOML files describe."""
