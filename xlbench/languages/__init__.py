from .identity import Language as Language
