"""What every other package needs: errors, files, value types and releases."""
