"""The benchmark for predicting cross-lingual transfer. `__init__.pyi` lists the public names."""

import lazy_loader

# Names load at first use, so that `xlbench --help` and plugin registration import nothing heavy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
