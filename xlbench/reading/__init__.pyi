from .matrices import read_matrix as read_matrix
from .toml_matrix import TomlMatrix as TomlMatrix
