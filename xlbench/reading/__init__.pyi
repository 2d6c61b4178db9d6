from .feature_files import read_features as read_features
from .loading import read_matrices as read_matrices
from .loading import read_matrix as read_matrix
from .toml_entries import draft_matrix_toml as draft_matrix_toml
from .toml_matrix import TomlMatrix as TomlMatrix
