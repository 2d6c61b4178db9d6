"""What commands share, those of plugins included. Importing it loads nothing heavier than click."""

from .flags import format_option as format_option
from .flags import reading_options as reading_options
from .flags import registry_options as registry_options
from .flags import seed_option as seed_option
from .flags import setup_options as setup_options
from .printing import echo as echo
from .printing import echo_table as echo_table
