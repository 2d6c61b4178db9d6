"""The one reader of users' files and registry entries. `__init__.pyi` lists what it offers."""

import lazy_loader

# Listing the registry makes a TomlMatrix of every entry, and must not wait for pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
