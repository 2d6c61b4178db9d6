"""What every layer uses: errors, notes, wording, files, downloads and hashing."""
