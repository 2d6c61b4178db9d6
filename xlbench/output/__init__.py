"""Tables as text, and folders of result files."""
