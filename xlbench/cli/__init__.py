"""What commands share, those of plugins included. Importing it loads nothing heavier than click."""

from .options import format_option as format_option
from .options import reading_options as reading_options
from .options import registry_options as registry_options
from .options import seed_option as seed_option
from .options import setup_options as setup_options
from .printing import echo as echo
from .printing import echo_table as echo_table
