"""Tables, figures, reports and web pages. `__init__.pyi` lists the public names."""

import lazy_loader

# Printing a table must not wait for Jinja.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
